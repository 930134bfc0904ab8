"""Finds the moments in a run of events, and weighs how much each mattered."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from engine.model.events import Announced, Arrived, Damaged, Event, Fired, Gone, Launched, Noted, Repaired, Stressed
from engine.model.ships import Ship
from engine.model.tables import MINE, SEEKER
from engine.model.view import View
from engine.reports import claims
from engine.reports.credits import Credit, credits_for, gunner, officer
from engine.reports.notes import topic_of
from engine.rules.combat.odds import chance

Kind = TypeVar("Kind", bound=Event)

# A hit weighs the share of the hull that it took, scaled by the ship's size. These are on the same scale.
VITAL, LOSS, NEWS, CRIPPLING, NEAR_THING, SYSTEM, ROUTINE = 9.0, 1.6, 0.45, 0.3, 0.15, 0.08, 0.02
TYPICAL_HULL = 40
GRAVE_FAULTS = ("fire", "navigation", "power")
_JOBS = {
    "lose 1 ADF": ("drive",),
    "lose half ADF": ("drive",),
    "lose all ADF": ("drive",),
    "lose 1 MR": ("steering",),
    "lose all MR": ("steering",),
    "disastrous fire": ("fire", "drive", "steering"),
}
_INITIATIVE = ("initiative-won", "moves-first", "moves-last")
# Notes on these topics change how a ship fights or where it can go. The rest are left to the detail.
_TOPICS = ("screen", "mask", "orbit", "dock", "navigation", "wasted", "power", "surrender")


class Moment(NamedTuple):
    claim: claims.Happening
    turn: int
    place: int  # of its last event
    weight: float


def moments(view: View, events: list[Event], *, by_turn: bool = False) -> list[Moment]:
    """Lists them in the order that they happened. With `by_turn`, none covers more than one turn."""
    run = _Run(view, events, by_turn)
    finders = (_losses, _hits, _pending, _misses, _wasted_volleys, _risks, _repairs, _comings, _notes, _initiative)
    return sorted((moment for find in finders for moment in find(run)), key=lambda moment: moment.place)


class _Run:
    """The events, with the look-ups that the finders share."""

    def __init__(self, view: View, events: list[Event], by_turn: bool) -> None:
        self.view, self.events, self.by_turn = view, events, by_turn
        self.places = {id(event): place for place, event in enumerate(events)}
        self.shots: dict[int | None, Fired] = {shot.number: shot for shot in self.of(Fired)}
        self.gone = {event.tag: event for event in self.of(Gone)}
        self.last_damage = {event.tag: event for event in self.of(Damaged)}

    def of(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    def groups(self, events: Iterable[Kind], key: Callable[[Kind], Hashable]) -> Iterable[list[Kind]]:
        found: defaultdict[Hashable, list[Kind]] = defaultdict(list)
        for event in events:
            found[event.turn if self.by_turn else 0, key(event)].append(event)
        return found.values()

    def moment(self, claim: claims.Happening, event: Event, weight: float) -> Moment:
        return Moment(claim, event.turn, self.places[id(event)], weight)

    def credits(self, events: Iterable[Event | None]) -> tuple[Credit, ...]:
        """Over many turns the officers may have changed, and only a shot records who fired it."""
        find = gunner if self.by_turn else partial(credits_for, self.view)
        return tuple(dict.fromkeys(credit for event in events if event for credit in find(event)))

    def firer(self, shot: Fired | None) -> str | None:
        """A mine or a seeker does not show the hidden ship that it came from."""
        if not shot or (shot.weapon in (MINE, SEEKER) and shot.tag not in self.view.ships):
            return None
        return shot.tag

    def size(self, tag: str) -> float:
        ship = self.view.ships.get(tag)
        return (ship.design.hull / TYPICAL_HULL) ** 0.5 if ship else 1

    def is_fatal(self, damage: Damaged) -> bool:
        return not damage.hull and damage.tag in self.gone and self.last_damage[damage.tag] is damage


def _losses(run: _Run) -> Iterator[Moment]:
    risks = {event.tag: event.chance for event in run.of(Stressed)}
    others = []
    for gone in run.of(Gone):
        is_shot = gone.cause in run.view.tables.weapons
        if gone.fate == "destroyed" and (is_shot or not gone.seeker):
            blow = run.last_damage.get(gone.tag)
            shot = run.shots.get(blow.shot) if blow and is_shot else None
            risk = risks.get(gone.tag, 0) if gone.cause == "break-up" else 0
            weight = NEWS if gone.seeker else LOSS * run.size(gone.tag)
            lost = claims.Lost(gone, shot.icms if shot else 0, risk, credits=run.credits([shot]))
            yield run.moment(lost, gone, weight)
        elif gone.cause != "exploded":  # Its attack tells what came of it.
            others.append(gone)
    for group in run.groups(others, lambda gone: (gone.fate, gone.cause)):
        claim = claims.Left(tuple(gone.tag for gone in group), group[0])
        yield run.moment(claim, group[-1], SYSTEM if group[0].seeker else VITAL)


def _hits(run: _Run) -> Iterator[Moment]:
    """A torpedo, mine or seeker is a moment of its own. The other hits on a ship are told together."""

    def source(damage: Damaged) -> Hashable:
        if damage.shot is None:
            return damage.tag, damage.cause
        shot = run.shots.get(damage.shot)
        stands_out = shot and (shot.icms or _is_heavy(run.view, shot))
        return damage.tag, damage.shot if stands_out else None

    landed = [each for each in run.of(Damaged) if each.tag in run.view.ships and not run.is_fatal(each)]
    for group in run.groups(landed, source):
        ship, shots = run.view.ships[group[0].tag], [run.shots.get(damage.shot) for damage in group]
        firers = [run.firer(shot) for shot in shots]
        jobs = dict.fromkeys(job for damage in group for job in _jobs(damage))
        claim = claims.Struck(
            ship.tag,
            tuple(damage.shot for damage in group),
            tuple(dict.fromkeys(filter(None, firers))) if all(firers) else (),
            tuple(dict.fromkeys(damage.cause for damage in group)),
            sum(damage.points for damage in group),
            tuple(sorted((job for job in jobs if is_broken(ship, job)), key=lambda job: not _is_grave(ship, job))),
            shots[0].icms if shots[0] else 0,
            earlier=not run.view.hides_ships and group[0].shot is not None and None in shots,
            credits=run.credits(shots),
        )
        if claim.points or claim.broken:
            yield run.moment(claim, group[-1], _weigh_hits(run, ship, claim))
        elif ship.fate == "present" and all(shots):
            yield run.moment(claim, group[-1], NEAR_THING if claim.icms else ROUTINE)


def _weigh_hits(run: _Run, ship: Ship, claim: claims.Struck) -> float:
    systems = sum(CRIPPLING if _is_grave(ship, job) else SYSTEM for job in claim.broken)
    weight = min(1, claim.points / ship.design.hull + systems) * min(1.5, run.size(ship.tag))
    if claim.icms:
        weight += NEAR_THING
    # Where a later shot finished the ship, that says most of it.
    gone = run.gone.get(ship.tag)
    return weight / 4 if gone and gone.cause in run.view.tables.weapons else weight


def _is_heavy(view: View, shot: Fired) -> bool:
    return shot.weapon in (MINE, SEEKER) or view.tables.weapons[shot.weapon].evaded_as == "torpedo"


def _jobs(damage: Damaged) -> tuple[str, ...]:
    return (damage.system,) if damage.effect == "system" and damage.system else _JOBS.get(damage.effect, ())


def is_broken(ship: Ship, job: str) -> bool:
    if ship.fate != "present":
        return False
    worn = {"drive": ship.adf < ship.design.adf, "steering": ship.mr < ship.design.mr}
    return worn.get(job) or job in ship.faults or any(system.out for system in ship.systems(job))


def _is_grave(ship: Ship, job: str) -> bool:
    return job in GRAVE_FAULTS or (job == "drive" and not ship.adf) or (job == "steering" and not ship.mr)


def _pending(run: _Run) -> Iterator[Moment]:
    """On the table, damage waits for the end of the turn."""
    view, landed = run.view, {damage.shot for damage in run.of(Damaged)}
    waiting = [shot for shot in run.of(Fired) if shot.hit and shot.number not in landed and shot.turn == view.turn]
    for group in run.groups(waiting, lambda shot: shot.target):
        if view.craft(group[0].target) and not view.result and not view.hides_ships:
            firers = tuple(dict.fromkeys(shot.tag for shot in group))
            claim = claims.Pending(group[0].target, len(group), firers, credits=run.credits(group))
            yield run.moment(claim, group[-1], NEAR_THING * min(3, len(group)))


def _misses(run: _Run) -> Iterator[Moment]:
    view = run.view
    missed = [shot for shot in run.of(Fired) if not shot.hit and view.tables.weapons[shot.weapon].kind != "beam"]
    for group in run.groups(missed, lambda shot: (shot.tag, shot.weapon, shot.target, _foiled_by(view, shot))):
        shot, thanks_to = group[-1], _foiled_by(view, group[-1])
        pilot = officer(view, shot.target, "evasion") if thanks_to == "evasion" and not run.by_turn else []
        numbers = tuple(each.number for each in group)
        claim = claims.Foiled(shot.target, numbers, run.firer(shot), shot.weapon, thanks_to, credits=tuple(pilot))
        if shot.weapon in (MINE, SEEKER):
            yield run.moment(claim, shot, CRIPPLING)
        elif thanks_to != "luck":
            yield run.moment(claim, shot, NEAR_THING + SYSTEM)
        elif _is_heavy(view, shot):
            yield run.moment(claim, shot, NEAR_THING)


def _wasted_volleys(run: _Run) -> Iterator[Moment]:
    ships, shots = run.view.ships, run.of(Fired)
    if run.by_turn or any(shot.tag not in ships for shot in shots):
        return
    scored = {ships[shot.tag].side for shot in shots if shot.hit}
    vain = [shot for shot in shots if ships[shot.tag].side not in scored and not _is_heavy(run.view, shot)]
    if vain:
        sides = {ships[shot.tag].side for shot in vain}
        yield run.moment(claims.AllMissed(tuple(side for side in run.view.sides if side in sides)), vain[-1], SYSTEM)


def _foiled_by(view: View, shot: Fired) -> claims.Foil:
    defences: tuple[claims.Foil, ...] = ("ICMs", "evasion")
    for defence in defences:
        others = {name: value for name, value in shot.odds.modifiers.items() if name != defence}
        if shot.roll <= chance(view.tables, replace(shot.odds, modifiers=others)):
            return defence
    return "luck"


def _risks(run: _Run) -> Iterator[Moment]:
    for group in run.groups((each for each in run.of(Stressed) if each.roll > each.chance), lambda each: each.tag):
        worst = max(group, key=lambda each: each.chance)
        claim = claims.HeldTogether(worst.tag, worst.chance, credits=run.credits([worst]))
        yield run.moment(claim, worst, worst.chance / 200)


def _repairs(run: _Run) -> Iterator[Moment]:
    """What was both broken and mended since the last report was never seen to be out, so it is no news."""
    hit = {(each.tag, job) for each in run.of(Damaged) for job in _jobs(each)}
    lasting = [repair for repair in run.of(Repaired) if repair.success and (repair.tag, repair.job) not in hit]
    for group in run.groups(lasting, lambda repair: repair.tag):
        ship = run.view.ships.get(group[0].tag)
        if ship and ship.fate == "present":
            # One of several mounts, or a point of ADF, may be mended while the rest is still out.
            jobs = dict.fromkeys(each.job for each in group if each.job != "hull" and not is_broken(ship, each.job))
            hull = sum(repair.hull for repair in group)
            claim = claims.Mended(ship.tag, tuple(jobs), hull, credits=run.credits(group))
            if claim.jobs or claim.hull:
                yield run.moment(claim, group[-1], NEAR_THING if set(jobs) & set(GRAVE_FAULTS) else SYSTEM / 2)


def _comings(run: _Run) -> Iterator[Moment]:
    for sent in run.groups(run.of(Launched), lambda event: (event.by, event.what)):
        claim = claims.Sent(sent[0].by, sent[0].what, tuple(event.tag for event in sent))
        yield run.moment(claim, sent[0], NEWS if claim.what == "seeker" else NEAR_THING)
    for came in run.groups(run.of(Arrived), lambda event: event.turn == 1):
        at_set_up = came[0].turn == 1
        arrival = claims.Came(tuple(dict.fromkeys(event.tag for event in came)), at_set_up)
        yield run.moment(arrival, came[0], SYSTEM if at_set_up else VITAL)


def _notes(run: _Run) -> Iterator[Moment]:
    """A side's secret notes are told apart, by `private_notes`."""
    for event in run.of(Announced):
        if event.note.code not in _INITIATIVE:
            yield run.moment(claims.Did((), event.note), event, VITAL)
    public = (event for event in run.of(Noted) if event.audience is None and run.view.craft(event.tag))
    last = {(event.tag, topic_of(event.note)): event for event in public if topic_of(event.note) in _TOPICS}
    for group in run.groups(last.values(), lambda event: repr(event.note)):
        weight = VITAL if topic_of(group[0].note) == "surrender" else ROUTINE
        claim = claims.Did(tuple(event.tag for event in group), group[0].note, credits=run.credits(group))
        yield run.moment(claim, group[0], weight)


def _initiative(run: _Run) -> Iterator[Moment]:
    """Only the turn in play has an order of moves that still matters."""
    said = [event for event in run.of(Announced) if event.note.code in _INITIATIVE and event.turn == run.view.turn]
    if said and not run.view.result:
        last = said[-1]
        first = None if last.note.code == "initiative-won" else last.note.code == "moves-first"
        yield run.moment(claims.Initiative(last.turn, last.note.figures["side"], first), last, NEWS)
