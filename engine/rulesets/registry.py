"""The rule sets and their options. Nothing else knows them by name."""

import copyreg
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from engine.autopilot import classic as classic_pilot
from engine.autopilot import newtonian as newtonian_pilot
from engine.autopilot import table as table_pilot
from engine.autopilot import tactics
from engine.autopilot import vector as vector_pilot
from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.model.certification import every_level
from engine.model.view import View
from engine.rules import flights, obedience, turn_start
from engine.rules.combat import damage, mines, phases
from engine.rules.combat.gunnery import GuessedRanges, Salvos, lose_damage
from engine.rules.combat.path_fire import PathFire
from engine.rules.movement import classic, moves, newtonian, planets, table, vector
from engine.rules.movement.base import WholeMove
from engine.rules.parts import Evasion, RateOfFire, Rules, Step
from engine.rules.power import IonPower, ToughPanels
from engine.rules.seekers import chasing, steered
from engine.rules.seekers.kinds import SteeredSeekers
from engine.rules.sensors import ReactorSignatures, SensorDetection
from engine.rules.timing import HalvesByInitiative, Minutes, Segments
from engine.rulesets import remarks
from engine.rulesets.sequences import (
    CLOSING,
    DECIDED,
    DRONES,
    FIRST_MOVE,
    OPENING,
    ORDERS,
    POWER,
    SEARCH,
    ask_defenders,
    attack,
    fire,
    hazards,
)
from engine.space.hexes import Hexes
from engine.space.table import Table

HEXES, SMALL_HEXES, TABLE = Hexes(scale=1), Hexes(scale=3), Table()
ONCE_A_HALF = RateOfFire(beams=10, rockets=1)
END_OF_MOVES = Step("hull checks", moves.finish_moves)
ORBITS = attack("orbits", planets.advance_orbits, asks=False)
UNOBEYED = Step("unobeyed orders", obedience.explain_unobeyed)
FIRES = Step("fires", phases.burn_all)


def _half_on_hexes(movement: WholeMove, seekers: chasing.Drive, *before: Step) -> tuple[Step, ...]:
    return (
        *ORDERS,
        *attack("seekers", partial(chasing.movers_seekers, seekers)),
        *before,
        Step("movement", partial(moves.move_side, movement)),
        *attack("mines", hazards),
        DRONES,
        Step("fires", phases.burn_movers),
        *fire("defensive fire", phases.defensive),
        *fire("offensive fire", phases.offensive),
        DECIDED,
        UNOBEYED,
    )


VECTOR = Rules(
    name="vector",
    summary="Ships keep a velocity, and move and fire together minute by minute.",
    geometry=SMALL_HEXES,
    movement=vector.Vector(SMALL_HEXES),
    pilot=vector_pilot.steer,
    tactics=tactics.VECTOR,
    rate=RateOfFire(beams=10, rockets=10, cooldown=2),
    evasion=Evasion(("torpedo", "seeker")),
    timing=Minutes(),
    seekers=SteeredSeekers(),
    repair_every=1,
    opening=OPENING,
    round=(
        *ORDERS,
        *attack("seekers", steered.fly_seekers, asks=False),
        Step("seeker launch", steered.launch_seekers),
        Step("rocket declaration", partial(phases.declare_fire, phases.rockets)),
        Step("movement", vector.move_ships),
        Step("rotation and thrust", vector.rotate_and_thrust),
        Step("mines", phases.explode_mines),
        Step("mines: damage", damage.land_hits),
        DRONES,
        Step("mine laying", vector.lay_mines),
        Step("beams", phases.fire_beams),
        Step("beams: damage", damage.land_hits),
        Step("rockets", phases.close_rockets),
        Step("rockets: damage", damage.land_hits),
        DECIDED,
        UNOBEYED,
    ),
    closing=(
        *ORBITS,
        Step("gravity", vector.pull_of_gravity),
        END_OF_MOVES,
        Step("jumps", vector.jump),
        FIRES,
        *CLOSING,
    ),
)

_classic = classic.Classic(HEXES)
CLASSIC = Rules(
    name="classic",
    summary="The base game: speed and heading, with the sides taking turns to move and fire.",
    geometry=HEXES,
    movement=_classic,
    pilot=classic_pilot.steer,
    tactics=tactics.CLASSIC,
    rate=ONCE_A_HALF,
    evasion=Evasion(("torpedo",)),
    opening=(*OPENING, FIRST_MOVE),
    round=_half_on_hexes(_classic, chasing.straight),
    closing=CLOSING,
)

SEGMENTED = replace(
    CLASSIC,
    name="segmented",
    summary="Classic movement spread over ten minutes, with both sides moving at once.",
    movement=classic.Segmented(HEXES),
    tactics=tactics.SEGMENTED,
    rate=RateOfFire(beams=2, rockets=1),
    timing=Segments(),
    opening=OPENING,
    round=(
        *ORDERS,
        Step("waking", chasing.wake_before_minute_one),
        Step("movement", classic.move_segment),
        DRONES,
        *attack("mines", hazards, asks=False, lands=False),
        *attack("seekers", chasing.seekers_by_segment, asks=False, lands=False),
        *attack("fire", partial(phases.declare_fire, phases.rationed), asks=False),
        DECIDED,
        UNOBEYED,
    ),
    closing=(*ORBITS, END_OF_MOVES, FIRES, *CLOSING),
)

