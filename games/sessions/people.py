"""One user's part in every game: what waits on them, what is stored about them, and forgetting it."""

from datetime import UTC, datetime

from games.discovery import modules_in
from games.records.sessions import Session
from games.records.words import Who
from games.sessions import seats
from games.sessions.access import announce
from games.store import Db, Store, erasing, sessions, wiping

NOBODY = "a former player"


def waits_on(session: Session, user: int) -> bool:
    return session.ticking and any(seat.user == user for seat in session.waiting_for)


def games_of(store: Store, user: int) -> list[Session]:
    """Returns a user's open games, with those that wait on them first, the most urgent at the top."""
    with store.read() as db:
        named = sessions.naming(db, user, open_only=True)
    # A tutorial has neither a server nor a channel, and waits on nobody.
    placed = (session for session in named if session.guild or session.channel)
    mine = [session for session in placed if session.seat(user) or session.gm == user]
    return sorted(mine, key=lambda each: (not waits_on(each, user), each.due or datetime.max.replace(tzinfo=UTC)))


def stored(store: Store, user: int) -> list[str]:
    """Returns a line for each thing that is stored about the user.

    Any store module takes part by having `held` and `forget`."""
    with store.read() as db:
        found = [_part(session, user) for session in sessions.naming(db, user, open_only=False)]
        for module in modules_in("games.store"):
            found += module.held(db, user) if hasattr(module, "held") else []
    return found


def _part(session: Session, user: int) -> str:
    seat = session.seat(user)
    roles = [f"a captain of {seat.side}"] if seat and not seat.referee else []
    if session.gm == user:
        roles.append("its referee" if session.refereed else "its GM")
    state = "finished" if session.status == "over" else "open"
    return f"The {state} {session.kind} {session.title}: you are {' and '.join(roles) or 'named in its log'}"


def forget(store: Store, user: int, now: datetime) -> None:
    """The user's games go on without them. One that nobody else has had a part in is deleted, with its battles."""
    with store.write() as db:
        families = erasing.families(db, erasing.games_naming(db, user))
        alone = [family for family in families if all(set(sessions.people_in(db, game)) <= {user} for game in family)]
        erasing.delete_games(db, set[int]().union(*alone))
        for module in modules_in("games.store"):
            if hasattr(module, "forget"):
                module.forget(db, user)
        for session in sessions.naming(db, user, open_only=False):
            _withdraw(db, session, user, now)
        sessions.unname(db, user)
        erasing.unname_in_posts(db, user, NOBODY)
        wiping.request(db)
    wiping.wipe(store, now)


def _withdraw(db: Db, session: Session, user: int, now: datetime) -> None:
    was_gm = session.gm == user
    if was_gm:
        session.gm = None
    for seat in session.seats_of(user):
        if session.status == "running" and not seat.referee:
            announce(db, session, now, f"A captain left {seat.side}.")
        seats.unseat(db, session, seat, now)
    if was_gm and session.status != "over":
        announce(db, session, now, "The GM has gone. Someone with Manage Server can name another with /gm transfer.")
    sessions.reword(db, session.id, Who(user), NOBODY)
    sessions.save(db, session)
