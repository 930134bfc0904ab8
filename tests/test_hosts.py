"""What differs from one host to the next: its SQLite, its Python and its encodings."""

import ast
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import bot
from engine.common.refusal import Refusal
from games.store import Store
from terminal import cli

ROOT = Path(__file__).parents[1]

# What SQLite has learnt since 3.34, and the maths functions, which a build may leave out.
LATER_SQL = re.compile(
    r"""\b(RETURNING | ON\s+CONFLICT\s+DO\s+UPDATE | DROP\s+COLUMN | MATERIALIZED | (RIGHT|FULL)\s+(OUTER\s+)?JOIN
    | IS\s+(NOT\s+)?DISTINCT\s+FROM | table_list)\b | \)[\sA-Z,]*\bSTRICT\b | ->>?\s*'
    | \b(?i:unixepoch|timediff|unhex|octet_length|concat|concat_ws|string_agg|format|if|jsonb\w*
    |json_(pretty|error_position)|ceil|floor|pow|power|sqrt|mod|sign|trunc|ln|log|exp)\(""",
    re.VERBOSE,
)


def test_no_sql_needs_a_later_sqlite_than_the_oldest_supported():
    texts = [
        (path.name, node.value)
        for path in (ROOT / "games" / "store").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert any("INSERT INTO" in text for _, text in texts)
    assert [(name, text) for name, text in texts if LATER_SQL.search(text)] == []


def test_start_up_and_doctor_name_the_sqlite_that_is_needed(database, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(Refusal, match=r"needs SQLite 3\.34"):
        Store(database)
    assert "FAIL  SQLite: Knight Hawks needs SQLite 3.34" in CliRunner().invoke(cli, ["doctor"]).output
    assert not database.exists()


# A Python that makes a .venv as a real one does. The pip and the bot of a sound one do nothing, and succeed.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exit {too_old}
mkdir -p .venv/bin && touch .venv/pyvenv.cfg
printf '#!/bin/sh\\nexit {broken}\\n' > .venv/bin/python && chmod +x .venv/bin/python
exit {no_venv}
"""


def make(folder, too_old=0, no_venv=0):
    python = folder / "python"
    python.write_text(PYTHON.format(too_old=too_old, no_venv=no_venv, broken=too_old or no_venv))
    python.chmod(0o755)
    for name in ("Makefile", "requirements.txt"):
        shutil.copy2(ROOT / name, folder)
    environment = {"PATH": os.environ["PATH"]}
    return subprocess.run(["make", f"PYTHON={python}"], cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.skipif(not (shutil.which("make") and os.name == "posix"), reason="It needs make and a shell")
@pytest.mark.parametrize(("fault", "advice"), [("too_old", "Python 3.11 or later"), ("no_venv", "python3-venv")])
def test_make_explains_a_failure_and_the_next_try_works(tmp_path, fault, advice):
    failed = make(tmp_path, **{fault: 1})
    assert failed.returncode and advice in failed.stderr
    mended = make(tmp_path)
    assert mended.returncode == 0 and "pip install" in mended.stdout
    assert "pip install" not in make(tmp_path).stdout


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("arguments", [[], ["doctor"]])
def test_settings_in_another_encoding_are_explained(encoding, arguments, tmp_path, monkeypatch, capsys):
    (tmp_path / ".env").write_text("# Café\nDISCORD_TOKEN=a.b.c\n", encoding=encoding)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["bot.py", *arguments])
    with pytest.raises(SystemExit, match="2"):
        bot.main()
    assert ".env is not UTF-8 text. Save it as UTF-8." in capsys.readouterr().err


def test_output_piped_in_a_narrow_encoding_does_not_crash():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run(
        [sys.executable, "bot.py", "roll", "2d1 атака"], cwd=ROOT, env=environment, capture_output=True
    )
    assert (ran.returncode, ran.stderr) == (0, b"") and b"= 2" in ran.stdout
