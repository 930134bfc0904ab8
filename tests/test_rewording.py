"""Words are free to change: with every note and phrase reworded, each feature does what it did."""

import ast
import re
from collections import defaultdict
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

from engine.advice import briefing
from engine.advice.preview import preview
from engine.common.text import Labelled
from engine.model.notes import Code
from engine.reports import notes, phrases, status, stops, summary
from games import workers
from games.battles import exports, gm, import_checks, verifying
from games.battles.ship_edits import ShipEdit
from images import record
from images.canvas import Canvas
from images.palette import GOLD, RED
from tests import staging
from tests.conftest import Pickling
from tests.engine.advice.positions import position, upf
from tests.fixtures.make import FOLDER
from tests.tabletop import ANN, BEA, CLOSE, GM, Game

ROOT = Path(__file__).parents[1]
TABLES = [
    notes.WORDINGS,
    phrases.FAULT_WORDS,
    phrases.FATE_WORDS,
    phrases._EFFECT_WORDS,
    phrases._END_WORDS,
    phrases._KILL_WORDS,
    phrases._NO_SHOT_WORDS,
    status._MOMENTS,
    status._HEADINGS,
    stops._QUESTIONS,
    summary._ENDING_WORDS,
    briefing.QUESTIONS,
]
# Rewording swaps each letter for a Cyrillic one. No English is left to match, but reports are cut at the same length.
LATIN, CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщ"
REWORD = str.maketrans(LATIN + LATIN.upper(), CYRILLIC + CYRILLIC.upper())
RESTORE = {new: old for old, new in REWORD.items()}


def reworded(words):
    if isinstance(words, notes.Wording):
        return words._replace(template=reworded(words.template))
    if isinstance(words, tuple):
        return type(words)(*map(reworded, words))
    return re.sub(r"(\{.*?\})|[A-Za-z]", lambda found: found[1] or found[0].translate(REWORD), words)


@pytest.fixture
def reword(monkeypatch):
    monkeypatch.setattr(workers, "_pool", Pickling())  # a worker process would keep the usual words

    def reword():
        for table in TABLES:
            for key, words in table.items():
                monkeypatch.setitem(table, key, reworded(words))

    return reword


def assert_only_the_words_change(reword, make):
    before = repr(make())
    reword()
    after = repr(make())
    assert after != before and after.translate(RESTORE) == before


@pytest.mark.parametrize("rules", staging.RULES)
def test_reports_group_and_order_their_lines_as_before(reword, rules):
    staged = staging.play(staging.fleets(3, gap=12), rules, turns=4)

    def reports():
        for view, events in staged.stops(side="UPF"):
            for account in (stops.report, stops.recap, stops.detail, stops.private_notes, summary.summary):
                yield account(view, events)
            yield status.position(view), briefing.question(view, list(view.ships))

    assert_only_the_words_change(reword, lambda: list(reports()))


def test_lines_about_ships_keep_their_labels_on_the_way_from_a_worker():
    staged = staging.play(staging.fleets(1, gap=4), turns=1)
    report = Pickling().submit(stops.report, staged.view(), staged.events[-1]).result()
    assert all(isinstance(line, Labelled) for line in report.ships)
    assert {line.label for line in report.ships} == {"U1 Valiant", "S1 Venom"}


@pytest.mark.parametrize(
    "ships",
    [
        ["S1 frigate 0,-60 S"],
        ["S1 frigate 0,12 S"],
        ["S1 frigate 0,9 S"],
        ["S1 frigate 0,-9 S", "U2 freighter 0,-5 N"],
        ["S1 frigate 0,-12 S", "U2 freighter 0,-5 N"],
        ["S1 frigate 0,-12 S", "U2 freighter 0,-5 N", "S2 frigate 5,0 S"],
    ],
)
def test_a_preview_gives_the_same_cautions(reword, ships):
    battle = position("U1 frigate 0,0 N", *ships, rules="miniatures")
    battle.ships["U1"].systems("LB")[0].out = True
    battle.ships["U1"].weapons.reverse()  # Short-ranged weapons come first, so the reasons need sorting.
    view = upf(battle, "U1: fire at S1")
    assert_only_the_words_change(reword, lambda: preview(view, ["U1"]).cautions)


