"""Checks a battle's export: its dice against their secret, and its play against the rules."""

from collections.abc import Iterable
from itertools import takewhile, zip_longest

import msgspec

from engine import referee
from engine.common.dice import KeyedDice, Roll, commitment
from engine.common.refusal import Refusal
from engine.common.text import count, listing
from engine.model.battle import REVISION, Battle, load, save
from engine.model.events import Event
from engine.reports.status import moment_words
from engine.reports.summary import verdict
from games.battles.archive import BattleExport, opened, read, require_sound
from games.battles.house_tables import changes, differences
from games.battles.playing import take
from games.records.battles import (
    Advanced,
    Amended,
    Awarded,
    Destroyed,
    Heading,
    PlanetAdded,
    Realigned,
    RecordedStop,
    Rekeyed,
    Ruling,
    Step,
    StopRecord,
)


def check_hash(kind: str, own: str, posted: str | None) -> None:
    if posted is not None and "".join(posted.lower().split()) != own:
        raise Refusal(f"This is not the {kind} whose hash was posted: its hash is {own}.")


def check_dice(export: BattleExport, opening: Battle, posted: str | None = None) -> int:
    """Checks the secret against its hash, and every roll against the secret. Returns the number of rolls."""
    check_hash("battle", export.commitment, posted)
    if commitment(opening.secret) != export.commitment:
        raise Refusal("The dice secret in the file does not match the hash that was posted at the start.")
    secrets, number = {0: opening.secret}, 0
    for chapter in export.chapters:
        secret, steps = secrets[chapter.stop.source], chapter.stop.steps
        if chapter.stop.upgrade and chapter.stop.upgrade.battle.secret != secret:
            raise Refusal(f"The upgrade at stop {chapter.heading.number} swaps the dice secret.")
        dice = KeyedDice(_secret_after(secret, takewhile(lambda step: not isinstance(step, Advanced), steps)))
        for roll in chapter.stop.rolls:
            number += 1
            if roll.sides < 1 or (true := dice.roll(roll.key, roll.sides)) != roll.value:
                gives = f"the secret gives {true}" if roll.sides >= 1 else "there is no such die"
                raise Refusal(f"Roll {number} differs: the file has {_shown(roll)}, but {gives}.")
        secret = _secret_after(secret, steps)
        if any(isinstance(entry, Amended) and entry.battle.secret != secret for entry in chapter.entries):
            raise Refusal(f"A change by hand at stop {chapter.heading.number} swaps the dice secret.")
        secrets[chapter.heading.number] = secret
    if export.battle.secret != secrets[len(export.chapters)]:
        raise Refusal("The final position's dice secret does not match the hash that was posted.")
    return number


def _secret_after(secret: str, steps: Iterable[Step]) -> str:
    for step in steps:
        if isinstance(step, Rekeyed):
            secret = step.secret
    return secret


def verify(name: str, raw: bytes, posted: str | None = None) -> list[str]:
    return replay(read(name, raw), posted)


def replay(export: BattleExport, posted: str | None = None) -> list[str]:
    """Plays again all that the present rules played of an export. The first difference is a refusal."""
    export, opening = opened(export)
    rolls = check_dice(export, opening, posted)
    # These are the positions that play left at each stop. A stop of earlier rules has none.
    left, counted = {0: save(opening)}, 0
    notes = [f"The tables differ from the standard: {changed}."] if (changed := changes(opening.tables)) else []
    for chapter in export.chapters:
        heading, stop = chapter.heading, chapter.stop
        rekeyed = (commitment(step.secret) for step in stop.steps if isinstance(step, Rekeyed))
        notes += [f"A new secret by turn {heading.turn}. Check that this hash was posted: {each}" for each in rekeyed]
        if battle := _start_of(chapter, left.get(stop.source), opening, notes):
            left[heading.number] = save(_replay_stop(export, chapter, battle, counted, notes))
        else:
            notes += _notes_without_replay(chapter)
        counted += len(stop.rolls)
    if last := left.get(len(export.chapters)):
        if changed := _changes(load(last), export.battle):
            raise Refusal(f"The final position in the file is not the one that the orders lead to: {changed}.")
    elif export.battle.revision == REVISION:
        raise Refusal("The final position is of the present rules, but the file does not show where they took over.")
    return [
        *_findings(export, rolls, replayed=len(left) - 1),
        verdict(export.battle.result) if export.battle.result else "The battle is not over.",
        *notes,
        f"The hash is the one given: {export.commitment}"
        if posted
        else f"Check that this is the hash posted at the start: {export.commitment}",
    ]


def _start_of(chapter: RecordedStop, reached: bytes | None, opening: Battle, notes: list[str]) -> Battle | None:
    """Returns the position that a stop was played from, or None if earlier rules played it."""
    known, upgrade = load(reached) if reached else None, chapter.stop.upgrade
    if known and upgrade and (changed := _changes(known, upgrade.battle)):
        raise Refusal(f"The upgrade at stop {chapter.heading.number} changes the position: {changed}.")
    if known and known.revision == REVISION:
        return known
    if not upgrade or upgrade.revision != REVISION:
        return None
    if known:
        return known
    require_sound(upgrade.battle, f"upgrade at stop {chapter.heading.number}")
    notes.append(f"Played again from the upgrade, at {_moment(upgrade.battle)}. That position is taken on trust.")
    if changed := _changes(opening.tables, upgrade.battle.tables):
        notes.append(f"Its tables differ from the opening's: {changed}.")
    return load(save(upgrade.battle))


