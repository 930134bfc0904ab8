"""Every change to a party's books is logged in one transaction, with what would take it back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec

from engine.common.refusal import Refusal
from engine.party import undoing
from engine.party.bookkeeping import Bookkeeping
from engine.party.state import MOST_CREDITS, LogLine, Party
from games import experience
from games.battles import party_ships
from games.experience import Currency
from games.parties.access import find, open_books, require_part, require_referee
from games.records.sessions import Asker, Stale
from games.store import Db, Store, parties, party_log
from games.store.parties import PartyGroup
from games.store.party_log import LogEntry, Undo

P = ParamSpec("P")
Amounts = dict[int, int]  # by character

LONGEST_QUOTE = 300


@dataclass
class PartyChange:
    db: Db
    group: PartyGroup
    books: Bookkeeping
    # These are told once and not logged, because they name characters.
    remarks: list[str] = field(default_factory=list)
    only_remarks: bool = False  # they say all that the log's lines do


@contextmanager
def changing(store: Store, asker: Asker, *, referee_only: bool = False) -> Iterator[PartyChange]:
    with store.write() as db:
        group = find(db, asker)
        if referee_only:
            require_referee(group, asker)
        require_part(db, group, asker)
        change = PartyChange(db, group, open_books(db, group))
        yield change
        commit(change, asker.user)


def by_member(
    store: Store,
    asker: Asker,
    work: Callable[Concatenate[Bookkeeping, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> PartyChange:
    with changing(store, asker) as change:
        work(change.books, *args, **kwargs)
    return change


def by_referee(
    store: Store,
    asker: Asker,
    work: Callable[Concatenate[Bookkeeping, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> PartyChange:
    with changing(store, asker, referee_only=True) as change:
        work(change.books, *args, **kwargs)
    return change


def commit(change: PartyChange, user: int | None, battle: int | None = None, *, can_undo: bool = True) -> None:
    db, books, party = change.db, change.books, change.books.party
    if not books.lines:
        return
    undo = Undo(undoing.replaced(parties.books(db, change.group.id), party))
    if battle is None:
        _require_out_of_battle(db, change.group, party, undo)
    undo.xp, undo.overpaid = _pay(db, books.xp, party.overpaid, experience.XP)
    undo.pay, undo.advanced = _pay(db, books.pay, party.advanced, experience.CREDITS)
    for character, credits in undo.pay.items():
        earlier = f", on top of {advance:,} Cr paid before" if (advance := undo.advanced.get(character)) else ""
        change.remarks.append(f"{books.crew[character].name}: {credits:,} Cr{earlier}")
    parties.put_books(db, change.group.id, party)
    party_log.add(db, change.group.id, user, books.lines, undo if can_undo else None, battle)


def _pay(db: Db, earned: Amounts, overpaid: Amounts, currency: Currency) -> tuple[Amounts, Amounts]:
    """Returns what went onto each sheet, and what was set against an earlier award instead."""
    set_off = {who: min(overpaid[who], amount) for who, amount in earned.items() if who in overpaid}
    return {who: experience.pay(db, who, amount, overpaid, currency) for who, amount in earned.items()}, set_off


def _take_back(db: Db, paid: Amounts, set_off: Amounts, overpaid: Amounts, currency: Currency) -> bool:
    """Reverses `_pay`. Returns whether any was spent already."""
    for who, amount in set_off.items():
        overpaid[who] = overpaid.get(who, 0) + amount
    return experience.take_back(db, paid, overpaid, currency)


def _require_out_of_battle(db: Db, group: PartyGroup, party: Party, undo: Undo) -> None:
    for number, session in party_ships.fighting(db, group.id).items():
        if number in party.ships and undoing.bears_on(undo.old, number):
            raise Refusal(
                f"{party.ships[number].name} is fighting in {session.title}. "
                "Finish that battle first. The referee can also recall the ships, from the party's panel."
            )


def last_change(db: Db, group: PartyGroup) -> LogEntry:
    if entry := next((entry for entry in party_log.entries(db, group.id) if entry.undo), None):
        return entry
    raise Refusal("There is nothing to undo.")


def undo_target(store: Store, asker: Asker) -> LogEntry:
    with store.read() as db:
        group = find(db, asker)
        require_referee(group, asker)
        return last_change(db, group)


def undo(store: Store, asker: Asker, expected: int | None = None) -> PartyChange:
    """Takes back the latest change that still stands. A button says which it `expected` that to be."""
    with store.write() as db:
        group = find(db, asker)
        require_referee(group, asker)
        entry = last_change(db, group)
        if expected not in (None, entry.id):
            raise Stale("That is no longer the party's last change. Press Undo again to see what is.")
        return take_back(db, group, entry, asker.user, "The referee undid this")


def take_back(db: Db, group: PartyGroup, entry: LogEntry, user: int | None, why: str) -> PartyChange:
    """The entry leaves the log and the ledger, and a line that says so takes its place."""
    assert entry.undo
    change = PartyChange(db, group, open_books(db, group))
    _require_out_of_battle(db, group, change.books.party, entry.undo)
    party = change.books.party = undoing.restored(change.books.party, entry.undo.old)
    party.credits = max(-MOST_CREDITS, min(MOST_CREDITS, party.credits - sum(line.credits for line in entry.lines)))
    if _take_back(db, entry.undo.xp, entry.undo.overpaid, party.overpaid, experience.XP):
        change.remarks.append("Some of that XP was already spent. It counts against what those characters next earn.")
    if _take_back(db, entry.undo.pay, entry.undo.advanced, party.advanced, experience.CREDITS):
        change.remarks.append("Some of those wages were already spent. They count against the next that are paid.")
    change.books.log(f"{why}: {summary(entry.lines)}")
    party_log.remove(db, entry.id)
    party_log.add(db, group.id, user, change.books.lines)
    parties.put_books(db, group.id, party)
    return change


def summary(lines: list[LogLine]) -> str:
    text = " ".join(line.text + (f" ({line.credits:+,} Cr)" if line.credits else "") for line in lines)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"
