"""What cost a beaten side most, from the record of its battle, with something to try next time."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine.advice.bearing import off_target
from engine.common.text import Labelled, Section, a_or_an, count, listing
from engine.model.events import Damaged, Event, Fired, Gone, Noted, Stressed
from engine.model.ships import Ship
from engine.model.tables import SEEKER, WeaponType
from engine.model.view import View
from engine.reports.notes import topic_of
from engine.reports.phrases import at_risk_of, ending
from engine.rules.combat.odds import chance

MOST_OTHERS = 2
# A shot that was never taken is valued at these odds, so that it can be ranked against hull that was really lost.
LIKELY_ODDS = 0.3
MOST_TAGS = 4


class Cost(NamedTuple):
    hull: float  # lost to it, or not dealt because of it
    words: str
    advice: str


def losers(view: View) -> list[str]:
    if not (view.result and (winner := view.result.winner)):
        return []
    return [side for side in view.sides if view.relations.hostile(winner, side)]


def debriefs(view: View, events: list[Event]) -> list[Section]:
    """A captain who lost gets their own side's. Anyone else gets that of each side that lost."""
    beaten = losers(view)
    return [debrief(view, events, side) for side in beaten if side == view.side or view.side not in beaten]


def debrief(view: View, events: list[Event], side: str) -> Section:
    record = _Record(view, events, side)
    finders = (_off_target, _unfired, _unused_icms, _masks_shed, _own_doing)
    costs = sorted((cost for find in finders for cost in find(record) if cost.hull), reverse=True)
    # The enemy's best weapon is the lesson only where no choice of the side's own cost a fair share as much.
    for worst in _worst_weapon(record):
        costs.insert(sum(4 * cost.hull >= worst.hull for cost in costs), worst)
    title = f"What cost {side} most"
    if not costs:
        return Section(title, ["It lost no hull, and the record shows no chance missed."])
    others = [Labelled("Also", cost.words) for cost in costs[1 : 1 + MOST_OTHERS]]
    return Section(title, [costs[0].words, Labelled("Try", costs[0].advice), *others])


class _Record:
    def __init__(self, view: View, events: list[Event], side: str) -> None:
        self.view, self.events, self.side = view, events, side
        self.ships = {tag: ship for tag, ship in view.ships.items() if ship.side == side and ship.fate != "due"}
        self.damage = [event for event in events if isinstance(event, Damaged) and event.tag in self.ships]
        self.shots: dict[int | None, Fired] = {event.number: event for event in events if isinstance(event, Fired)}

    def hits_on(self, tag: str) -> list[tuple[Fired, Damaged]]:
        return [(self.shots[each.shot], each) for each in self.damage if each.tag == tag and each.shot in self.shots]

    def reach(self, weapon: WeaponType) -> str:
        return self.view.geometry.length(weapon.range * self.view.geometry.scale)


def _off_target(record: _Record) -> Iterator[Cost]:
    view = record.view
    # The record does not say when a hidden enemy was in sight to be faced.
    found = [] if view.hides_ships else off_target(view, record.events, record.side)
    if worst := max(found, key=lambda each: each.off * view.tables.weapons[each.weapon].damage.average, default=None):
        weapon = view.tables.weapons[worst.weapon]
        period, turns = ("minute", worst.off / 10) if view.minute else ("turn", worst.off)
        yield Cost(
            turns * view.rules.rate.beams * weapon.damage.average * LIKELY_ODDS,
            f"{worst.tag}'s {weapon.name} pointed away from the enemy for {worst.off} of the "
            f"{count(worst.in_range, period)} that it had one in range.",
            f"keep the bow on the enemy, with an order such as “{worst.tag}: face {worst.enemy}”.",
        )


def _unfired(record: _Record) -> Iterator[Cost]:
    """Only heavy rounds count, as a ship seldom has the time to empty its batteries."""
    for code, weapon in record.view.tables.weapons.items():
        if weapon.moving_player_only or code == SEEKER:
            left = {tag: sum(m.rounds or 0 for m in ship.systems(code)) for tag, ship in record.ships.items()}
            tags = listing((tag for tag, rounds in left.items() if rounds), MOST_TAGS)
            if code == SEEKER:
                advice = "send seekers out early, while the ship that carries them is whole."
            else:
                advice = f"close to within {record.reach(weapon)}, and pick Aggressive to fire at any odds."
            rounds = sum(left.values())
            plural = next((word for word in weapon.words if word.startswith(weapon.name) and word != weapon.name), "")
            words = f"{tags} ended with {count(rounds, weapon.name, plural)} unfired."
            yield Cost(rounds * weapon.damage.average * LIKELY_ODDS, words, advice)


