"""The words for each claim."""

from collections.abc import Callable
from typing import Any

from engine.common.text import Labelled, a_or_an, capitalised, count, listing, possessive, sentence
from engine.model.ships import Ship
from engine.model.tables import MINE, SEEKER
from engine.model.view import View
from engine.reports import claims
from engine.reports.credits import with_credit
from engine.reports.moments import GRAVE_FAULTS
from engine.reports.notes import note_words
from engine.reports.phrases import FAULT_WORDS, at_risk_of, called, ending
from engine.reports.status import stance, troubles

MOST_TAGS = 5
MOST_FIRERS = 3
MOST_TROUBLES = 5
MOST_BROKEN = 2
_BREAKS = {
    "fire": "set it on fire",
    "power": "shorted out its power",
    "DCR": "halved its damage control",
}
_SOURCES = {"fire": "Fire", "blast": "A blast at the dock", "burst": "A shatter drone"}


def tell(view: View, claim: claims.Claim) -> str:
    words = _TELLERS[type(claim)](view, claim)
    return with_credit(words, claim.credits) if isinstance(claim, claims.Credited) else words


def _left(view: View, claim: claims.Left) -> str:
    return f"{_seekers(claim.tags) if claim.first.seeker else _names(view, claim.tags)} {ending(view, claim.first)}."


def _pending(view: View, claim: claims.Pending) -> str:
    times = _times(claim.hits)
    return f"{_firers(claim.firers)} hit {called(view, claim.tag)}{times}; damage lands at the turn's end."


def _all_missed(view: View, claim: claims.AllMissed) -> str:
    return f"{listing(claim.sides)} fired, and hit nothing."


def _held_together(view: View, claim: claims.HeldTogether) -> str:
    return f"{called(view, claim.tag)} survived {a_or_an(f'{claim.risk}%')} risk of breaking up."


def _sent(view: View, claim: claims.Sent) -> str:
    what = claim.what if len(claim.tags) == 1 else f"{claim.what}s"
    tags = listing(claim.tags, MOST_TAGS)
    return f"{called(view, claim.by)} launched {tags if claim.what == 'ship' else f'{what} {tags}'}."


def _came(view: View, claim: claims.Came) -> str:
    return f"{_names(view, claim.tags)} {'took up position' if claim.at_set_up else 'arrived'}."


def _did(view: View, claim: claims.Did) -> str:
    who = f"{_names(view, claim.tags)} each" if len(claim.tags) > 1 else _names(view, claim.tags)
    return sentence(f"{who} {note_words(view, claim.note)}".strip())


def _initiative(view: View, claim: claims.Initiative) -> str:
    choice = {None: "", True: ", and moves first", False: ", and moves last"}[claim.moves_first]
    return f"{claim.side} won turn {claim.turn}'s initiative{choice}."


def _also_lost(view: View, claim: claims.AlsoLost) -> str:
    return f"Also lost: {listing(claim.tags, 3 * MOST_TAGS)}."


def _ship(view: View, claim: claims.ShipState) -> str:
    ship = view.ships[claim.tag]
    words = [f"hull {claim.hull}/{claim.full}", *troubles(view, ship), *stance(view, ship)]
    state = ", ".join(words) if len(words) <= MOST_TROUBLES else listing(words, MOST_TROUBLES)
    return Labelled(called(view, claim.tag), f"{state}.")


def _fragile(view: View, claim: claims.Fragile) -> str:
    return f"Manoeuvres could break up {listing(claim.tags, MOST_TAGS)}."


def _names(view: View, tags: tuple[str, ...]) -> str:
    return called(view, tags[0]) if len(tags) == 1 else listing(tags, MOST_TAGS)


def _seekers(tags: tuple[str, ...]) -> str:
    return f"{'Seeker' if len(tags) == 1 else 'Seekers'} {listing(tags, MOST_TAGS)}"


def _lost(view: View, claim: claims.Lost) -> str:
    gone = claim.gone
    if gone.cause in view.tables.weapons and gone.by in view.ships and gone.by != gone.tag:
        deed = f"shot down seeker {gone.tag}" if gone.seeker else f"destroyed {called(view, gone.tag)}"
        return f"{_weapon(view, gone.by, gone.cause)} {listing([*_got_past(claim.icms), deed])}."
    words = f"{_seekers((gone.tag,)) if gone.seeker else called(view, gone.tag)} {ending(view, gone)}"
    if claim.icms:
        return f"{words}, which {count(claim.icms, 'ICM')} failed to stop."
    return f"{words}, {at_risk_of(view, gone.tag, claim.risk)}." if claim.risk else f"{words}."


def _got_past(icms: int) -> list[str]:
    return [f"got past {count(icms, 'ICM')}"] if icms else []


def _weapon(view: View, firer: str | None, code: str) -> str:
    name = view.tables.name(code)
    return f"{possessive(firer)} {name}" if firer else a_or_an(name)


def _struck(view: View, claim: claims.Struck) -> str:
    ship, cause = view.ships[claim.tag], claim.causes[0]
    # A ship that a fire harms was alight already.
    broken = tuple(job for job in claim.broken if not job == cause == "fire")
    target, breaks = called(view, ship.tag), _breaks(view, ship, broken)
    if cause in _SOURCES:
        source = _SOURCES[cause]
        first = f"cost {target} {claim.points} hull" if claim.points else f"spread in {target}"
    elif claim.earlier:
        many = len(claim.shots)
        hits = f"An earlier {view.tables.name(cause)} hit" if many == 1 else f"The turn's {many} hits"
        cost = [f"cost {claim.points} hull"] if claim.points else []
        return f"{hits} on {target} {listing([*cost, *breaks])}."
    else:
        times = "" if len(claim.firers) > 1 else _times(len(claim.shots))
        first = f"hit {target}{times} for {claim.points} hull" if claim.points else f"hit {target}{times}"
        source = _attackers(view, claim)
    harmless = "" if claim.points or breaks else ", to no lasting effect"
    return capitalised(f"{source} {listing([*_got_past(claim.icms), first, *breaks])}{harmless}.")


