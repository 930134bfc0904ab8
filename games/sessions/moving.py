"""Games whose channel has gone, and moving a game to another channel or GM."""

from datetime import datetime

from engine.common.refusal import Refusal
from engine.common.user_input import pick
from games.records.sessions import Asker, Session
from games.records.words import Where, Who
from games.sessions import clock, refereeing
from games.sessions.access import announce, as_gm, claim, is_gm, record, require_gm, require_open
from games.sessions.notices import Notice
from games.store import Db, Store, outbox, sessions


def park(store: Store, channel: int, now: datetime) -> None:
    with store.read() as db:
        if not sessions.open_in(db, channel):
            return
    with store.write() as db:
        for session in sessions.open_in(db, channel):
            if session.status == "lobby" and not session.stop:
                sessions.delete(db, session.id)
            elif session.hold != "parked":
                clock.hold(session, "parked", now)
                sessions.save(db, session)
                words = f"I can no longer post in the channel of {session.title}, so its clock is stopped."
                record(db, session, now, words)
                if session.gm:
                    advice = f" To go on, use /gm move game:{session.id} in another channel of that server."
                    outbox.dm(db, session.gm, Notice([words + advice]))


def movable(store: Store, asker: Asker) -> list[Session]:
    """Returns the server's games that the asker may move, the parked ones first."""
    with store.read() as db:
        found = [session for session in sessions.open_on(db, asker.guild) if is_gm(session, asker)]
    return sorted(found, key=lambda session: session.hold != "parked")


def chosen(store: Store, asker: Asker, typed: str | None) -> int:
    found = movable(store, asker)
    if typed:
        by_number = {str(session.id): session.id for session in found}
        by_title = {f"{session.title} (game {session.id})": session.id for session in found}
        return by_number.get(typed.strip()) or pick(typed, by_title, "game that you can move called")
    parked = [session for session in found if session.hold == "parked"]
    if len(parked) != 1:
        raise Refusal("Name the channel to send this game to, or the game to bring here.")
    return parked[0].id


def move(db: Db, session: Session, asker: Asker, to: int) -> None:
    require_gm(session, asker)
    require_open(session)
    if asker.guild != session.guild:
        raise Refusal("A game moves only within its server. To take it elsewhere, use /battle export and /gm import.")
    old, parked = session.channel, session.hold == "parked"
    if to == old:
        raise Refusal(f"The {session.kind} is already there.")
    claim(db, session.kind, to)
    if old and (parked or old in outbox.stalled_channels(db)):
        outbox.move(db, old, to)
    elif old:
        outbox.post(db, old, Notice([*as_gm(session, asker), f" moved {session.title} to ", Where(to), "."]))
    session.channel = to
    if parked:
        clock.release(db, session, asker.now)
    announce(db, session, asker.now, *as_gm(session, asker), f" moved {session.title} here.")


def pass_gm(db: Db, session: Session, asker: Asker, to: int) -> None:
    require_gm(session, asker)
    require_open(session)
    refereeing.pass_on(session, to)
    office = " the GM, and so the referee." if session.refereed else " the GM."
    announce(db, session, asker.now, *as_gm(session, asker), " made ", Who(to), office, ping=[to])
    session.gm_changed = session.gm_changed or to != session.gm
    session.gm = to
    if session.status == "running":
        refereeing.seat_referee(session)
