"""A past shot, roll by roll."""

from collections.abc import Iterator, Sequence

from engine.advice.shot_odds import working
from engine.common.refusal import Refusal, quote
from engine.common.text import Section, count, listing
from engine.common.user_input import plain
from engine.model.events import Damaged, Event, Fired, Gone
from engine.model.tables import DamageRow, Tables, Throw
from engine.model.view import View
from engine.orders.names import find
from engine.reports.phrases import called, ending, system_lost
from engine.rules.combat.damage import HULL_HITS


def shots_in(events: Sequence[Event]) -> list[Fired]:
    return [event for event in events if isinstance(event, Fired)]


def headline(view: View, shot: Fired) -> str:
    outcome = "hit" if shot.hit else "miss"
    return f"#{shot.number} {shot.tag} {view.tables.name(shot.weapon)} at {shot.target}: {outcome}"


def when(shot: Fired) -> str:
    return f"turn {shot.turn}" + (f", minute {shot.minute}" if shot.minute else "")


def shot_meant(view: View, shots: Sequence[Fired], typed: str) -> Fired:
    """A number names a shot, and a ship its latest. With nothing typed, the latest of all is meant."""
    if not shots:
        raise Refusal("No shot has been fired yet.")
    if found := _named(view, shots, typed):
        return found[-1]
    if number := _number(typed):
        raise Refusal(f"You have seen no shot {quote(number)}. The latest is #{shots[-1].number}.")
    tag = find(view, typed)
    if not (found := [shot for shot in shots if shot.target == tag]):
        raise Refusal(f"{tag} has neither fired nor been fired at. The latest shot is #{shots[-1].number}.")
    return found[-1]


def suffice(view: View, events: Sequence[Event], typed: str) -> bool:
    """Whether a battle's latest events hold the shot that is meant and a hit before it, so that no more are needed."""
    shots = shots_in(events)
    found = _named(view, shots, typed) if shots else []
    return bool(found) and any(shot.hit for shot in shots[: shots.index(found[-1])])


def _named(view: View, shots: Sequence[Fired], typed: str) -> Sequence[Fired]:
    if number := _number(typed):
        return [shot for shot in shots if str(shot.number) == number.lstrip("0")]
    if not _words(typed):
        return shots
    tag = find(view, typed)
    return [shot for shot in shots if shot.tag == tag]


def _words(typed: str) -> list[str]:
    return plain(typed).strip().removeprefix("#").split()


def _number(typed: str) -> str | None:
    return next((word for word in _words(typed)[:1] if word.isascii() and word.isdigit()), None)


def explain(view: View, events: Sequence[Event], shot: Fired) -> Section:
    tables = view.tables
    reach = f", at range {shot.odds.range}" if tables.weapons[shot.weapon].range else ""
    lines = [f"{called(view, shot.tag)} at {called(view, shot.target)}, {when(shot)}{reach}."]
    lines += [f"It aimed for the {tables.name(shot.aim)}."] if shot.aim else []
    lines += [f"{count(shot.icms, 'ICM')} met it."] if shot.icms else []
    lines.append(f"Chance: {working(view, shot.odds)}.")
    lines.append(f"To hit: rolled {shot.roll}, needing {shot.chance} or under. {'A hit' if shot.hit else 'A miss'}.")
    if shot.hit:
        lines += _aftermath(view, events, shot)
    return Section(headline(view, shot), lines)


def _aftermath(view: View, events: Sequence[Event], shot: Fired) -> Iterator[str]:
    for place, damage in enumerate(events):
        if isinstance(damage, Damaged) and damage.shot == shot.number:
            yield from _damage(view, shot, damage)
            after = events[place + 1] if place + 1 < len(events) else None
            if isinstance(after, Gone) and after.tag == shot.target and after.cause == shot.weapon:
                yield f"{called(view, after.tag)} {ending(view, after)}."
            return
    if any(isinstance(event, Gone) and event.tag == shot.target for event in events):
        yield f"{shot.target} was gone before this hit landed, so no damage was rolled."
    else:
        yield "Its damage has not landed yet, or landed out of your sight."


def _damage(view: View, shot: Fired, damage: Damaged) -> Iterator[str]:
    tables = view.tables
    if damage.table_roll is not None:
        result = damage.table_roll + damage.modifier
        row = tables.damage_row(result)
        modified = f" {damage.modifier:+} for the weapon = {result}" if damage.modifier else ""
        yield f"Damage table: rolled {damage.table_roll}{modified}: {row_words(tables, row)}."
        if row.effect not in HULL_HITS and damage.effect == "hull":
            yield f"{damage.tag} had none of that left to lose, so it is a hull hit."
    if damage.dice:
        yield _dice(tables.weapons[shot.weapon].damage, shot, damage)
    if lost := system_lost(view, damage):
        yield f"{damage.tag}: {lost}."
    elif damage.effect == "nothing":
        yield f"A seeker is destroyed by {tables.seekers.destroyed_by} or more." if damage.points else "No effect."
    elif damage.points and damage.tag in view.ships:
        yield f"{damage.tag} lost {damage.points} hull, leaving {damage.hull}."


def _dice(throw: Throw, shot: Fired, damage: Damaged) -> str:
    points = sum(damage.dice) + throw.plus
    parts = [*damage.dice, throw.plus] if throw.plus else damage.dice
    steps = [f"rolled {' + '.join(map(str, parts))}" + (f" = {points}" if len(parts) > 1 else "")]
    if shot.odds.diffusion:
        points = max(0, points - shot.odds.diffusion)
        steps.append(f"less {shot.odds.diffusion} for range = {points}")
    if shot.odds.halved:
        points = (points + 1) // 2
        steps.append(f"halved by the screen = {points}")
    if damage.effect == "double hull":
        steps.append(f"doubled = {2 * points}")
    return f"Damage, {dice_words(throw)}: {', '.join(steps)}."


def dice_words(throw: Throw) -> str:
    return f"{throw.dice}d{throw.sides}" + (f"+{throw.plus}" if throw.plus else "")


def row_words(tables: Tables, row: DamageRow) -> str:
    if row.effect != "system":
        return {"hull": "hull damage", "double hull": "double hull damage"}.get(row.effect, row.effect)
    if len(row.systems) == 1:
        return tables.name(row.systems[0])
    return f"the first that works of {listing(row.systems, len(row.systems))}"
