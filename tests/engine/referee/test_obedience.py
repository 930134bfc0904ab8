"""An accepted order is obeyed: what its echo promises happens, or its owner is told why not, once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model import orders
from engine.model.battle import Battle
from engine.model.condition import ShipChange, ShipCondition
from engine.model.events import Announced, Arrived, Fired, Gone, Launched, Moved, Noted, Repaired, Stressed, Warned
from engine.orders.entries import ENTRIES
from engine.reports.notes import note_words
from engine.rulesets.registry import RULE_SETS
from tests.engine.referee.support import battle, codes, of, planet, play, play_turn, ship

SEEDS = 4  # The first has no mishap.
CLASSES = {
    "flagship": {
        "hull": 100,
        "adf": 3,
        "mr": 3,
        "dcr": 50,
        "drive": "ion",
        "bays": 2,
        "weapons": ["LC", "LB", "LB", "PB", "T8", "RB4", "M9", "S4"],
        "defences": ["RH", "MS2", "SS", "ICM20"],
        "plant": {"fuel": 900, "parabatteries": 40, "piles": 2},
    },
    "hulk": {"hull": 500, "adf": 0, "mr": 0, "dcr": 0, "weapons": ["T40"]},
    "drone": {"hull": 40, "adf": 4, "mr": 3, "dcr": 0, "shatter": True},
    "depot": {"hull": 100, "adf": 0, "mr": 0, "dcr": 0, "kind": "station"},
}


@dataclass
class Trial:
    made: Battle
    tag: str
    events: list = field(default_factory=list)

    @property
    def ship(self):
        return self.made.ships[self.tag]

    @property
    def rules(self):
        return referee.rules_of(self.made)

    def saw(self, kind, **fields):
        return of(self.events, kind, **{"tag": self.tag} | fields)

    def noted(self, code):
        return code in codes(self.saw(Noted), Noted)

    def hexes_to(self, tag):
        return self.rules.geometry.distance(self.ship.at, self.made.ships[tag].at) / self.rules.geometry.scale

    def drift(self, tag):
        return self.rules.movement.drift(self.made.ships[tag])

    def faced(self, degrees):
        return bool(self.saw(Moved, facing=degrees))

    def answered(self, target, test):
        """Whether the first torpedo at a ship passes a test. None comes if a mishap has taken its firer away."""
        shots = of(self.events, Fired, target=target, weapon="T")
        return test(shots[0]) if shots else self.made.ships["S1"].at[0] == 50


class Promise(NamedTuple):
    """Each way to write it is tried, and each rule set must take one unless it lacks the order."""

    sheets: tuple[str, ...]
    kept: Callable[[Trial], object]
    tag: str = "U1"
    speed: int = 0
    turns: int = 2
    enemy: str = "all: hold fire"
    scenario: dict | None = None
    more_ships: tuple[dict, ...] = ()


def promise(sheets, kept, **terms):
    return Promise(tuple(sheets.split(" | ")), kept, **terms)


def fired(weapon, *targets):
    return lambda trial: {shot.target for shot in trial.saw(Fired, weapon=weapon)} >= set(targets)


def sped_up(trial):
    return any(trial.drift("U1"))


SET_UP = {"setup": [{"side": "UPF", "within": 20}]}
PASSING = {"planet": planet((1, -2))}
PROMISES = {
    orders.Speed: [promise("speed 2", lambda trial: trial.ship.speed == 2)],
    orders.Forward: [promise("fwd 2", lambda trial: trial.saw(Moved), speed=2)],
    orders.Turn: [promise("fwd 2, left 60 | fwd 1, left | m3 left", lambda trial: trial.faced(300), speed=2)],
    orders.Face: [promise("face SE | m2-4 face SE", lambda trial: trial.faced(120))],
    orders.Burn: [promise("burn 3 | m2-4 burn", sped_up)],
    orders.Trim: [promise("trim", sped_up)],
    orders.Skim: [promise("skim", lambda trial: trial.noted("skimmed"), speed=4, scenario=PASSING)],
    orders.Steady: [promise("steady", lambda trial: trial.ship.facing == 0, speed=4, turns=1, scenario=PASSING)],
    orders.Drop: [
        promise("mine | m2-5 mine", lambda trial: trial.noted("mine-laid")),
        promise("drop seeker | mine", lambda trial: trial.noted("seeker-dropped") or trial.noted("mine-laid")),
    ],
    orders.Place: [promise("place 8,8", lambda trial: trial.saw(Arrived), scenario=SET_UP)],
    orders.Sow: [promise("mine 8,8", lambda trial: trial.noted("mine-laid"), scenario=SET_UP)],
    orders.Intercept: [promise("intercept S3 at 6", lambda trial: trial.hexes_to("S3") <= 7, turns=9)],
    orders.HoldRange: [promise("hold range 18 from S1", lambda trial: trial.hexes_to("S1") >= 5, turns=9)],
    orders.Match: [promise("match S3", lambda trial: not any(trial.drift("U1")), speed=2, turns=9)],
    orders.FaceShip: [promise("face S3", lambda trial: trial.ship.facing, turns=3)],
    orders.Goto: [promise("goto 6,0", lambda trial: trial.ship.at[0] >= 4, turns=9)],
    orders.Stop: [promise("stop", lambda trial: not any(trial.drift("U1")), speed=2, turns=9)],
    orders.Coast: [promise("coast", lambda trial: not trial.ship.burned_in, speed=2)],
    orders.Orbit: [promise("orbit", lambda trial: trial.ship.orbit, turns=12, scenario={"planet": planet((4, 0))})],
    orders.Dock: [promise("dock U4", lambda trial: trial.ship.docked_at == "U4", turns=12)],
    orders.Follow: [promise("follow U4", lambda trial: trial.hexes_to("U4") <= 3, turns=9)],
    orders.Screen: [promise("screen U4 from S3", lambda trial: trial.hexes_to("U4") <= 3, turns=9)],
    orders.Flee: [promise("flee", sped_up)],
    orders.Fire: [
        promise("LC at S1 | m4 LC at S1 | if turn >= 1 then LC at S1", fired("LC", "S1")),
        promise("PB at S2", fired("PB", "S2")),
        promise("fire at S2", lambda trial: trial.saw(Fired, target="S2")),
        promise("fwd 1, T at S1 | T at S1", fired("T", "S1"), speed=2),
        promise("LB at S1; LB at S2 | LB at S2; everything else at S1", fired("LB", "S2")),
        promise("T at S1 salvo 4; T at S2 salvo 4", fired("T", "S1", "S2")),
        promise("hold fire", lambda trial: not trial.saw(Fired)),
    ],
    orders.Limits: [
        promise("aim drive", lambda trial: all(shot.aim == "drive" for shot in trial.saw(Fired))),
        promise("keep 8", lambda trial: not trial.saw(Fired, weapon="T")),
    ],
    orders.Icm: [
        promise(
            "icm 3 v T", lambda trial: trial.answered("U1", lambda shot: shot.icms == 3), enemy="S1: T at U1 salvo 1"
        )
    ],
    orders.Cover: [
        promise(
            "cover U3",
            lambda trial: trial.answered("U3", lambda shot: shot.icms == 2),
            enemy="S1: T at U3 salvo 1; S2: hold fire",
        )
    ],
    orders.Evade: [
        promise(
            "evade",
            lambda trial: (
                trial.noted("evaded-slowly") or trial.answered("U3", lambda shot: "evasion" in shot.odds.modifiers)
            ),
            tag="U3",
            enemy="S1: T at U3 salvo 1",
        )
    ],
    orders.Raise: [promise("raise stasis | m4-10 raise stasis", lambda trial: trial.noted("screen-raised"))],
    orders.Mask: [promise("mask | m2 mask", lambda trial: trial.noted("mask-released"))],
    orders.ShootSeekers: [
        promise(
            "shoot seekers first",
            lambda trial: trial.saw(Fired, target="S3a") or not trial.saw(Fired, weapon="LB"),
            enemy="all: hold fire; S3: launch seeker at U1",
            turns=4,
        )
    ],
    orders.LaunchSeeker: [
        promise("launch seeker at S3 | m2-4 launch seeker at S3", lambda trial: trial.saw(Launched, tag="U1a"))
    ],
    orders.Wake: [promise("drop seeker; wake", lambda trial: trial.saw(Launched, tag="U1a"))],
    orders.LaunchFighters: [promise("launch fighters", lambda trial: trial.saw(Launched, tag="U2"))],
    orders.Repair: [promise("repair hull 7", lambda trial: trial.saw(Repaired, job="hull", points=7), turns=3)],
    orders.Stress: [promise("stress 0; flee", lambda trial: not trial.saw(Stressed))],
    orders.Initiative: [promise("first", lambda trial: "moves-first" in codes(trial.events, Announced))],
    orders.Search: [promise("search", lambda trial: trial.noted("searched"))],
    orders.Window: [promise("window on", lambda trial: trial.ship.window)],
    orders.Reactor: [promise("reactor off", lambda trial: not trial.ship.reactor)],
    orders.Surrender: [promise("surrender", lambda trial: trial.ship.surrendered)],
    orders.Shatter: [
        promise(
            "shatter; intercept S3 at 0",
            lambda trial: trial.saw(Gone, cause="shattered"),
            tag="U5",
            turns=10,
            more_ships=(ship("U5", "drone", (10, 8)),),
        )
    ],
    orders.Clear: [promise("clear", lambda trial: "U1" not in trial.made.secrets["UPF"].orders)],
}


def damage(**condition):
    def strike(made, tag):
        fitted = {system.code for system in (*made.ships[tag].weapons, *made.ships[tag].defences.values())}
        if fitted >= {*condition.get("rounds", ()), *condition.get("out", ())} - {"power", "navigation"}:
            referee.edit_ship(made, tag, ShipChange(condition=ShipCondition(**condition)))

    return strike


def move(tag, column):
    return lambda made, _: referee.edit_ship(made, tag, ShipChange(at=(column, 0)))


def lose_power(made, tag):
    if ledger := made.ships[tag].ledger:
        ledger.fuel = 0


MISHAPS = (
    damage(adf=0),
    damage(mr=0),
    damage(mr=1),
    damage(hull=10),
    damage(out=("navigation",)),
    damage(out=("power",)),
    damage(out=("LC", "LB", "PB", "T", "M", "S", "SS", "MS", "ICM")),
    damage(rounds=dict.fromkeys(("T", "RB", "M", "S", "MS", "ICM"), 0)),
    lose_power,
    move("S1", 50),
    move("S2", -50),
    move("U2", 9),
    lambda made, tag: made.ships[tag].ruined.append("hull"),
)


def staged(rules, pledge, random):
    options = ["salvos", "sensors", "ion-power"]
    if rules in ("classic", "newtonian") and random.random() < 0.5:
        options.append("path-fire")
    ships = (
        ship("U1", "flagship", speed=pledge.speed, damage={"hull": 99}),
        ship("U2", "fighter", aboard="U1"),
        ship("U3", "assault scout", (0, 0)),
        ship("U4", "depot", (-5, 0)),
        ship("S1", "hulk", (0, -4) if not (pledge.scenario or pledge.speed) else (-1, -3)),
        ship("S2", "hulk", (2, 2)),
        ship("S3", "heavy cruiser", (10, 6), facing="NW"),
        *pledge.more_ships,
    )
    scenario = {"class": CLASSES, "units": "classic", **(pledge.scenario or {})}
    made = battle(rules, *ships, options=options, pace=random.choice(["turn", "auto", "live"]), **scenario)
    if rules == "miniatures":
        move("U3", 0.8)(made, "U3")
    return made


def attempt(rules, pledge, sheet, seed):
    """Returns the warnings that stood in for the promise, or None if the sheet was refused."""
    random = Random(f"{rules} {sheet} {seed}")
    trial = Trial(staged(rules, pledge, random), pledge.tag)
    try:
        referee.give_orders(trial.made, "UPF", f"{pledge.tag}: {sheet}")
        referee.give_orders(trial.made, "Sathar", pledge.enemy)
    except Refusal:
        return None
    for mishap in sorted(random.sample(MISHAPS, 3 if seed else 0), key=MISHAPS.index):
        mishap(trial.made, pledge.tag)
    for _ in range(pledge.turns):
        trial.events += play_turn(trial.made)
        if pledge.kept(trial) or (seed and trial.saw(Warned)):
            break
    view = referee.view(trial.made, "UPF")
    told = [(each.turn, note_words(view, each.note)) for each in trial.saw(Warned)]
    assert len(told) == len(set(told)), (sheet, seed)
    assert all(each.audience == ("UPF",) for each in trial.saw(Warned))
    assert pledge.kept(trial) or (seed and told), (rules, sheet, seed, told)
    return told


def test_every_order_entry_has_a_promise():
    assert set(PROMISES) == set(ENTRIES)


@pytest.mark.parametrize("record", PROMISES, ids=lambda record: record.__name__)
def test_an_accepted_order_is_obeyed_or_explained(record):
    taken_by = set()
    for rules in RULE_SETS:
        for pledge in PROMISES[record]:
            for sheet in pledge.sheets:
                if attempt(rules, pledge, sheet, 0) is not None:
                    taken_by.add(rules)
                    for seed in range(1, SEEDS):
                        attempt(rules, pledge, sheet, seed)
    parts_bring_it = {name for name, rules in RULE_SETS.items() if rules.takes(record)}
    assert taken_by >= (parts_bring_it or set(RULE_SETS))


def told(made, events):
    return [note_words(referee.view(made, "UPF"), each.note) for each in of(events, Warned)]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_standing_order_is_explained_once_and_not_each_turn(rules):
    made = battle(rules, ship("U1"), ship("S1", at=(0, -90)), pace="live")
    events = play_turn(made, UPF="U1: T at S1") + play_turn(made) + play_turn(made)
    assert told(made, events) == ["could not carry out “T at S1”: the target is not in range yet"]


def test_a_plot_that_fails_for_several_minutes_is_explained_once():
    made = battle("vector", ship("U1"), ship("S1", at=(0, -90)), pace="live")
    referee.give_orders(made, "UPF", "U1: burn 4")
    made.ships["U1"].adf = 0
    assert codes(play_turn(made), Warned) == ["no-thrust"]


def test_one_mount_cannot_take_two_targets_and_says_so():
    made = battle("classic", ship("U1"), ship("S1", at=(0, -2)), ship("S2", at=(0, 2)))
    events = play(made, UPF="U1: LB at S1; LB at S2")
    assert told(made, events) == ["could not carry out “LB at S2”: its mounts all have other targets"]


@pytest.mark.parametrize("sheets", [["T at S1, everything else at S2"], ["T at S1", "fire everything else at S2"]])
def test_everything_else_leaves_a_weapons_own_order_alone(sheets):
    made = battle("classic", ship("U1"), ship("S1", at=(0, 2)), ship("S2", at=(0, -2)))
    for sheet in sheets:
        referee.give_orders(made, "UPF", f"U1: {sheet}")
    targets = {shot.weapon: shot.target for shot in of(play(made), Fired, tag="U1")}
    assert targets == {"T": "S1", "LC": "S2", "LB": "S2", "RB": "S2"}
