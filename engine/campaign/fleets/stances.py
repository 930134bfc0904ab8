"""A fleet's standing orders for battle: how they are set, and how they are put into words."""

from typing import get_args

from engine.campaign.model.format import FASTEST_APPROACH, Ground, Stance
from engine.campaign.model.state import Fleet, World
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick

GROUNDS: dict[str, Ground] = {
    **dict.fromkeys(("deep", "space", "deep space", "in deep space", "in space"), "deep space"),
    **dict.fromkeys(("planet", "the planet", "at planet", "at the planet"), "planet"),
}
STANCE_WORDS: dict[Stance, str] = {
    "attack": "attacks any enemy that it meets",
    "hold": "fights only if it is attacked",
    "withdraw": "withdraws if it is attacked",
}


def take_stance(world: World, fleet: Fleet, stance: Stance, place: str) -> str | None:
    """`place` may name a ground to hold, or a system or a planet. Returns the system, if it names one."""
    fleet.stance, fleet.target, fleet.stood_off = stance, "", ""
    if ground := next((ground for words, ground in GROUNDS.items() if fold(words) == fold(place)), None):
        if stance != "hold":
            raise Refusal("Only a defender chooses its ground, as in: defend deep space.")
        fleet.ground = ground
        return None
    if fold(place) in ("", "here"):
        return None
    system = world.stars.named(place)
    if stance == "attack" and not fold(system).startswith(fold(place)):
        fleet.target = world.stars.planet_named(system, place)
    return system


def stance_named(typed: str) -> Stance:
    names: dict[str, Stance] = {stance: stance for stance in get_args(Stance)}
    return pick(typed, names | {"defend": "hold"}, "stance called")


def set_approach(fleet: Fleet, typed: str) -> None:
    """With no figure, the fleet goes back to the usual speed."""
    words = [word for word in typed.casefold().split() if word not in ("at", "speed")]
    if words in ([], ["usual"]):
        fleet.approach = None
    elif len(words) == 1 and words[0] in map(str, range(FASTEST_APPROACH + 1)):
        fleet.approach = int(words[0])
    else:
        raise Refusal(f"Give a speed from 0 to {FASTEST_APPROACH}, in the base game's hexes, as in: approach 8.")


def particulars(fleet: Fleet) -> list[str]:
    """Returns the standing orders that go with its stance, where they are not the usual ones."""
    found = []
    if fleet.target:
        found.append(f"goes for {fleet.target}")
    if fleet.stood_off and fleet.stance == "attack":
        found.append("stands off here until it is told to attack")
    if fleet.ground == "deep space":
        found.append("meets attackers in deep space")
    if fleet.approach is not None:
        found.append(f"approaches at speed {fleet.approach}")
    if fleet.fights_all:
        found.append("fights every battle in a thread")
    return found


def stance_of(fleet: Fleet) -> str:
    return "guards its station" if fleet.has_station else STANCE_WORDS[fleet.stance]


def stance_words(fleet: Fleet) -> str:
    return ", ".join([stance_of(fleet), *particulars(fleet)])
