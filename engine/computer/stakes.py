"""What each ship is worth to the outcome: its share of its fleet's strength, and what victory hangs on it."""

from collections import Counter
from functools import cached_property

from engine.computer.firepower import Firepower
from engine.model.battle import Victory
from engine.model.ships import Ship
from engine.model.view import View, imagine
from engine.rules.endings import GRADES, grade

GUNS = 0.5  # the part of a fleet's worth that lies in its fire, and not its hull
PRIZE = 1.5  # what victory hangs on counts for this many whole fleets
KILLS = 0.5  # the same, for the kills that a grade asks for
CAN_WAIT = 0.05  # the share of its prize that a ship counts for, while it cannot get away
LAST_CHANCE = 3  # turns before it does
OUTGUNNED = 2.5  # the ratio of strengths at which a fight is given up for lost


def can_steer(ship: Ship) -> bool:
    return not ship.holds_course and ship.design.kind != "station"


class Stakes:
    """By Lanchester's square law, a fleet's strength is its fire times its hull."""

    def __init__(self, view: View, firepower: Firepower) -> None:
        self.view = view
        self.fire = {ship.tag: firepower.strength(ship) for ship in (*view.friends_and_allies, *view.enemies)}
        self.prizes = self._prizes()
        self.worth = self._shares(view.friends_and_allies) | self._shares(view.enemies)
        self._add_victory()

    def of_a_point(self, ship: Ship) -> float:
        """What one point of damage to a ship is worth. A nearly dead ship wastes part of any hit."""
        return self.worth[ship.tag] / (ship.hull + 5)

    @cached_property
    def odds(self) -> float:
        """This side's strength for each of the enemy's."""
        return self._strength(self.view.friends_and_allies) / self._strength(self.view.enemies)

    @property
    def hopeless(self) -> bool:
        """Whether the side is far too weak to win, and has no help coming and no prize to play for."""
        due = any(ship.fate == "due" and self.view.is_friend(ship) for ship in self.view.ships.values())
        return self.odds < 1 / OUTGUNNED**2 and not due and not any(self.prizes.values())

    @cached_property
    def should_leave(self) -> bool:
        """Whether a fight that is as good as lost would throw away a win or a draw."""
        view = self.view
        if not (view.victory and view.side and view.enemies) or view.hides_ships or self.odds > 1 / OUTGUNNED:
            return False
        if any(self.prizes[ship.tag] and not ship.design.weapons for ship in view.friends):
            return False
        margin = self._margin(escaping=True)
        # It settles for a draw only once it has tried for more.
        tried = any(ship.attacked_in for ship in view.friends) and not any(self.prizes[foe.tag] for foe in view.enemies)
        return margin >= (0 if tried else 1) and margin > self._margin(escaping=False)

    def _margin(self, escaping: bool) -> int:
        """The grades that this side ends ahead by, if its ships get away or if they all die."""
        view, battle = self.view, imagine(self.view)
        assert view.side
        for ship in view.friends:
            battle.ships[ship.tag].fate = "disengaged" if escaping and can_steer(ship) and ship.adf else "destroyed"
        grades = {side: GRADES.index(grade(battle, side)) for side in view.sides}
        return grades[view.side] - max(grades[side] for side in view.sides if view.relations.hostile(view.side, side))

    def _strength(self, ships: list[Ship]) -> float:
        armed = [ship for ship in ships if self.fire[ship.tag]]
        return 1 + sum(self.fire[ship.tag] for ship in armed) * sum(ship.hull for ship in armed)

    def _shares(self, ships: list[Ship]) -> dict[str, float]:
        # An unarmed hull shields nobody, since gunners can pass it over.
        hulls = {ship.tag: ship.hull if ship.design.weapons else ship.hull / 10 for ship in ships}
        fire, hull = 1 + sum(self.fire[tag] for tag in hulls), 1 + sum(hulls.values())
        return {tag: GUNS * self.fire[tag] / fire + (1 - GUNS) * hulls[tag] / hull for tag in hulls}

    def _prizes(self) -> Counter[str]:
        """The ships that some side must destroy or save, each with its part of that side's victory."""
        prizes, graded = Counter[str](), [each for each in self.view.victory if not each.credit]
        conditions = Counter(each.side for each in graded)
        for each in graded:
            named = [tag for tag in (*each.destroy, *each.save, *each.escape, *each.stop) if tag in self.fire]
            for tag in named:
                prizes[tag] += round(100 / len(named) / conditions[each.side] * self._urgency(each, tag))
        for tag, errand in self.view.errands.items():
            if errand.base and errand.turns_left:
                prizes[errand.base] += prizes[tag]
        return prizes

    def _urgency(self, condition: Victory, tag: str) -> float:
        """A side that must also be the last one left deals with the warships first, while the prize can wait."""
        view, ship, errand = self.view, self.view.ships[tag], self.view.errands.get(tag)
        if not condition.last_side or self.fire[tag]:
            return 1
        if not errand:
            return 1 if can_steer(ship) else CAN_WAIT
        to_go = errand.distance - view.geometry.distance(errand.start, ship.at)
        return 1 if to_go <= LAST_CHANCE * view.geometry.distance((0, 0), view.drift(ship)) else CAN_WAIT

    def _add_victory(self) -> None:
        view = self.view
        counts_kills = {each.side for each in view.victory if each.kills or each.points}
        for ships in view.friends_and_allies, view.enemies:
            for ship in ships:
                self.worth[ship.tag] += PRIZE * min(100, self.prizes[ship.tag]) / 100
                if any(view.relations.hostile(side, ship.side) for side in counts_kills):
                    self.worth[ship.tag] += KILLS / len(ships)
