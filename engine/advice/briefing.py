"""What a captain is told while writing orders: what stands, and what play is asking."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from engine.advice.sheets import leaders
from engine.common.text import grouped, listing
from engine.model.orders import Burn, Drop, Face, Fire, Goal, PlotStep, SetUp
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.describe import standing_orders, typed_orders
from engine.orders.merging import with_orders
from engine.reports.status import incoming
from engine.rules.combat.odds import chance
from engine.rules.movement.manoeuvres import steering
from engine.rules.standing_orders import orders_of

MOST_TAGS = 12
QUESTIONS = {
    "set-up": "Press Place to set up your ships, in secret.",
    "initiative": "You won the initiative. Move first or last? With no order you move last.",
    "defensive fire": "Defensive fire: your guns may answer the enemy's move. Ready fires by the orders below.",
    "offensive fire": "You have moved, and may fire. Ready fires by the orders below.",
    "defence": "Choose ICMs and evasion against what is coming, then press Ready. The choice stands afterwards.",
}


def question(view: View, tags: Sequence[str]) -> list[str]:
    if view.side not in view.awaited:
        return ["Play is not waiting for you yet. These orders are for your next move."]
    lines = [QUESTIONS[view.asking]] if view.asking in QUESTIONS else []
    for shot in incoming(view) if view.asking == "defence" else ():
        weapon = view.tables.weapons[shot.weapon]
        if shot.target in tags:
            odds = f"{chance(view.tables, shot.odds)}%, less {weapon.per_icm} for each ICM"
            lines.append(f"Incoming: {weapon.name} at {shot.target}, {odds}.")
    return lines


def editable_sheet(view: View, tags: Sequence[str]) -> str:
    """Ships are listed in the order in which they move, so only neighbours share a line. A flight is its first ship."""
    view = _with_spent_plots(view)
    moving = [craft.tag for craft in leaders(view, (tag for tag in view.own.orders if tag in tags))]
    groups = groupby(moving, partial(typed_orders, view))
    return "\n".join(f"{', '.join(group)}: {line}" for line, group in groups if line)


def orders_in_words(view: View, tags: Sequence[str]) -> list[str]:
    """A line for each group of ships, with what they do by default where they have no order."""
    view = _with_spent_plots(view)
    words = {craft.tag: "; ".join(_with_defaults(view, craft)) + "." for craft in filter(None, map(view.craft, tags))}
    return grouped(words, partial(listing, most=MOST_TAGS)) or ["You have no ship on the map."]


def _with_spent_plots(view: View) -> View:
    """A plot whose minutes have passed keeps the goal waiting until next turn, so it shows as a facing that is held."""
    orders = dict(view.own.orders)
    for craft in filter(None, map(view.craft, orders)) if view.rules.takes(Burn) else ():
        plot = steering(view, craft)
        if plot and all(step.minutes and step.minutes[1] < view.minute for step in plot):
            held = Face(craft.facing, text=f"face {view.geometry.heading(craft.facing)}", minutes=(10, 10))
            orders[craft.tag] = [held, *orders[craft.tag]]
    return with_orders(view, orders)


def _with_defaults(view: View, craft: Craft) -> list[str]:
    standing = standing_orders(view, craft.tag)
    moves = [
        order
        for order in view.own.orders.get(craft.tag, ())
        if isinstance(order, Goal | PlotStep | SetUp) and not (isinstance(order, Drop) or order.trigger)
    ]
    if not isinstance(craft, Ship):
        target = view.own.targets.get(craft.tag)
        return standing if moves else [f"hunt {target}" if target else "lie in wait", *standing]
    fires = any(not (order.weapon or order.trigger or order.minutes) for order in orders_of(view, craft, Fire))
    words = standing if moves else [_idle_words(craft), *standing]
    return [*words, "fire at will"] if craft.weapons and not fires else words


def _idle_words(ship: Ship) -> str:
    if ship.docked_at:
        return "stay docked"
    return "stay in orbit" if ship.orbit else "coast"
