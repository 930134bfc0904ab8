"""A side's next move, played in imagination: enemies coast, and every shot misses."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from engine import referee
from engine.common.dice import KeyedDice
from engine.common.text import a_or_an, count, grouped, listing
from engine.model.battle import Battle
from engine.model.events import Event, Fired, Gone, Moved, Noted, ShipEvent, Stressed, Warned, seen_by
from engine.model.orders import Fire
from engine.model.ships import Ship
from engine.model.view import View, imagine
from engine.reports.notes import note_words, topic_of
from engine.reports.phrases import no_shot_words, whereabouts
from engine.reports.status import course, nearest_enemy
from engine.rules.combat.odds import NoShot, assess, stray, unready
from engine.rules.combat.stress import risk_per_point
from engine.rules.kinematics.gravity import first_crash
from engine.rules.movement.manoeuvres import EXTRA_TURN_ROLL
from engine.rules.standing_orders import orders_of
from engine.space.geometry import Point, sub

STILL_TO_COME = "?"


@dataclass(frozen=True)
class Preview:
    """Its words are worked out when they are asked for, since most callers want only the dangers."""

    start: View  # with a free set-up already placed
    end: View
    events: list[Event]
    own: dict[str, list[ShipEvent]]  # the events of each ship that was asked about
    frames: list[dict[str, Point]]  # where every ship stands at each tick of the clock

    @property
    def moves(self) -> list[Moved]:
        return [event for event in self.events if isinstance(event, Moved)]

    @property
    def risks(self) -> list[str]:
        """The crashes and break-ups that this very move brings."""
        return [words for tag, its in self.own.items() for words in _risks(self.end, self.end.ships[tag], its)]

    @property
    def dangers(self) -> list[str]:
        """The risks, and all else that could lose a ship."""
        return [*self.risks, *_crashes_ahead(self.end, self._flying), *_seeker_strikes(self.events, self.own)]

    @property
    def cautions(self) -> list[str]:
        """The shots that will not happen, and the orders that will not work."""
        start, own = self.start, self.own
        gunnery = {ship.tag: _gunnery(start, self.end, ship, own[ship.tag], self.frames) for ship in self._flying}
        return [
            *(f"{line}." for line in grouped(gunnery, listing)),
            *(words for ship in self._flying for words in _mishaps(start, ship, own[ship.tag])),
        ]

    @property
    def courses(self) -> list[str]:
        """Where each ship ends, and what it fires."""
        return [_course(self.start, self.end, ship, self.own[ship.tag]) for ship in self._flying if not ship.docked_at]

    @property
    def fire(self) -> str:
        """The fire of all the ships together. It is empty if there is none to tell of."""
        return fire_words(self.start, [event for its in self.own.values() for event in its])

    @property
    def _flying(self) -> list[Ship]:
        return [self.end.ships[tag] for tag in self.own if self.end.ships[tag].fate == "present"]


class _Reason(NamedTuple):
    """What keeps one weapon from a target."""

    words: str
    blocked: bool = False
    too_far: bool = False


class NoLuck:
    """Percentile rolls all fail, so nothing is hit or mended, except that a pilot makes the turn that was plotted."""

    def __init__(self) -> None:
        self._others = KeyedDice("preview")

    def roll(self, key: str, sides: int) -> int:
        if sides != 100:
            return self._others.roll(key, sides)
        return 1 if key.endswith(EXTRA_TURN_ROLL) else 100


def preview(view: View, tags: Collection[str]) -> Preview:
    """The rest of the turn, or up to the end of the side's own half."""
    start = placed(view)
    battle, dice = _scratch(start), NoLuck()
    events: list[Event] = []
    frames = [_places(battle)]
    while view.friends and not _is_flown(view, battle):
        clock = battle.clock
        events += referee.advance_one_step(battle, dice).events
        if battle.clock != clock:
            frames.append(_places(battle))
    battle.ships.pop(STILL_TO_COME, None)
    end, events = referee.view(battle, view.side), seen_by(events, view.side)
    own: dict[str, list[ShipEvent]] = {tag: [] for tag in tags if tag in view.ships}
    for event in events:
        if isinstance(event, ShipEvent) and event.tag in own:
            own[event.tag].append(event)
    return Preview(start, end, events, own, frames)


