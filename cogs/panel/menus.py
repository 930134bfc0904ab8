"""The panel's menus. One with more than 25 choices is paged."""

from collections.abc import Sequence
from math import ceil

from discord import SelectOption
from msgspec.structs import replace

from cogs.panel.screens import PanelState, ScreenContext, show
from cogs.shared import Button, Form, Interaction, Select, field
from cogs.shared.controls import MOST_OPTIONS
from cogs.shared.messages import Item
from engine.advice import menus, stations, when
from engine.advice.menus import goto_sheet, offered, sheet_for
from engine.model.ships import Ship
from engine.orders.entries.goals import GOTO
from engine.reports.phrases import called
from engine.reports.status import course
from games.battles.advice import commanded
from games.battles.looking import Viewer
from games.battles.ship_edits import read_place

FLEET, MORE, SCREEN, SIDE = "*", ">", "@", "#"
WHEN = "when"  # the screen of timed fire and triggers
MENUS = menus.MENUS | when.MENUS
PLACE_HINT = "Top number, then side number, on the map"


def _paged(context: ScreenContext, menu: str, options: Sequence[SelectOption]) -> list[SelectOption]:
    """Its last choice leads to the next page, and from the last page to the first."""
    if len(options) <= MOST_OPTIONS:
        return list(options)
    name, _, number = context.page.partition(" ")
    size = MOST_OPTIONS - 1
    pages = ceil(len(options) / size)
    page = int(number) % pages if name == menu else 0
    more = SelectOption(label="More…", value=f"{MORE}{menu} {page + 1}", description=f"Page {page + 1} of {pages}")
    return [*options[page * size : (page + 1) * size], more]


class ShipMenu(Select, tag="panel.ship", frozen=True):
    state: PanelState
    screen: str

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        if values[0].startswith(MORE):
            await show(interaction, self.state, self.screen, page=values[0].removeprefix(MORE))
        elif values[0].startswith(SIDE):
            await show(interaction, replace(self.state, who="", side=int(values[0].removeprefix(SIDE))))
        else:
            await show(interaction, replace(self.state, who=values[0].removeprefix(FLEET)), self.screen)


def ship_menu(context: ScreenContext, screen: str = "", tags: Sequence[str] | None = None) -> list[Item]:
    """The menu offers `tags`, or else the whole fleet and each of its craft. A lone ship needs none."""
    view, who = context.viewer.view, context.state.who
    options = [SelectOption(label=_all_ships(context.viewer), value=FLEET, default=not who)] if tags is None else []
    crafts = list(filter(None, map(view.craft, commanded(context.viewer) if tags is None else tags)))
    for craft in crafts:
        what = f"{craft.class_name}, hull {craft.hull}/{craft.design.hull}" if isinstance(craft, Ship) else "seeker"
        label, hint = called(view, craft.tag), f"{what}, {course(view, craft)}"
        options.append(SelectOption(label=label, value=craft.tag, description=hint, default=craft.tag == who))
    others = _other_sides(context.viewer) if tags is None else []
    if len(crafts) < 2 and not others:
        return []
    options[:0] = others
    placeholder = f"Ship: {called(view, who) if who else 'all'}"
    return [ShipMenu(context.state, screen).menu(placeholder, _paged(context, "ship", options), row=0)]


def _other_sides(viewer: Viewer) -> list[SelectOption]:
    """Lists the other sides that a referee orders."""
    session, neutrals = viewer.session, viewer.view.relations.neutrals
    return [
        SelectOption(
            label=f"Switch to {seat.side}",
            value=f"{SIDE}{session.sides.index(seat.side) + 1}",
            description="Neutral. Play never waits for it" if seat.side in neutrals else None,
        )
        for seat in (session.seats_of(viewer.seat.user) if viewer.seat else ())
        if seat is not viewer.seat and (seat.side in neutrals or not seat.idle)
    ]


def _all_ships(viewer: Viewer) -> str:
    return f"All ships of {viewer.view.side}, or switch side" if _other_sides(viewer) else "All ships"


def _menu(name: str) -> menus.Menu:
    return MENUS.get(name) or stations.menu_named(name)


async def _pick(interaction: Interaction, state: PanelState, menu: str, key: str) -> None:
    def sheet(viewer: Viewer) -> str:
        return sheet_for(_menu(menu), viewer.view, state.tags(viewer), key)

    await show(interaction, state, WHEN if menu in when.MENUS else "", sheet)


class OrderMenu(Select, tag="panel.pick", frozen=True):
    state: PanelState
    name: str

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        if values[0].startswith(MORE):
            await show(interaction, self.state, page=values[0].removeprefix(MORE))
        elif values[0].startswith(SCREEN):
            await show(interaction, self.state, values[0].removeprefix(SCREEN))
        elif values[0] == GOTO:
            await Destination(self.state).show(interaction, "Go to a place", field("place", PLACE_HINT, hint="12,7"))
        else:
            await _pick(interaction, self.state, self.name, values[0])


class Destination(Form, tag="panel.goto", frozen=True):
    state: PanelState

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        def sheet(viewer: Viewer) -> str:
            place = viewer.view.geometry.point(*read_place(values["place"]))
            return goto_sheet(viewer.view, self.state.tags(viewer), place)

        await show(interaction, self.state, write=sheet)


def way_to(screen: str, label: str, hint: str) -> SelectOption:
    """Returns a line of an order menu that opens another screen."""
    return SelectOption(label=label, value=SCREEN + screen, description=hint)


def order_menu(
    context: ScreenContext,
    name: str,
    placeholder: str,
    row: int,
    *ways: SelectOption,
    last: Sequence[SelectOption] = (),
) -> list[Item]:
    picks = offered(_menu(name), context.viewer.view, context.tags)
    options = [*ways, *(SelectOption(label=pick.label, value=pick.key, description=pick.hint) for pick in picks), *last]
    return [OrderMenu(context.state, name).menu(placeholder, _paged(context, name, options), row=row)] if picks else []


class AnswerPrompt(Button, tag="panel.answer", frozen=True):
    state: PanelState
    key: str

    async def pressed(self, interaction: Interaction) -> None:
        await _pick(interaction, self.state, "answer", self.key)


def answer_buttons(context: ScreenContext, row: int) -> list[Item]:
    picks = offered(MENUS["answer"], context.viewer.view, context.tags)
    return [AnswerPrompt(context.state, pick.key).button(pick.label, row=row) for pick in picks]
