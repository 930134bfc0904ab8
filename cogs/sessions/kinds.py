"""What a kind of game supplies, so that battles and campaigns can share their lobby, confirmation and Ready."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from cogs.shared import Message
from games.records.sessions import Asker, Session
from games.sessions import access
from games.store import Store


class Action(NamedTuple):
    """Something that is asked about before it is done."""

    name: str
    number: int | None = None  # the stop to rewind to, or the winner's place among the sides
    ship: str = ""


class GameKind(NamedTuple):
    name: str
    lobby: Callable[[Store, Asker], Message]
    start: Callable[[Store, Asker], Session]
    ready: Callable[[Store, Asker], Message]
    carry_out: Callable[[Store, Asker, Action], None]
    # This answers an out-of-date control, under a note that says so. With None, the control is only refused.
    catch_up: Callable[[Store, Asker, str], Message | None] | None = None


_kinds: dict[str, GameKind] = {}


def register(kind: GameKind) -> GameKind:
    _kinds[kind.name] = kind
    return kind


def kind_named(name: str) -> GameKind:
    return _kinds[name]


def kind_of(store: Store, who: Asker) -> GameKind:
    """Returns the kind of the game that a control names, even if the control is out of date."""
    return _kinds[access.look_up(store, replace(who, stop=None), None).kind]
