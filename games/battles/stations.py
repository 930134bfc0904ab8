"""Which players have characters at which stations, and the dealing of ships that follows from it."""

from typing import NamedTuple

from engine.model.battle import Battle
from engine.model.ships import Ship
from games.battles.looking import Viewer
from games.records.sessions import Seat, Session
from games.store import Db, Store, crew_members


class Station(NamedTuple):
    ship: str
    name: str
    character: str


def stations_of(db: Db, session: Session, user: int, ships: list[Ship]) -> list[Station]:
    """Returns the stations that the user's characters hold aboard these ships."""
    aboard = crew_members.of(db, user, session.id)
    return [
        Station(ship.tag, station, name)
        for ship in ships
        for station, name in ship.crew.names.items()
        if (ship.tag, name) in aboard
    ]


def on_shared_ships(store: Store, viewer: Viewer) -> list[Station]:
    """Returns the asker's stations aboard the ships that a team-mate commands too."""
    session, seat = viewer.session, viewer.seat
    mates = [mate for mate in session.team(seat.side) if mate is not seat] if seat else []
    shared = [viewer.view.ships[tag] for tag in viewer.ships if any(session.commands(mate, tag) for mate in mates)]
    if not (seat and shared):
        return []
    with store.read() as db:
        return stations_of(db, session, seat.user, shared)


def deal(db: Db, session: Session, battle: Battle, side: str) -> None:
    """Gives each ship to those who crew it, and shares out the rest among those who then have none."""
    team = session.team(side)
    if len(team) < 2:
        return
    fleet = [ship for ship in battle.ships.values() if ship.side == side and ship.present_or_due]
    for seat in team:
        crewed = [station.ship for station in stations_of(db, session, seat.user, fleet)]
        seat.ships = list(dict.fromkeys([*seat.ships, *crewed]))
    _deal_uncrewed(team, [ship for ship in fleet if ship.fate == "present"])
    for ship in fleet:
        # What everyone holds is left as the side's, so that a latecomer shares it too.
        if all(ship.tag in seat.ships for seat in team):
            for seat in team:
                seat.ships.remove(ship.tag)


def _deal_uncrewed(team: list[Seat], fleet: list[Ship]) -> None:
    """Craft go with their carrier. With no ship to spare, a player with no station rides along on the crewed ones."""
    takers = [seat for seat in team if not seat.ships]
    held = {tag for seat in team for tag in seat.ships}
    free = [ship for ship in fleet if ship.tag not in held]
    leaders = [ship for ship in free if not ship.docked_at]
    if not free:
        for seat in takers:
            seat.ships = [ship.tag for ship in fleet if ship.crew.names]
    elif takers and len(leaders) >= len(takers):
        for place, leader in enumerate(leaders):
            takers[place % len(takers)].ships += [ship.tag for ship in free if leader.tag in (ship.tag, ship.docked_at)]
