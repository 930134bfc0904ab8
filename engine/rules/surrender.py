"""One ship's surrender (G12). It flies on as it was going, and what boarders do is left to the players."""

from engine.model.orders import Surrender
from engine.model.ships import Ship
from engine.rules.endings import end_if_decided
from engine.rules.lost_ships import lapse_with
from engine.rules.play import Play
from engine.rules.standing_orders import active_order


def take_surrenders(play: Play) -> None:
    """This comes before every step, so a ship gives up as soon as its condition holds, and before it fires again."""
    battle, told = play.battle, play.told_to(Surrender)
    if not told:
        return
    giving_up = [
        ship for ship in play.present() if ship.tag in told and active_order(play.view(ship.side), ship, Surrender)
    ]
    for ship in giving_up:
        _surrender(play, ship)
    # Shots that are already on their way still land.
    if giving_up and not (battle.volley or battle.hits):
        end_if_decided(play)


def _surrender(play: Play, ship: Ship) -> None:
    """Its side's craft that shelter aboard are given up with it."""
    if ship.surrendered:
        return
    ship.surrendered, ship.flight = True, None
    play.note(ship, "surrendered")
    play.make_news("ship-surrendered", ship=ship.tag)
    play.rules.detection.scan(play, [])
    play.refresh()
    lapse_with(play, ship.tag)
    for other in play.present():
        if other.docked_at == ship.tag and other.small and other.side == ship.side:
            _surrender(play, other)