def test_a_record_sheet_keeps_its_colours(reword, monkeypatch):
    battle = position("U1 frigate 0,0 N", "S1 frigate 0,-60 S")
    ship = battle.ships["U1"]
    ship.faults, ship.ruined, ship.masked, ship.weapons[0].out = ["fire"], ["LB"], True, True
    drawn = []
    monkeypatch.setattr(Canvas, "text", lambda _, at, text, size, colour, *more: drawn.append((text, colour)) or 0)
    reword()
    record.draw_record(upf(battle), "U1")
    colours = {text.translate(RESTORE).split(":")[0]: colour for text, colour in drawn}
    assert [colours[start] for start in ("Damage", "Beyond repair here", "out", "Now")] == [RED, RED, RED, GOLD]


def test_a_battle_that_spans_a_rewording_rewinds_exports_and_verifies(store, reword):
    game = Game(store, CLOSE)
    game.order(ANN, "U1: m2 burn; raise stasis")
    game.do(gm.spawn, GM, "fighter", "UPF", "A1", None, ShipEdit(at="6,0"))
    game.play()
    old_words = game.session.moment
    reword()
    game.order(BEA, "S1: m9 launch seeker at U1")
    game.play()
    new_words = game.session.moment
    assert (old_words, new_words) == ("Start of turn 2", reworded("Start of turn 3"))
    game.play()
    for typed, turn in ((new_words, 3), (old_words, 2), ("turn 1", 1)):
        game.rewind(to=typed)
        assert game.battle.turn == turn
    assert f"rewound the battle to {reworded('the start of turn 1')}." in game.notices()[-1]
    name, raw, _ = game.do(exports.export, GM)
    assert verifying.verify(name, raw)[0].startswith("Verified")
    assert len(import_checks.playable(name, raw).stops) == game.session.stop


def test_an_export_from_the_first_release_is_checked_and_imports(reword):
    (path,) = (FOLDER / "0.1.0").glob("export-*")
    reword()
    assert verifying.verify(path.name, path.read_bytes())[0].startswith("Partly checked")
    assert import_checks.playable(path.name, path.read_bytes()).stops


def nodes(kind, *trees):
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kind)]


def figures_of(call):
    named = {keyword.arg for keyword in call.keywords} - {"secret"}
    return named | {key.value for argument in call.args if isinstance(argument, ast.Dict) for key in argument.keys}


def note_makers(trees):
    """Finds whatever takes a note's code as a parameter, with the figures that it adds itself."""
    owners = {method: owner.name for owner in nodes(ast.ClassDef, *trees) for method in owner.body}
    makers = {"Note": set()}
    for function in nodes(ast.FunctionDef, *trees):
        for parameter in function.args.posonlyargs + function.args.args:
            if getattr(parameter.annotation, "id", "").endswith("Code"):
                uses = [call for call in nodes(ast.Call, function) if parameter.arg in map(ast.unparse, call.args)]
                name = owners[function] if function.name == "__init__" else function.name
                makers[name] = set().union(*map(figures_of, uses))
    return makers


def strings_in(argument, function):
    """Lists the strings that an argument may be: itself, either arm of a choice, or what its variable was set to."""
    match argument:
        case ast.Constant(str(text)):
            return [text]
        case ast.IfExp():
            return strings_in(argument.body, function) + strings_in(argument.orelse, function)
        case ast.Name(name):
            assignments = nodes(ast.Assign | ast.AnnAssign, function)
            values = [each.value for each in assignments if name in [target.id for target in nodes(ast.Name, each)]]
            return [value.value for value in values if isinstance(value, ast.Constant)]
    return []


def test_every_note_is_made_somewhere_with_the_figures_that_its_wording_needs():
    paths = [*ROOT.glob("engine/**/*.py"), *ROOT.glob("games/**/*.py")]
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in paths]
    codes, makers, given = set(get_args(Code)), note_makers(trees), defaultdict(list)
    for function in nodes(ast.FunctionDef, *trees):
        for call in nodes(ast.Call, function):
            if (name := getattr(call.func, "id", None) or getattr(call.func, "attr", None)) in makers:
                for code in codes & {text for argument in call.args for text in strings_in(argument, function)}:
                    given[code].append(makers[name] | figures_of(call))
    assert set(notes.WORDINGS) == codes
    assert set(given) == codes
    for code, calls in given.items():
        needed = {name for _, name, _, _ in Formatter().parse(notes.WORDINGS[code].template) if name}
        assert all(needed <= figures for figures in calls), code
