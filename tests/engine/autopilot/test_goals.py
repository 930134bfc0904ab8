"""Goals arrive, from seeded random starts, under every rule set."""

from random import Random

import pytest

from engine import referee
from engine.model.events import Fired, Stressed, Warned
from engine.rulesets.registry import RULE_SETS
from engine.space.geometry import DIRECTIONS, Arc
from tests.engine.referee.support import battle, far_enemy, of, planet, play, play_turn, ship

pytestmark = pytest.mark.parametrize("rules", RULE_SETS)
CLASSES = ("frigate", "heavy cruiser", "freighter", "assault scout", "minelayer")
SEEDS = range(10)


def start(rules, seed, other="U2", kind=None, moving=True, **scenario):
    """U1 at any heading and speed, with another ship on the far side of the origin."""
    rng, geometry = Random(seed), RULE_SETS[rules].geometry

    def anywhere(tag, kind, columns, fastest):
        at = rng.randint(*columns) * geometry.scale, rng.randint(-9, 9) * geometry.scale
        facing = rng.choice(list(DIRECTIONS)) if geometry.facing_step == 60 else rng.randrange(360)
        return ship(tag, kind, at, facing=facing, speed=rng.randint(0, fastest))

    ships = (
        anywhere("U1", kind or CLASSES[seed % 5], (12, 18), 5),
        anywhere(other, "assault carrier", (-9, -5), 4 * moving),
    )
    return battle(rules, *ships, far_enemy(), turn_limit=50, **scenario)


def arrives(made, goal, there):
    """Judged just after each of U1's moves. The goal must also never have asked for what the ship cannot do."""
    flyer, view = made.ships["U1"], referee.view(made, "UPF")
    events = play(made, UPF=f"U1: {goal}")
    while not made.result and flyer.fate == "present":
        assert not of(events, Warned, tag="U1")
        if (view.minute or made.awaited != ["UPF"]) and there(view, flyer):
            return True
        events = play(made)
    return False


def is_still(view, flyer):
    return not any(view.drift(flyer))


def slip(view, flyer, tag):
    return view.geometry.distance(view.drift(flyer), view.drift(view.ships[tag]))


@pytest.mark.parametrize("planets", [[], planet()], ids=["open space", "past a planet"])
def test_goto_comes_to_rest_on_the_spot(rules, planets):
    geometry = RULE_SETS[rules].geometry
    spot = geometry.point(-3 * geometry.scale, 0)
    for seed in SEEDS:
        made = start(rules, seed, moving=False, planet=planets)
        goal = f"goto {geometry.place(spot)}"
        assert arrives(made, goal, lambda view, u: is_still(view, u) and geometry.distance(u.at, spot) <= 0.5), seed


def test_stop_stops(rules):
    for seed in SEEDS:
        assert arrives(start(rules, seed), "stop", is_still), seed


def test_match_takes_on_the_targets_course_and_speed(rules):
    for seed in SEEDS:
        assert arrives(start(rules, seed, "S1"), "match S1", lambda view, u: slip(view, u, "S1") < 0.2), seed


def test_intercept_closes_and_has_braked_by_then(rules):
    scale = RULE_SETS[rules].geometry.scale

    def there(view, flyer):
        near = view.geometry.range(flyer.at, view.ships["S1"].at) <= 3 * scale
        return near and slip(view, flyer, "S1") <= max(2, scale)

    for seed in SEEDS:
        assert arrives(start(rules, seed, "S1"), f"intercept S1 at {3 * scale}", there), seed


def test_hold_range_backs_off_as_well_as_closes(rules):
    geometry = RULE_SETS[rules].geometry
    for hexes in (6, 40):
        wanted = hexes * geometry.scale

        def there(view, flyer, wanted=wanted):
            return abs(geometry.range(flyer.at, view.ships["S1"].at) - wanted) <= 1 and slip(view, flyer, "S1") <= 2

        for seed in range(4):
            assert arrives(start(rules, seed, "S1", moving=False), f"hold range {wanted} from S1", there), seed


def test_follow_keeps_company_with_a_friend(rules):
    def there(view, flyer):
        return view.geometry.range(flyer.at, view.ships["U2"].at) <= view.geometry.scale

    for seed in range(5):
        assert arrives(start(rules, seed), "follow U2", there), seed


def test_screen_takes_post_between_the_ward_and_the_threat(rules):
    def there(view, flyer):
        post = view.geometry.ahead(view.ships["U2"].at, 90, view.geometry.close)
        return view.geometry.distance(flyer.at, post) <= view.geometry.close / 2 + (view.geometry.scale > 2)

    for seed in range(5):
        assert arrives(start(rules, seed, moving=False), "screen U2 from S9", there), seed


def test_a_fighter_docks_with_its_carrier_under_way(rules):  # G3
    for seed in SEEDS:
        assert arrives(start(rules, seed, kind="fighter"), "dock U2", lambda view, u: u.docked_at == "U2"), seed


def test_a_scout_docks_with_an_orbiting_station(rules):
    scale = RULE_SETS[rules].geometry.scale
    station = ship("U2", "armed station", (0, -scale), orbit="Hentz")
    for facing in DIRECTIONS:
        scout = ship("U1", "assault scout", (9 * scale, 4 * scale), facing=facing, speed=2)
        made = battle(rules, scout, station, far_enemy(), planet=planet())
        assert arrives(made, "dock U2", lambda view, u: u.docked_at == "U2"), facing


def test_orbit_finds_the_well_without_crashing(rules):
    for seed in SEEDS:
        assert arrives(start(rules, seed, moving=False, planet=planet()), "orbit", lambda view, u: u.orbit), seed


def test_a_goal_steers_off_a_collision_course_with_a_planet(rules):
    scale = RULE_SETS[rules].geometry.scale
    runner = ship("U1", at=(0, 9 * scale), facing="N", speed=4 * scale)
    made = battle(rules, runner, ship("S1", "freighter", (0, -90 * scale)), planet=planet())
    assert arrives(made, "face S1", lambda view, u: view.geometry.xy(u.at)[1] < -2 * scale or made.turn > 8)


def test_flee_disengages(rules):  # G4
    made = battle(rules, ship("U1", at=(0, 0), facing="N", speed=2), ship("S1", "armed freighter", (0, -40)))
    play(made, UPF="U1: flee; hold fire")
    while not made.result:
        play(made)
    assert made.ships["U1"].fate == "disengaged"


def test_a_ship_with_nothing_to_burn_for_brings_its_cannon_to_bear(rules):
    made = battle(rules, ship("U1", facing="N"), ship("S1", "freighter", (0, 8)))
    events = play_turn(made, UPF="U1: stop")
    flyer = made.ships["U1"]
    assert referee.view(made, None).geometry.arc(flyer.at, flyer.facing, made.ships["S1"].at) is Arc.HEAD_ON
    assert of(events, Fired, tag="U1", weapon="LC")


@pytest.mark.parametrize(("order", "limit"), [("", 10), ("stress <= 4", 4), ("stress <= 20", 20)])
def test_goals_keep_within_the_stress_limit(rules, order, limit):
    # 23 lost of 40 is 3% for each ADF or MR point (base game 2.2).
    hurt = ship("U1", facing="N", speed=6, damage={"hull": 17})
    made = battle(rules, hurt, ship("S1", "freighter", (20, 60)))
    events = play_turn(made, UPF=f"U1: intercept S1; {order}") + play_turn(made) + play_turn(made)
    risks = [event.chance for event in of(events, Stressed)]
    assert limit - 6 < max(risks, default=0) <= limit
