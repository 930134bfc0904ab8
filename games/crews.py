"""Puts a player's characters at the stations of their ships, in the channel's battle."""

from typing import NamedTuple

from engine import referee
from engine.characters import crews
from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.model.battle import Battle
from engine.model.ships import Ship
from engine.model.tables import Tables
from games import characters
from games.battles import orders
from games.battles.looking import Viewer, viewer_from
from games.battles.stops import current
from games.records.battles import KIND
from games.records.sessions import Asker
from games.sessions.access import find, require_seat
from games.store import Db, Store, crew_members


class CrewList(NamedTuple):
    """One ship's crew. `filled` has a line for each character; `stations` and `empty` hold names of stations."""

    tag: str
    name: str  # empty if the ship goes by its tag
    filled: list[str]
    stations: list[str]
    empty: list[str]

    @property
    def title(self) -> str:
        return f"{self.tag} {self.name}".strip()


def crew_lists(store: Store, asker: Asker, ship: str | None = None) -> list[CrewList]:
    """Returns the crew of one of the asker's ships, or of them all."""
    with store.read() as db:
        session = find(db, asker, KIND)
        battle = current(db, session)
    ships = _commanded(viewer_from(session, battle, asker.user, session.stop), battle, asker.user)
    return [_crew_list(each, battle.tables) for each in (ships if ship is None else [_named(ships, ship)])]


def assign(store: Store, asker: Asker, ship: str | None, station: str, name: str | None) -> None:
    def change(db: Db, viewer: Viewer, battle: Battle) -> str:
        ships = _commanded(viewer, battle, asker.user)
        chosen, character = _named(ships, ship), characters.find(db, asker.user, name).character
        place = crews.station_named(station, chosen, battle.tables)
        relieved = chosen.crew.names.get(place, character.name)
        note = f"made {character.name} the {place} of {chosen.tag}"
        if relieved != character.name:
            note += f" in place of {relieved}"
        left = crews.take_station(battle, chosen, place, character, ships, viewer.view.ships)
        for other, held in left:
            if (other.tag, held) != (chosen.tag, place):
                note += f", leaving the post of {held} on {other.tag}"
        crew_members.note(db, asker.user, viewer.session.id, chosen.tag, character.name)
        return _for_the_channel(note, battle, [chosen, *(other for other, _ in left)])

    orders.amend(store, asker, change)


def relieve(store: Store, asker: Asker, ship: str | None, station: str) -> None:
    def change(db: Db, viewer: Viewer, battle: Battle) -> str:
        chosen = _named(_commanded(viewer, battle, asker.user), ship)
        place = crews.station_named(station, chosen, battle.tables)
        note = f"relieved {crews.relieve(battle, chosen, place)} as the {place} of {chosen.tag}"
        return _for_the_channel(note, battle, [chosen])

    orders.amend(store, asker, change)


def _for_the_channel(note: str, battle: Battle, named: list[Ship]) -> str:
    public = referee.view(battle, None).ships
    if all(ship.tag in public for ship in named):
        return note
    return "changed the crew of a ship that not every side can see"


def _commanded(viewer: Viewer, battle: Battle, user: int) -> list[Ship]:
    session = viewer.session
    seat = require_seat(session, user)
    ships = [
        battle.ships[tag]
        for tag, ship in viewer.view.ships.items()
        if ship.side == seat.side and ship.present_or_due and session.commands(seat, tag)
    ]
    if not ships and session.status == "lobby" and viewer.view.hides_ships:
        raise Refusal("Ships are hidden while sides can still be changed. Crew yours once the battle has started.")
    if not ships:
        raise Refusal("You command no ship in this battle now.")
    return ships


def _named(ships: list[Ship], typed: str | None) -> Ship:
    if typed is not None:
        return pick(typed, {ship.tag: ship for ship in ships} | {ship.name: ship for ship in ships}, "ship of yours")
    if len(ships) > 1:
        raise Refusal(f"Say which ship: {', '.join(ship.tag for ship in ships)}.")
    return ships[0]


def _crew_list(ship: Ship, tables: Tables) -> CrewList:
    stations, names = crews.stations(ship, tables), ship.crew.names
    filled = [f"{names[each]}, {each}: {crews.effect(ship, tables, each)}" for each in stations if each in names]
    name = "" if ship.name == ship.tag else ship.name
    return CrewList(ship.tag, name, filled, stations, [each for each in stations if each not in names])
