"""Evasion and ICMs, chosen once the whole volley is known and before any of it is rolled (G2)."""

from engine.model.battle import Shot
from engine.model.orders import Cover, Evade, Icm
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.odds import chance, evasion
from engine.rules.play import Play
from engine.rules.standing_orders import holds, in_force


def can_evade(ship: Ship) -> bool:
    return ship.small and ship.mr > 0 and not ship.docked_at


def evade_order(view: View, ship: Ship, risk: int) -> Evade | None:
    if not can_evade(ship):
        return None
    return next((order for order in in_force(view, ship, Evade) if holds(view, ship, order.when, {"risk": risk})), None)


def has_icms(ship: Ship) -> bool:
    return ship.can_use("ICM") and not (ship.docked_at or ship.surrendered)  # K5, G12


def answer(play: Play, shots: list[Shot]) -> None:
    ships, weapons = play.battle.ships, play.tables.weapons
    incoming = [shot for shot in shots if shot.target in ships]
    evadable = [shot for shot in incoming if play.tables.weapons[shot.weapon].evaded_as in play.rules.evasion.against]
    for shot in evadable:
        shot.odds.modifiers.pop("evasion", None)
        if not play.rules.evasion.with_move:
            _consider_evading(play, ships[shot.target], shot)
    for shot in evadable:
        if ships[shot.target].evading:
            shot.odds.modifiers["evasion"] = evasion(play.tables, ships[shot.target])
    escorts = {tag: _escorts(play, ships[tag]) for tag in {shot.target for shot in incoming}}
    for shot in sorted(incoming, key=lambda shot: -weapons[shot.weapon].damage.average * shot.odds.total):
        _launch_icms(play, ships[shot.target], escorts[shot.target], shot)


def _consider_evading(play: Play, ship: Ship, shot: Shot) -> None:
    if ship.evading:
        return
    if order := evade_order(play.view(ship.side), ship, chance(play.tables, shot.odds)):
        ship.evading = ship.dodged = True
        play.note(ship, "evaded")
        if not (order.when or order.trigger):
            play.rules.timing.spend_evasion(play, ship, order)


def _escorts(play: Play, target: Ship) -> list[Ship]:
    """Allies cover each other too, each by its own side's orders."""
    view, covering = play.view(target.side), play.told_to(Cover)
    return [
        friend
        for friend in (view.friends_and_allies if covering else ())
        if friend.tag in covering
        and view.geometry.distance(friend.at, target.at) <= view.geometry.close
        and any(cover.target == target.tag for cover in in_force(play.view(friend.side), friend, Cover))
    ]


def _launch_icms(play: Play, target: Ship, escorts: list[Ship], shot: Shot) -> None:
    per_icm = play.tables.weapons[shot.weapon].per_icm
    for ship in filter(has_icms, [target, *escorts]):
        view, launcher = play.view(ship.side), ship.defences["ICM"]
        order = next((order for order in in_force(view, ship, Icm) if order.against in (shot.weapon, None)), None)
        wanted, keep = (order.count, order.keep) if order else (play.tables.defaults.icms.get(shot.weapon, 0), 0)
        count = min(wanted - shot.icms, (launcher.rounds or 0) - keep)
        if count > 0:
            launcher.rounds = (launcher.rounds or 0) - count
            ship.exposed_in = play.battle.turn
            shot.icms += count
            shot.odds.modifiers["ICMs"] = -per_icm * shot.icms
