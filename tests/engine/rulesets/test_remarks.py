"""The lobby says when an option has nothing to do."""

import pytest

from engine import referee
from games.battles.opening import terms
from tests.engine.referee.support import battle, far_enemy, ship

ION = {"hull": 40, "adf": 2, "mr": 3, "dcr": 50, "drive": "ion"}
CLASSES = {"ion": ION | {"weapons": ["LB", "T2"]}, "heavy": ION | {"weapons": ["DC"]}}


def remarks(kind, *options):
    made = battle("classic", ship("U1", kind), far_enemy(), options=options, **{"class": CLASSES})
    return [line for line in terms(referee.view(made, None)) if " option " in line]


@pytest.mark.parametrize("option", ["ion-power", "salvos", "damage-diffusion"])
def test_an_option_is_called_idle_only_when_no_ship_has_a_use_for_it(option):
    (remark,) = remarks("freighter", option)
    assert remark.startswith(f"The {option} option does nothing here")
    assert not remarks("ion", option)


def test_tough_panels_do_nothing_without_panels():
    (remark,) = remarks("ion", "ion-power", "tough-panels")
    assert "no ship has solar panels" in remark


def test_b17_the_lobby_names_a_ship_that_lacks_its_second_pile():
    (remark,) = remarks("heavy", "ion-power")
    assert "heavy beams of U1" in remark


def test_a_remark_betrays_nothing_of_a_hidden_ship():
    assert remarks("heavy", "sensors", "ion-power") == remarks("freighter", "sensors", "ion-power") != []
