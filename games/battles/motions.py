"""Conceding, and what needs every side's consent: a draw or a rewind."""

import re
from datetime import datetime
from typing import Literal, NamedTuple

from engine.battle import Battle
from engine.reading import fold, pick
from engine.refusal import Refusal
from games.battles.opening import stand_in
from games.battles.playing import take
from games.battles.record import KIND, Advanced, Conceded, Ended, Heading, Paced, Stop
from games.battles.stops import arrive, battle_at, current, rekey
from games.sittings import clock, reminders
from games.sittings.access import (
    announce,
    as_gm,
    changing,
    claim,
    find,
    is_gm,
    is_umpire,
    post,
    record,
    require_captain,
    require_part,
    require_running,
    require_seat,
)
from games.sittings.records import Asker, Motion, Sitting
from games.sittings.words import Who, Words, mid_sentence
from games.store import Db, Store, battles, outbox


class Proposal(outbox.Post, tag="battle.proposal"):
    game: int
    number: int
    words: Words
    asked: list[int]
    ping: list[int]


class Target(NamedTuple):
    sitting: Sitting
    number: int
    moment: str
    needs_consent: bool


def concede(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, sitting):
        side = require_captain(sitting, asker.user).side
        announce(db, sitting, asker.now, Who(asker.user), f" conceded for {side}.")
        step(db, sitting, Conceded(side), asker.now)
    clock.proceed(store, asker.now, sitting.id, sitting.stop)


def step(db: Db, sitting: Sitting, what: Conceded | Ended, now: datetime) -> None:
    """Ends the battle, or one side's part in it. Those who were ready stay so."""
    battle, stop = current(db, sitting), Stop(sitting.stop)
    take(battle, stop, what)
    arrive(db, sitting, battle, stop, now, [seat.user for seat in sitting.seats if seat.ready])


def offer_draw(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, sitting):
        require_captain(sitting, asker.user)
        if sitting.parent and any(side not in sitting.out for side in sitting.computers):
            raise Refusal("In a campaign the computer takes no draws. Fight on, flee or concede.")
        _propose(db, sitting, asker, "draw", 0, "a draw")


def past_stops(store: Store, asker: Asker) -> list[Heading]:
    """Where a rewind could go, the latest first."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        require_part(sitting, asker)
        return _past(db, sitting)


def _past(db: Db, sitting: Sitting) -> list[Heading]:
    kept = battles.snapshots(db, sitting.id) - {sitting.stop}
    return [each for each in reversed(battles.headings(db, sitting.id)) if not each.undone and each.number in kept]


def rewind_target(store: Store, asker: Asker, typed: str | None) -> Target:
    """By default, the last stop whose snapshot is good."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        _check_rewind(sitting, asker)
        past = _past(db, sitting)
        number = _named(past, typed) if typed else _last_good(db, sitting, past)
        return Target(sitting, number, _moment(past, number), _needs_consent(db, sitting, asker, number))


def _check_rewind(sitting: Sitting, asker: Asker) -> None:
    require_part(sitting, asker)
    if sitting.status != "over":
        require_running(sitting)
    elif sitting.parent:
        raise Refusal("This battle's result has gone into its campaign, so it cannot be rewound.")


def _named(past: list[Heading], typed: str) -> int:
    """`#7` comes from the suggestions. `turn 3`, or `3`, is that turn's first stop."""
    by_number = {f"#{heading.number}": heading.number for heading in past}
    if typed in by_number:
        return by_number[typed]
    if (turn := re.fullmatch(r"(?:turn|t)?([0-9]+)", fold(typed))) and not typed.startswith("#"):
        for heading in reversed(past):
            if str(heading.turn) == turn[1]:
                return heading.number
        raise Refusal(f"There is no earlier stop in turn {turn[1][:6]}. Pick one from the list that is offered.")
    return pick(typed, {heading.moment: heading.number for heading in past}, "earlier stop called")


def _moment(past: list[Heading], number: int) -> str:
    return next((mid_sentence(heading.moment) for heading in past if heading.number == number), "the start")


def readable(db: Db, sitting: Sitting, number: int) -> Battle | None:
    try:
        return battle_at(db, sitting.id, number)
    except Refusal:
        return None


def _last_good(db: Db, sitting: Sitting, past: list[Heading]) -> int:
    for heading in past:
        if readable(db, sitting, heading.number):
            return heading.number
    if readable(db, sitting, sitting.stop):
        raise Refusal("Nothing has been played yet that a rewind could undo.")
    return 0


def _needs_consent(db: Db, sitting: Sitting, asker: Asker, number: int) -> bool:
    """Not for a neutral GM, nor for the least step back from a damaged save."""
    if is_umpire(sitting, asker):
        return False
    return bool(readable(db, sitting, sitting.stop)) or number != _last_good(db, sitting, _past(db, sitting))


