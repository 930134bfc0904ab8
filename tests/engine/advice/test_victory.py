"""How victory stands, in the status."""

from engine import referee
from engine.advice.victory import standing
from tests.engine.referee.support import battle, ship

CONDITIONS = [
    {"side": "UPF", "grade": "marginal", "kills": 1},
    {"side": "UPF", "grade": "decisive", "destroy": ["S1", "S2"], "save": ["U1"]},
]


def said(made):
    return standing(referee.view(made, "UPF"))[0].lines


def test_each_condition_shows_its_progress_and_the_leader_is_named():
    made = battle("vector", ship("U1"), ship("S1", at=(0, -99)), ship("S2", at=(9, -99)), victory=CONDITIONS)
    assert said(made)[-1] == "If it ended now, it would be a draw."
    made.ships["S1"].fate, made.ships["S1"].killed_by = "destroyed", "U1"
    assert said(made) == [
        "UPF, marginal: destroy 1 ship (1 down).",
        "UPF, decisive: destroy S1 and S2 (1 down); keep U1 (so far kept).",
        "Sathar: be the last with ships.",
        "If it ended now, UPF would win: marginal.",
    ]


def test_hidden_ships_are_not_named_and_no_leader_is_given_away():
    ships = ship("U1"), ship("S1", at=(0, -90000)), ship("S2", at=(9, -90000))
    made = battle("vector", *ships, victory=CONDITIONS, options=("sensors",))
    before = said(made)
    made.ships["S1"].fate = "destroyed"
    assert said(made) == before
    assert "S1" not in " ".join(before)
    assert before[-1] == "This counts only what you can see."
