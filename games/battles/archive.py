"""The export file: how any is written and read, a battle's format, and the check of its dice and its play."""

import gzip
import zlib
from collections.abc import Iterable
from io import BytesIO
from itertools import takewhile, zip_longest
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine import referee
from engine.common.dice import KeyedDice, Roll, commitment
from engine.common.refusal import Refusal
from engine.common.text import count, listing
from engine.model.battle import REVISION, Battle, load, save
from engine.model.events import Event
from engine.model.upgrades import DAMAGE, FORMAT, UPGRADES
from engine.reports.status import moment_words
from engine.reports.summary import verdict
from engine.scenarios.integrity import first_fault
from games.battles import key_order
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
from games.records.upgrades import upgrade_export

COMPRESS_ABOVE = 8 * 2**20
# These bind exports as they do imports, so that whatever is exported can come back.
LARGEST_UPLOAD, LARGEST_EXPORT = 25 * 2**20, 100 * 2**20
LARGEST_TO_VERIFY = 512 * 2**20

_NEWER = "That export was made by a newer version of Knight Hawks. Upgrade to open it."


class Envelope(Struct):
    format: Literal["knighthawks-battle", "knighthawks-campaign", "knighthawks-party"]
    version: Annotated[int, Meta(ge=1)]


E = TypeVar("E", bound=Envelope)


class BattleExport(Envelope, omit_defaults=True):
    """Only a whole export has an `opening`. Any other holds what `side`, or the public, may see."""

    commitment: str
    battle: Battle
    chapters: list[RecordedStop]
    opening: Battle | None = None
    side: str | None = None
    order: key_order.KeyOrder = {}

    def positions(self) -> dict[str, Battle | None]:
        edited = {
            f"chapters/{number}/entries/{place}/battle": entry.battle
            for number, chapter in enumerate(self.chapters)
            for place, entry in enumerate(chapter.entries)
            if isinstance(entry, Amended)
        }
        upgraded = {
            f"chapters/{number}/stop/steps/0/battle": chapter.stop.upgrade.battle
            for number, chapter in enumerate(self.chapters)
            if chapter.stop.upgrade
        }
        return {"opening": self.opening, "battle": self.battle} | edited | upgraded


def pack(export: BattleExport, stem: str) -> tuple[str, bytes]:
    return write(with_order(export), stem)


def with_order(export: BattleExport) -> BattleExport:
    return replace(export, order=key_order.note(export.positions()))


def write(export: Envelope, stem: str) -> tuple[str, bytes]:
    """Returns a file's name and content. One too large to upload is compressed."""
    raw = msgspec.json.encode(export)
    if len(raw) <= COMPRESS_ABOVE:
        return f"{stem}.json", raw
    if len(raw) > LARGEST_EXPORT or len(compressed := gzip.compress(raw, 6, mtime=0)) > LARGEST_UPLOAD:
        raise Refusal(f"This game's file would be {len(raw) // 2**20} MB, which is too large ever to be imported.")
    return f"{stem}.json.gz", compressed


def format_of(name: str, raw: bytes, limit: int = LARGEST_TO_VERIFY) -> str:
    return _decode(_text(name, raw, limit), Envelope).format


def read(name: str, raw: bytes, limit: int, format_: str, kind: type[E]) -> E:
    text = _text(name, raw, limit)
    envelope = _decode(text, Envelope)
    if envelope.version > FORMAT:
        raise Refusal(_NEWER)
    if envelope.format != format_:
        command = "/party import" if envelope.format == "knighthawks-party" else "/gm import"
        raise Refusal(f"That export is a {envelope.format}, and a {format_} is needed here. {command} takes it.")
    return _decode(text if envelope.version == FORMAT else _upgraded(text), kind)


def _upgraded(text: str) -> str:
    try:
        export = msgspec.json.decode(text)
        while export["version"] < FORMAT:
            upgrade_export(UPGRADES[export["version"]], export)
        return msgspec.json.encode(export).decode()
    except (*DAMAGE, RecursionError):
        raise _unreadable("a part of it is missing or out of place") from None


def _text(name: str, raw: bytes, limit: int) -> str:
    try:
        if name.lower().endswith(".gz"):
            raw = gzip.GzipFile(fileobj=BytesIO(raw)).read(limit + 1)
        if len(raw) > limit:
            raise Refusal(f"The export is over the limit of {limit // 2**20} MB, unpacked.")
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _unreadable("it is not UTF-8 text") from None
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(str(error)) from None


def _decode(text: str, kind: type[E]) -> E:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _unreadable(str(error)) from None


def _unreadable(cause: str) -> Refusal:
    return Refusal(
        f"That is not a battle export, nor a campaign's or a party's, or it is damaged: {cause[:200]}. "
        "Use /battle export, /campaign export or /party export again."
    )


def unpack(name: str, raw: bytes, limit: int = LARGEST_TO_VERIFY) -> tuple[BattleExport, Battle]:
    """Returns a whole export, and its opening position."""
    return opened(read(name, raw, limit, "knighthawks-battle", BattleExport))


def opened(export: BattleExport) -> tuple[BattleExport, Battle]:
    """Puts an export that has just been read in order, and refuses one that is partial or does not hold together."""
    if not export.opening:
        raise Refusal(
            f"That export holds only what {export.side or 'a spectator'} could see, without the dice. "
            "Export the battle once it is over, or ask a GM who has no seat."
        )
    if export.battle.revision > REVISION:
        raise Refusal(_NEWER)
    known = {0}
    for chapter in export.chapters:
        number, stop = chapter.heading.number, chapter.stop
        if number != len(known) or not {stop.previous, stop.copy_of or 0} <= known:
            raise Refusal(f"The export is damaged: stop {len(known)} is missing or out of place.")
        known.add(number)
    if not export.chapters:
        raise Refusal("The export is damaged: it has no stops.")
    key_order.restore(export.positions(), export.order)
    _require_sound(export.opening, "opening position")
    _require_sound(export.battle, "last position")
    return export, export.opening


def _require_sound(battle: Battle, which: str) -> None:
    if fault := first_fault(battle):
        raise Refusal(f"The export is damaged, in its {which}: {fault}. Export the battle again.")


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
    return replay(read(name, raw, LARGEST_TO_VERIFY, "knighthawks-battle", BattleExport), posted)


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
    _require_sound(upgrade.battle, f"upgrade at stop {chapter.heading.number}")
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
        _require_sound(battle, f"ruling at stop {heading.number}")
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
            _require_sound(amended, f"change by hand at stop {heading.number}")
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
