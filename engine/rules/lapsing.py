"""Orders that run out with the move that they were for."""

from engine.model.orders import (
    Evade,
    Order,
    in_plot,
)
from engine.rules.obedience import explain_unflown
from engine.rules.play import Play


def lapse_after_move(play: Play, side: str) -> None:
    explain_unflown(play, side)
    orders = play.battle.secrets[side].orders
    for tag, given in list(orders.items()):
        kept: list[Order] = []
        for order in given:
            if isinstance(order, Evade) and not (order.when or order.trigger):
                if not play.rules.evasion.with_move:
                    kept += play.rules.timing.carry_evasion(order)
            elif not (in_plot(order) or order.minutes):
                kept.append(order)
        if kept:
            orders[tag] = kept
        else:
            del orders[tag]
