"""Orders that run out: with the move that they were for, or with the ship that they were about."""

from msgspec.structs import replace

from engine.orders.types import Cover, Evade, Fire, Goal, LaunchSeeker, Order, PlotStep, Relative, Screen
from engine.play import Play


def lapse_after_move(play: Play, side: str) -> None:
    orders = play.battle.secrets[side].orders
    # Where sides alternate, the attacks that `evade` is for come after the move.
    outlasts_move = not play.rules.by_minute and not play.rules.evasion.with_move
    for tag, given in list(orders.items()):
        kept: list[Order] = []
        for order in given:
            if isinstance(order, Evade) and not (order.when or order.trigger):
                if outlasts_move and not order.flown:
                    kept.append(replace(order, flown=True))
            elif not (isinstance(order, PlotStep) or order.minutes or order.after is not None):
                kept.append(order)
        if kept:
            orders[tag] = kept
        else:
            del orders[tag]


def lapse_with(play: Play, gone: str) -> None:
    """Drops every order about a ship or seeker that has left, for each side that saw it go."""
    for side, secrets in play.battle.secrets.items():
        secrets.orders.pop(gone, None)
        if play.rules.sensors and gone not in secrets.sees:
            continue
        for tag, given in secrets.orders.items():
            for order in [order for order in given if gone in _named_in(order)]:
                if isinstance(order, Fire) and (others := tuple(t for t in order.targets if t != gone)):
                    text = order.text.replace(" else ".join(order.targets), " else ".join(others))
                    given[given.index(order)] = replace(order, targets=others, text=text)
                    continue
                # A weapon's limits outlive its target, so that `keep 1` still keeps one.
                if isinstance(order, Fire) and (order.when or order.keep) and order.after is None:
                    text = order.text.replace(f" at {gone}", "")
                    given[given.index(order)] = replace(order, targets=(), text=text)
                else:
                    given.remove(order)
                if craft := play.view(side).craft(tag):
                    play.warn(craft, f"gave up “{order.text}”, as {gone} is gone{_fallback(order)}")


def _named_in(order: Order) -> tuple[str | None, ...]:
    named: tuple[str | None, ...] = tuple(condition.of for condition in order.trigger)
    if isinstance(order, Fire):
        return named + order.targets
    if isinstance(order, Screen):
        return (*named, order.target, order.threat)
    return (*named, order.target) if isinstance(order, Relative | Cover | LaunchSeeker) else named


def _fallback(order: Order) -> str:
    if isinstance(order, Fire):
        return "; it picks its own targets"
    return "; it coasts" if isinstance(order, Goal) and not order.trigger else ""
