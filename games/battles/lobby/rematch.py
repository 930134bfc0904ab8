"""Opens a finished battle again, with the same captains on the same sides or on each other's."""

from msgspec.structs import replace

from engine.common.refusal import Refusal
from games.battles import opening
from games.battles.lobby import budgets
from games.records.battles import KIND
from games.records.sessions import Asker, Session
from games.sessions import seats
from games.sessions.access import changing, find, require_part
from games.store import Db, Store, battles, sessions


def is_offered(store: Store, session: Session) -> bool:
    """A campaign's battle belongs to its campaign, and an imported one has no plan."""
    with store.read() as db:
        return _can_repeat(db, session)


def _can_repeat(db: Db, session: Session) -> bool:
    try:
        return bool(not session.parent and session.channel and battles.plan(db, session.id))
    except Refusal:
        return False


def rematch(store: Store, asker: Asker, swap: bool) -> Asker:
    """The asker becomes its GM, and nothing starts until someone presses Start. Returns them, in the new lobby."""
    with store.read() as db:
        old = find(db, asker, KIND)
        require_part(old, asker)
        if old.status != "over":
            raise Refusal("That battle was rewound, and is being played again.")
        if not (_can_repeat(db, old) and (plan := battles.plan(db, old.id))):
            raise Refusal("That battle's set-up was not kept. Open another with /battle new.")
        there = sessions.in_channel(db, KIND, asker.channel)
    if there and there.status == "lobby" and there.gm != asker.user:
        raise Refusal(
            f"A lobby is already open here, for {there.title}. /battle status shows it, with its Start button."
        )
    here = replace(asker, game=None, stop=None)
    here = replace(here, game=opening.open_lobby(store, here, plan, refereed=old.is_referee(asker.user)).session.id)
    with changing(store, here, KIND) as (db, new):
        budgets.buy_again(db, new)
        playing = [side for side in new.sides if side not in new.out]
        to = dict(zip(playing, [*playing[1:], playing[0]] if swap else playing, strict=True))
        new.limit = old.limit
        new.computers = {to[side]: level for side, level in old.computers.items() if side in to}
        # Someone who had stopped playing is not signed up for more.
        for seat in old.seats:
            if seat.side in to and not seat.referee and (seat.user == asker.user or not seat.offered):
                seats.sit(new, seat.user, to[seat.side]).ships = [] if swap else seat.ships
    return here
