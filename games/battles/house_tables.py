"""Changed combat tables for new battles. Those in progress keep their own copy."""

from collections.abc import Iterator, Sequence

import msgspec

import data
from engine.common.refusal import Refusal
from engine.common.text import listing
from engine.model.tables import Tables, read_tables, standard_tables
from engine.orders.grammar import check_weapon_words
from games.records.sessions import Asker
from games.records.words import Who
from games.sessions.notices import Notice
from games.store import Db, Store, house_tables, outbox, sessions
from games.store.damage import DamagedRow
from games.workers import heavy


def tables_for(db: Db, guild: int | None, gm: int | None) -> Tables | None:
    file = house_tables.get(db, guild, gm)
    return read_tables(file) if file else None


def in_force(store: Store, asker: Asker) -> bytes:
    """Returns the file that the asker's next battle would use."""
    with store.read() as db:
        return house_tables.get(db, asker.guild, asker.user) or data.read("tables.toml")


def upload(store: Store, asker: Asker, file: bytes | None) -> bytes | None:
    """With no file, the standard tables come back. Returns those replaced, unless they were damaged.

    Anyone can become a GM by opening a battle, so only a manager's tables bind other GMs."""
    changed = ""
    if file is not None:
        tables = heavy(read_tables, file)
        check_weapon_words(tables)
        changed = changes(tables)
    try:
        replaced = in_force(store, asker)
    except DamagedRow:
        replaced = None
    with store.write() as db:
        is_gm = any(session.gm == asker.user for session in sessions.open_on(db, asker.guild))
        # Damaged tables would keep their owner from opening the battle that makes them a GM.
        if asker.guild is None or not (asker.manager or is_gm or house_tables.has_own(db, asker.guild, asker.user)):
            raise Refusal("Only the GM of a game on this server, or someone with Manage Server, can change the tables.")
        house_tables.put(db, asker.guild, asker.user, None)
        house_tables.put(db, asker.guild, house_tables.EVERYONE if asker.manager else asker.user, file)
        whose = "this server's new battles" if asker.manager else "the new battles that they open here"
        what = "took away their changed tables" if file is None else "set the tables"
        how = f" Changed from the standard: {changed or 'nothing'}." if file else ""
        outbox.post(db, asker.channel, Notice([Who(asker.user), f" {what} for {whose}.{how}"]))
    return replaced


def changes(tables: Tables) -> str:
    """Returns where some tables differ from the standard ones; empty if nowhere."""
    if tables == standard_tables():
        return ""
    return listing(list(differences(msgspec.to_builtins(standard_tables()), msgspec.to_builtins(tables))))


def differences(old: object, new: object, place: str = "") -> Iterator[str]:
    """Yields the paths at which two pieces of plain data differ, with the values where they are short."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{place} {key}".strip())
    elif old == new:
        return
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple) and _same_rows(old, new):
        yield from differences(dict(enumerate(old, 1)), dict(enumerate(new, 1)), place)
    elif old is None and isinstance(new, dict):
        yield f"{place} added".strip()
    elif isinstance(old, dict) or isinstance(new, dict):
        yield f"{place} {'removed' if new is None else 'replaced'}".strip()
    else:
        values = ["the default" if value is None else str(value) for value in (old, new)]
        shown = all(len(value) < 30 and value.isprintable() for value in values)
        yield f"{place} from {values[0]} to {values[1]}" if shown else place


def _same_rows(old: Sequence[object], new: Sequence[object]) -> bool:
    return len(old) == len(new) and all(isinstance(row, dict) for row in old)
