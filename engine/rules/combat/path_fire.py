"""The `path-fire` option: both sides fire along the mover's path, and hits land at once (C7)."""

from collections import defaultdict
from heapq import nsmallest
from itertools import compress, count, repeat
from math import dist, inf
from operator import le

from engine.model.events import Gone
from engine.model.orders import Order
from engine.model.ships import Ship
from engine.rules import effort
from engine.rules.combat.damage import land_hits
from engine.rules.combat.firing import declare, roll_volley, weapons_where
from engine.rules.combat.gunnery import MoveFire
from engine.rules.combat.targeting import Patience, Phase, ready_reach
from engine.rules.play import Play
from engine.space.geometry import Point, sub
from engine.space.places import Places


class PathFire(MoveFire):
    """One side's move. The defenders stand still through it, so they are listed anew only after a loss."""

    def __init__(self, play: Play) -> None:
        super().__init__(play)
        self.offensive = weapons_where(play, lambda weapon: True)
        self.defensive = weapons_where(play, lambda weapon: not weapon.moving_player_only)
        self.longest = max(weapon.range for weapon in play.tables.weapons.values())
        self._watched: defaultdict[str, int] = defaultdict(int)  # when each defender last had its chance
        self._clock = count(1)
        self._engaged: Ship | None = None  # the mover, while a defender has it in reach
        self._list_defenders()

    @staticmethod
    def can_come_mid_move(order: Order) -> bool:
        return not order.trigger

    def hexes_to_contact(self, ship: Ship) -> float:
        """How far a ship can certainly fly with no weapon in range, either way."""
        if self._engaged is ship:
            return 0
        self._catch_up()
        nearest = self.defenders.nearest(ship.at)
        return self.play.geometry.range(ship.at, nearest[0].at) - self.longest if nearest else inf

    def exchange(self, ship: Ship, heading_for: Point | None) -> None:
        """Both sides fire in one hex, the defenders first.

        `heading_for` is the next hex on the course that all can see, or None in the last.
        """
        play = self.play
        onward = play.geometry.xy(sub(heading_for or ship.at, ship.at))
        patience = Patience(lambda craft: onward if craft is ship else (0, 0), lambda system, weapon: True)
        self._catch_up()
        play.moved(ship)
        places = self._watching(ship)
        self._engaged = ship if places else None
        defenders = [self.defenders.things[place] for place in places]
        self._fire(defenders, Phase(self.defensive, {ship.tag: [ship.at]}, patience=patience))
        for place, defender in zip(places, defenders, strict=True):
            if defender.exposed_in == play.battle.turn:
                self._reaches[place] = self._reach(defender)
        if ship.fate == "present":
            self._fire([ship], Phase(self.offensive, patience=patience))

    def _watching(self, ship: Ship) -> list[int]:
        """The defenders with a ready weapon in reach. Where they are too many to ask at each hex, they take turns."""
        defenders = self.defenders.things
        gaps = map(dist, repeat(self.play.geometry.xy(ship.at)), self.defenders.drawn)
        places = list(compress(count(), map(le, gaps, self._reaches)))
        if len(places) > self._most:
            places = sorted(nsmallest(self._most, places, key=lambda place: self._watched[defenders[place].tag]))
        now = next(self._clock)
        self._watched.update((defenders[place].tag, now) for place in places)
        return places

    def _fire(self, ships: list[Ship], phase: Phase) -> None:
        declare(self.play, ships, phase)
        roll_volley(self.play)
        land_hits(self.play)

    def _reach(self, defender: Ship) -> float:
        return ready_reach(self.play.view(defender.side), defender, self.defensive)

    def _catch_up(self) -> None:
        events = self.play.events
        if any(isinstance(event, Gone) for event in events[self._heard :]):
            self._list_defenders()
        self._heard: int = len(events)

    def _list_defenders(self) -> None:
        play = self.play
        play.refresh()
        present = play.present()
        self.defenders = Places(play.geometry, play.opponents())
        self._reaches = [self._reach(defender) for defender in self.defenders.things]
        self._most, self._heard = effort.watchers(len(present)), len(play.events)
