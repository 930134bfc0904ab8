"""What the panel's screens share: whose orders are open, and the one way that a control saves and redraws."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from cogs.sessions.asking import asker
from cogs.shared import Button, Interaction, Message, run, update
from engine.common.refusal import Refusal
from games.battles import advice, looking, orders
from games.battles.looking import Viewer
from games.records.battles import KIND
from games.records.sessions import Asker, Stale
from games.sessions import refereeing
from games.sessions.access import require_running, require_seat
from games.store import Store

ORDERS, STATION = "orders", "station"


class PanelState(Struct, frozen=True, array_like=True):
    """Which orders the panel has open. It travels in each control's custom id."""

    game: int = 0
    stop: int = 0
    who: str = ""  # a tag, or the whole fleet
    home: str = ORDERS  # the screen that Back leads to
    side: int = 0  # a referee's, counting from 1

    def tags(self, viewer: Viewer) -> list[str]:
        return [self.who] if self.who else viewer.ships


class ScreenContext(NamedTuple):
    """All that a screen is drawn from."""

    store: Store
    who: Asker
    viewer: Viewer
    state: PanelState
    note: str  # what came of the last press
    page: str  # the screen's own: which part of a long menu, say

    @property
    def tags(self) -> list[str]:
        return self.state.tags(self.viewer)


Screen: TypeAlias = Callable[[ScreenContext], Message]
Write: TypeAlias = Callable[[Viewer], str]

_screens: dict[str, Screen] = {}


def screen(name: str) -> Callable[[Screen], Screen]:
    """Screens lead to each other by name."""
    return lambda draw: _screens.setdefault(name, draw)


def serve(
    store: Store,
    who: Asker,
    state: PanelState,
    name: str = "",
    write: Write | None = None,
    page: str = "",
    note: str = "",
) -> Message:
    """Gives the sheet that `write` makes, if any, and draws a screen. An out-of-date control saves nothing."""
    try:
        viewer = look_at(store, who, state)
        if write:
            viewer, note = _save(store, who, viewer, write)
    except Stale as stale:
        viewer, name, page, note = looking.look(store, replace(who, stop=None)), "", "", str(stale)
    if state.home in (ORDERS, STATION):
        require_running(viewer.session)
    seat = require_seat(viewer.session, who.user)
    if state.who and state.who not in advice.commanded(viewer):
        state, name = replace(state, who=""), ""
    side = viewer.session.sides.index(seat.side) + 1 if seat.referee else 0
    state = replace(state, game=viewer.session.id, stop=viewer.stop, side=side)
    return _screens[name or state.home](ScreenContext(store, who, viewer, state, note, page))


def look_at(store: Store, who: Asker, state: PanelState) -> Viewer:
    """A referee may have a panel open for each side, and each goes on ordering its own."""
    viewer = looking.look(store, who)
    side = viewer.session.sides[state.side - 1]
    if not (state.side and viewer.seat and viewer.seat.side != side):
        return viewer
    refereeing.switch_side(store, who, KIND, side)
    return looking.look(store, who)


def _save(store: Store, who: Asker, viewer: Viewer, write: Write) -> tuple[Viewer, str]:
    try:
        given = orders.give(store, who, write(viewer))
    except Stale:
        raise
    except Refusal as refusal:
        return viewer, f"Not saved. {refusal}"
    if given.risks:
        return given.viewer, "Saved, but you are not ready yet: see the warning."
    if given.locked and given.locked.how == "played":
        return looking.look(store, replace(who, stop=None)), "Ready, and play has moved on."
    return given.viewer, ""


async def show(
    interaction: Interaction, state: PanelState, name: str = "", write: Write | None = None, page: str = ""
) -> None:
    who = asker(interaction, state.game, state.stop)
    await update(interaction, await run(interaction, serve, who, state, name, write, page))


class Go(Button, tag="panel.go", frozen=True):
    state: PanelState
    name: str = ""
    page: str = ""

    async def pressed(self, interaction: Interaction) -> None:
        await show(interaction, self.state, self.name, page=self.page)
