"""A weapon is a row of data/tables.toml, and adding one harms nothing that was stored without it."""

import gzip
import re
from contextlib import closing

import pytest
from msgspec.structs import replace

import data
from engine import referee
from engine.characters.character import Character
from engine.characters.crews import crew_for
from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.computer.levels import LEVELS
from engine.model.battle import load
from engine.model.events import Damaged, Fired
from engine.model.ship_classes import standard_classes
from engine.model.tables import read_tables, standard_tables
from engine.orders.grammar import check_weapon_words
from engine.rulesets.registry import RULE_SETS
from engine.shipyard.catalogue import read_catalogue, standard_catalogue
from engine.shipyard.design import fittings
from engine.shipyard.stock import stock_price
from games.battles import archive, verifying
from games.store import Store, damage
from games.store.battles import unpack
from images.maps import draw_map
from images.record import draw_record
from tests.engine.referee.support import battle, odds, of, play_turn, ship
from tests.fixtures.make import FOLDER

MANUAL = (data.FOLDER.parent / "docs" / "adding-a-feature.md").read_text("utf-8")
ROW, YARD_ROW = re.findall("```toml\n(.*?)```", MANUAL, re.DOTALL)
GUNBOAT = {"hull": 40, "adf": 3, "mr": 3, "dcr": 50, "weapons": ["RG6"]}
HULK = GUNBOAT | {"weapons": [], "adf": 0, "mr": 0, "defences": ["ICM4"]}
ACE = Character("Ace", "Human", "military", dict.fromkeys(TABLES.abilities, 80), dict.fromkeys(TABLES.skills, 6))
TABLES_FILE, FIGURES_FILE = data.read("tables.toml"), data.read("shipyard.toml")


@pytest.fixture
def files(monkeypatch):
    """Adds the manual's rail gun to the bundled tables. A test may replace other bundled files too."""
    changed, read = {"tables.toml": TABLES_FILE + ROW.encode()}, data.read
    monkeypatch.setattr(data, "read", lambda name: changed.get(name) or read(name))
    standard_tables.cache_clear()
    standard_catalogue.cache_clear()
    yield changed
    standard_tables.cache_clear()
    standard_catalogue.cache_clear()


def duel(rules, enemy="frigate", gap=4):
    ships = ship("U1", "gunboat", facing="N"), ship("S1", enemy, (0, -gap))
    return battle(rules, *ships, **{"class": {"gunboat": GUNBOAT, "hulk": HULK}})


@pytest.mark.parametrize("rules", RULE_SETS)
def test_it_is_fired_by_name_and_hits(files, rules):
    made = duel(rules)
    assert referee.give_orders(made, "UPF", "U1: rail gun at S1") == ["U1: fire the rail gun at S1."]
    events = play_turn(made, {"U1": 1}, Sathar="S1: hold fire")
    shots = of(events, Fired, weapon="RG")
    assert shots and of(events, Damaged, tag="S1")
    assert made.ships["U1"].weapons[0].rounds == 6 - len(shots)
    view = referee.view(made, "UPF")
    assert draw_map(view, events, arcs="U1") and draw_record(view, "U1")


def test_its_columns_say_that_the_pilot_counts_and_where_it_is_evaded(files):
    for rules, evaded in (("classic", False), ("newtonian", True)):
        made = duel(rules, enemy="fighter")
        plain = odds(made, "U1", "RG", "S1")
        made.ships["S1"].evading = True
        assert (odds(made, "U1", "RG", "S1") < plain) == evaded
    made = duel("classic")
    made.ships["U1"].crew = crew = crew_for(made.ships["U1"], made.tables, {"pilot": ACE})
    assert crew.forward and odds(made, "U1", "RG", "S1") == min(95, plain + crew.forward)


def test_a_gunner_can_man_it(files):
    made = duel("classic")
    assert [gunner.mount for gunner in crew_for(made.ships["U1"], made.tables, {"RG gunner": ACE}).gunners] == [0]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_computer_fires_it_and_answers_it(files, rules):
    made, events, sheets = duel(rules, "hulk", gap=12), [], ""
    while made.turn < 6 and not made.result:
        for side in made.awaited:
            sheets += (sheet := LEVELS["admiral"](referee.view(made, side)))
            referee.give_orders(made, side, sheet)
        events += referee.advance(made).events
    assert of(events, Fired, weapon="RG") and "v RG" in sheets


def test_the_shipyard_sells_it_once_it_has_a_price(files):
    armed, unarmed = (replace(standard_classes()["frigate"], weapons=weapons) for weapons in (("RG6",), ()))
    assert stock_price(armed, standard_catalogue()) == stock_price(unarmed, standard_catalogue())
    files["shipyard.toml"] = FIGURES_FILE.replace(b"[weapons]\n", b"[weapons]\n" + YARD_ROW.encode())
    standard_catalogue.cache_clear()
    uploaded_before = read_catalogue(FIGURES_FILE)
    assert list(map(str, fittings(["rail gun"], uploaded_before))) == ["RG6"]
    assert stock_price(armed, uploaded_before) > stock_price(unarmed, uploaded_before)


def test_the_released_fixtures_still_open_and_play(files, database):
    (path,) = (FOLDER / "0.1.0").glob("export-*")
    export, opening = archive.unpack(path.name, path.read_bytes())
    assert verifying.check_dice(export, opening) > 0
    database.write_bytes(gzip.decompress((FOLDER / "0.1.0" / "database.gz").read_bytes()))
    with closing(Store(database)) as store, store.read() as db:
        assert damage.damaged_rows(db) == []
        saved = [load(unpack(state)) for (state,) in db.execute("SELECT state FROM battle_snapshots")]
    running = [made for made in saved if not made.result]
    assert running
    released = {code: row for code, row in standard_tables().weapons.items() if code != "RG"}
    released["EB"] = replace(released["EB"], range=10)  # A battle keeps its tables, though K1 has changed.
    for made in running:
        assert made.tables.weapons == released
        assert "laser battery" in referee.give_orders(made, made.sides[0], "all: laser batteries at will")[0]
        turn = made.turn
        play_turn(made)
        assert made.result or made.turn > turn


def test_a_tables_file_of_the_first_format_means_what_it_did():
    released = re.sub(rb"(?m)^(format|words|piloted|strays|evaded_as) = .*\n", b"", TABLES_FILE)
    assert read_tables(released) == standard_tables()
    torpedo = read_tables(released.replace(b"[4, 10, 0]", b"[6, 10, 0]")).weapons["T"]
    assert (torpedo.damage.dice, torpedo.strays, torpedo.evaded_as) == (6, True, "torpedo")


def test_a_column_left_out_of_a_present_file_is_off():
    assert not read_tables(TABLES_FILE.replace(b"strays = true\n", b"")).weapons["T"].strays


@pytest.mark.parametrize("word", ["stop", "torpedo", "drive", "north"])
def test_a_weapons_word_may_mean_nothing_else(word):
    check_weapon_words(read_tables(TABLES_FILE + ROW.encode()))
    with pytest.raises(Refusal, match=f"cannot be called “{word}”"):
        check_weapon_words(read_tables(TABLES_FILE + ROW.replace('"rail guns"', f'"{word}"').encode()))