def _attackers(view: View, claim: claims.Struck) -> str:
    if len(claim.shots) == 1 or len(claim.firers) == len(claim.causes) == 1:
        return _weapon(view, claim.firers[0] if claim.firers else None, claim.causes[0])
    return _firers(claim.firers) or "Weapons fire"


def _firers(tags: tuple[str, ...]) -> str:
    return count(len(tags), "ship") if len(tags) > MOST_FIRERS else listing(tags)


def _breaks(view: View, ship: Ship, broken: tuple[str, ...]) -> list[str]:
    """Systems that were simply knocked out share a verb."""
    special = _BREAKS | {
        "drive": "damaged its drive" if ship.adf else "crippled its drive",
        "steering": "damaged its steering" if ship.mr else "crippled its steering",
    }
    told = broken[:MOST_BROKEN]
    words = [special[job] for job in told if job in special]
    if out := [_system(view, ship, job) for job in told if job not in special]:
        words.append(f"knocked out {listing(out)}")
    return words


def _system(view: View, ship: Ship, job: str) -> str:
    name = view.tables.name(job)
    return a_or_an(name) if len(ship.systems(job)) > 1 else f"its {name}"


def _foiled(view: View, claim: claims.Foiled) -> str:
    weapon, target = _weapon(view, claim.firer, claim.weapon), called(view, claim.tag)
    times = _times(len(claim.shots))
    if claim.thanks_to == "ICMs":
        return f"ICMs saved {target} from {weapon}{times}."
    if claim.thanks_to == "evasion":
        return f"{target} dodged {weapon}{times}."
    missed = f"went off by {target} and missed" if claim.weapon in (MINE, SEEKER) else f"missed {target}"
    return capitalised(f"{weapon} {missed}{times}.")


def _mended(view: View, claim: claims.Mended) -> str:
    deeds = ["put out its fire"] if "fire" in claim.jobs else []
    things = [f"{claim.hull} hull"] if claim.hull else []
    things += ["its power" if job == "power" else f"its {view.tables.name(job)}" for job in claim.jobs if job != "fire"]
    if things:
        deeds.append(f"repaired {listing(things, 3)}")
    return f"{called(view, claim.tag)} {listing(deeds)}."


def _fleet(view: View, claim: claims.FleetState) -> str:
    if view.hides_ships and not view.result:
        words = f"{claim.present or 'none'} in sight{f', {claim.lost} lost' if claim.lost else ''}"
    elif not claim.present:
        words = f"{count(claim.lost, 'ship')} lost, none in action"
    elif claim.lost:
        words = f"{claim.present} of {claim.present + claim.lost} ships, {claim.hull_percent}% hull"
    else:
        words = f"{count(claim.present, 'ship')}, {claim.hull_percent}% hull"
    worst = ", ".join(_trouble(view, state) for state in claim.worst)
    label = f"{claim.side} (neutral)" if claim.side in view.relations.neutrals else claim.side
    return Labelled(label, f"{words}.{f' Worst: {worst}.' if worst else ''}")


def _trouble(view: View, state: claims.ShipState) -> str:
    faults = [FAULT_WORDS[fault] for fault in GRAVE_FAULTS if fault in view.ships[state.tag].faults]
    if 3 * state.hull > 2 * state.full and faults:
        return f"{state.tag} ({faults[0]})"
    burning = f" {FAULT_WORDS['fire']}" if "fire" in view.ships[state.tag].faults else ""
    return f"{state.tag} {state.hull}/{state.full}{burning}"


def _gap(view: View, claim: claims.Gap) -> str:
    one, other = claim.tags
    if not (claim.range and view.ruler):
        return f"{one} and {other} are in the same place."
    parts = [f"{one} is {view.ruler.length(claim.range)} from {other}"]
    if claim.trend != "steady":
        parts.append(claim.trend)
    if claim.torpedo_range:
        parts.append("in torpedo range")
    return f"{', '.join(parts)}."


def _loose(view: View, claim: claims.SeekersLoose) -> str:
    if not (claim.nearest and view.ruler):
        return f"{_seekers(claim.tags)} {'is' if len(claim.tags) == 1 else 'are'} in flight."
    seeker, ship, gap = claim.nearest
    others = f", with {len(claim.tags) - 1} more in flight" if len(claim.tags) > 1 else ""
    return f"Seeker {seeker} is {view.ruler.length(gap)} from {ship}{others}."


def _times(number: int) -> str:
    return {1: "", 2: " twice"}.get(number, f" {number} times")


_TELLERS: dict[type[claims.Claim], Callable[[View, Any], str]] = {
    claims.Lost: _lost,
    claims.Left: _left,
    claims.Struck: _struck,
    claims.Pending: _pending,
    claims.Foiled: _foiled,
    claims.AllMissed: _all_missed,
    claims.HeldTogether: _held_together,
    claims.Mended: _mended,
    claims.Sent: _sent,
    claims.Came: _came,
    claims.Did: _did,
    claims.Initiative: _initiative,
    claims.AlsoLost: _also_lost,
    claims.ShipState: _ship,
    claims.FleetState: _fleet,
    claims.Gap: _gap,
    claims.SeekersLoose: _loose,
    claims.Fragile: _fragile,
}
