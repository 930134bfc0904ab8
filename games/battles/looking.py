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
from games.battles.stops import battle_at
from games.records.battles import KIND, Heading
from games.records.sessions import Asker, Seat, Session
from games.records.words import Words
from games.sessions.access import changing, find, require_gm, require_running
from games.sessions.campaign_ties import refresh
from games.sessions.refereeing import turn_to
from games.sessions.secrecy import admit_gm, clearance, sees_everything
from games.store import Db, Store, battles, sessions

# A recap covers at least this many stops.
LEAST_RECAP = 3
_LOST = ("destroyed", "surrendered")


@dataclass(frozen=True)
class Viewer:
    """Whoever is looking at a battle, with their seat and what they may see."""

    session: Session
    seat: Seat | None  # None for a spectator
    view: View
    stop: int  # that the view is of
    published: bool = False  # nothing is secret any more
    events_told: int = 0  # the stop's first so many events are left out, since an earlier post has told them

    @property
    def ships(self) -> list[str]:
        """Returns the tags of the present ships that the asker commands."""
        seat = self.seat
        return [ship.tag for ship in self.view.friends if seat and self.session.commands(seat, ship.tag)]


def look(store: Store, asker: Asker, at: int | None = None) -> Viewer:
    """Returns the battle now, or at a past stop."""
    with store.read() as db:
        session = find(db, asker, KIND)
        return viewer_of(db, session, asker.user, at)


def look_as_each(store: Store, asker: Asker, seats_of: Callable[[Session], list[Seat]]) -> list[Viewer]:
    """Returns the battle from each of some seats that the asker holds. Only a referee holds more than one."""
    with store.read() as db:
        session = find(db, asker, KIND)
        battle = battle_at(db, session.id, session.stop)
    viewers = []
    for seat in seats_of(session):
        turn_to(session, seat)
        viewers.append(viewer_from(session, battle, asker.user, session.stop))
    return viewers


def viewer_of(db: Db, session: Session, user: int | None, at: int | None = None) -> Viewer:
    stop = session.stop if at is None else at
    return viewer_from(session, battle_at(db, session.id, stop), user, stop)


def viewer_from(session: Session, battle: Battle, user: int | None, stop: int) -> Viewer:
    seat = session.seat(user) if user else None
    side, everything = clearance(session, user, hides_ships=hides_ships(battle))
    view = _in_plain_sight(battle, side) if everything else _as_seen(battle, side)
    return Viewer(session, seat, view, stop, published=everything)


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
    """Returns every ship, for a GM who has been let into every side's secrets. For anyone else, their own view."""
    if sees_everything(session, asker, hides_ships=hides_ships(battle)):
        return _in_plain_sight(battle, None)
    return viewer_from(session, battle, asker.user, session.stop).view


def oversee(store: Store, asker: Asker, side: str) -> Viewer:
    """Returns the battle as one side sees it, with its orders, for a neutral GM."""
    with changing(store, asker, KIND) as (db, session):
        require_gm(session, asker)
        require_running(session)
        admit_gm(db, session, asker, "see a side's secrets")
        view = referee.view(battle_at(db, session.id, session.stop), session.side_named(side))
    return Viewer(session, None, view, session.stop)


def events(store: Store, viewer: Viewer, stops: int | None = 1) -> list[Event]:
    """Returns the events that led to the viewer's stop, oldest first, over so many stops, or with None all of them."""
    with store.read() as db:
        return [event for _, seen in history(db, viewer, stops) for event in seen]


def enough_events(store: Store, viewer: Viewer, suffice: Callable[[list[Event]], bool]) -> list[Event]:
    """Returns the latest events, from as far back as it takes, so that a long battle is seldom read whole."""
    stops = 1
    while not suffice(found := events(store, viewer, stops)) and stops < viewer.stop:
        stops *= 8
    return found


def timeline(db: Db, session: Session) -> list[Heading]:
    """Returns the stops that led to the present, oldest first."""
    return [each for each in battles.headings(db, session.id) if not each.undone]


def history(db: Db, viewer: Viewer, stops: int | None) -> list[tuple[int, list[Event]]]:
    """Returns each stop's number and events, leaving out what rewinds undid.

    Once the battle is published, none is hidden."""
    found: list[tuple[int, list[Event]]] = []
    number = viewer.stop
    while number and len(found) != stops:
        stop = battles.news(db, viewer.session.id, number)
        untold = stop.events[viewer.events_told :] if number == viewer.stop else stop.events
        seen = _reveal(untold) if viewer.published else seen_by(untold, viewer.view.side)
        found.append((number, seen))
        number = stop.previous
    return found[::-1]


def _reveal(hidden: list[Event]) -> list[Event]:
    for event in hidden:
        event.audience = None
    return hidden


def public(store: Store, game: int, at: int | None = None) -> Viewer | None:
    """Returns what a post may show, or None if the battle was deleted or that stop damaged while it waited."""
    with store.read() as db, suppress(Refusal):
        session = sessions.get(db, game)
        return viewer_of(db, refresh(db, session), None, at) if session else None
    return None


def secret_events(store: Store, viewer: Viewer) -> list[Event]:
    """Returns the last stop's events that are for the asker's side and not for the channel."""
    with store.read() as db:
        return seen_by(battles.secret_events(db, viewer.session.id, viewer.stop), viewer.view.side)


def can_replay(store: Store, viewer: Viewer) -> bool:
    with store.read() as db:
        previous = battles.previous(db, viewer.session.id, viewer.stop)
        return bool(previous and previous in battles.snapshots(db, viewer.session.id))


def film(store: Store, viewer: Viewer, stops: int | None) -> tuple[View, list[tuple[View, list[Event]]]]:
    """Returns the position so many stops back, then each later stop with its events.

    Stops with no snapshot are left out."""
    user = viewer.seat.user if viewer.seat else None
    with store.read() as db:
        kept = battles.snapshots(db, viewer.session.id)
        played = [
            (viewer_of(db, viewer.session, user, number).view, seen)
            for number, seen in history(db, viewer, stops and stops + 1)
            if number in kept
        ]
    if len(played) < 2:
        raise Refusal("Nothing was played before this, so there is nothing to replay.")
    return played[0][0], played[1:]


def catch_up(store: Store, asker: Asker, turns: int | None) -> tuple[Viewer, list[Event], list[tuple[datetime, Words]]]:
    """Events and notices since the asker last played, or for so many turns. A spectator gets the whole battle."""
    with store.read() as db:
        viewer = viewer_of(db, find(db, asker, KIND), asker.user)
        session = viewer.session
        if session.status == "lobby":
            raise Refusal("This battle has not started, so there is nothing to catch up on.")
        stops = timeline(db, session)
        if turns:
            first = viewer.view.turn - turns
            played = history(db, viewer, sum(each.turn >= first for each in stops))
            played = [(number, [event for event in seen if event.turn >= first]) for number, seen in played]
            played = [each for each in played if each[1]] or played[-1:]
        elif viewer.seat and session.status != "over":
            played = history(db, viewer, max(sum(each.number > viewer.seat.acted_at for each in stops), LEAST_RECAP))
        else:
            played = history(db, viewer, None)
        began = [each.at for each in stops if each.number < played[0][0]]
        notices = sessions.journal(db, session.id, began[-1] if began else datetime.fromtimestamp(0, UTC))
    return viewer, [event for _, seen in played for event in seen], notices
