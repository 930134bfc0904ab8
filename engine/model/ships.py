"""Ships and what they launch. All of a record is known to whoever sees the ship; secrets live apart."""

from math import floor
from typing import Literal

from msgspec import Struct

from engine.model.ship_classes import ShipClass, split_system
from engine.model.tables import Tables
from engine.space.geometry import Point

Fate = Literal["due", "present", "destroyed", "disengaged", "safe", "surrendered"]


class System(Struct, omit_defaults=True):
    """One weapon mount or defence."""

    code: str
    rounds: int | None = None  # secret mines and seekers come off only once they are revealed
    full: int | None = None
    out: bool = False
    fired_at: int = 0  # on the battle's clock
    shots: int = 0  # this turn


class Gunner(Struct, frozen=True):
    name: str
    mount: int  # an index into the ship's weapons
    accuracy: int  # added to the gunner's column


class Crew(Struct, frozen=True, omit_defaults=True):
    """What the characters aboard add, in percent, with ability and difficulty already counted."""

    names: dict[str, str] = {}  # by station
    level: int = 0  # of the ship's own crew, in a campaign
    evasion: int = 0
    forward: int = 0
    extra_mr: int = 0  # the chance of one more hexside
    repair: int = 0
    stress: int = 0
    search: int | None = None  # find location, in place of the usual figure
    gunners: tuple[Gunner, ...] = ()


class Orbiting(Struct, frozen=True):
    planet: int  # an index into the battle's planets
    degrees: int = 60  # each turn; clockwise is positive


class Ledger(Struct):
    """An ion ship's stores under `ion-power`."""

    fuel: int
    seu: float
    panels: int
    draw: int  # SEU for one point of thrust


class Craft(Struct, kw_only=True, omit_defaults=True):
    """Anything that flies."""

    tag: str
    side: str
    at: Point
    facing: int = 0  # degrees clockwise from north; a multiple of 60 on hexes
    velocity: Point = (0, 0)  # under the vector and Newtonian rules
    speed: int = 0  # under the others
    adf: int | float = 0
    mr: int = 0
    track: list[Point] = []  # the corners of its last move
    thrust_used: int = 0  # this turn
    turns_used: int = 0
    surrendered: bool = False  # it flies on, but takes no more part (G12)

    def thrust_left(self, turn: int) -> int:
        """Whole points come free as a fractional ADF accrues (A20)."""
        return max(0, floor(self.adf * turn) - floor(self.adf * (turn - 1)) - self.thrust_used)


class Seeker(Craft, kw_only=True):
    launcher: str
    fuel: int = 0  # thrust points, under the vector rules
    age: int = 0  # turns of flight begun, under the others
    armed: bool = True  # false until its layer has got clear (D9)

    def thrust_left(self, turn: int) -> int:
        return min(self.fuel, super().thrust_left(turn))


class Mine(Struct, omit_defaults=True):
    side: str
    launcher: str
    at: Point
    velocity: Point = (0, 0)


class Ship(Craft, kw_only=True):
    name: str
    class_name: str
    design: ShipClass
    hull: int
    weapons: list[System]
    defences: dict[str, System]
    fate: Fate = "present"
    killed_by: str | None = None
    faults: list[str] = []  # keys of FAULTS
    ruined: list[str] = []  # repair jobs that now need a station
    crew: Crew = Crew()
    screen: str | None = None
    masked: bool = False
    mask_age: int = 0  # turns in orbit
    evading: bool = False
    dodged: bool = False  # it owes the price of an evasion
    strain: int = 0  # break-up risk run up this move
    flown: int = 0  # hexes so far this turn
    swerve: int = 0  # the forced turn of a navigation hit, in degrees
    swung: bool = False  # gravity has had its turn this pass
    pushed: bool = False  # the pilot has tried for an extra hexside this turn
    last_turns: list[tuple[float, int]] = []  # inches flown and degrees, for a navigation hit to repeat (D11)
    orbit: Orbiting | None = None
    docked_at: str | None = None
    docked_in: int = 0  # the turn
    attacked_in: int = 0
    rearmed: int = 0
    reloads: int | None = None  # how often a base cut off from supply can rearm each craft
    flight: str | None = None
    holds_course: bool = False
    window: bool = False
    reactor: bool = True
    exposed_in: int = 0  # the turn of its last shot, given or taken, which everyone sees
    unveiled_in: int = 0  # the turn of its last launch or mask, which no radar window hides
    burned_in: int = 0
    ledger: Ledger | None = None

    def thrust_left(self, turn: int) -> int:
        points = super().thrust_left(turn)
        if self.ledger:
            return min(
                points, self.ledger.fuel // max(1, self.design.engines), int(self.ledger.seu // self.ledger.draw)
            )
        return points if self.reactor or self.design.drive != "atomic" else 0

    @property
    def small(self) -> bool:
        """Fighters and scouts are small: they can evade, and shelter in a dock."""
        return self.design.kind in ("fighter", "scout")

    @property
    def present_or_due(self) -> bool:
        return self.fate in ("present", "due")

    @property
    def fighting(self) -> bool:
        """Whether the ship is present or due, and still takes its side's orders."""
        return self.present_or_due and not self.surrendered

    @property
    def lost(self) -> bool:
        return self.surrendered or self.fate in ("destroyed", "surrendered")

    @property
    def targetable(self) -> bool:
        return self.fate == "present" and not (self.docked_at and self.small)

    @property
    def solid(self) -> bool:
        """Whether the ship blocks fire and collides, on the table. Fighters never do (D6)."""
        return self.fate == "present" and not self.docked_at and self.design.kind != "fighter"

    @property
    def dcr(self) -> int:
        rating = self.design.dcr
        return ((rating + 1) // 2 if "DCR" in self.faults else rating) + self.crew.repair

    def systems(self, code: str) -> list[System]:
        if code in self.defences:
            return [self.defences[code]]
        return [weapon for weapon in self.weapons if weapon.code == code]

    def can_use(self, defence: str) -> bool:
        """Whether a screen, mask or ICM launcher is fitted, whole, loaded and powered."""
        system = self.defences.get(defence)
        return system is not None and not system.out and system.rounds != 0 and "power" not in self.faults

    def reach(self, tables: Tables) -> int:
        """The longest range of its working weapons, in the base game's hexes."""
        return max(
            (tables.weapons[gun.code].range for gun in self.weapons if not gun.out and gun.rounds != 0), default=0
        )


def commission(tag: str, name: str, side: str, class_name: str, design: ShipClass) -> Ship:
    """A new ship, at rest at the origin."""
    weapons, defences = (
        [System(code, rounds, rounds) for code, rounds in map(split_system, listed)]
        for listed in (design.weapons, design.defences)
    )
    return Ship(
        tag=tag,
        name=name,
        side=side,
        class_name=class_name,
        design=design,
        at=(0, 0),
        hull=design.hull,
        adf=design.adf,
        mr=design.mr,
        weapons=weapons,
        defences={system.code: system for system in defences},
    )


def split_into_arrays(ship: Ship, tables: Tables) -> None:
    """Under `salvos`, ten rounds become arrays of 4, 4 and 2 (B8)."""
    size, mounts = tables.combat.array_size, []
    for weapon in ship.weapons:
        if tables.weapons[weapon.code].arrays and weapon.full:
            loads = [min(size, weapon.full - filled) for filled in range(0, weapon.full, size)]
            mounts += [System(weapon.code, load, load) for load in loads]
        else:
            mounts.append(weapon)
    ship.weapons = mounts
