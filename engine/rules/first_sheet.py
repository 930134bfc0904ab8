"""Where sides take turns, nobody is fired on before they have had the chance to give orders."""

from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.play import Play

WELL_ALLOWANCE = 2  # base hexes that an orbit or rounding may add to a move


def caught_unready(play: Play) -> list[str]:
    """The waiting sides that have yet to make a move, and that the mover could fire on in this half."""
    battle = play.battle
    if play.mover is None or battle.pace == "live":  # At live pace they are asked as they are attacked.
        return []
    asked = {play.mover, *(ship.side for ship in battle.ships.values() if ship.track)}
    if battle.turn == 1 and battle.initiative:
        asked.add(battle.initiative)
    waiting = [
        ship for ship in play.present() if ship.side not in asked and battle.relations.is_enemy(play.mover, ship)
    ]
    if not waiting:
        return []
    view, movers = play.view(None), [ship for ship in play.movers() if ship.fighting]
    # Where ships can hide, an answer that depended on their places would give them away.
    return list(
        {ship.side for ship in waiting if view.hides_ships or any(_could_reach(view, mover, ship) for mover in movers)}
    )


def _could_reach(view: View, mover: Ship, ship: Ship) -> bool:
    geometry = view.geometry
    hexes = mover.adf + WELL_ALLOWANCE + max(mover.reach(view.tables), ship.reach(view.tables))
    return geometry.distance(mover.at, ship.at) <= geometry.range((0, 0), view.drift(mover)) + hexes * geometry.scale
