"""The numbers that games, characters, designs and stored rolls go by in posted buttons."""

from games.store import Db


def skip(db: Db, count: int) -> None:
    """Leaves so many ids unused in every table that never gives one out twice."""
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND instr(sql, 'AUTOINCREMENT')")
    for (name,) in tables.fetchall():
        if not db.execute("UPDATE sqlite_sequence SET seq = seq + ? WHERE name = ?", [count, name]).rowcount:
            db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [name, count])


def of_games(db: Db) -> list[int]:
    return [number for (number,) in db.execute("SELECT id FROM sittings")]
