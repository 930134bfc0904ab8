"""A party's ship as a battle would show it, for its record sheet."""

from engine import referee
from engine.model.view import View
from engine.party.state import PartyShip
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.setup import set_up
from engine.vessels.crews import Characters, put_crew_aboard

TAG = "U1"


def view_of(ship: PartyShip, side: str, crew: Characters) -> View:
    """A battle needs two sides, so the other has a ship that never arrives."""
    own = ShipEntry(tag=TAG, name=ship.name, class_name=ship.model.name, side=side, at=(0, 0), damage=ship.condition)
    absent = ShipEntry(tag="S1", class_name="fighter", side=f"Not {side}", at=(0, 9), turn=500)
    classes = {ship.model.name: ship.model.design}
    battle = set_up(Scenario(name=ship.name, rules="classic", classes=classes, ships=(own, absent)), secret="")
    put_crew_aboard(battle, TAG, ship, crew)
    return referee.view(battle, battle.sides[0])
