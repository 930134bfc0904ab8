"""The panel's first screen: the map with the plan, the ships' state and orders, the menus and Ready."""

from collections.abc import Sequence

from discord import ButtonStyle, SelectOption

from cogs.panel.commands import until_contact_button, warnings
from cogs.panel.editing import EditButton
from cogs.panel.menus import WHEN, answer_buttons, order_menu, ship_menu, way_to
from cogs.panel.screens import ORDERS, Go, ScreenContext, screen
from cogs.panel.surrender import WAY_TO_SURRENDER
from cogs.sessions.ready import ready_button
from cogs.shared import File, Markup, Message, Text, bold, lines, small
from cogs.shared.messages import Item
from cogs.shared.text import shorten
from engine.advice.briefing import orders_in_words, question
from engine.advice.preview import preview
from engine.advice.readout import Readout, readout
from engine.common.text import Labelled, within
from engine.model.view import View
from games.battles.looking import Viewer
from games.battles.reports.notes import take_unread
from games.workers import Overrun, heavy
from images.maps import draw_map, plans_from


def _foresee(view: View, tags: Sequence[str], commanded: Sequence[str]) -> tuple[Readout, list[str], File]:
    """One preview serves the words, the warnings and the map. The warnings are for all the captain's ships."""
    plan = preview(view, commanded)
    return readout(plan, tags), plan.dangers, File(*draw_map(plan.start, plans=plans_from(plan.events, tags)))


@screen(ORDERS)
def home(context: ScreenContext) -> Message:
    seat = context.viewer.seat
    text, files = briefing(context, f"Orders for {seat.side}" if seat and seat.referee else "Your orders")
    return Message(text, files, _controls(context))


def briefing(context: ScreenContext, title: str, extra: Sequence[str] = ()) -> tuple[Text, list[File]]:
    """Returns the words and the map of a first screen. `extra` follows the ships' state."""
    viewer = context.viewer
    try:
        (state, prospects), dangers, picture = heavy(_foresee, viewer.view, context.tags, viewer.ships)
        files = [picture]
    except Overrun as overrun:
        state, prospects, dangers, files = [f"There is no map or forecast: making them {overrun.why}."], [], [], []
    notes = take_unread(context.store, context.who, viewer)
    text = lines(
        bold(f"{title}: {viewer.session.moment}"),
        note(context),
        *within(question(viewer.view, context.tags), 250, "… and {} more."),
        *_labelled(within(state, 350, "… and {} more lines.")),
        *_labelled(list(extra)),
        "",
        standing(context, 400 if len(context.tags) == 1 else 220),
        *(["", *_labelled(prospects)] if prospects else []),
        warnings(dangers, 250),
        *(small(line) for line in within(notes, 200, "… and {} more under the report's Details.")),
        small(_footnote(viewer)),
    )
    return text, files


def _labelled(found: list[str]) -> list[Text]:
    return [bold(f"{line.label}:") + f" {line.text}" if isinstance(line, Labelled) else line for line in found]


def _footnote(viewer: Viewer) -> str:
    if viewer.seat and viewer.seat.locked_in:
        return "You are ready. Changes still count until the turn is played."
    if viewer.seat and viewer.seat.leads:
        return f"Picks are saved at once. Your Ready stands for {viewer.session.led_by(viewer.seat)}."
    return "Picks are saved at once. The plan supposes that the enemy coasts."


def _controls(context: ScreenContext) -> list[Item]:
    """A message holds five rows. When all are full, Preview moves to a menu, to make room for Ready until contact."""
    viewer, upper = context.viewer, menus(context)
    ready, (look, *others) = ready_button(viewer.session, viewer.seat, row=4), tools(context)
    free_row = max(set(range(4)) - {control.row for control in upper}, default=None)
    until_contact = until_contact_button(viewer, 4 if free_row is None else free_row)
    if until_contact and free_row is None:
        upper = menus(context, way_to("preview", "Preview…", "Each ship's course, shots and arcs"))
        return [*upper, ready, *until_contact, *others]
    return [*upper, *until_contact, ready, look, *others]


def note(context: ScreenContext) -> Text | None:
    return bold(shorten(context.note, 250)) if context.note else None


def standing(context: ScreenContext, room: int) -> Markup:
    found = [shorten(line, room - 60) for line in orders_in_words(context.viewer.view, context.tags)]
    return lines(*within(found, room, "… and {} more. Pick a ship to see its orders."))


@screen(WHEN)
def when(context: ScreenContext) -> Message:
    text = lines(
        bold("Timed fire and triggers"),
        note(context),
        standing(context, 1200),
        small("A trigger overrides other orders of its kind for as long as it holds. Picks are saved at once."),
    )
    controls = [
        *ship_menu(context, WHEN),
        *order_menu(context, "timing", "When to fire", 1),
        *order_menu(context, "triggers", "If the battle turns", 2),
        Go(context.state).button("Done", ButtonStyle.primary, row=3),
    ]
    return Message(text, controls=controls)


def menus(context: ScreenContext, *ways: SelectOption) -> list[Item]:
    timing = way_to(WHEN, "Timed fire and triggers…", "When to open fire, and when to run")
    return [
        *ship_menu(context),
        *(answer_buttons(context, 1) or order_menu(context, "move", "Manoeuvre", 1)),
        *order_menu(context, "target", "Target", 2),
        *order_menu(context, "doctrine", "Doctrine and other orders", 3, timing, *ways, last=[WAY_TO_SURRENDER]),
    ]


def tools(context: ScreenContext) -> list[Item]:
    state, idle = context.state, not context.tags
    placing = context.viewer.view.asking == "set-up" and context.viewer.view.side in context.viewer.view.zones
    return [
        Go(state, "preview").button("Preview", ButtonStyle.primary, row=4, disabled=idle),
        Go(state, "place" if placing else "plot").button("Place" if placing else "Plot", row=4, disabled=idle),
        EditButton(state).button("Edit", row=4, disabled=idle),
        Go(state, "suggest").button("Suggest", row=4, disabled=idle),
    ]
