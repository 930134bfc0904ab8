"""The `sensors`, `reactor-signature` and `ion-power` options."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Fired, Moved, seen_by
from engine.rules.power import default_parabatteries
from tests.engine.referee.support import battle, far_enemy, of, play, play_turn, ship

ION = {"hull": 40, "adf": 2, "mr": 3, "dcr": 50, "drive": "ion", "engines": 2, "weapons": ["LC", "LB", "LB", "PB"]}
BATTERIES = {"fuel": 100, "parabatteries": 36}


def watched(kind, at, *options, plant=BATTERIES, **entry):
    classes = {"class": {"ion": ION | {"plant": plant}}}
    return battle(
        "classic", ship("U1", kind, at, **entry), ship("S1", "freighter"), options=["sensors", *options], **classes
    )


def seen(made):
    return "U1" in referee.view(made, "Sathar").ships


@pytest.mark.parametrize(
    ("kind", "hexes", "sheet", "visible"),
    [
        ("frigate", 30, "", True),
        ("frigate", 31, "", False),
        ("frigate", 51, "speed 1", True),
        ("frigate", 52, "speed 1", False),
        ("ion", 40, "speed 1", False),
        ("ion", 5, "window on; hold fire", False),
        ("ion", 5, "window on", True),
    ],
)
def test_radar_energy_sensors_windows_and_exposure_b13(kind, hexes, sheet, visible):
    made = watched(kind, (0, hexes))
    play(made, UPF=sheet)
    assert seen(made) == ("U1" in referee.view(made, None).ships) == visible


def test_exposure_ends_with_the_turn_and_leaves_a_last_known_position():
    made = watched("ion", (0, 9))
    play_turn(made, UPF="window on")
    events = play(made, UPF="hold fire; speed 2")
    assert not seen(made)
    assert referee.view(made, "Sathar").own.sightings["U1"].at == (0, 9)
    assert (len(of(seen_by(events, "UPF"), Moved)), seen_by(events, "Sathar")) == (1, [])


@pytest.mark.parametrize(("roll", "found"), [(50, True), (51, False)])
def test_a_search_is_ten_harder_for_each_five_hexes_b13(roll, found):
    made = watched("ion", (0, 12))
    play_turn(made, {"search": roll}, UPF="window on; hold fire", Sathar="search")
    assert seen(made) == found


@pytest.mark.parametrize(
    ("kind", "facing", "sheet", "visible"),
    [
        ("frigate", "N", "", True),
        ("frigate", "N", "reactor off", False),
        ("ion", "N", "speed 1", False),
        ("ion", "S", "speed 1", True),
    ],
)
def test_reactor_signatures(kind, facing, sheet, visible):
    made = watched(kind, (0, 40), "reactor-signature", facing=facing)
    play(made, UPF=sheet)
    assert seen(made) == visible


def test_a_hidden_ship_is_refused_like_one_that_does_not_exist():
    made, refusals = watched("frigate", (0, 40)), []
    for tag in ("U1", "U7"):
        with pytest.raises(Refusal) as refusal:
            referee.give_orders(made, "Sathar", f"intercept {tag}")
        refusals.append(str(refusal.value).replace(tag, "?"))
    assert refusals[0] == refusals[1]


def powered(enemy=None, *options, **plant):
    classes = {"class": {"ion": ION | {"plant": BATTERIES | plant}}}
    return battle("classic", ship("U1", "ion"), enemy or far_enemy(), options=["ion-power", *options], **classes)


def test_two_class_b_engines_at_one_adf_e075_b15():
    made = powered()
    ledger = made.ships["U1"].ledger
    before = ledger.seu
    play(made, UPF="speed 1")
    assert (100 - ledger.fuel, before - ledger.seu) == (2, 4000)


def test_a_volley_draws_its_seu_e079():
    made = powered(ship("S1", "freighter", (0, -2)), piles=2)
    before = made.ships["U1"].ledger.seu
    assert len(of(play(made), Fired)) == 4
    assert before - made.ships["U1"].ledger.seu == 1140


def test_a_pile_gives_120000_a_turn_and_the_bank_lasts_24_hours_e078_b19():
    assert powered(piles=1).ships["U1"].ledger.seu - powered().ships["U1"].ledger.seu == 120_000
    assert powered().ships["U1"].ledger.seu == 36 * 4000 * (1 - 1 / 144)


def test_a_flat_bank_stops_the_engines_and_the_beams():
    made = powered(ship("S1", "freighter", (0, -2)), parabatteries=0)
    with pytest.raises(Refusal, match="0 ADF"):
        referee.give_orders(made, "UPF", "speed 1")
    assert not of(play(made), Fired)


@pytest.mark.parametrize(("options", "left"), [((), 0), (("tough-panels",), 488)])
def test_a_hit_on_solar_panels_e077_b18(options, left):
    made = powered(ship("S1", at=(0, -2), facing="S"), *options, panels=500, parabatteries=0)
    play(made, {"S1 LC1": 1, "table": 46, "die 1": 5, "die 2": 7})
    ledger = made.ships["U1"].ledger
    assert (ledger.panels, made.ships["U1"].hull) == (left, 40)
    play(made, UPF="hold fire")
    assert ledger.seu * 6 == pytest.approx(left / 5)


def test_default_parabatteries_e081():
    expected = [5, 10, 15, 20, 25, 26, 28, 30, 31, 33, 35, 36, 38, 40, 45, 56, 67, 78, 89, 100]
    assert [default_parabatteries(size) for size in range(1, 21)] == expected
