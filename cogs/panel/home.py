"""The panel's first screen: the standing orders, the menus and Ready."""

from discord import ButtonStyle

from cogs.panel.commands import until_contact_button
from cogs.panel.desk import Go, Visit, screen
from cogs.panel.editing import EditButton
from cogs.panel.menus import answer_buttons, order_menu, ship_menu
from cogs.sessions.ready import ready_button
from cogs.shared import Markup, Message, Text, bold, lines, small
from cogs.shared.messages import Item
from cogs.shared.text import shorten
from engine.advice.briefing import orders_in_words, question
from engine.common.text import within
from engine.reports.stops import private_notes
from games.battles import advice, looking


@screen("orders")
def home(visit: Visit) -> Message:
    sight = visit.sight
    locked = sight.seat and sight.seat.locked_in
    notes = private_notes(sight.view, looking.secret_events(visit.store, sight))
    text = lines(
        bold(f"Your orders: {sight.session.moment}"),
        note(visit),
        *within(question(sight.view, visit.tags), 350, "… and {} more."),
        standing(visit, 650),
        warnings(advice.dangers(sight), 250),
        *(small(line) for line in within(notes, 200, "… and {} more under the report's Details.")),
        small("You are ready. Changes still count until the turn is played." if locked else "Picks are saved at once."),
    )
    controls = [*menus(visit), ready_button(sight.session, sight.seat, row=4), *tools(visit)]
    # A message holds five rows, and the last is full.
    taken = {control.row for control in controls}
    if free_rows := [row for row in range(4) if row not in taken]:
        controls += until_contact_button(sight, free_rows[-1])
    return Message(text, controls=controls)


def note(visit: Visit) -> Text | None:
    return bold(shorten(visit.note, 250)) if visit.note else None


def standing(visit: Visit, room: int) -> Markup:
    found = [shorten(line, room - 60) for line in orders_in_words(visit.sight.view, visit.tags)]
    return lines(*within(found, room, "… and {} more. Pick a ship to see its orders."))


def warnings(found: list[str], room: int) -> Markup | None:
    return lines(*(f"⚠ {line}" for line in within(found, room, "{} more warnings."))) if found else None


def menus(visit: Visit) -> list[Item]:
    return [
        *ship_menu(visit),
        *(answer_buttons(visit, 1) or order_menu(visit, "move", "Manoeuvre", 1)),
        *order_menu(visit, "target", "Target", 2),
        *order_menu(visit, "doctrine", "Doctrine and other orders", 3),
    ]


def tools(visit: Visit) -> list[Item]:
    desk, idle = visit.desk, not visit.tags
    placing = visit.sight.view.asking == "set-up" and visit.sight.view.side in visit.sight.view.zones
    return [
        Go(desk, "preview").button("Preview", ButtonStyle.primary, row=4, disabled=idle),
        Go(desk, "place" if placing else "plot").button("Place" if placing else "Plot", row=4, disabled=idle),
        EditButton(desk).button("Edit", row=4, disabled=idle),
        Go(desk, "suggest").button("Suggest", row=4, disabled=idle),
    ]
