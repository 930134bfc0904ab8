"""Checks a file for import. It may hold anything at all, and battles are never loaded by replay, so it is tried out."""

from collections.abc import Iterator

import msgspec

from engine import referee
from engine.battle import MOST_SHIPS, MOST_SIDES, Battle, load, save
from engine.movement.vector import MINUTES
from engine.refusal import Refusal
from engine.reports.status import position
from engine.reports.stops import detail, private_notes, recap
from engine.space.geometry import FARTHEST, FASTEST
from games.battles import archive
from games.battles.archive import Export

LARGEST_IMPORT = 64 * 1024 * 1024  # unpacked
MOST_STOPS = 20_000
LONGEST_NAME, LONGEST_BRIEFING = 200, 1500


def playable(name: str, raw: bytes) -> tuple[Export, Battle]:
    """A running battle's export, and its opening position."""
    made, opening = archive.unpack(name, raw, LARGEST_IMPORT)
    if len(made.chapters) > MOST_STOPS:
        raise Refusal(f"An imported battle can have at most {MOST_STOPS:,} stops.")
    archive.check_dice(made, opening)
    battle = made.battle
    if battle.result:
        raise Refusal("That battle is over, so there is nothing to play. The verify command checks its file.")
    if not all(2000 < chapter.heading.at.year < 9000 for chapter in made.chapters):
        raise Refusal("The export is damaged: one of its dates is impossible.")
    if (battle.title, battle.sides) != (opening.title, opening.sides) or not all(map(_sound, (battle, opening))):
        raise Refusal("The export is damaged: its position is outside the limits of a battle.")
    try:
        _try_out(made)
    except Exception as error:
        raise Refusal("The export is damaged: its position cannot be played. Use /battle export again.") from error
    return made, opening


def _try_out(made: Export) -> None:
    battle = made.battle
    events = [event for chapter in made.chapters if not chapter.heading.undone for event in chapter.stop.events]
    for side in (None, *battle.sides):
        view = referee.view(battle, side)
        position(view)
        recap(view, events)
        private_notes(view, events)
        detail(view, made.chapters[-1].stop.events)
    referee.advance(load(save(battle)))


def _sound(battle: Battle) -> bool:
    dormant = [each for secrets in battle.secrets.values() for each in secrets.dormant.items()]
    craft = [*battle.ships.items(), *battle.seekers.items(), *dormant]
    return (
        2 <= len(set(battle.sides)) == len(battle.sides) <= MOST_SIDES
        and {ship.side for ship in battle.ships.values()} == set(battle.sides) >= set(battle.awaited)
        and len(battle.ships) <= MOST_SHIPS
        and len(craft) <= 10 * MOST_SHIPS
        and all(0 < len(name) <= 80 for name in (battle.title, *battle.sides))
        and len(battle.briefing) <= LONGEST_BRIEFING
        and max(map(len, _names(msgspec.to_builtins(battle) | {"briefing": ""}))) <= LONGEST_NAME
        and 1 <= battle.turn <= battle.turn_limit <= 500
        and 0 <= battle.round < MINUTES
        and all(
            tag == each.tag
            and tag.isalnum()
            and len(tag) <= 12
            and each.side in battle.sides
            and min(each.thrust_used, each.turns_used) >= 0
            and all(abs(part) <= 10 * FARTHEST for place in (each.at, *each.track) for part in place)
            and all(abs(part) <= 10 * FASTEST for part in (each.speed, each.adf, each.mr, *each.velocity))
            for tag, each in craft
        )
    )


def _names(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _names(part)
