"""Rule sets differ by parts that behave, and what players are told is measured with the view's ruler."""

import ast
from dataclasses import fields
from functools import cache
from pathlib import Path

import pytest

from engine.rules.parts import Rules
from engine.rulesets.registry import OPTIONS, RULE_SETS, rules_for

ROOT = Path(__file__).parents[3]
REGISTRY = "engine/rulesets/registry.py"
PRODUCT = ("engine", "games", "images", "cogs", "terminal")
SHOWN_TO_PLAYERS = ("engine/reports", "engine/advice", "games", "images", "cogs", "terminal")
PARTS = ("timing", "seekers", "detection", "power", "launchers", "ranging", "move_fire", "fading", "certification")
MEASURES = {"place", "coordinates", "range", "distance"}
# Each of these files measures without a ruler so many times, for the reason given.
WITHOUT_A_RULER = {
    "engine/advice/menus.py": 3,  # It picks the nearest ships, and writes back a place that the player typed.
    "engine/advice/placing.py": 3,  # It writes a side's own set-up orders.
    "engine/advice/preview.py": 2,  # It finds a planet's name, and whether a target was ever in reach.
    "engine/reports/notes.py": 1,  # A side is told where its own mine or seeker lies.
    "engine/reports/status.py": 1,  # It picks the nearest enemy.
    "games/battles/ship_edits.py": 1,  # It tells the GM where an edit has put a ship.
    "images/maps.py": 1,  # It decides what to frame.
    "images/surfaces.py": 1,  # It shades hexes, which anyone can count.
    "terminal/play.py": 1,  # Programs read the state as JSON.
}


@cache
def nodes(folder):
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for path in sorted((ROOT / folder).rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    ]


def last_name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def every_mix():
    for name in RULE_SETS:
        yield rules_for(name)
        for option, terms in OPTIONS.items():
            if name in terms.fits:
                yield rules_for(name, filter(None, (option, terms.needs)))


def test_a_rule_set_has_no_flags():
    names = [field.name for field in fields(Rules)] + [name for name in dir(Rules) if not name.startswith("_")]
    for rules in every_mix():
        assert [name for name in names if isinstance(getattr(rules, name), bool)] == []
        assert [name for name in dir(rules.geometry) if isinstance(getattr(rules.geometry, name), bool)] == []


@pytest.mark.parametrize("option", OPTIONS)
def test_an_option_swaps_one_part(option):
    terms = OPTIONS[option]
    name = terms.fits[0]
    before = rules_for(name, filter(None, [terms.needs]))
    after = terms.apply(before)
    assert len([part for part in PARTS if getattr(before, part) is not getattr(after, part)]) == 1


def test_only_the_registry_names_a_kind_of_part():
    # A check is made outside any battle too, so it chooses its own certification rule.
    kinds = {getattr(rules, part) for rules in every_mix() for part in PARTS if part != "certification"}
    kinds = {kind if callable(kind) else type(kind) for kind in kinds}
    # A kind that others extend is also the part's type, which annotations need.
    types = {field.type.removeprefix("type[").removesuffix("]") for field in fields(Rules)}
    homes = {kind.__name__: kind.__module__.replace(".", "/") + ".py" for kind in kinds if kind.__name__ not in types}
    assert {"Minutes", "SensorDetection", "Salvos", "PathFire", "lose_damage"} <= set(homes)
    assert [
        (path, name)
        for folder in PRODUCT
        for path, node in nodes(folder)
        if (name := last_name(node)) in homes and path not in (homes[name], REGISTRY, "engine/rules/parts.py")
    ] == []


def test_nothing_outside_the_registry_tests_for_a_rule_set_or_an_option_by_name():
    assert [
        (path, node.lineno)
        for folder in PRODUCT
        for path, node in nodes(folder)
        if isinstance(node, ast.Compare)
        and any(isinstance(part, ast.Constant) and part.value in {*RULE_SETS, *OPTIONS} for part in ast.walk(node))
    ] == []


def test_reports_maps_and_advice_measure_with_the_views_ruler():
    """A new report that fails this should use `view.ruler`, and say less when there is none."""
    found = {}
    for folder in SHOWN_TO_PLAYERS:
        for path, node in nodes(folder):
            if isinstance(node, ast.Attribute):
                measures = node.attr in MEASURES and last_name(node.value) == "geometry"
                if measures or node.attr == "ranging":
                    found[path] = found.get(path, 0) + 1
    assert {path: uses for path, uses in found.items() if uses > WITHOUT_A_RULER.get(path, 0)} == {}
