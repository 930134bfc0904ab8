"""Every change to a party's books is logged in one transaction, with what would take it back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec

from engine.characters.character import checked, with_credits
from engine.common.refusal import Refusal
from engine.party import undoing
from engine.party.bookkeeping import Bookkeeping
from engine.party.state import MOST_CREDITS, LogLine, Party
from games import experience
from games.battles import party_ships
from games.parties.access import find, open_books, require_part, require_referee
from games.records.sessions import Asker, Stale
from games.store import Db, Store, characters, parties, party_log
from games.store.parties import Group
from games.store.party_log import LogEntry, Undo

P = ParamSpec("P")

LONGEST_QUOTE = 300


@dataclass
class Change:
    db: Db
    group: Group
    books: Bookkeeping
    # These are told once and not logged, because they name characters.
    remarks: list[str] = field(default_factory=list)
    only_remarks: bool = False  # they say all that the log's lines do


@contextmanager
def changing(store: Store, asker: Asker, *, referee_only: bool = False) -> Iterator[Change]:
    with store.write() as db:
        group = find(db, asker)
        if referee_only:
            require_referee(group, asker)
        require_part(db, group, asker)
        change = Change(db, group, open_books(db, group))
        yield change
        commit(change, asker.user)


def by_member(
    store: Store,
    asker: Asker,
    work: Callable[Concatenate[Bookkeeping, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Change:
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
) -> Change:
    with changing(store, asker, referee_only=True) as change:
        work(change.books, *args, **kwargs)
    return change


def commit(change: Change, user: int | None, battle: int | None = None, *, can_undo: bool = True) -> None:
    db, books, party = change.db, change.books, change.books.party
    if not books.lines:
        return
    undo = Undo(undoing.replaced(parties.books(db, change.group.id), party))
    if battle is None:
        _require_out_of_battle(db, change.group, party, undo)
    for character, earned in books.xp.items():
        ahead = party.overpaid.get(character, 0)
        undo.xp[character] = experience.pay(db, character, earned, party.overpaid)
        if ahead:
            undo.overpaid[character] = min(ahead, earned)
    for character, credits in books.pay.items():
        undo.pay[character] = credits
        characters.save(db, character, checked(with_credits(books.crew[character], credits)))
        change.remarks.append(f"{books.crew[character].name}: {credits:,} Cr")
    parties.put_books(db, change.group.id, party)
    party_log.add(db, change.group.id, user, books.lines, undo if can_undo else None, battle)


def _require_out_of_battle(db: Db, group: Group, party: Party, undo: Undo) -> None:
    for number, session in party_ships.fighting(db, group.id).items():
        if number in party.ships and undoing.bears_on(undo.old, number):
            raise Refusal(
                f"{party.ships[number].name} is fighting in {session.title}. "
                "Finish that battle first, or have its GM call it off with /gm end."
            )


def last_change(db: Db, group: Group) -> LogEntry:
    if entry := next((entry for entry in party_log.entries(db, group.id) if entry.undo), None):
        return entry
    raise Refusal("There is nothing to undo.")


def undo_target(store: Store, asker: Asker) -> LogEntry:
    with store.read() as db:
        group = find(db, asker)
        require_referee(group, asker)
        return last_change(db, group)


def undo(store: Store, asker: Asker, expected: int | None = None) -> Change:
    """Takes back the latest change that still stands. A button says which it `expected` that to be."""
    with store.write() as db:
        group = find(db, asker)
        require_referee(group, asker)
        entry = last_change(db, group)
        if expected not in (None, entry.id):
            raise Stale("That is no longer the party's last change. Press Undo again to see what is.")
        return take_back(db, group, entry, asker.user, "The referee undid this")


def take_back(db: Db, group: Group, entry: LogEntry, user: int | None, why: str) -> Change:
    """The entry leaves the log and the ledger, and a line that says so takes its place."""
    assert entry.undo
    change = Change(db, group, open_books(db, group))
    _require_out_of_battle(db, group, change.books.party, entry.undo)
    party = change.books.party = undoing.restored(change.books.party, entry.undo.old)
    party.credits = max(-MOST_CREDITS, min(MOST_CREDITS, party.credits - sum(line.credits for line in entry.lines)))
    for character, xp in entry.undo.overpaid.items():
        party.overpaid[character] = party.overpaid.get(character, 0) + xp
    if experience.take_back(db, entry.undo.xp, party.overpaid):
        change.remarks.append("Some of that XP was already spent. It counts against what those characters next earn.")
    _take_back_pay(db, entry.undo.pay)
    change.books.log(f"{why}: {summary(entry.lines)}")
    party_log.remove(db, entry.id)
    party_log.add(db, group.id, user, change.books.lines)
    parties.put_books(db, group.id, party)
    return change


def _take_back_pay(db: Db, pay: dict[int, int]) -> None:
    for number, credits in pay.items():
        if not (stored := characters.get(db, number)):
            continue
        if stored.character.credits < credits:
            raise Refusal(
                f"{stored.character.name} has spent some of those {credits:,} Cr of wages, so they cannot be taken "
                "back. Their player can put the sum back on the sheet, or you can correct the purse with /party purse."
            )
        characters.save(db, number, with_credits(stored.character, -credits))


def summary(lines: list[LogLine]) -> str:
    text = " ".join(line.text + (f" ({line.credits:+,} Cr)" if line.credits else "") for line in lines)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"
