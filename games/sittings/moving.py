"""Games whose channel has gone, and moving a game to another channel or GM."""

from datetime import datetime

from engine.reading import pick
from engine.refusal import Refusal
from games.sittings import clock
from games.sittings.access import announce, as_gm, claim, is_gm, record, require_gm, require_open
from games.sittings.records import Asker, Sitting
from games.sittings.words import Notice, Where, Who
from games.store import Db, Store, outbox, sittings


def park(store: Store, channel: int, now: datetime) -> None:
    with store.read() as db:
        if not sittings.open_in(db, channel):
            return
    with store.write() as db:
        for sitting in sittings.open_in(db, channel):
            if sitting.status == "lobby" and not sitting.stop:
                sittings.delete(db, sitting.id)
            elif sitting.hold != "parked":
                clock.hold(sitting, "parked", now)
                sittings.save(db, sitting)
                words = f"I can no longer post in the channel of {sitting.title}, so its clock is stopped."
                record(db, sitting, now, words)
                if sitting.gm:
                    advice = f" To go on, use /gm move game:{sitting.id} in another channel of that server."
                    outbox.dm(db, sitting.gm, Notice([words + advice]))


def movable(store: Store, asker: Asker) -> list[Sitting]:
    """The server's games that the asker may move, the parked ones first."""
    with store.read() as db:
        found = [sitting for sitting in sittings.open_on(db, asker.guild) if is_gm(sitting, asker)]
    return sorted(found, key=lambda sitting: sitting.hold != "parked")


def chosen(store: Store, asker: Asker, typed: str | None) -> int:
    found = movable(store, asker)
    if typed:
        by_number = {str(sitting.id): sitting.id for sitting in found}
        by_title = {f"{sitting.title} (game {sitting.id})": sitting.id for sitting in found}
        return by_number.get(typed.strip()) or pick(typed, by_title, "game that you can move called")
    parked = [sitting for sitting in found if sitting.hold == "parked"]
    if len(parked) != 1:
        raise Refusal("Name the channel to send this game to, or the game to bring here.")
    return parked[0].id


def move(db: Db, sitting: Sitting, asker: Asker, to: int) -> None:
    require_gm(sitting, asker)
    require_open(sitting)
    if asker.guild != sitting.guild:
        raise Refusal("A game moves only within its server. To take it elsewhere, use /battle export and /gm import.")
    old, parked = sitting.channel, sitting.hold == "parked"
    if to == old:
        raise Refusal(f"The {sitting.kind} is already there.")
    claim(db, sitting.kind, to)
    if old and (parked or old in outbox.stalled_channels(db)):
        outbox.move(db, old, to)
    elif old:
        outbox.post(db, old, Notice([*as_gm(sitting, asker), f" moved {sitting.title} to ", Where(to), "."]))
    sitting.channel = to
    if parked:
        clock.release(db, sitting, asker.now)
    announce(db, sitting, asker.now, *as_gm(sitting, asker), f" moved {sitting.title} here.")


def pass_gm(db: Db, sitting: Sitting, asker: Asker, to: int) -> None:
    require_gm(sitting, asker)
    require_open(sitting)
    announce(db, sitting, asker.now, *as_gm(sitting, asker), " made ", Who(to), " the GM.", ping=[to])
    sitting.gm_changed = sitting.gm_changed or to != sitting.gm
    sitting.gm = to
