import re
import shutil
import sqlite3
from contextlib import closing

from click.testing import CliRunner

import data
from games.store import Store, damage
from terminal import cli
from tests.loopback.world import TOKEN


def doctor(token=TOKEN):
    ran = CliRunner().invoke(cli, ["doctor"], env={"DISCORD_TOKEN": token})
    assert token not in ran.output
    failed = [line for line in ran.output.splitlines() if line.startswith("FAIL")]
    assert ran.exit_code == bool(failed)
    return "\n".join(failed)


def test_a_fresh_install_passes_and_is_left_as_it_was(database):
    assert doctor() == ""
    assert not database.exists()


def test_a_client_secret_is_not_taken_for_a_token():
    assert "not a bot token" in doctor("8f3Kq0clientsecret")


def test_a_damaged_database_is_named(database):
    Store(database).close()
    assert doctor() == ""
    database.write_bytes(database.read_bytes()[:9000])
    assert doctor().startswith(f"FAIL  Database: Cannot use {database}")


def test_a_damaged_data_file_is_named(tmp_path, monkeypatch):
    doctor()
    monkeypatch.setattr(data, "FOLDER", shutil.copytree(data.FOLDER, tmp_path / "data"))
    (data.FOLDER / "ships.toml").write_text("[frigate")
    assert "ships.toml cannot be read" in doctor()


def test_a_damaged_row_of_any_table_is_listed(database):
    """The tables come from the schema, so a new BLOB column fails here until it has a `Reader`."""
    with closing(Store(database)) as store, store.read() as db:
        tables = {table.name: (table.columns, table.pks) for table in db.tables if table.name[0] != "_"}
    tables.pop("sqlite_sequence")
    read = {(reader.table, column) for reader in damage.readers() for column in reader.columns.split(", ")}
    for table, (columns, _) in tables.items():
        assert all((table, column.name) in read for column in columns if column.type == "BLOB"), table
    spoilt = set()
    with closing(sqlite3.connect(database)) as db, db:
        for table, (columns, keys) in tables.items():
            cells = [7 if column.name in (*keys, "user") else b"\xff" for column in columns]
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(cells))})", cells)
            spoilt |= {table} if b"\xff" in cells else set()
    said = CliRunner().invoke(cli, ["doctor"]).output
    assert set(re.findall(r"^ +(\w+) \(", said, re.MULTILINE)) == spoilt
    assert f"FAIL  Rows: {len(spoilt)} damaged" in said and "preferences (user 7)" in said
