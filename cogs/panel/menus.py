"""The panel's menus. One with more than 25 choices is paged."""

from collections.abc import Sequence

from discord import SelectOption
from msgspec.structs import replace

from cogs.panel.desk import Desk, Visit, show
from cogs.shared import Button, Form, Interaction, Select, field
from cogs.shared.controls import MOST_OPTIONS
from cogs.shared.messages import Item
from engine.advice.menus import MENUS, goto_sheet, offered, sheet_for
from engine.model.ships import Ship
from engine.orders.entries.goals import GOTO
from engine.reports.phrases import called
from engine.reports.status import course
from games.battles.advice import commanded
from games.battles.edits import read_place
from games.battles.looking import Sight

FLEET, MORE = "*", ">"
PLACE_HINT = "Top number, then side number, on the map"


def _paged(visit: Visit, menu: str, options: Sequence[SelectOption]) -> list[SelectOption]:
    """Its last choice leads to the next page, and from the last page to the first."""
    if len(options) <= MOST_OPTIONS:
        return list(options)
    name, _, number = visit.page.partition(" ")
    size = MOST_OPTIONS - 1
    pages = -(-len(options) // size)
    page = int(number) % pages if name == menu else 0
    more = SelectOption(label="More…", value=f"{MORE}{menu} {page + 1}", description=f"Page {page + 1} of {pages}")
    return [*options[page * size : (page + 1) * size], more]


class ShipMenu(Select, tag="panel.ship", frozen=True):
    desk: Desk
    screen: str

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        if values[0].startswith(MORE):
            await show(interaction, self.desk, self.screen, page=values[0].removeprefix(MORE))
        else:
            await show(interaction, replace(self.desk, who=values[0].removeprefix(FLEET)), self.screen)


def ship_menu(visit: Visit, screen: str = "", tags: Sequence[str] | None = None) -> list[Item]:
    """Of `tags`, or else of the whole fleet and each of its craft. A lone ship needs none."""
    view, who = visit.sight.view, visit.desk.who
    options = [SelectOption(label="All ships", value=FLEET, default=not who)] if tags is None else []
    crafts = list(filter(None, map(view.craft, commanded(visit.sight) if tags is None else tags)))
    for craft in crafts:
        what = f"{craft.class_name}, hull {craft.hull}/{craft.design.hull}" if isinstance(craft, Ship) else "seeker"
        label, hint = called(view, craft.tag), f"{what}, {course(view, craft)}"
        options.append(SelectOption(label=label, value=craft.tag, description=hint, default=craft.tag == who))
    if len(crafts) < 2:
        return []
    placeholder = f"Ship: {called(view, who) if who else 'all'}"
    return [ShipMenu(visit.desk, screen).menu(placeholder, _paged(visit, "ship", options), row=0)]


async def _pick(interaction: Interaction, desk: Desk, menu: str, key: str) -> None:
    await show(interaction, desk, write=lambda sight: sheet_for(MENUS[menu], sight.view, desk.tags(sight), key))


class OrderMenu(Select, tag="panel.pick", frozen=True):
    desk: Desk
    name: str

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        if values[0].startswith(MORE):
            await show(interaction, self.desk, page=values[0].removeprefix(MORE))
        elif values[0] == GOTO:
            await Destination(self.desk).show(interaction, "Go to a place", field("place", PLACE_HINT, hint="12,7"))
        else:
            await _pick(interaction, self.desk, self.name, values[0])


class Destination(Form, tag="panel.goto", frozen=True):
    desk: Desk

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        def sheet(sight: Sight) -> str:
            place = sight.view.geometry.point(*read_place(values["place"]))
            return goto_sheet(sight.view, self.desk.tags(sight), place)

        await show(interaction, self.desk, write=sheet)


def order_menu(visit: Visit, name: str, placeholder: str, row: int) -> list[Item]:
    picks = offered(MENUS[name], visit.sight.view, visit.tags)
    options = [SelectOption(label=pick.label, value=pick.key, description=pick.hint) for pick in picks]
    return [OrderMenu(visit.desk, name).menu(placeholder, _paged(visit, name, options), row=row)] if picks else []


class Answer(Button, tag="panel.answer", frozen=True):
    desk: Desk
    key: str

    async def pressed(self, interaction: Interaction) -> None:
        await _pick(interaction, self.desk, "answer", self.key)


def answer_buttons(visit: Visit, row: int) -> list[Item]:
    picks = offered(MENUS["answer"], visit.sight.view, visit.tags)
    return [Answer(visit.desk, pick.key).button(pick.label, row=row) for pick in picks]