def rewind(store: Store, asker: Asker, number: int) -> None:
    """Goes back to a stop, or asks the other sides' consent to."""
    with changing(store, asker, KIND, urgent=True) as (db, sitting):
        _check_rewind(sitting, asker)
        moment = _moment(_past(db, sitting), number)
        if _needs_consent(db, sitting, asker, number):
            caveat = ", though its orders have been published and its dice will be new" * (sitting.status == "over")
            _propose(db, sitting, asker, "rewind", number, f"a rewind to {moment}{caveat}")
        else:
            who = as_gm(sitting, asker) if is_gm(sitting, asker) else [Who(asker.user)]
            announce(db, sitting, asker.now, *who, f" rewound the battle to {moment}.")
            _go_back(db, sitting, number, asker.now)


def _go_back(db: Db, sitting: Sitting, number: int, now: datetime) -> None:
    """The sheets that were sent at that stop come back with it, and nobody is ready. The pace stays."""
    battle = readable(db, sitting, number)
    if not battle:
        raise Refusal("The save of that stop is damaged. Choose another.")
    if sitting.status == "over" and sitting.channel:
        claim(db, KIND, sitting.channel)
    stop = stand_in(db, sitting, number)
    if (latest := readable(db, sitting, sitting.stop)) and latest.pace != battle.pace:
        take(battle, stop, Paced(latest.pace))
    if not number:
        rekey(db, sitting, battle, stop)
        take(battle, stop, Advanced())
    if sitting.hold in ("stuck", "dormant"):
        clock.release(db, sitting, now)
    for seat in sitting.seats:
        seat.unlock()
    sitting.active_at = now
    arrive(db, sitting, battle, stop, now)


def _voters(sitting: Sitting, motion: Motion) -> list[str]:
    """The sides that have yet to agree. The computer always does."""
    # A side that has been beaten has no say, unless the result itself is to be undone.
    silent = [side for side in sitting.out if sitting.status != "over" or not sitting.team(side)]
    return [side for side in sitting.sides if side not in (*silent, *sitting.computers, *motion.agreed)]


def _propose(db: Db, sitting: Sitting, asker: Asker, what: Literal["draw", "rewind"], to: int, words: str) -> None:
    seat = sitting.seat(asker.user)
    side = seat.side if seat else None
    if sitting.motion and (sitting.motion.what, sitting.motion.to) == (what, to):
        _agree(db, sitting, asker, sitting.motion)
        return
    sitting.motions += 1
    sitting.motion = motion = Motion(sitting.motions, what, [side] if side else [], to)
    said: Words = [Who(asker.user), f" proposes {words}."]
    if voters := _voters(sitting, motion):
        asked = [each.user for each in sitting.seats if each.side in voters]
        record(db, sitting, asker.now, *said)
        post(db, sitting, Proposal(sitting.id, motion.number, said, asked, reminders.may_ping(db, asked, asker.now)))
    else:
        announce(db, sitting, asker.now, *said, " No other captain needs to agree.")
        _carry(db, sitting, motion, asker.now)


def vote(store: Store, asker: Asker, number: int, agree: bool) -> bool:
    """Any captain speaks for their side, and a neutral GM may settle a rewind. True if the matter is now closed."""
    with changing(store, asker, KIND, urgent=True) as (db, sitting):
        motion = sitting.motion
        if not motion or motion.number != number:
            raise Refusal("That proposal is closed: it was settled or replaced, or play moved on.")
        umpire = motion.what == "rewind" and is_umpire(sitting, asker)
        if not umpire and sitting.status == "over":
            require_seat(sitting, asker.user)
        elif not umpire:
            require_captain(sitting, asker.user)
        if not agree:
            sitting.motion = None
            announce(db, sitting, asker.now, Who(asker.user), f" said no to the {motion.what}.")
        elif umpire:
            announce(db, sitting, asker.now, *as_gm(sitting, asker), " allowed the rewind.")
            _carry(db, sitting, motion, asker.now)
        else:
            _agree(db, sitting, asker, motion)
    return sitting.motion is None


def _agree(db: Db, sitting: Sitting, asker: Asker, motion: Motion) -> None:
    side = require_seat(sitting, asker.user).side
    if side in motion.agreed and (voters := _voters(sitting, motion)):
        raise Refusal(f"{side} has already agreed. The {motion.what} still needs {', '.join(voters)}.")
    motion.agreed.append(side)
    announce(db, sitting, asker.now, Who(asker.user), f" agreed to the {motion.what} for {side}.")
    if not _voters(sitting, motion):
        _carry(db, sitting, motion, asker.now)


def _carry(db: Db, sitting: Sitting, motion: Motion, now: datetime) -> None:
    if motion.what == "draw":
        step(db, sitting, Ended("agreement"), now)
    else:
        _go_back(db, sitting, motion.to, now)
