"""The orders that need no look-ahead: screens, ICMs, evasion, aimed shots, repairs, seekers and mines."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from engine.computer.firepower import SYSTEM_HIT, USUAL_TURNS, Firepower
from engine.model.orders import LaunchSeeker
from engine.model.ships import Ship
from engine.model.tables import COLUMNS, MINE, SCREENS, SEEKER
from engine.model.view import View
from engine.rules.combat.defence import has_icms
from engine.rules.combat.mines import aboard
from engine.rules.combat.odds import column
from engine.rules.combat.repair import jobs
from engine.space.geometry import turn_between

ICMS_A_SHOT = 4
EVADE_AT = 45  # percent
# These are in base hexes.
SEEKER_RANGE = 14
MINE_RANGE = 10
STRIKE = 8  # how far an enemy can be expected to come in one move
CLEARANCE = 5  # between a seeker and its own side, since it chases friend and foe alike
SEEKER_DRIFT = 7  # the most relative speed that a steered seeker is sure to make up
HULL_A_SEEKER = 20


class Doctrine:
    def __init__(self, view: View, firepower: Firepower) -> None:
        self.view, self.firepower, self.weapons = view, firepower, view.tables.weapons
        self.threats = self._threats()
        self._screens: dict[tuple[tuple[str, ...], bool, bool], str | None] = {}

    def orders(self, ship: Ship, foe: Ship | None) -> Iterator[str]:
        if foe:
            yield from self._screen_orders(ship)
            yield from self._defences(ship)
            yield from self._ordnance(ship, foe)
        yield from self._repairs(ship)

    def screen(self, ship: Ship) -> str | None:
        """The screen that a ship starts this move with."""
        return self._best_screen(ship, near=not self._switches_screens and self._in_striking_distance(ship))

    def should_aim(self, code: str, foe: Ship, hexes: int) -> bool:
        """A beam that mostly breaks systems is aimed at the hull, once the foe is too near death to miss them."""
        combat, weapon = self.view.tables.combat, self.weapons[code]
        damage, breaks = self.firepower.damage[code]
        odds = weapon.to_hit[COLUMNS[column(weapon, foe)]] - combat.diffusion * hexes
        plain = odds * (damage + breaks * SYSTEM_HIT * min(1, foe.hull / (3 * weapon.damage.average)))
        return weapon.kind == "beam" and odds > 0 and (odds - combat.aimed_shot) * weapon.damage.average > plain

    def seekers_to_wake(self) -> list[str]:
        """Those with an enemy much nearer than any friend, that it has a fair chance to catch."""
        view, geometry, woken = self.view, self.view.geometry, []
        prey = [foe for foe in view.enemies if foe.design.kind != "station"]
        for seeker in view.own.dormant.values() if prey else ():
            to_foe = min(geometry.distance(seeker.at, foe.at) for foe in prey) / geometry.scale
            if to_foe <= CLEARANCE + 1 and all(
                geometry.distance(seeker.at, ship.at) >= (to_foe + CLEARANCE) * geometry.scale
                for ship in self._to_spare()
            ):
                woken.append(seeker.tag)
        return woken

    def _to_spare(self) -> Iterator[Ship]:
        ships = (*self.view.friends_and_allies, *self.view.neutrals)
        return (ship for ship in ships if ship.targetable and ship.design.kind != "station")

    def _threats(self) -> Counter[str]:
        """The enemy's working weapons by code: mounts for beams, and rounds for the rest."""
        found = Counter[str]()
        for foe in self.view.enemies:
            for gun in foe.weapons:
                found[gun.code] += 0 if gun.out else 1 if gun.rounds is None else gun.rounds
        found[SEEKER] += len(self.view.hostile_seekers.things)
        return +found

    @property
    def _switches_screens(self) -> bool:
        """Whether a trigger can change screens in mid-turn, as the range closes."""
        view = self.view
        return bool(view.minute and view.ruler) and view.rules.timing.may_change_screens(1)

    @property
    def _rocket_range(self) -> int:
        ranges = (self.weapons[code].range for code in self.threats if self.weapons[code].kind == "rocket")
        return (max(ranges, default=0) + 1) * self.view.geometry.scale

    def _in_striking_distance(self, ship: Ship) -> bool:
        view = self.view
        moves = view.geometry.range((0, 0), view.drift(ship)) + STRIKE * view.geometry.scale
        return view.range_to_enemy(ship.at) <= self._rocket_range + moves

    def _screen_orders(self, ship: Ship) -> Iterator[str]:
        if not any(map(ship.can_use, SCREENS)):
            return
        screen = self.screen(ship)
        if screen or ship.screen:
            yield _raising(screen)
        if self._switches_screens and (near := self._best_screen(ship, near=True)) != screen:
            yield f"if range <= {self._rocket_range} then {_raising(near)}"

    def _best_screen(self, ship: Ship, near: bool) -> str | None:
        """The screen that lets the least damage through, counting what each one draws in."""
        fitted = tuple(filter(ship.can_use, SCREENS))
        near = near or bool(self.view.hostile_seekers.things)

        def damage(screen: str | None) -> float:
            screened, total = replace(ship, screen=screen, masked=False), 0.0
            for code, count in self.threats.items():
                weapon = self.weapons[code]
                defence = column(weapon, screened)
                # A beam fires all the time, and a round only once in a fight.
                shots = self.firepower.shots[0] if weapon.kind == "beam" else 1 / USUAL_TURNS if near else 0
                total += float(count * shots * weapon.to_hit[COLUMNS[defence]] * self.firepower.hit(code, defence))
            return total

        if (key := (fitted, "RH" in ship.defences, near)) not in self._screens:
            self._screens[key] = min((None, *fitted), key=damage)
        return self._screens[key]

    def _defences(self, ship: Ship) -> Iterator[str]:
        view = self.view
        if has_icms(ship):
            yield from self._icms(ship.defences["ICM"].rounds or 0)
            near = (other for other in view.friends_and_allies if other.at == ship.at and not other.design.weapons)
            if ward := next((other for other in near if other is not ship), None):
                yield f"cover {ward.tag}"
        hunted = any(self.weapons[code].evaded_as in ("torpedo", "seeker") for code in self.threats)
        # On the table evasion costs half the move, which is worse than the torpedo.
        if ship.small and hunted and not view.rules.evasion.with_move:
            yield f"evade if risk >= {EVADE_AT}"

    def _icms(self, rounds: int) -> Iterator[str]:
        """ICMs do the same good whenever they are spent, so they go early, on the worst that the enemy still has."""

        def saved(code: str) -> float:
            return self.weapons[code].per_icm * self.weapons[code].damage.average

        keep = 0
        for code in sorted(filter(saved, self.threats), key=saved, reverse=True):
            if keep < rounds:
                count = min(ICMS_A_SHOT, rounds - keep)
                yield f"icm {count} v {code}" + (f" keep {keep}" if keep else "")
            # A seeker or a mine may never come, so none is held back for it.
            keep += ICMS_A_SHOT * min(2, self.threats[code]) if self.weapons[code].range else 0

    def _repairs(self, ship: Ship) -> Iterator[str]:
        """With the enemy in sight, guns come before the drive and the hull."""
        waiting = jobs(ship)
        beams = [job for job in waiting if job in self.weapons and self.weapons[job].kind == "beam"]
        beams.sort(key=lambda code: -self.weapons[code].damage.average)
        first = [*beams, *(job for job in waiting if job == "control")]
        if first and self.view.enemies and waiting[0] not in (first[0], "fire"):
            yield f"repair {first[0]}"

    def _ordnance(self, ship: Ship, foe: Ship) -> Iterator[str]:
        view, geometry = self.view, self.view.geometry
        hexes = geometry.distance(ship.at, foe.at) / geometry.scale
        if ship.docked_at:
            return
        if hexes <= SEEKER_RANGE and (seekers := aboard(view, ship, SEEKER)):
            if not view.rules.takes(LaunchSeeker):
                if self._can_leave_a_seeker(ship, foe):
                    yield "drop seeker"
            elif self._seeker_can_catch(ship, foe):
                yield from [f"launch seeker at {foe.tag}"] * min(seekers, 1 + foe.hull // HULL_A_SEEKER)
        if hexes <= MINE_RANGE and aboard(view, ship, MINE) and all(mine.at != ship.at for mine in view.own.mines):
            yield "mine"

    def _seeker_can_catch(self, ship: Ship, foe: Ship) -> bool:
        geometry, speed = self.view.geometry, self.view.tables.seekers.launch_speed
        launched = geometry.ahead(ship.velocity, ship.facing + ship.design.seeker_tube, speed)
        return geometry.distance(launched, foe.velocity) <= SEEKER_DRIFT

    def _can_leave_a_seeker(self, ship: Ship, foe: Ship) -> bool:
        """A dropped seeker takes the nearest ship, so it is left only for a pursuer, and well clear of the others."""
        geometry, drift = self.view.geometry, self.view.drift(ship)
        astern = abs(turn_between(geometry.bearing((0, 0), drift), geometry.bearing(ship.at, foe.at))) > 90
        others = (other for other in self._to_spare() if other is not ship)
        return (
            astern
            and geometry.range((0, 0), drift) >= CLEARANCE * geometry.scale
            and all(geometry.distance(other.at, ship.at) >= 2 * CLEARANCE * geometry.scale for other in others)
        )


def _raising(screen: str | None) -> str:
    return f"raise {screen}" if screen else "lower screens"