_newtonian = newtonian.Newtonian(HEXES)
NEWTONIAN = replace(
    CLASSIC,
    name="newtonian",
    summary="Thrust n moves n hexes and adds 2n to the velocity; the sides take turns.",
    movement=_newtonian,
    pilot=newtonian_pilot.steer,
    tactics=tactics.NEWTONIAN,
    evasion=Evasion(("torpedo", "seeker", "missile")),
    launchers=Salvos(),
    round=_half_on_hexes(_newtonian, chasing.thrusting, *attack("drift", newtonian.drift_stores)),
    closing=(Step("evasions", newtonian.end_evasions), *CLOSING),
)

_miniatures = table.Miniatures(TABLE)
MINIATURES = Rules(
    name="miniatures",
    summary="An open table in inches and degrees, with initiative, and damage at the turn's end.",
    geometry=TABLE,
    movement=_miniatures,
    pilot=table_pilot.steer,
    tactics=tactics.TABLE,
    rate=ONCE_A_HALF,
    evasion=Evasion(("torpedo",), with_move=True),
    timing=HalvesByInitiative(),
    forming_up=(flights.form_flights,),
    opening=(
        *OPENING,
        Step("flights", flights.close_ranks),
        Step("initiative", turn_start.roll_initiative),
        Step("first or last", turn_start.choose_first_or_last),
    ),
    round=(
        *ORDERS,
        Step("movement", partial(moves.move_side, _miniatures)),
        DRONES,
        *attack("mines", mines.set_off_mines, lands=False),
        *fire("defensive fire", phases.listed_defensive, lands=False),
        *fire("offensive fire", phases.offensive, lands=False),
        UNOBEYED,
    ),
    closing=(*attack("seekers", chasing.seekers_last, lands=False), FIRES, Step("damage", damage.land_hits), *CLOSING),
)

RULE_SETS = {rules.name: rules for rules in (VECTOR, CLASSIC, SEGMENTED, NEWTONIAN, MINIATURES)}


def _with_path_fire(rules: Rules) -> Rules:
    """The move step does all the firing, so the two fire phases go."""
    steps = [step for step in rules.round if not step.name.startswith(("defensive fire", "offensive fire"))]
    steps.insert([step.name for step in steps].index("movement"), Step("defensive fire: orders", ask_defenders))
    return replace(rules, move_fire=PathFire, round=tuple(steps))


class Option(NamedTuple):
    summary: str
    apply: Callable[[Rules], Rules]
    fits: tuple[str, ...] = tuple(RULE_SETS)
    why_not: str = ""
    needs: str | None = None
    remark: Callable[[View], str | None] = lambda view: None  # what a lobby says of it, such as that it does nothing


OPTIONS = {
    "damage-diffusion": Option(
        "Beams lose damage with range, not accuracy.", partial(replace, fading=lose_damage), remark=remarks.on_beams
    ),
    "path-fire": Option(
        "Both sides fire along the mover's path, and hits land at once.",
        _with_path_fire,
        fits=("classic", "newtonian"),
        why_not="it needs one moving side, and hits that land at once",
    ),
    "salvos": Option(
        "Rocket batteries and torpedoes fire up to four at once.",
        partial(replace, launchers=Salvos()),
        remark=remarks.on_arrays,
    ),
    "guessed-ranges": Option(
        "No measuring before fire; shots that fall short are wasted.",
        partial(replace, ranging=GuessedRanges()),
        fits=("miniatures",),
        why_not="anyone can count hexes",
    ),
    "sensors": Option(
        "Each side sees only what its radar, energy sensors and lookouts find.",
        lambda rules: replace(rules, detection=SensorDetection(), opening=(*rules.opening, SEARCH)),
    ),
    "reactor-signature": Option(
        "Energy sensors find a running reactor, and an ion drive from astern.",
        partial(replace, detection=ReactorSignatures()),
        needs="sensors",
    ),
    "ion-power": Option(
        "Ion ships keep a ledger of fuel and SEU.",
        lambda rules: replace(rules, power=IonPower(), opening=(*rules.opening, POWER)),
        remark=remarks.on_ion_power,
    ),
    "tough-panels": Option(
        "A hit destroys only as many square metres of solar panel as its damage.",
        partial(replace, power=ToughPanels()),
        needs="ion-power",
        remark=remarks.on_panels,
    ),
    "harsh-crews": Option(
        "A character's bonuses lose 10 for every certification level of the hull or weapon.",
        partial(replace, certification=every_level),
    ),
}


def option_remarks(view: View) -> list[str]:
    found = {option: OPTIONS[option].remark(view) for option in view.rules.options}
    return [f"The {option} option {remark}." for option, remark in found.items() if remark]


def rules_for(name: str, options: Iterable[str] = ()) -> Rules:
    """A rule set with its options, named as people type them. An impossible mix is refused (G8)."""
    return _assemble(
        pick(name, RULE_SETS, "rule set").name,
        frozenset(pick(option, {known: known for known in OPTIONS}, "option") for option in options),
    )


@cache
def stored_rules(name: str, options: tuple[str, ...]) -> Rules:
    return _assemble(name, frozenset(options))


@cache
def _assemble(name: str, chosen: frozenset[str]) -> Rules:
    rules = replace(RULE_SETS[name], options=tuple(option for option in OPTIONS if option in chosen))
    for each in rules.options:
        option = OPTIONS[each]
        if name not in option.fits:
            raise Refusal(f"{each} does not fit {name}: {option.why_not}. Use it with {' or '.join(option.fits)}.")
        if option.needs and option.needs not in chosen:
            raise Refusal(f"{each} needs the {option.needs} option. Add that too.")
        rules = option.apply(rules)
    return rules


# A view sent to a worker process carries its rules by name.
copyreg.pickle(Rules, lambda rules: (stored_rules, (rules.name, rules.options)))
