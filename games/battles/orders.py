"""Sending sheets and locking them in."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine import referee
from engine.advice.plain.giving import Taken, give_typed, says_undo, undoing
from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.model.battle import Battle, save
from engine.orders.merging import Orders
from engine.rulesets import limits
from games.battles.advice import Risks, new_risks
from games.battles.looking import Viewer, viewer_from
from games.battles.stops import FULL, current, update_idle_seats
from games.records.battles import KIND, Amended, Entry, Sheet
from games.records.sessions import Asker, Seat, Session
from games.records.words import Who
from games.sessions import clock, readiness, refereeing
from games.sessions.access import announce, as_gm, changing, held, require_captain, require_gm, require_open
from games.sessions.readiness import Locked
from games.store import Db, Store, battles, sessions

LONGEST_ADDRESS = 8  # words


class Given(NamedTuple):
    echo: list[str]
    viewer: Viewer  # with the orders in it
    locked: Locked | None  # if the sheet said `coast until contact`
    risks: Risks | None  # if it said so, but these must be accepted first


def give(store: Store, asker: Asker, text: str) -> Given:
    """Merges a sheet into the asker's orders. A wrong one changes nothing."""
    with held(store, asker, KIND) as session:
        seat = require_captain(session, asker.user)
        with store.read() as db:
            battle = current(db, session)
        seat = _addressed(session, seat, battle, text)
        ships = _own_ships(session, seat, battle)
        before = limits.order_totals(battle, seat.side)
        written, echo = _take(session, seat, battle, text, ships)
        sheet = Sheet(seat.side, written, ships)
        limits.check(limits.order_totals(battle, seat.side), before)
        says_ready = referee.says_until_contact(battle, seat.side, written)
        viewer = viewer_from(session, battle, asker.user, session.stop)
        risks = new_risks(viewer) if says_ready else None
        locked = _lock(session, seat, battle, until_contact=True) if says_ready and not risks else None
        with store.write() as db:
            keep(db, session, battle, sheet)
            clock.attend(db, session, seat, asker.now)
            sessions.save(db, session)
    return Given(echo, viewer, readiness.play_if_last(store, asker, locked) if locked else None, risks)


def _addressed(session: Session, seat: Seat, battle: Battle, text: str) -> Seat:
    """A referee's sheet is for the side whose ship it begins with, or else for the one that they were ordering."""
    if not seat.referee:
        return seat
    words = re.findall(r"[^\W_]+", text)[:LONGEST_ADDRESS]
    openings = {fold("".join(words[:end])) for end in range(1, len(words) + 1)}
    named = {ship.side for ship in battle.ships.values() if {fold(ship.tag), fold(ship.name)} & openings}
    seat = next((each for each in session.seats_of(seat.user) if each.side in named), seat)
    refereeing.turn_to(session, seat)
    return seat


def _take(session: Session, seat: Seat, battle: Battle, text: str, ships: list[str] | None) -> Taken:
    view = referee.view(battle, seat.side)
    if not says_undo(view, text):
        before = view.own.orders
        taken = give_typed(battle, seat.side, text, ships)
        seat.undo = session.stop, undoing(referee.view(battle, seat.side), before, ships)
        _spare_from_undo(session, seat, before, referee.view(battle, seat.side).own.orders)
        return taken
    stop, sheet = seat.undo or (None, "")
    if stop != session.stop or not sheet:
        raise Refusal(
            "There is nothing to undo: that takes back only your last sheet, "
            "until play goes on or a crewmate orders the same ship."
        )
    referee.give_orders(battle, seat.side, sheet, ships)
    seat.undo = None
    return Taken(sheet, ["Your last sheet is taken back."])


def _spare_from_undo(session: Session, seat: Seat, before: Orders, after: Orders) -> None:
    """An undo restores all of a ship's orders, so a crewmate's would wipe out what has just been given."""
    changed = [tag for tag in before.keys() | after.keys() if before.get(tag) != after.get(tag)]
    for mate in session.team(seat.side):
        if mate is not seat and any(session.commands(mate, tag) for tag in changed):
            mate.undo = None


def _own_ships(session: Session, seat: Seat, battle: Battle) -> list[str] | None:
    theirs = {tag for mate in session.team(seat.side) if mate is not seat for tag in mate.ships} - set(seat.ships)
    return (
        [tag for tag, ship in battle.ships.items() if ship.side == seat.side and tag not in theirs] if theirs else None
    )


def keep(db: Db, session: Session, battle: Battle, entry: Entry) -> None:
    """Saves a change that was made while play waits. The caller saves the session, whose revision guards both."""
    if battles.is_full(db, session.id):
        raise Refusal(f"{FULL}, so it takes no more changes. It ends when everyone is next ready.")
    battles.put_snapshot(db, session.id, session.stop, save(battle))
    if session.stop:
        battles.log(db, session.id, session.stop, entry)


def ready(store: Store, asker: Asker, until_contact: bool = False, accepted: str = "") -> Locked:
    """Locks the asker's sheet in, and plays on if theirs was the last. `accepted` is the digest of its risks."""

    def lock(db: Db, session: Session, seat: Seat) -> Locked:
        held = seats_to_lock(session, asker.user, until_contact)
        if seat not in held:
            refereeing.turn_to(session, held[0])
        for each in held:
            each.accepted = accepted or each.accepted
        if not until_contact and all(each.side in session.awaited for each in held):
            # The usual press needs no reading of the battle.
            for each in held:
                each.ready = True
            return Locked("waiting", session)
        battle = current(db, session)
        locked, *_ = [_lock(session, each, battle, until_contact) for each in held]
        if not any(each.locked_in for each in held):
            raise Refusal(f"Play is waiting only for {', '.join(session.awaited)} just now.")
        return locked

    return readiness.ready(store, asker, KIND, lock)


def seats_to_lock(session: Session, user: int, until_contact: bool = False) -> list[Seat]:
    """A referee's Ready is for each of their sides that play waits for, and spares the moves that are yet to come."""
    held = session.seats_of(user)
    fighting = [seat for seat in held if not seat.idle] or held
    awaited = [seat for seat in fighting if seat.side in session.awaited]
    return awaited if awaited and not until_contact else fighting


def _lock(session: Session, seat: Seat, battle: Battle, until_contact: bool) -> Locked:
    in_contact = until_contact and referee.in_contact(battle, seat.side)
    if until_contact:
        seat.until_contact = not in_contact
    seat.ready = seat.side in session.awaited
    if not (seat.ready or seat.until_contact) and referee.view(battle, None).mover:
        seat.early = True
    return Locked("waiting" if seat.ready else "early", session, in_contact)


def amend(store: Store, asker: Asker, change: Callable[[Db, Viewer, Battle], str], by_gm: bool = False) -> Viewer:
    """Changes a battle outside the rules, in its lobby or later. `change` checks the asker's authority, and returns
    the words that follow their name in the announcement, as in "put Sam at the helm of U1"."""
    with changing(store, asker, KIND) as (db, session):
        if by_gm:
            require_gm(session, asker)
        require_open(session)
        before, battle = current(db, session), current(db, session)
        note = change(db, viewer_from(session, battle, asker.user, session.stop), battle)
        keep(db, session, battle, Amended.between(before, battle, note))
        update_idle_seats(session, battle)
        announce(db, session, asker.now, *(as_gm(session, asker) if by_gm else [Who(asker.user)]), f" {note}.")
    return viewer_from(session, battle, asker.user, session.stop)
