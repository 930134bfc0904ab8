"""What the pure movement step predicts is what the referee flies."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Moved, Stressed
from engine.rules.kinematics.motion import next_turn
from engine.rules.movement.manoeuvres import steering
from engine.rulesets.registry import RULE_SETS
from tests.engine.referee.support import battle, far_enemy, of, planet, play_turn, ship

WAYS = ("N", "NE", "SE", "S", "SW", "NW")
LEGS = ("speed {n}", "fwd 2, left", "fwd 2, right", "fwd {n}, right", "steady", "speed 0, face {way}")
STEPS = {
    "vector": ("burn", "face {way}, burn", "m{minute} burn", "m{minute} left", "face {way}"),
    "classic": LEGS,
    "segmented": (*LEGS, "m{minute} left"),
    "newtonian": ("face {way}", "burn {n}", "burn 1", "trim", "skim", "left"),
    "miniatures": (*LEGS, "fwd 3, left 25"),
}
HULL, RISK_PER_POINT = 19, 1  # a frigate has 40, so it is one point past half


def near_a_planet(rules, rng):
    if rng.random() < 0.2:
        start = {"at": (0, -1), "orbit": "Hentz"}
    else:
        column = rng.randint(-1, 1)
        start = {"at": (column, rng.randint(2, 5)), "facing": rng.choice(("N", "N", *WAYS)), "speed": rng.randint(0, 6)}
    made = battle(rules, ship("U1", **start), far_enemy(), planet=planet(), units="classic")
    made.ships["U1"].hull = HULL
    return made


def plot_at_random(made, rules, rng):
    for _ in range(4):
        steps = ", ".join(rng.sample(STEPS[rules], rng.randint(1, 3)))
        text = steps.format(n=rng.randint(1, 6), way=rng.choice(WAYS), minute=rng.randint(1, 10))
        with suppress(Refusal):
            return referee.give_orders(made, "UPF", f"U1: {text}")
    return None


def pose(craft):
    return craft.at, craft.facing, craft.speed, craft.velocity, craft.swung, craft.orbit


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_referee_flies_what_the_step_predicts(rules):
    rng, seen = random.Random(rules), set()
    for _ in range(80):
        made = near_a_planet(rules, rng)
        flier, foreseen = made.ships["U1"], None
        lost = rng.random() < 0.2
        for _ in range(2):
            plot_at_random(made, rules, rng)
            if lost:
                flier.faults = ["navigation"]
            view, (die, swerve) = referee.view(made, "UPF"), rng.choice(((1, -60), (10, 60)))
            movement = view.rules.movement
            # The second turn goes on from the predicted state, as a search would.
            start = next_turn(foreseen, flier.thrust_left(view.turn)) if foreseen else movement.state(view, flier)
            move = movement.predict(view, replace(start, swerve=swerve), steering(view, flier))
            events, foreseen = play_turn(made, {"navigation": die}), move.end

            track = [start.at, *(at for moved in of(events, Moved, tag="U1") for at in moved.path[1:])]
            assert track == move.path
            assert (flier.fate == "destroyed") == foreseen.crashed
            if foreseen.crashed:
                seen.add("crash")
                break
            assert pose(flier) == pose(foreseen)
            assert sum(check.chance for check in of(events, Stressed, tag="U1")) == foreseen.strain * RISK_PER_POINT
            met = {"gravity": move.bent, "strain": foreseen.strain, "orbit": foreseen.orbit, "lost": lost}
            seen.update(name for name, happened in met.items() if happened)
    assert seen == {"crash", "gravity", "strain", "orbit", "lost"}
