"""One user's part in every game: what waits on them, what is stored about them, and forgetting it."""

from datetime import UTC, datetime

from games.discovery import modules_in
from games.sittings import seats
from games.sittings.access import announce
from games.sittings.records import Sitting
from games.sittings.words import Who
from games.store import Db, Store, erasing, sittings, wiping

NOBODY = "a former player"


def waits_on(sitting: Sitting, user: int) -> bool:
    return sitting.ticking and sitting.seat(user) in sitting.waiting_for


def games_of(store: Store, user: int) -> list[Sitting]:
    """Their open games: first those that wait on them, the most urgent first."""
    with store.read() as db:
        named = sittings.naming(db, user, open_only=True)
    # A tutorial has neither a server nor a channel, and waits on nobody.
    placed = (sitting for sitting in named if sitting.guild or sitting.channel)
    mine = [sitting for sitting in placed if sitting.seat(user) or sitting.gm == user]
    return sorted(mine, key=lambda each: (not waits_on(each, user), each.due or datetime.max.replace(tzinfo=UTC)))


def stored(store: Store, user: int) -> list[str]:
    """A line for each thing. Any store module takes part by having `held` and `forget`."""
    with store.read() as db:
        found = [_part(sitting, user) for sitting in sittings.naming(db, user, open_only=False)]
        for module in modules_in("games.store"):
            found += module.held(db, user) if hasattr(module, "held") else []
    return found


def _part(sitting: Sitting, user: int) -> str:
    seat = sitting.seat(user)
    roles = [f"a captain of {seat.side}"] if seat else []
    roles += ["its GM"] * (sitting.gm == user)
    state = "finished" if sitting.status == "over" else "open"
    return f"The {state} {sitting.kind} {sitting.title}: you are {' and '.join(roles) or 'named in its log'}"


def forget(store: Store, user: int, now: datetime) -> None:
    """Their games go on without them. One that nobody else has had a part in is deleted, with its battles."""
    with store.write() as db:
        families = erasing.families(db, erasing.games_naming(db, user))
        alone = [family for family in families if all(set(sittings.people_in(db, game)) <= {user} for game in family)]
        erasing.delete_games(db, set[int]().union(*alone))
        for module in modules_in("games.store"):
            if hasattr(module, "forget"):
                module.forget(db, user)
        for sitting in sittings.naming(db, user, open_only=False):
            _withdraw(db, sitting, user, now)
        sittings.unname(db, user)
        erasing.unname_in_posts(db, user, NOBODY)
        wiping.request(db)
    wiping.wipe(store, now)


def _withdraw(db: Db, sitting: Sitting, user: int, now: datetime) -> None:
    if seat := sitting.seat(user):
        if sitting.status == "running":
            announce(db, sitting, now, f"A captain left {seat.side}.")
        seats.unseat(db, sitting, seat, now)
    if sitting.gm == user:
        sitting.gm = None
        if sitting.status != "over":
            announce(
                db, sitting, now, "The GM has gone. Someone with Manage Server can name another with /gm transfer."
            )
    sittings.reword(db, sitting.id, Who(user), NOBODY)
    sittings.save(db, sitting)
