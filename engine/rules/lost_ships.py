"""What becomes of the orders that are about a ship which has left the battle."""

from collections import defaultdict
from itertools import chain

from msgspec.structs import replace

from engine.model.battle import Secrets
from engine.model.orders import (
    FaceShip,
    Fire,
    Goal,
    HoldRange,
    Intercept,
    LaunchSeeker,
    Order,
    steers,
)
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.play import Play
from engine.rules.standing_orders import in_force


def lapse_with(play: Play, gone: str) -> None:
    """Drops or redirects every order about a ship or seeker that has left, for each side that saw it go."""
    naming = _ships_by_tag_named(play)
    for side, secrets in play.battle.secrets.items():
        secrets.orders.pop(gone, None)
        if not play.rules.detection.sees(secrets, gone):
            continue
        for tag, given in secrets.orders.items():
            # Dormant seekers swap tags as they wake, so the index cannot speak for them.
            if tag not in naming[gone] and tag not in secrets.dormant:
                continue
            for order in [order for order in given if gone in _named_in(order)]:
                view, place = play.view(side), given.index(order)
                left = _without(order, gone) or _redirected(view, tag, order, gone)
                given[place : place + 1] = [left] if left else []
                for name in _named_in(left) if left else ():
                    naming[name].add(tag)
                has_an_else = isinstance(left, Fire) and left.targets and gone not in _tested_in(order)
                if not has_an_else and (craft := view.craft(tag)):
                    _tell_lapse(play, craft, order, left, gone)


def cease_fire(secrets: Secrets, spared: str) -> None:
    """Takes a ship that is no longer an enemy out of one side's fire orders."""
    for given in secrets.orders.values():
        for order in [each for each in given if isinstance(each, Fire | LaunchSeeker) and spared in each.ships_named()]:
            place, left = given.index(order), _without(order, spared)
            given[place : place + 1] = [left] if left else []


def _ships_by_tag_named(play: Play) -> dict[str | None, set[str]]:
    """The orders are read once, at the first loss."""
    if play.naming is None:
        play.naming = defaultdict(set)
        for secrets in play.battle.secrets.values():
            for tag, given in secrets.orders.items():
                for name in chain.from_iterable(map(_named_in, given)):
                    play.naming[name].add(tag)
    return play.naming


def _redirected(view: View, tag: str, order: Order, gone: str) -> Order | None:
    """A goal of attack turns to the ship's next named target, or else to the nearest enemy."""
    ship, lost = view.ships.get(tag), view.ships.get(gone)
    if not (
        isinstance(order, Intercept | HoldRange | FaceShip)
        and ship
        and lost
        and view.relations.hostile(view.side, lost.side)
    ):
        return None
    if order.trigger or not view.enemies:
        return None
    named = (view.ships.get(target) for fire in in_force(view, ship, Fire) for target in fire.targets)
    enemy = next((other for other in named if other and other.targetable), None)
    enemy = enemy or view.enemy_places.nearest(ship.at)[0]
    return order.redirected(gone, enemy.tag)


def _without(order: Order, gone: str) -> Order | None:
    """Returns what is left of a fire order. Its limits outlive its target, so that `keep 1` still keeps one."""
    if not isinstance(order, Fire) or any(condition.of == gone for condition in order.trigger):
        return None
    left = replace(
        order,
        targets=tuple(tag for tag in order.targets if tag != gone),
        when=tuple(condition for condition in order.when if condition.of != gone),
    )
    has_limits = (left.when or left.keep) and left.after is None
    return left.rewritten() if left.targets or has_limits else None


def _tested_in(order: Order) -> tuple[str | None, ...]:
    tests = order.conditions()
    return tuple([condition.of for condition in tests if not condition.awaits_loss]) if tests else ()


def particulars(order: Order) -> int:
    """Counts its conditions and the targets that it fires at, each of which is looked at whenever the order is."""
    return len(order.conditions()) + (len(order.targets) if isinstance(order, Fire) else 0)


def _named_in(order: Order) -> tuple[str | None, ...]:
    return _tested_in(order) + order.ships_named()


def _tell_lapse(play: Play, craft: Craft, order: Order, left: Order | None, gone: str) -> None:
    """What the ship does next depends on its other orders too."""
    standing = [each for each in play.battle.secrets[craft.side].orders[craft.tag] if not each.trigger]
    if isinstance(order, Fire) and not order.trigger:
        left = left or _next_fire_order(standing, order, gone)
    if isinstance(left, Goal) or (isinstance(left, Fire) and (left.targets or left.hold)):
        play.warn(craft, "order-changed", order=order.text, gone=gone, instead=left.text)
    elif isinstance(order, Fire) and not order.trigger and _has_free_weapon(craft, standing):
        play.warn(craft, "targets-lapsed", order=order.text, gone=gone)
    elif isinstance(order, Goal) and not order.trigger and _will_coast(craft, standing):
        play.warn(craft, "goal-lapsed", order=order.text, gone=gone)
    else:
        play.warn(craft, "order-lapsed", order=order.text, gone=gone)


def _next_fire_order(standing: list[Order], lapsed: Fire, gone: str) -> Order | None:
    """Orders are kept with the one that wins first."""
    fires = (each for each in standing if isinstance(each, Fire) and not each.minutes and each.after is None)
    governing = (each for each in fires if each.weapon in (None, lapsed.weapon))
    return next(filter(None, (_without(each, gone) if gone in _named_in(each) else each for each in governing)), None)


def _has_free_weapon(craft: Craft, standing: list[Order]) -> bool:
    held = {each.weapon for each in standing if isinstance(each, Fire) and each.hold and not each.minutes}
    return isinstance(craft, Ship) and any(weapon.code not in held for weapon in craft.weapons)


def _will_coast(craft: Craft, standing: list[Order]) -> bool:
    is_moored = isinstance(craft, Ship) and bool(craft.orbit or craft.docked_at)
    return not is_moored and not any(isinstance(each, Goal) or steers(each) for each in standing)
