"""A vector seeker's default guidance (A15), and collisions on the table (D7)."""

from random import Random

from engine import referee
from engine.model.events import Fired, Gone, Warned
from tests.engine.referee.support import battle, of, play, play_turn, ship

DIRECTIONS = ["N", "NE", "SE", "S", "SW", "NW"]


def test_a_default_seeker_hits_a_coasting_target_within_its_reach():
    """Within reach: at most 60 hexes off, and cancelling the relative speed takes at most 7 of its 12 points."""
    tried = 0
    for seed in range(150):
        rng = Random(seed)
        side, at = rng.randrange(6), (rng.randint(-30, 30), rng.randint(-45, 15))
        velocity = {DIRECTIONS[side]: rng.randint(0, 4), DIRECTIONS[side - 1]: rng.randint(0, 4)}
        launcher = ship("U1", "minelayer", facing=rng.choice(DIRECTIONS), speed=rng.randint(0, 2))
        made = battle("vector", launcher, ship("S1", "freighter", at, velocity=velocity), turn_limit=40)
        geometry, (layer, target) = referee.view(made, None).geometry, made.ships.values()
        if geometry.range(geometry.ahead(layer.velocity, layer.facing, 4), target.velocity) > 7:
            continue
        tried += 1
        events = play(made, UPF=f"U1: hold fire; m{rng.randint(1, 10)} launch seeker at S1")
        while made.seekers and not made.result:
            events = play(made)
        assert of(events, Fired, weapon="S", target="S1"), seed
    assert tried > 80


def test_on_the_table_a_goal_goes_round_a_ship_in_its_way():
    made = battle("miniatures", ship("U1", facing=0, speed=8), ship("S1", "freighter", (0, -12)))
    events = play_turn(made, UPF="U1: goto 0,-30; hold fire")
    for _ in range(6):
        events += play_turn(made)
    assert not of(events, Gone) + of(events, Warned)
    assert referee.view(made, None).geometry.distance(made.ships["U1"].at, (0, -30)) <= 0.5
