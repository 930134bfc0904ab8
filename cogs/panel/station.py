"""The screen that a player who shares a ship opens on: the decisions of their own character's station."""

from itertools import chain, zip_longest

from discord import ButtonStyle
from msgspec.structs import replace

from cogs.panel.commands import until_contact_button
from cogs.panel.home import briefing, home
from cogs.panel.menus import answer_buttons, order_menu, ship_menu
from cogs.panel.screens import ORDERS, STATION, Go, ScreenContext, screen
from cogs.sessions.ready import ready_button
from cogs.shared import Message
from cogs.shared.messages import Item
from engine.advice.stations import decisions, outlook
from engine.common.text import listing
from games.battles import stations
from games.battles.stations import Station

BUTTON_ROW = 4


@screen(STATION)
def station(context: ScreenContext) -> Message:
    """Someone who has since lost their station gets the whole panel."""
    viewer, held = context.viewer, stations.on_shared_ships(context.store, context.viewer)
    if not held:
        return home(context._replace(state=replace(context.state, home=ORDERS, who="")))
    ships = list(dict.fromkeys(each.ship for each in held))
    tag = context.state.who if context.state.who in ships else ships[0]
    context = context._replace(state=replace(context.state, who=tag))
    aboard = [each for each in held if each.ship == tag]
    who = listing(f"{each.character}, {each.name}" for each in aboard)
    extra = [line for each in aboard for line in outlook(viewer.view, viewer.view.ships[tag], each.name)]
    text, files = briefing(context, f"{who} of {tag}", extra)
    return Message(text, files, [*_menus(context, ships, aboard), *_buttons(context, aboard)])


def _menus(context: ScreenContext, ships: list[str], aboard: list[Station]) -> list[Item]:
    """Where the rows run short, each station's chief menu comes before any station's second."""
    view = context.viewer.view
    controls = ship_menu(context, STATION, ships)
    controls += answer_buttons(context, len(controls))
    each_station = (decisions(view, view.ships[each.ship], each.name) for each in aboard)
    for decision in dict.fromkeys(filter(None, chain(*zip_longest(*each_station)))):
        row = len({control.row for control in controls})
        if row < BUTTON_ROW:
            controls += order_menu(context, decision.menu, decision.title, row)
    return controls


def _buttons(context: ScreenContext, aboard: list[Station]) -> list[Item]:
    viewer, state = context.viewer, context.state
    steers = any(each.name in ("pilot", "astrogator") for each in aboard)
    return [
        ready_button(viewer.session, viewer.seat, row=BUTTON_ROW),
        *until_contact_button(viewer, BUTTON_ROW),
        Go(state, "preview").button("Preview", ButtonStyle.primary, row=BUTTON_ROW),
        *([Go(state, "plot").button("Plot", row=BUTTON_ROW)] if steers else []),
        Go(replace(state, home=ORDERS, who="")).button("All orders", row=BUTTON_ROW),
    ]
