"""The panel's screens that have a map: the preview, plotting by buttons, and the free set-up."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from discord import ButtonStyle
from msgspec.structs import replace

from cogs.panel.commands import warnings
from cogs.panel.home import note, standing
from cogs.panel.menus import ship_menu
from cogs.panel.screens import Go, PanelState, ScreenContext, screen, show
from cogs.shared import Button, File, Interaction, Message, bold, lines, small
from cogs.shared.messages import Item
from engine.advice import placing, plotting
from engine.advice.preview import placed, preview
from engine.advice.sheets import OrderChecker, leaders
from engine.common.refusal import Refusal
from engine.model.ships import Craft
from engine.model.view import View
from engine.reports.phrases import called
from engine.reports.status import situation
from games.battles.advice import commanded
from games.battles.looking import Viewer
from games.workers import heavy
from images.maps import draw_map, plans_from

MOST_COURSES = 3
STRIDES = {"": 3, "fine": 1}


class Foreseen(NamedTuple):
    """Only a preview's words come back from the worker."""

    dangers: list[str]
    cautions: list[str]
    courses: list[str]
    fire: str


def _foresee(view: View, tags: Sequence[str], arcs: str | None) -> tuple[Foreseen, File]:
    """With `arcs`, the map shows the position as the move ends, and that ship's arcs there."""
    seen = preview(view, tags)
    words = Foreseen(seen.dangers, seen.cautions, seen.courses, seen.fire)
    if arcs and arcs in seen.end.ships and seen.end.ships[arcs].fate == "present":
        return words, File(*draw_map(seen.end, seen.moves, arcs=arcs))
    return words, File(*draw_map(seen.start, plans=plans_from(seen.events, tags)))


@screen("preview")
def previewed(context: ScreenContext) -> Message:
    view, state, tags = context.viewer.view, context.state, context.tags
    ship = next((tag for tag in tags if tag in view.ships), None)
    arcs = ship if context.page == "arcs" else None
    seen, picture = heavy(_foresee, view, tags, arcs)
    in_all = f"In all, {seen.fire}. " if seen.fire else ""
    text = lines(
        bold(f"Preview: {called(view, arcs)}'s arcs as the move ends" if arcs else "Preview"),
        warnings([*seen.dangers, *seen.cautions], 800),
        *(seen.courses if len(seen.courses) <= MOST_COURSES else [f"{in_all}Pick a ship for its course and shots."]),
        small("Enemies are shown coasting, and nothing is hit. Goals steer afresh as the enemy really moves."),
    )
    other = Go(state, "preview", "" if arcs else "arcs").button("Tracks" if arcs else "Arcs", row=1, disabled=not ship)
    back = Go(state).button("Back", ButtonStyle.primary, row=1)
    return Message(text, [picture], [*ship_menu(context, "preview"), back, other])


def _pad(view: View, tag: str, name: str, page: str) -> plotting.Pad:
    craft = view.craft(tag)
    if craft is None:
        raise Refusal(f"{tag} is no longer in the battle.")
    return plotting.pad(view, craft) if name == "plot" else placing.pad(view, craft, STRIDES.get(page, STRIDES[""]))


class PadKey(Button, tag="panel.step", frozen=True):
    state: PanelState
    name: str
    page: str
    label: str

    async def pressed(self, interaction: Interaction) -> None:
        await show(interaction, self.state, self.name, self._sheet, self.page)

    def _sheet(self, viewer: Viewer) -> str:
        for row in _pad(viewer.view, self.state.who, self.name, self.page):
            for key in row:
                if key.label == self.label:
                    return key.sheet()
        raise Refusal(f"{self.state.who} can no longer do that.")


def _keys(
    context: ScreenContext, name: str, able: Callable[[OrderChecker, Craft], bool]
) -> tuple[ScreenContext, list[Item]]:
    """Returns the pad of the chosen ship, or else of the first that can use one."""
    view, checker = context.viewer.view, OrderChecker(context.viewer.view)
    tags = [craft.tag for craft in leaders(view, commanded(context.viewer)) if able(checker, craft)]
    chosen = view.craft(context.state.who)
    if not (tags and (chosen is None or able(checker, chosen))):
        can = "cannot" if tags else "can"
        raise Refusal(f"{context.state.who or 'None of your ships'} {can} be steered by hand just now.")
    back = Go(context.state if len(tags) == 1 else replace(context.state, who=""))
    context = context._replace(state=replace(context.state, who=context.state.who or tags[0]))
    page = context.page if context.page in STRIDES else ""
    *rows, last = _pad(view, context.state.who, name, page)
    keys = [
        PadKey(context.state, name, page, key.label).button(key.label, row=row)
        for row, each in (*enumerate(rows, 1), (4, last))
        for key in each
    ]
    return context, [*ship_menu(context, name, tags), *keys, back.button("Done", ButtonStyle.primary, row=4)]


@screen("plot")
def plot(context: ScreenContext) -> Message:
    context, controls = _keys(context, "plot", plotting.can_plot)
    view, tag = context.viewer.view, context.state.who
    seen, picture = heavy(_foresee, view, [tag], None)
    text = lines(
        bold(f"Plotting {called(view, tag)}"),
        note(context),
        plotting.allowance(view, tag),
        standing(context, 600),
        *seen.courses,
        warnings(seen.dangers, 400),
        small("Each press adds a step, and is saved. A plot is flown once, in place of the manoeuvre."),
    )
    return Message(text, [picture], controls)


@screen("place")
def place(context: ScreenContext) -> Message:
    context, controls = _keys(context, "place", placing.can_set_up)
    view, fine = context.viewer.view, context.page == "fine"
    after = placed(view)
    stride = view.geometry.length(STRIDES["fine" if fine else ""] * view.geometry.scale)
    text = lines(
        bold(f"Placing {called(view, context.state.who)}"),
        note(context),
        situation(after, after.ships[context.state.who]),
        standing(context, 900),
        small(f"A direction moves it {stride}. Mines and seekers stay where you hid them when it moves on."),
    )
    other = Go(context.state, "place", "" if fine else "fine").button("Long steps" if fine else "Short steps", row=4)
    return Message(text, [File(*heavy(draw_map, after))], [*controls, other])
