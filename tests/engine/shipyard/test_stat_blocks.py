"""Ships as they are printed. The layouts follow the booklet and fan pages; the ships are made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import data
from engine.campaign.setup.library import read_campaign
from engine.common.refusal import Refusal
from engine.model.ship_classes import standard_classes
from engine.model.tables import standard_tables
from engine.scenarios.library import read_scenario
from engine.shipyard.catalogue import read_catalogue
from engine.shipyard.design import pasted, read_design, write_design
from engine.shipyard.stat_blocks import read_block, write_block
from engine.shipyard.stock import appraise, stock_price
from tests.tabletop import scenario

CATALOGUE = read_catalogue(data.read("shipyard.toml"))
LINE = "HP 45 ADF 4 MR 3 DCR 65 Weapons: LC, RB(x4), LB(x2), T(x2) Defenses: RH, MS(x2), ICM(x5)"
SHIP = (45, 4, 3, 65, ["LB", "LB", "LC", "RB4", "T2"], ["ICM5", "MS2", "RH"])


def figures(ship):
    return ship.hull, ship.adf, ship.mr, ship.dcr, sorted(ship.weapons), sorted(ship.defences)


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        LINE.lower(),
        "UPFS Tern (Frigate)\n\tHP 45     ADF 4     MR 3     DCR 65\n"
        "\tWeapons: LC RB (x4)\tLB (x2) T (x2)\n\tDefenses: RH  MS (x2)  ICM (x5)",
        "Picket ShipHP: 45 ADF: 4 MR: 3 DCR: 65 Weapons: LC, LB x2, RB(x4), T(x2) Defenses: RH, MS(x2), ICM(x5) |",
        "3.  SS Mine Seeker   (frigate)   45 Hull Points\r\n Weapons: laser cannon, 2 laser batteries, 2 torpedoes, "
        "4 rocket batteries\r\n Defenses: reflective hull, 2 masking screens, 5 ICMs.\r\n ADF: 4   MR: 3  DCR: 65",
        "* **Hull Points:** 45\n* **ADF:** 4\n* **MR:** 3\n* **DCR:** 65\n* **Weapons:** a laser cannon, two laser "
        "batteries, RB×4 and T×2\n* **Defences:** reflective hull, masking screen (2), interceptor missiles (5)",
        "45 HP 4 ADF 3 MR 65 DCR LC 2 LB 4 RB 2 T RH 2 MS 5 ICM",
        "HP=45; ADF/MR: 4/3; DCR=65; Armament: LC, 2xLB, RBx4, Tx2; Defense: RH, MSx2, ICMx5",
        "| Ship | HP | ADF | MR | DCR | Weapons | Defenses |\n|---|---|---|---|---|---|---|\n"
        "| Tern | 45 | 4 | 3 | 65 | LC LB LB RB4 T2 | RH MS2 ICM5 |",
        "Hull 45, ADF 4, MR 3, DCR 65. Weapons: LC, LB 2, rocket battery w/4 salvos, torpedo launcher with 2 "
        "torpedoes. Defenses: RH, MS (2 charges), ICM: 5",
    ],
)
def test_every_layout_gives_the_same_ship_with_nothing_left_over(text):
    read = read_block(text)
    assert (figures(read.ship), read.unread) == (SHIP, [])


def test_what_the_rules_lack_is_reported():
    read = read_block(f"{LINE}, Decoy(x2), SS (see p. 3, S)\nCrew: 25\nPrograms: laser battery 1")
    assert read.unread == ["Crew: 25 Programs: laser battery 1", "(see p. 3, S)", "Decoy(x2)"]
    assert read.ship.weapons.count("LB") == 2 and "SS" in read.ship.defences


def test_nothing_is_lost_ahead_of_the_figures():
    assert read_block(f"Tern Crew: 25 {LINE}").unread == ["Crew: 25"]
    assert read_block("LC, 2 LB HP 40 ADF 3 MR 3").ship.weapons == ("LC", "LB", "LB")


def test_a_basic_game_ship_gets_its_classes_dcr_and_one_masking_screen():
    read = read_block("Fortress Tern (space station) Hull Points 25 Defenses: masking screen ADF: O MR: (0)")
    assert (read.ship.kind, read.ship.dcr, read.ship.weapons, read.ship.defences) == ("station", 75, (), ("MS1",))
    assert "armed station class: Hull size, DCR" in read.assumed[0] and "MS(x1)" in read.assumed[1]


@pytest.mark.parametrize(("typed", "adf"), [("1/2", 0.5), ("1 1/2", 1.5), ("1½", 1.5), ("2.5", 2.5)])
def test_an_ion_ships_adf_can_be_a_fraction(typed, adf):
    ship = read_block(f"HS 8 HP 40 ADF {typed} MR 2 DCR 44 Engines: 2 ion").ship
    assert (ship.adf, ship.hull_size, ship.engines, ship.drive) == (adf, 8, 2, "ion")


def test_a_stock_class_is_copied_with_only_what_differs():
    frigate, read = standard_classes()["frigate"], read_block("like a frigate, but ADF 5 Weapons: 3 LB")
    assert (read.ship.adf, read.ship.weapons, read.ship.defences) == (5, ("LB",) * 3, frigate.defences)
    assert not read.unread and read_block("frigate, extra torpedoes").unread == ["extra torpedoes"]


@pytest.mark.parametrize("name", standard_classes())
def test_a_stock_class_survives_printing_and_its_file_and_keeps_its_price(name):
    ship = standard_classes()[name]
    assert read_block(f"{name}\n{write_block(ship)}").ship == ship
    design = pasted("Copy", ship)
    assert read_design(write_design(design), CATALOGUE) == design
    assert appraise(design, CATALOGUE).price == stock_price(ship, CATALOGUE)


def test_speed_beyond_any_stock_ship_is_paid_for():
    stock, fast = (appraise(pasted("X", read_block(f"battleship ADF {adf}").ship), CATALOGUE) for adf in (2, 10))
    assert fast.price == 3 * stock.price


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("a fine ship", "no HP or ADF or MR"),
        (f"{LINE}\n{LINE}", "one ship at a time"),
        (LINE.replace("45", "5000"), "from 1 to 1,000"),
        (LINE.replace("45", "-45"), "HP has no number"),
        (LINE.replace("T(x2)", "torpedoes"), "how many rounds"),
        (LINE.replace("LB(x2)", "LB(x99)"), "at most 40"),
        (LINE.replace("RH", "RH(x2)"), "a number too many"),
        (LINE * 100, "4,000 characters"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, why):
    with pytest.raises(Refusal, match=why):
        read_block(text)


@given(
    st.lists(st.sampled_from([*LINE.split(), "frigate", "0", "1/0", "(", ")", "\n", "x", "Engines:", "½", "HS", "99"]))
)
def test_any_text_gives_a_sound_class_or_a_refusal(words):
    try:
        ship = read_block(" ".join(["frigate", *words])).ship
    except Refusal:
        return
    ship.check("it", standard_tables())


@pytest.mark.parametrize(
    "entry",
    [
        f'[class]\ntern = "{LINE}"',
        f'[class.tern]\nblock = """\n{LINE.replace("65", "9")}\n"""\ndcr = 65',
        '[class.tern]\nHP = 45\nADF = 4\nMR = 3\nDCR = 65\nweapons = ["LC", "LB(x2)", "RB (x4)", "2 torpedoes"]\n'
        'defenses = "RH, MS(x2), ICM(x5)"',
    ],
)
def test_files_take_the_same_forms(entry):
    ships = scenario("U1 tern 0,0 N", "S1 frigate 0,-9 S", extra=entry)
    for file in (read_scenario(ships), read_campaign(f'name = "War"\n{entry}'.encode())):
        assert figures(file.classes["tern"]) == SHIP


def test_a_file_is_refused_for_what_would_be_lost():
    with pytest.raises(Refusal, match=r"class “tern” has a mistake. “Decoy\(x2\)” is no"):
        read_campaign(f'name = "War"\n[class]\ntern = "{LINE}, Decoy(x2)"'.encode())


@pytest.mark.parametrize("mark", ["\t", " | ", ";", ","])
def test_a_tables_cells_go_by_their_columns(mark):
    rows = [["Name", "HP", "ADF", "MR", "DCR", "Weapons", "Crew"], ["Tern Mk 2", "8", "5", "4", "30", "2 LB", "6"]]
    block = read_block("\r\n".join(map(mark.join, rows)))
    assert (block.ship.hull, block.ship.adf, block.ship.mr, block.ship.dcr) == (8, 5, 4, 30)
    assert (block.heading, block.ship.weapons, block.unread) == ("Tern Mk 2", ("LB", "LB"), ["Crew: 6"])


def test_a_table_of_two_ships_is_not_merged_into_one():
    with pytest.raises(Refusal, match="several ships"):
        read_block("Name|HP|ADF|MR|Weapons\nTern|40|4|3|LB\nAuk|50|3|3|LC")
