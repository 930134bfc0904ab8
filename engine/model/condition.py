"""A ship's damage and spent ammunition, as it is carried into or out of a battle."""

from collections import Counter
from typing import Annotated, NamedTuple

from msgspec import Meta

from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.model.ships import Ship
from engine.model.tables import FAULTS, Count, Figures
from engine.space.geometry import Point

# A class may list 40 magazines of 99. Under salvos they are split into arrays, each of which can be knocked out.
MOST_ROUNDS = 4000
# A GM can bring back a ship that has met one of these fates.
RECOVERABLE = ("destroyed", "disengaged")


class ShipCondition(Figures, frozen=True):
    """Whatever is left out stays as it is."""

    hull: Annotated[int, Meta(ge=1)] | None = None
    adf: Count | Annotated[float, Meta(ge=0)] | None = None
    mr: Count | None = None
    rounds: dict[str, Annotated[int, Meta(ge=0, le=MOST_ROUNDS)]] = {}  # left aboard, by code
    out: Annotated[tuple[str, ...], Meta(max_length=MOST_ROUNDS)] = ()  # a code for each mount, or a fault


class ShipChange(NamedTuple):
    """A GM's edit, in the battle's own units. Whatever is left out stays as it is."""

    at: Point | None = None
    facing: int | None = None
    speed: int | None = None
    velocity: Point | None = None
    repaired: tuple[str, ...] = ()
    condition: ShipCondition = ShipCondition()

    @property
    def sets_motion(self) -> bool:
        return self.speed is not None or self.velocity is not None


def condition_of(ship: Ship) -> ShipCondition:
    systems = [*ship.weapons, *ship.defences.values()]
    rounds: Counter[str] = Counter()
    for system in systems:
        if system.rounds is not None:
            rounds[system.code] += system.rounds
    out = (*(system.code for system in systems if system.out), *ship.faults)
    return ShipCondition(ship.hull, ship.adf, ship.mr, dict(rounds), out)


def apply_condition(ship: Ship, condition: ShipCondition) -> None:
    for figure in ("hull", "adf", "mr"):
        value, most = getattr(condition, figure), getattr(ship.design, figure)
        if value is not None:
            if value > most:
                raise Refusal(f"{ship.tag} cannot have {figure} {value}: its class has {most}.")
            setattr(ship, figure, value)
    systems = [*ship.weapons, *ship.defences.values()]
    magazines = {system.code: system.code for system in systems if system.full is not None}
    for typed, rounds in condition.rounds.items():
        _load(ship, pick(typed, magazines, f"magazine on {ship.tag} called"), rounds)
    breakable = {name: name for name in (*(system.code for system in systems), *FAULTS)}
    for typed in condition.out:
        knock_out(ship, pick(typed, breakable, f"system on {ship.tag} called"))


def knock_out(ship: Ship, system: str) -> bool:
    """Disables one mount or starts a fault. Returns False if there was nothing left to break."""
    if system in FAULTS:
        if system in ship.faults:
            return False
        ship.faults.append(system)
    elif working := [mount for mount in ship.systems(system) if not mount.out]:
        working[0].out = True
    else:
        return False
    if ship.screen and not ship.can_use(ship.screen):
        ship.screen = None
    return True


def _load(ship: Ship, code: str, rounds: int) -> None:
    mounts = ship.systems(code)
    room = sum(mount.full or 0 for mount in mounts)
    if rounds > room:
        raise Refusal(f"{ship.tag} has room for {room} {code}, not {rounds}.")
    for mount in mounts:
        mount.rounds = min(rounds, mount.full or 0)
        rounds -= mount.rounds
