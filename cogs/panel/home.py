"""The panel's first screen: the standing orders, the menus and Ready."""

from discord import ButtonStyle

from cogs.panel.commands import until_contact_button
from cogs.panel.editing import EditButton
from cogs.panel.menus import answer_buttons, order_menu, ship_menu
from cogs.panel.screens import Go, ScreenContext, screen
from cogs.sessions.ready import ready_button
from cogs.shared import Markup, Message, Text, bold, lines, small
from cogs.shared.messages import Item
from cogs.shared.text import shorten
from engine.advice.briefing import orders_in_words, question
from engine.common.text import within
from engine.reports.stops import private_notes
from games.battles import advice, looking


@screen("orders")
def home(context: ScreenContext) -> Message:
    viewer = context.viewer
    locked = viewer.seat and viewer.seat.locked_in
    notes = private_notes(viewer.view, looking.secret_events(context.store, viewer))
    text = lines(
        bold(f"Your orders: {viewer.session.moment}"),
        note(context),
        *within(question(viewer.view, context.tags), 350, "… and {} more."),
        standing(context, 650),
        warnings(advice.dangers(viewer), 250),
        *(small(line) for line in within(notes, 200, "… and {} more under the report's Details.")),
        small("You are ready. Changes still count until the turn is played." if locked else "Picks are saved at once."),
    )
    controls = [*menus(context), ready_button(viewer.session, viewer.seat, row=4), *tools(context)]
    # A message holds five rows, and the last is full.
    taken = {control.row for control in controls}
    if free_rows := [row for row in range(4) if row not in taken]:
        controls += until_contact_button(viewer, free_rows[-1])
    return Message(text, controls=controls)


def note(context: ScreenContext) -> Text | None:
    return bold(shorten(context.note, 250)) if context.note else None


def standing(context: ScreenContext, room: int) -> Markup:
    found = [shorten(line, room - 60) for line in orders_in_words(context.viewer.view, context.tags)]
    return lines(*within(found, room, "… and {} more. Pick a ship to see its orders."))


def warnings(found: list[str], room: int) -> Markup | None:
    return lines(*(f"⚠ {line}" for line in within(found, room, "{} more warnings."))) if found else None


def menus(context: ScreenContext) -> list[Item]:
    return [
        *ship_menu(context),
        *(answer_buttons(context, 1) or order_menu(context, "move", "Manoeuvre", 1)),
        *order_menu(context, "target", "Target", 2),
        *order_menu(context, "doctrine", "Doctrine and other orders", 3),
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
