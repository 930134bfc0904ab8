"""Shatter drones: ships that blow themselves up among the enemy (W10)."""

from engine.model.orders import Shatter
from engine.model.ships import Ship
from engine.rules.combat.damage import catch_in_burst
from engine.rules.losses import lose
from engine.rules.play import Play
from engine.rules.standing_orders import active_order


def explode_drones(play: Play) -> None:
    """A drone that has the order waits until its move ends among more enemies than friends."""
    for drone in play.movers_told_to(Shatter):
        if not (drone.targetable and active_order(play.view(drone.side), drone, Shatter)):
            continue
        caught = _within_burst(play, drone)
        enemies = sum(play.battle.relations.is_enemy(drone.side, ship) for ship in caught)
        if enemies > len(caught) - enemies:
            lose(play, drone, "destroyed", "shattered", drone.tag)
            for ship in caught:
                catch_in_burst(play, ship, drone)


def _within_burst(play: Play, drone: Ship) -> list[Ship]:
    geometry = play.geometry
    others = (ship for ship in play.present() if ship is not drone and ship.targetable)
    return [ship for ship in others if geometry.distance(drone.at, ship.at) <= geometry.close]
