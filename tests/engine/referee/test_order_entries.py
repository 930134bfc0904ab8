"""Every order has a stored record, an entry, a rule that executes it, and a place in the manual."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest

from engine import referee
from engine.advice.menus import MENUS, sheet_for
from engine.model.orders import Clear, StoredOrder
from engine.orders.entries import ENTRIES
from engine.orders.grammar import forms
from engine.orders.merging import PassedOver
from engine.orders.parsing import read_sheet
from tests.engine.referee.support import battle, ship

ROOT = Path(__file__).parents[3]
RECORDS = pytest.mark.parametrize("record", get_args(StoredOrder), ids=lambda record: record.__name__)
# These only drop orders or say where they may be given, so naming an order there carries nothing out.
NOT_EXECUTORS = {"lapsing.py", "lost_ships.py", "obedience.py", "parts.py"}


def records_used(source):
    """Returns the order records that a module imports and then uses, other than to list a rule set's plot words."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "engine.model.orders"]
    imported = {name.asname or name.name: name.name for node in imports for name in node.names}
    word_lists = [node for node in nodes if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "words"]
    only_listed = {name for node in word_lists for name in ast.walk(node)}
    used = {node.id for node in nodes if isinstance(node, ast.Name) and node not in only_listed}
    return {imported[name] for name in used & set(imported)}


@pytest.fixture(scope="module")
def executed():
    paths = [path for layer in ("rules", "autopilot") for path in (ROOT / "engine" / layer).rglob("*.py")]
    sources = [path.read_text("utf-8") for path in paths if path.name not in NOT_EXECUTORS]
    return set().union(*map(records_used, sources))


def test_the_entries_are_those_of_the_stored_orders():
    assert set(ENTRIES) == set(get_args(StoredOrder))


@RECORDS
def test_a_rule_or_a_pilot_executes_it(record, executed):
    """The merge carries out `clear`, which never stands among a ship's orders."""
    assert record is Clear or record.__name__ in executed


def test_importing_or_listing_an_order_is_not_executing_it():
    source = "from engine.model.orders import Burn, Face, Trim\nwords = (Face, Trim)\nisinstance(step, Trim)"
    assert records_used(source) == {"Trim"}


@RECORDS
def test_the_manual_shows_each_way_to_write_it(record):
    page = (ROOT / "docs" / "orders.md").read_text("utf-8")
    examples = [set(re.findall("[a-z]+", example)) for example in re.findall("`([^`]+)`", page.replace("```", "`"))]
    rules = [form.rule for form in forms().values() if form.build.__self__ is ENTRIES[record]]
    assert rules
    for rule in rules:
        required = re.sub(r'\[.*?\]|\(.*\)|"\w+"\?', "", rule)
        words = set(re.findall('"([a-z]+)"', required))
        assert any(all({word, f"{word}s"} & example for word in words) for example in examples), rule


@pytest.fixture
def fleets():
    return battle("vector", ship("U1"), ship("U2", "freighter"), ship("S1", at=(0, -50)), ship("S2", at=(5, -50)))


@pytest.mark.parametrize(
    "goal", ["chase S1", "chase S1 at range 3", "hold range 8 from S1", "match S1", "face S1", "screen U2 from S1"]
)
def test_a_goal_given_a_new_target_reads_back_as_itself(fleets, goal):
    referee.give_orders(fleets, "UPF", f"U1: {goal}")
    referee.give_orders(fleets, "UPF", sheet_for(MENUS["target"], referee.view(fleets, "UPF"), ["U1"], "S2"))
    (redirected,) = [order for order in fleets.secrets["UPF"].orders["U1"] if order.kind == "goal"]
    (typed,) = read_sheet(referee.view(fleets, "UPF"), goal.replace("S1", "S2"))[0].orders
    assert redirected.written() == typed.written() == redirected.text


def test_the_echo_marks_the_line_about_ships_passed_over(fleets):
    echo = referee.give_orders(fleets, "UPF", "all: torpedo at S1")
    assert [isinstance(line, PassedOver) for line in echo] == [False, True]