def dangers(view: View, tags: Collection[str]) -> list[str]:
    return preview(view, tags).dangers


def risks(view: View, tags: Collection[str]) -> list[str]:
    return preview(view, tags).risks


def at_risk(view: View, tags: Collection[str]) -> bool:
    """Whether a preview could find a danger at all. It is far cheaper than one."""
    ships = [view.ships[tag] for tag in tags if tag in view.ships]
    return bool(view.planets or view.obstacles or view.seekers or view.own.dormant or any(map(risk_per_point, ships)))


def placed(view: View) -> View:
    """The view as it will be once the side's free set-up is carried out."""
    if view.asking != "set-up":
        return view
    battle = imagine(view)
    referee.advance_one_step(battle, NoLuck())
    battle.asking, battle.zones = view.asking, view.zones
    return referee.view(battle, view.side)


def _scratch(view: View) -> Battle:
    battle = imagine(view)
    battle.victory, battle.arrivals, battle.turn_limit = [], {}, view.turn + 2
    battle.volley = [shot for shot in battle.volley if shot.firer in battle.ships]
    # With no enemy in sight the battle would be over at once, so one is always still to come.
    for ship in view.friends[:1]:
        enemy = next(side for side in view.sides if view.relations.hostile(view.side, side))
        battle.ships[STILL_TO_COME] = replace(ship, tag=STILL_TO_COME, side=enemy, fate="due", docked_at=None)
    return battle


def _is_flown(view: View, battle: Battle) -> bool:
    if battle.result or battle.turn != view.plotting_turn:
        return bool(battle.result) or battle.turn > view.plotting_turn
    return view.rules.timing.has_moved(battle, view.side)


def _places(battle: Battle) -> dict[str, Point]:
    return {tag: ship.at for tag, ship in battle.ships.items()}


def _risks(end: View, ship: Ship, events: list[ShipEvent]) -> Iterator[str]:
    for event in events:
        if isinstance(event, Gone) and event.cause in ("planet", "collision"):
            what = _planet_near(end, event.at) if event.cause == "planet" else "another ship"
            when = f" in minute {event.minute}" if event.minute else ""
            yield f"{ship.tag} will crash into {what}{whereabouts(end, event.at)}{when}."
        elif isinstance(event, Stressed):
            risk, lost = a_or_an(f"{event.chance}%"), "navigation" in ship.faults
            advice = "With its navigation out, it may turn unbidden" if lost else "Less thrust and turning lowers it"
            yield f"{ship.tag} has {risk} risk of breaking up. {advice}."


def _crashes_ahead(end: View, ships: list[Ship]) -> Iterator[str]:
    for ship in (ship for ship in ships if not (ship.orbit or ship.docked_at)):
        onward = end.rules.movement.expected(end, ship)
        if crash := first_crash(end.geometry, end.planets, onward):
            yield f"{ship.tag} ends this move on course for {_planet_near(end, crash)}, and must turn or brake next."


def _seeker_strikes(events: list[Event], tags: Collection[str]) -> Iterator[str]:
    """Seekers that chase the nearest ship do not spare their own side."""
    for event in events:
        if isinstance(event, Fired) and event.weapon == "S" and event.target in tags:
            yield f"A seeker will reach {event.target}, and hit it at {event.chance}%."


def _planet_near(view: View, at: Point) -> str:
    return min(view.planets, key=lambda planet: view.geometry.distance(at, planet.at)).name


