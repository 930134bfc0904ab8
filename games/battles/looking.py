"""What the asker may see of a battle. Everything shown to anyone starts here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import msgspec

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import Battle
from engine.model.events import Event, seen_by
from engine.model.view import View
from games.battles.record import KIND, Heading
from games.battles.stops import battle_at
from games.sessions.access import changing, find, require_gm, require_running
from games.sessions.campaign_ties import refresh
from games.sessions.notices import Words
from games.sessions.records import Asker, Seat, Session
from games.sessions.secrecy import admit_gm, clearance, sees_everything
from games.store import Db, Store, battles, sessions

# A recap covers at least this many stops.
LEAST_RECAP = 3
_LOST = ("destroyed", "surrendered")


@dataclass(frozen=True)
class Sight:
    session: Session
    seat: Seat | None  # None for a spectator
    view: View
    stop: int  # that the view is of
    published: bool = False  # nothing is secret any more

    @property
    def ships(self) -> list[str]:
        """The tags of the present ships that the asker commands."""
        seat = self.seat
        return [ship.tag for ship in self.view.friends if seat and self.session.commands(seat, ship.tag)]


def look(store: Store, asker: Asker, at: int | None = None) -> Sight:
    """The battle now, or at a past stop."""
    with store.read() as db:
        session = find(db, asker, KIND)
        return sight_of(db, session, asker.user, at)


def sight_of(db: Db, session: Session, user: int | None, at: int | None = None) -> Sight:
    stop = session.stop if at is None else at
    return sight_from(session, battle_at(db, session.id, stop), user, stop)


def sight_from(session: Session, battle: Battle, user: int | None, stop: int) -> Sight:
    seat = session.seat(user) if user else None
    side, everything = clearance(session, user, hides_ships=hides_ships(battle))
    view = _in_plain_sight(battle, side) if everything else _as_seen(battle, side)
    return Sight(session, seat, view, stop, published=everything)


def hides_ships(battle: Battle) -> bool:
    return referee.view(battle, None).hides_ships


def _as_seen(battle: Battle, side: str | None) -> View:
    """The referee shows every ship once there is a result, but a campaign makes only the losses public."""
    if not battle.result:
        return referee.view(battle, side)
    view = referee.view(msgspec.structs.replace(battle, result=None), side)
    shown = {tag: ship for tag, ship in battle.ships.items() if tag in view.ships or ship.fate in _LOST}
    return replace(view, ships=shown, result=battle.result)


def _in_plain_sight(battle: Battle, side: str | None) -> View:
    return replace(
        referee.view(battle, side),
        ships=battle.ships,
        seekers=battle.seekers,
        arrivals=battle.arrivals,
        errands=battle.errands,
    )


def gm_view(session: Session, battle: Battle, asker: Asker) -> View:
    """Every ship, for a GM who has been let into every side's secrets. For anyone else, their own view."""
    if sees_everything(session, asker, hides_ships=hides_ships(battle)):
        return _in_plain_sight(battle, None)
    return sight_from(session, battle, asker.user, session.stop).view


def oversee(store: Store, asker: Asker, side: str) -> Sight:
    """The battle as one side sees it, with its orders, for a neutral GM."""
    with changing(store, asker, KIND) as (db, session):
        require_gm(session, asker)
        require_running(session)
        admit_gm(db, session, asker, "see a side's secrets")
        view = referee.view(battle_at(db, session.id, session.stop), session.side_named(side))
    return Sight(session, None, view, session.stop)


def events(store: Store, sight: Sight, stops: int | None = 1) -> list[Event]:
    """The events that led to the sight's stop, oldest first, over so many stops, or with None all of them."""
    with store.read() as db:
        return [event for _, seen in history(db, sight, stops) for event in seen]


def enough_events(store: Store, sight: Sight, suffice: Callable[[list[Event]], bool]) -> list[Event]:
    """The latest events, from as far back as it takes, so that a long battle is seldom read whole."""
    stops = 1
    while not suffice(found := events(store, sight, stops)) and stops < sight.stop:
        stops *= 8
    return found


def timeline(db: Db, session: Session) -> list[Heading]:
    """The stops that led to the present, oldest first."""
    return [each for each in battles.headings(db, session.id) if not each.undone]


def history(db: Db, sight: Sight, stops: int | None) -> list[tuple[int, list[Event]]]:
    """Each stop's number and events, leaving out what rewinds undid. Once the battle is published, none is hidden."""
    found: list[tuple[int, list[Event]]] = []
    number = sight.stop
    while number and len(found) != stops:
        stop = battles.news(db, sight.session.id, number)
        seen = _reveal(stop.events) if sight.published else seen_by(stop.events, sight.view.side)
        found.append((number, seen))
        number = stop.previous
    return found[::-1]


def _reveal(hidden: list[Event]) -> list[Event]:
    for event in hidden:
        event.audience = None
    return hidden


def public(store: Store, game: int, at: int | None = None) -> Sight | None:
    """Returns what a post may show, or None if the battle was deleted or that stop damaged while it waited."""
    with store.read() as db, suppress(Refusal):
        session = sessions.get(db, game)
        return sight_of(db, refresh(db, session), None, at) if session else None
    return None


def secret_events(store: Store, sight: Sight) -> list[Event]:
    """Returns the last stop's events that are for the asker's side and not for the channel."""
    with store.read() as db:
        return seen_by(battles.secret_events(db, sight.session.id, sight.stop), sight.view.side)


def can_replay(store: Store, sight: Sight) -> bool:
    with store.read() as db:
        previous = battles.previous(db, sight.session.id, sight.stop)
        return bool(previous and previous in battles.snapshots(db, sight.session.id))


def film(store: Store, sight: Sight, stops: int | None) -> tuple[View, list[tuple[View, list[Event]]]]:
    """The position so many stops back, then each later stop with its events. Stops with no snapshot are left out."""
    user = sight.seat.user if sight.seat else None
    with store.read() as db:
        kept = battles.snapshots(db, sight.session.id)
        played = [
            (sight_of(db, sight.session, user, number).view, seen)
            for number, seen in history(db, sight, stops and stops + 1)
            if number in kept
        ]
    if len(played) < 2:
        raise Refusal("Nothing was played before this, so there is nothing to replay.")
    return played[0][0], played[1:]


def catch_up(store: Store, asker: Asker, turns: int | None) -> tuple[Sight, list[Event], list[tuple[datetime, Words]]]:
    """Events and notices since the asker last played, or for so many turns. A spectator gets the whole battle."""
    with store.read() as db:
        sight = sight_of(db, find(db, asker, KIND), asker.user)
        session = sight.session
        if session.status == "lobby":
            raise Refusal("This battle has not started, so there is nothing to catch up on.")
        stops = timeline(db, session)
        if turns:
            first = sight.view.turn - turns
            played = history(db, sight, sum(each.turn >= first for each in stops))
            played = [(number, [event for event in seen if event.turn >= first]) for number, seen in played]
            played = [each for each in played if each[1]] or played[-1:]
        elif sight.seat and session.status != "over":
            played = history(db, sight, max(sum(each.number > sight.seat.acted_at for each in stops), LEAST_RECAP))
        else:
            played = history(db, sight, None)
        began = [each.at for each in stops if each.number < played[0][0]]
        notices = sessions.journal(db, session.id, began[-1] if began else datetime.fromtimestamp(0, UTC))
    return sight, [event for _, seen in played for event in seen], notices
