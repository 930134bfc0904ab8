"""A referee's calls for a check, and the players' answers."""

import msgspec
from msgspec import Struct
from sqlite_utils import Migrations

from engine.characters.skill_checks import Circumstances
from games.store import Db
from games.store.damage import Reader
from games.store.database import keep_latest

KEPT = 20

migrations = Migrations("check_calls")


class CheckRequest(Circumstances, frozen=True, kw_only=True, omit_defaults=True):
    """What is to be checked, and in what circumstances."""

    skill: str
    harsh_crews: bool = False


class CheckResult(Struct, frozen=True, omit_defaults=True):
    """A check as it came out. `who` is empty for typed figures, and `order` is an initiative's total."""

    who: str
    name: str
    result: str
    rolled: str
    working: str
    note: str = ""
    order: int = 0


class Call(Struct, frozen=True):
    user: int
    party: int | None
    request: CheckRequest


_DAMAGED = "That call for a check is damaged. Ask for it again with /check."
_request = Reader("check_calls", "request", msgspec.json.Decoder(CheckRequest).decode, _DAMAGED)
_results = Reader("check_answers", "results", msgspec.json.Decoder(list[CheckResult]).decode, _DAMAGED)


@migrations()
def create(db: Db) -> None:
    # A call has the id of the command that made it, so no restore can give its button to another.
    db.execute(
        """CREATE TABLE check_calls (
            id INTEGER PRIMARY KEY, user INTEGER NOT NULL, party INTEGER, request BLOB NOT NULL)"""
    )
    db.execute("CREATE INDEX check_calls_by_user ON check_calls (user)")
    db.execute(
        """CREATE TABLE check_answers (
            call INTEGER NOT NULL REFERENCES check_calls ON DELETE CASCADE,
            user INTEGER NOT NULL,
            results BLOB NOT NULL,
            PRIMARY KEY (call, user))"""
    )
    db.execute("CREATE INDEX check_answers_by_user ON check_answers (user)")


def add(db: Db, number: int, call: Call) -> None:
    request = msgspec.json.encode(call.request)
    db.execute("INSERT OR IGNORE INTO check_calls VALUES (?, ?, ?, ?)", [number, call.user, call.party, request])
    keep_latest(db, "check_calls", call.user, KEPT)


def get(db: Db, number: int) -> Call | None:
    row = db.execute("SELECT user, party, request FROM check_calls WHERE id = ?", [number]).fetchone()
    return Call(row[0], row[1], _request.read(row[2])) if row else None


def answer(db: Db, number: int, user: int, results: list[CheckResult]) -> None:
    db.execute("INSERT INTO check_answers VALUES (?, ?, ?)", [number, user, msgspec.json.encode(results)])


def answers(db: Db, number: int) -> dict[int, list[CheckResult]]:
    rows = db.execute("SELECT user, results FROM check_answers WHERE call = ? ORDER BY rowid", [number])
    return {user: _results.read(results) for user, results in rows}


def held(db: Db, user: int) -> list[str]:
    """Returns what is stored about a user, a line for each thing."""
    query = """SELECT (SELECT count(*) FROM check_calls WHERE user = ?1)
        + (SELECT count(*) FROM check_answers WHERE user = ?1)"""
    [(count,)] = db.execute(query, [user]).fetchall()
    return [f"The latest group checks that you called for or answered ({count})"] if count else []


def forget(db: Db, user: int) -> None:
    db.execute("DELETE FROM check_calls WHERE user = ?", [user])
    db.execute("DELETE FROM check_answers WHERE user = ?", [user])
