"""What the panel's screens share: whose orders are open, and the one way that a control saves and redraws."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from cogs.sessions.asking import asker
from cogs.shared import Button, Interaction, Message, run, update
from engine.common.refusal import Refusal
from games.battles import advice, looking, orders
from games.battles.looking import Sight
from games.sessions.access import require_running, require_seat
from games.sessions.records import Asker, Stale
from games.store import Store


class Desk(Struct, frozen=True, array_like=True):
    """It travels in each control's custom id."""

    game: int = 0
    stop: int = 0
    who: str = ""  # a tag, or the whole fleet
    home: str = "orders"  # the screen that Back leads to

    def tags(self, sight: Sight) -> list[str]:
        return [self.who] if self.who else sight.ships


class Visit(NamedTuple):
    """All that a screen is drawn from."""

    store: Store
    sight: Sight
    desk: Desk
    note: str  # what came of the last press
    page: str  # the screen's own: which part of a long menu, say

    @property
    def tags(self) -> list[str]:
        return self.desk.tags(self.sight)


Screen: TypeAlias = Callable[[Visit], Message]
Write: TypeAlias = Callable[[Sight], str]

_screens: dict[str, Screen] = {}


def screen(name: str) -> Callable[[Screen], Screen]:
    """Screens lead to each other by name."""
    return lambda draw: _screens.setdefault(name, draw)


def serve(
    store: Store, who: Asker, desk: Desk, name: str = "", write: Write | None = None, page: str = "", note: str = ""
) -> Message:
    """Gives the sheet that `write` makes, if any, and draws a screen. An out-of-date control saves nothing."""
    try:
        sight = looking.look(store, who)
        if write:
            sight, note = _save(store, who, sight, write)
    except Stale as stale:
        sight, name, page, note = looking.look(store, replace(who, stop=None)), "", "", str(stale)
    if desk.home == "orders":
        require_running(sight.session)
    require_seat(sight.session, who.user)
    if desk.who and desk.who not in advice.commanded(sight):
        desk, name = replace(desk, who=""), ""
    desk = replace(desk, game=sight.session.id, stop=sight.stop)
    return _screens[name or desk.home](Visit(store, sight, desk, note, page))


def _save(store: Store, who: Asker, sight: Sight, write: Write) -> tuple[Sight, str]:
    try:
        given = orders.give(store, who, write(sight))
    except Stale:
        raise
    except Refusal as refusal:
        return sight, f"Not saved. {refusal}"
    if given.locked and given.locked.how == "played":
        return looking.look(store, replace(who, stop=None)), "Ready, and that was everyone."
    return given.sight, ""


async def show(
    interaction: Interaction, desk: Desk, name: str = "", write: Write | None = None, page: str = ""
) -> None:
    who = asker(interaction, desk.game, desk.stop)
    await update(interaction, await run(interaction, serve, who, desk, name, write, page))


class Go(Button, tag="panel.go", frozen=True):
    desk: Desk
    name: str = ""
    page: str = ""

    async def pressed(self, interaction: Interaction) -> None:
        await show(interaction, self.desk, self.name, page=self.page)
