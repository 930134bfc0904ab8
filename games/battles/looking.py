"""What the asker may see of a battle. Everything shown to anyone starts here."""

from dataclasses import dataclass

from engine import referee
from engine.battle import Battle
from engine.events import Event, seen_by
from engine.view import View
from games.battles.record import KIND
from games.battles.stops import battle_at
from games.sittings.access import find
from games.sittings.records import Asker, Seat, Sitting
from games.store import Db, Store, battles


@dataclass(frozen=True)
class Sight:
    sitting: Sitting
    seat: Seat | None  # None for a spectator
    view: View
    stop: int  # that the view is of

    @property
    def ships(self) -> list[str]:
        """The tags of the present ships that the asker commands."""
        seat = self.seat
        return [ship.tag for ship in self.view.friends if seat and self.sitting.commands(seat, ship.tag)]


def look(store: Store, asker: Asker, at: int | None = None) -> Sight:
    """The battle now, or at a past stop."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        return sight_of(db, sitting, asker.user, at)


def sight_of(db: Db, sitting: Sitting, user: int | None, at: int | None = None) -> Sight:
    stop = sitting.stop if at is None else at
    return sight_from(sitting, battle_at(db, sitting.id, stop), user, stop)


def sight_from(sitting: Sitting, battle: Battle, user: int | None, stop: int) -> Sight:
    seat = sitting.seat(user) if user else None
    # Sides can still be changed in the lobby, so nobody sees any secret there.
    side = seat.side if seat and sitting.status != "lobby" else None
    return Sight(sitting, seat, referee.view(battle, side), stop)


def events(store: Store, sight: Sight, stops: int | None = 1) -> list[Event]:
    """The events that led to the sight's stop, oldest first, over so many stops, or with None all of them."""
    with store.read() as db:
        return [event for _, seen in history(db, sight, stops) for event in seen]


def history(db: Db, sight: Sight, stops: int | None) -> list[tuple[int, list[Event]]]:
    """Each stop's number and events, leaving out what rewinds undid. Once the battle is over, none is hidden."""
    found: list[tuple[int, list[Event]]] = []
    number = sight.stop
    while number and len(found) != stops:
        stop = battles.stop(db, sight.sitting.id, number)
        seen = _reveal(stop.events) if sight.sitting.status == "over" else seen_by(stop.events, sight.view.side)
        found.append((number, seen))
        number = stop.previous
    return found[::-1]


def _reveal(hidden: list[Event]) -> list[Event]:
    for event in hidden:
        event.audience = None
    return hidden