def _replay_stop(export: BattleExport, chapter: RecordedStop, battle: Battle, counted: int, notes: list[str]) -> Battle:
    """Returns the position once the stop's sheets and edits are in. `counted` is the number of earlier rolls."""
    heading, stop, again = chapter.heading, chapter.stop, StopRecord()
    _redo(battle, again, stop.steps, heading)
    _compare_rolls(stop.rolls, again.rolls, counted)
    moment = _moment(battle)
    for ruling in filter(None, map(_ruling_words, stop.steps)):
        require_sound(battle, f"ruling at stop {heading.number}")
        notes.append(f"Ruled by the referee in turn {heading.turn}: {ruling}.")
    if stop.copy_of is not None:
        notes.append(f"Rewound or resumed at {moment}.")
    _compare_events(stop.events, export.chapters[stop.copy_of - 1].stop.events if stop.copy_of else again.events)
    battle = load(save(battle))
    for entry in chapter.entries:
        if isinstance(entry, Amended):
            amended = entry.applied_to(battle)
            if amended.revision != battle.revision:
                raise Refusal(f"A change by hand at stop {heading.number} swaps the revision of the rules.")
            require_sound(amended, f"change by hand at stop {heading.number}")
            notes.append(f"Changed by hand at {moment}: {_changes(battle, amended) or 'nothing'}.")
            battle = load(save(amended))
        else:
            _redo(battle, StopRecord(), [entry], heading)
    return battle


def _ruling_words(step: Step) -> str | None:
    match step:
        case Destroyed():
            return f"{step.ship} is destroyed"
        case PlanetAdded():
            return f"{step.planet.name} is added to the map"
        case Realigned():
            return "who is hostile changes"
        case Awarded():
            return f"{step.winner} wins" if step.winner else "it is a draw"
    return None


def _notes_without_replay(chapter: RecordedStop) -> list[str]:
    turn, notes = chapter.heading.turn, []
    if chapter.stop.copy_of is not None:
        notes.append(f"Rewound or resumed in turn {turn}, before the upgrade.")
    if any(isinstance(entry, Amended | Ruling) for entry in (*chapter.stop.steps, *chapter.entries)):
        notes.append(f"Changed by hand in turn {turn}, before the upgrade.")
    return notes


def _findings(export: BattleExport, rolls: int, replayed: int) -> list[str]:
    """Any file can claim earlier rules, so only one that was played again whole is called verified."""
    title, stops = export.battle.title, len(export.chapters)
    if replayed == stops:
        return [f"Verified: {title}, {count(stops, 'stop')} and {rolls:,} rolls."]
    return [
        f"Partly checked: {title}. All {rolls:,} rolls in the file follow from the secret.",
        f"Not played again: {stops - replayed} of {count(stops, 'stop')}, which the file says that earlier rules "
        "played. A change to their orders, events or positions would not show.",
        "If the battle began after the bot's last change of rules, the file has been altered."
        if replayed
        else "To check it in full, use the version that played it. If that is this version, the file has been altered.",
    ]


def _moment(battle: Battle) -> str:
    return moment_words(referee.view(battle, None)).in_sentence


def _redo(battle: Battle, stop: StopRecord, steps: list[Step], heading: Heading) -> None:
    try:
        for step in steps:
            take(battle, stop, step)
    except Exception as error:
        # The file may hold any position at all, so the engine may fail in any way.
        raise Refusal(f"The battle cannot be played again at stop {heading.number}: {error}") from error


_ALTERED = "The file has been altered."


def _compare_rolls(recorded: list[Roll], again: list[Roll], counted: int) -> None:
    for number, (old, new) in enumerate(zip_longest(recorded, again), counted + 1):
        if old != new:
            raise Refusal(
                f"Roll {number} differs: the file has {_shown(old)}, but the orders lead to {_shown(new)}. {_ALTERED}"
            )


def _compare_events(recorded: list[Event], again: list[Event]) -> None:
    for old, new in zip_longest(recorded, again):
        if changed := _changes(new, old):
            event = old or new
            what = f"{type(event).__name__} {getattr(event, 'tag', '')}".strip()
            when = f"turn {event.turn}" + (f", minute {event.minute}" if event.minute else "")
            cause = f"the file changes {changed}"
            if not (old and new):
                cause = "it is missing" if new else "it never happened"
            raise Refusal(f"An event differs in {when} ({what}): {cause}. {_ALTERED}")


def _changes(old: object, new: object) -> str:
    """Lists the differences, and is empty if there are none."""
    if old == new:
        return ""
    before, after = (msgspec.json.decode(msgspec.json.encode(each)) for each in (old, new))
    return listing(list(differences(before, after))) if before != after else ""


def _shown(roll: Roll | None) -> str:
    return f"{roll.value} on the d{roll.sides} for {roll.key}" if roll else "no roll"