def _mishaps(view: View, ship: Ship, events: list[ShipEvent]) -> Iterator[str]:
    if "navigation" in ship.faults:
        yield f"{ship.tag}'s navigation is out, so it may not fly the track shown."
    if ship.dodged or any(isinstance(event, Noted) and event.note.code == "evasion-burn" for event in events):
        yield f"{ship.tag} must pay for an evasion, so it may not fly the track shown."
    warnings = []
    for event in events:
        if isinstance(event, Noted) and event.note.code in ("extra-turn-made", "extra-turn-failed"):
            yield f"{ship.tag}'s extra turn needs its pilot's roll: {ship.crew.extra_mr}%."
        elif isinstance(event, Warned) or (isinstance(event, Noted) and _is_waste(view, event)):
            warnings.append(f"In this preview {ship.tag} {note_words(view, event.note)}.")
    yield from dict.fromkeys(warnings)


def _is_waste(view: View, event: Noted) -> bool:
    """A shot that would fall short is for its captain to guess (D13)."""
    return topic_of(event.note) == "wasted" and view.ruler is not None


def _gunnery(start: View, end: View, ship: Ship, events: list[ShipEvent], frames: list[dict[str, Point]]) -> str:
    """Why a ship fires nothing, or nothing at the target that it was given; "" if all is well."""
    orders = [order for order in orders_of(start, ship, Fire) if not order.trigger]
    named = [end.ships[tag] for order in orders for tag in order.targets[:1] if tag in end.ships]
    target = next((other for other in named if other.targetable), None) or nearest_enemy(end, ship)
    # Whether it would fire gives the range away (D13).
    if not start.ruler or not target or not ship.reach(end.tables) or (ship.docked_at and ship.small):
        return ""
    shot_at = {event.target for event in events if isinstance(event, Fired)}
    if not shot_at and any(order.hold and not order.weapon for order in orders):
        return "no shot, under orders to hold fire"
    reasons = _reasons(end, ship, target)
    if shot_at and (target.tag in shot_at or not named):
        blocked = [reason.words for reason in reasons if reason.blocked]
        return f"at the end of the move, a shot at {target.tag} is {blocked[0]}" if blocked else ""
    gaps = [sub(frame[target.tag], frame[ship.tag]) for frame in frames]
    reach, geometry = ship.reach(end.tables) * end.geometry.scale, end.geometry
    if min(geometry.range((0, 0), gap) for gap in gaps) > reach and geometry.passes(gaps, (0, 0), reach):
        reasons = [_Reason("passed too fast for any gun to bear")]
    return f"no shot{f' at {target.tag}' if shot_at else ''}, as {target.tag} is {reasons[0].words}"


def _reasons(end: View, ship: Ship, target: Ship) -> list[_Reason]:
    """What keeps each weapon from a target when the move ends, the most telling first."""
    reasons = []
    for mount, system in enumerate(ship.weapons):
        if system.out or system.rounds == 0 or unready(end, ship, mount) == NoShot("own-order"):
            continue
        odds = assess(end, ship, mount, target)
        if isinstance(odds, NoShot):
            reasons.append(_Reason(no_shot_words(odds), blocked=odds.cause == "blocked", too_far=odds.cause == "range"))
        elif bystander := stray(end, ship, system.code, target):
            reasons.append(_Reason(f"blocked by {bystander.tag}, which would take the torpedo", blocked=True))
        else:
            reasons.append(_Reason("in reach, but limits or poor odds hold the guns"))
    return sorted(reasons, key=lambda reason: (not reason.blocked, reason.too_far))


def _course(start: View, end: View, ship: Ship, events: list[ShipEvent]) -> str:
    return "; ".join(filter(None, [f"{ship.tag} ends {course(end, ship)}", fire_words(start, events)])) + "."


def fire_words(view: View, events: Sequence[ShipEvent]) -> str:
    shots = [event for event in events if isinstance(event, Fired)]
    if not shots or not view.ruler:
        return ""
    targets = listing(dict.fromkeys(shot.target for shot in shots), 3)
    best = f"{'the best at' if len(shots) > 1 else 'at'} {max(shot.chance for shot in shots)}%"
    return f"{count(len(shots), 'shot')} at {targets}, {best}"