def _unused_icms(record: _Record) -> Iterator[Cost]:
    for tag, ship in record.ships.items():
        spare = sum(launcher.rounds or 0 for launcher in ship.systems("ICM"))
        for shot, damage in _while_armed(record, ship) if spare else ():
            weapon = record.view.tables.weapons[shot.weapon]
            if needed := _icms_to_stop(record.view, shot, spare):
                yield Cost(
                    damage.points,
                    f"In turn {shot.turn}, {a_or_an(weapon.name)} hit {tag} for {damage.points} hull. "
                    f"{count(needed, 'more ICM')} would have stopped it, and {tag} ended with {spare} unused.",
                    f"spend them, with an order such as “{tag}: icm {shot.icms + needed} v {shot.weapon}”.",
                )
                break


def _while_armed(record: _Record, ship: Ship) -> list[tuple[Fired, Damaged]]:
    """The hits on a ship before anything stopped its ICMs, the heaviest first."""
    stops = (each for each in record.damage if each.tag == ship.tag and each.system in ("ICM", "power"))
    until = next(((each.turn, each.minute) for each in stops), None)
    hits = [
        (shot, damage) for shot, damage in record.hits_on(ship.tag) if not until or (shot.turn, shot.minute) < until
    ]
    return [] if ship.docked_at else sorted(hits, key=lambda hit: -hit[1].points)


def _icms_to_stop(view: View, shot: Fired, spare: int) -> int | None:
    per_icm = view.tables.weapons[shot.weapon].per_icm
    for more in range(1, spare + 1):
        modifiers = shot.odds.modifiers | {"ICMs": -per_icm * (shot.icms + more)}
        if shot.roll > chance(view.tables, replace(shot.odds, modifiers=modifiers)):
            return more
    return None


def _masks_shed(record: _Record) -> Iterator[Cost]:
    weapons = record.view.tables.weapons
    latest: dict[str, Noted] = {}
    bare: Counter[tuple[str, int]] = Counter()
    for event in record.events:
        if isinstance(event, Noted) and event.tag in record.ships and topic_of(event.note) == "mask":
            latest[event.tag] = event
        elif isinstance(event, Damaged) and (shot := record.shots.get(event.shot)) and (last := latest.get(event.tag)):
            was_shed = last.note.code == "mask-lost" and last.turn == event.turn
            if was_shed and weapons[shot.weapon].halved_by == "MS" and not shot.odds.halved:
                bare[event.tag, event.turn] += event.points
    for (tag, turn), points in bare.most_common(1):
        yield Cost(
            points,
            f"{tag} lost its masking screen in turn {turn}, and lasers then took {points} hull that turn.",
            "coast while masked, as any manoeuvre leaves the cloud behind.",
        )


def _own_doing(record: _Record) -> Iterator[Cost]:
    view = record.view
    risks = {event.tag: event.chance for event in record.events if isinstance(event, Stressed)}
    hulls = {damage.tag: damage.hull for damage in record.damage}
    for gone in record.events:
        if not (isinstance(gone, Gone) and gone.tag in record.ships and gone.fate == "destroyed"):
            continue
        words, full = f"{gone.tag} {ending(view, gone)} in turn {gone.turn}", record.ships[gone.tag].design.hull
        if gone.cause == "break-up" and gone.tag in risks:
            words = f"{words}, {at_risk_of(view, gone.tag, risks[gone.tag])}."
            yield Cost(hulls.get(gone.tag, full) + full / 2, words, _against_break_up(record.ships[gone.tag]))
        elif gone.cause in ("planet", "collision"):
            yield Cost(full, f"{words}.", "look at the plan on the panel before Ready, and heed its warnings.")
        elif gone.by in record.ships and gone.cause in view.tables.weapons:
            yield Cost(full, f"{words}, from its own side.", "keep clear of your own seekers and torpedoes.")


def _against_break_up(ship: Ship) -> str:
    """No limit on stress can save a ship that steers itself."""
    if "navigation" in ship.faults:
        return (
            f"pull out sooner, with “{ship.tag}: if hull < 60% then flee”. Under half its hull, a ship that is out of "
            "control can tear itself apart."
        )
    return f"order “{ship.tag}: stress 0”. Under half its hull, a ship risks all with each manoeuvre."


def _worst_weapon(record: _Record) -> Iterator[Cost]:
    view, taken = record.view, Counter[str]()
    for damage in record.damage:
        taken[damage.cause] += damage.points
    code = max((code for code in taken if code in view.tables.weapons), key=taken.__getitem__, default=None)
    if code and taken[code]:
        weapon = view.tables.weapons[code]
        share = "all" if taken[code] == taken.total() else taken[code]
        words = f"{record.side} took {taken.total()} hull of damage, {share} of it from {weapon.name} hits."
        yield Cost(taken[code], words, _counter_to(record, weapon))


def _counter_to(record: _Record, weapon: WeaponType) -> str:
    if weapon.halved_by and any(weapon.halved_by in ship.defences for ship in record.ships.values()):
        return f"use your {record.view.tables.name(weapon.halved_by)}, which halves that weapon's damage."
    if weapon.forward:
        return "come in from the side or the stern, as that weapon fires only ahead."
    if weapon.range:
        return f"stay more than {record.reach(weapon)} from the ships that carry it, or destroy them first."
    return "keep ICMs for it, and stay out of the wake of the ships that carry it."
