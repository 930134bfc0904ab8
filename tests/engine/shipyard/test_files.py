"""The three kinds of file that are uploaded here: designs, figures and campaigns."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import data
from engine.campaign.setup.library import read_campaign
from engine.common.refusal import Refusal
from engine.common.user_input import read_number
from engine.reports.design_sheet import bill, papers
from engine.shipyard.catalogue import read_catalogue, standard_catalogue
from engine.shipyard.design import Design, DesignChange, changed, fittings, read_design, write_design
from engine.shipyard.survey import survey
from tests.campaigning import WAR, War
from tests.mutants import mutants

FIGURES = standard_catalogue()
KESTREL = """name = "Kestrel"
hull_size = 6
drive = "ion"
engines = 2
armour = "light"
weapons = ["LB", "AR3"]
defences = ["RH", "stealth"]
equipment = ["radar", "pile"]
crew = 12
"""


def test_a_design_survives_its_own_file():
    design = read_design(KESTREL.replace("Kestrel", 'Ке\\"стрел 🚀').encode(), FIGURES)
    assert read_design(write_design(design), FIGURES) == design


def test_a_design_as_people_save_it():
    typed = KESTREL.replace('"ion"', '"ION"').replace('["LB", "AR3"]', '["3 Assault Rockets, laser battery"]')
    raw = b"\xef\xbb\xbf" + typed.replace("\n", "\r\n\r\n").encode()
    assert read_design(raw, FIGURES) == read_design(KESTREL.encode(), FIGURES)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((typed, "LB LB") for typed in ("2 LB", "lb x2", "LB×2", "2x laser battery", "2 laser batteries", "LB (2)")),
        *((typed, "T4") for typed in ("T4", "t 4", "4 torpedoes", "torpedo 4", "Torpedo launcher (4)")),
        ("torpedo", "T2"),
        ("8 ICMs", "ICM8"),
        ("S", "S2"),
        ("white-noise", "noise"),
    ],
)
def test_systems_as_people_type_them(typed, expected):
    assert " ".join(map(str, fittings([typed], FIGURES))) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"LB"', '"laser"', "could be laser cannon or laser battery"),
        ('"LB"', '"2 T4"', "one number at most"),
        ('"LB"', '"T0"', "from 1 to 99"),
        ('"LB"', '"41 LB"', "at most 40 systems"),
        ("size = 6", "size = 21", "hull size must be from 1 to 20"),
        ('"ion"', '"warp"', "no drive called “warp”"),
        ("crew", "crews", "unknown key crews"),
        ("crew = 12", "format = 2", "format"),
        ("Kestrel", "A: B", "cannot hold a colon"),
    ],
)
def test_a_bad_design_names_its_cause(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        read_design(KESTREL.replace(old, new).encode(), FIGURES)


def test_changes_add_rounds_to_a_launcher_and_remove_one_mount():
    design = changed(Design(name="A", hull_size=9), DesignChange(add="2 LB, T2"), FIGURES)
    assert changed(design, DesignChange({"drive": "ion"}, add="T1", remove="lb"), FIGURES).weapons == ("LB", "T3")
    with pytest.raises(Refusal, match="has no laser cannon"):
        changed(design, DesignChange(remove="LC"), FIGURES)


def test_numbers_with_separators():
    assert [read_number(typed, "x") for typed in ("30,000", " 30 000 ", "−5", "+7")] == [30000, 30000, -5, 7]
    with pytest.raises(Refusal, match="whole number"):
        read_number("1.234", "crew")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\nLP = ", "\nXP = ", "XP”, which is not one of"),
        ("[6, 5, 500]", "[1, 5, 500]", "must rise"),
        ("\nradar = ", "\nsonar = ", "must include radar"),
        ("adf_divisor = 2", "adf_divisor = 0", "adf_divisor"),
    ],
)
def test_bad_figures_name_their_cause(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        read_catalogue(data.read("shipyard.toml").decode().replace(old, new).encode())


@settings(max_examples=100)
@given(st.binary(max_size=60) | st.text(max_size=60).map(str.encode))
def test_noise_is_refused(raw):
    for read in (lambda: read_design(raw, FIGURES), lambda: read_catalogue(raw), lambda: War(file=read_campaign(raw))):
        with pytest.raises(Refusal):
            read()


def accepted(read, texts):
    """How many are read and used with no refusal. Anything but a refusal fails the test."""
    good = 0
    for text in texts:
        with suppress(Refusal):
            read(text)
            good += 1
    return good


def use(design, figures):
    found = survey(read_design(design.encode(), figures), figures)
    return bill(found), papers(found, figures)


def test_damaged_designs_are_used_or_refused():
    assert 0 < accepted(lambda text: use(text, FIGURES), mutants(KESTREL, 300)) < 300


def test_damaged_figures_are_used_or_refused():
    texts = mutants(data.read("shipyard.toml").decode(), 100)
    assert 0 < accepted(lambda text: use(KESTREL, read_catalogue(text.encode())), texts) < 100


def test_damaged_campaigns_are_played_or_refused():
    computers = {"UPF": "admiral", "Sathar": "cadet"}
    assert 0 < accepted(lambda text: War(text).meet(computers=computers), mutants(WAR, 80)) < 80


def manual_example(page, holding=""):
    text = (Path(__file__).parents[3] / "docs" / page).read_text("utf-8")
    return next(block for block in re.findall(r"```toml\n(.*?)```", text, re.DOTALL) if holding in block)


def test_the_manuals_examples_work():
    assert not survey(read_design(manual_example("shipyard.md").encode(), FIGURES), FIGURES).broken
    assert len(War(manual_example("campaigns.md", "Fang")).fleet("Fang").ships) == 3
