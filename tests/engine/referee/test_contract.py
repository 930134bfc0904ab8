"""What every rule set must do, whatever its captains try."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import load, save
from engine.model.events import Damaged, Fired, Launched, Noted, Repaired, seen_by
from engine.model.orders import LaunchSeeker
from engine.model.view import imagine
from engine.rulesets.registry import OPTIONS, RULE_SETS
from tests.engine.referee.support import battle, of, planet, ship

ORDERS = (
    """
burn | face {way}, burn {n} | m{minute} face {way} | m{minute} burn | left | face {way}, burn, trim, face {way} | skim
speed {n} | speed {n}; fwd 2, left, fwd 2, right | fwd 2, right 35 | speed 0, face {way} | steady | fwd 1, fire at {foe}
intercept {foe} | intercept {foe} | intercept {foe} at {n} | hold range {n} from {foe} | match {foe} | face {foe}
goto {n},-{n} | stop | orbit | dock {friend} | follow {friend} | screen {friend} from {foe} | flee | coast until contact
fire at {foe} | torpedo at {foe} keep 1 | LB at {foe} else {foe} | when range <= {n} | salvo {n} | aim drive | clear
icm {n} | cover {friend} | evade | evade if risk >= 30 | raise stasis | mask | shoot seekers first | launch fighters
mine | m{minute} mine | drop seeker | wake | launch seeker at {foe} | repair hull 20 | stress <= 50 | first
window on | window off | reactor off | reactor on | search | if hull < 50% then flee, mask
""".strip()
    .replace("\n", " | ")
    .split(" | ")
)
ION = {"hull": 30, "adf": 1.5, "mr": 2, "dcr": 40, "drive": "ion", "weapons": ["LP", "LB"], "defences": ["MS"]}
WASTED = ("target-gone", "target-docked", "shot-short")
MIXES = [(name, ()) for name in RULE_SETS] + [
    (name, tuple(option for option, terms in OPTIONS.items() if name in terms.fits)) for name in RULE_SETS
]
every_mix = pytest.mark.parametrize(("rules", "options"), MIXES, ids=lambda v: v if isinstance(v, str) else len(v))


def melee(rules, options, pace, hidden_at=(300, 0)):
    ships = [
        ship("U1", "battleship", (0, 9), speed=2),
        ship("U2", "minelayer", (2, 9), speed=2),
        ship("U3", "assault scout", (4, 9), speed=4),
        ship("U4", "armed station", (0, -1), orbit="Hentz"),
        ship("U5", "ion", hidden_at),
        ship("S1", "assault carrier", (5, -6), facing="S", speed=2),
        ship("S2", "fighter", aboard="S1"),
        ship("S3", "fighter", aboard="S1"),
        ship("S4", "heavy cruiser", (3, -6), facing="S", speed=2),
        ship("S5", "frigate", clock=3, of=["U1"], turn=2, speed=4),
        ship("P1", "destroyer", (-6, 2), facing="SE", speed=2),
    ]
    terms = {"class": {"ion": ION}, "planet": planet(), "units": "classic", "turn_limit": 5}
    return battle(rules, *ships, options=options, pace=pace, **terms)


def give_random_orders(made, side, rng):
    view = referee.view(made, side)
    friends = [each.tag for each in view.friends]
    tags = [*friends, *(tag for tag, seeker in (view.seekers | view.own.dormant).items() if seeker.side == side)]
    for tag in tags * 3:
        order = rng.choice(ORDERS).format(
            way=rng.choice(["N", "NE", "SE", "S", "SW", "NW"]),
            n=rng.randint(1, 6),
            minute=rng.randint(1, 10),
            foe=rng.choice([each.tag for each in view.enemies] or ["S1"]),
            friend=rng.choice(friends),
        )
        with suppress(Refusal):
            referee.give_orders(made, side, f"{tag}: {order}")


def check_books(start, end, events):
    """Every hull point and every round is accounted for by an event."""
    for tag, after in end.ships.items():
        before = start.ships[tag]
        hull = before.hull
        for event in events:
            if isinstance(event, Damaged) and event.tag == tag:
                hull = max(0, hull - event.points)
            elif isinstance(event, Repaired) and event.tag == tag:
                hull += event.hull
        assert after.hull == (0 if after.fate == "destroyed" else hull) <= after.design.hull
        spent = Counter(e.weapon for e in of(events, Fired, tag=tag))
        wasted = [e.note for e in of(events, Noted, tag=tag) if e.note.code in WASTED]
        for code in ("T", "RB", "AR") if not after.rearmed else ():
            lost = sum(note.figures["system"] == code for note in wasted)
            assert rounds(before, code) - rounds(after, code) == spent[code] + lost
        dormant = sum(seeker.launcher == tag for seeker in end.secrets[after.side].dormant.values())
        assert rounds(before, "S") - rounds(after, "S") == len(of(events, Launched, by=tag, what="seeker")) + dormant
    icms = sum(rounds(start.ships[tag], "ICM") - rounds(after, "ICM") for tag, after in end.ships.items())
    assert icms == sum(e.icms for e in of(events, Fired))


def rounds(record, code):
    assert all(system.rounds >= 0 for system in record.systems(code))
    return sum(system.rounds for system in record.systems(code))


def random_battle(rules, options, pace, seed):
    rng, made, events = random.Random(seed), melee(rules, options, pace), []
    made.secret = f"secret {seed}"
    start = load(save(made))
    while not made.result:
        assert made.awaited
        for side in made.awaited if pace != "live" else rng.sample(made.awaited, 1):
            give_random_orders(made, side, rng)
        twin, stepped = load(save(made)), []
        played = referee.advance(made).events
        while True:
            stepped += referee.advance_one_step(twin).events
            twin = load(save(twin))
            if twin.awaited or twin.result:
                break
        assert (stepped, twin) == (played, made)
        events += played
    check_books(start, made, events)
    return events


@every_mix
@pytest.mark.parametrize("pace", ["live", "turn", "auto"])
def test_random_play_ends_keeps_its_books_and_survives_a_save_at_every_step(rules, options, pace):
    assert of(random_battle(rules, options, pace, seed=len(rules) + len(pace)), Fired)


def picture(made, side, events):
    """All that a side is given."""
    view = referee.view(made, side)
    return save(imagine(view)), view.awaited, view.asking, view.news, seen_by(events, side)


@every_mix
def test_battles_that_differ_only_in_one_sides_secrets_look_the_same_to_the_others(rules, options):
    hides = "sensors" in options
    plain, cunning = melee(rules, options, "auto"), melee(rules, options, "auto", (320, 5) if hides else (300, 0))
    for made in (plain, cunning):
        made.ships["U2"].at = referee.rules_of(made).geometry.point(900, 900)
        referee.rescan(made)
    cunning.secret, secret = "another", cunning.secret
    stores = "mine" if RULE_SETS[rules].takes(LaunchSeeker) else "mine, drop seeker"
    referee.give_orders(cunning, "UPF", f"U2: {stores}; U1: if turn > 9 then flee" + "; U5: goto 400,9" * hides)
    assert picture(plain, "Sathar", []) == picture(cunning, "Sathar", [])
    cunning.secret = secret
    while plain.turn < 4:
        one, other = referee.advance(plain).events, referee.advance(cunning).events
        for side in ("Sathar", "Pirates", None):
            assert picture(plain, side, one) == picture(cunning, side, other)
    assert cunning.secrets["UPF"].mines


def test_a_seekers_target_is_secret():
    pictures = []
    for target in ("S1", "S4"):
        made = melee("vector", (), "live")
        referee.give_orders(made, "UPF", f"U1: launch seeker at {target}")
        pictures.append(picture(made, "Sathar", referee.advance(made).events))
    assert pictures[0] == pictures[1]
    assert "U1a" in made.seekers


def test_the_same_shot_gets_the_same_roll_whatever_else_is_fired():
    rolls = []
    for sheet in ("U1: fire at S1", "all: hold fire; U1: PB at S4"):
        made = melee("vector", (), "turn")
        referee.give_orders(made, "UPF", sheet)
        made.ships["U1"].at = (15, -20)
        rolls.append(of(referee.advance(made).events, Fired, tag="U1", weapon="PB", minute=1)[0].roll)
    assert rolls[0] == rolls[1]
