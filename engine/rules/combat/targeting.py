"""A ship's gunners obeying its fire orders, or their own judgement, from their side's view."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from math import ceil, hypot, inf
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.model.events import Odds
from engine.model.notes import Obstacle
from engine.model.orders import Fire, Gunnery, Limits, ShootSeekers
from engine.model.ships import Craft, Seeker, Ship, System
from engine.model.tables import WeaponType
from engine.model.view import View
from engine.rules.combat.odds import assess, best_shot, chance, stray, unready
from engine.rules.combat.scope import Scope, Sweep
from engine.rules.standing_orders import active_order, holds, in_force
from engine.space.geometry import Point

FIRE_AT_WILL = Fire()
OUT_OF_BEARING: tuple[Obstacle, ...] = ("range", "arc", "blocked")


class Patience(NamedTuple):
    """Gunners may hold a shot for a better chance. This says whether they can, and how things move until then."""

    motion: Callable[[Craft], tuple[float, float]]
    can_wait: Callable[[System, WeaponType], bool]


@dataclass
class Phase:
    weapons: frozenset[str]
    spots: dict[str, Sequence[Point]] | None = None  # defensive fire: the only targets, each with its path
    patience: Patience | None = None


class Choice(Struct, frozen=True, gc=False):
    mount: int
    target: Craft
    spot: Point
    odds: Odds
    rounds: int
    aim: str | None
    rule: Fire


class Gunners:
    """One ship's choice of shots at one moment."""

    def __init__(self, view: View, ship: Ship, phase: Phase, sweep: Sweep, seekers: str) -> None:
        self.view, self.ship, self.phase, self.sweep, self.seekers = view, ship, phase, sweep, seekers
        self.rules: list[Fire] = []
        self.limits: list[Gunnery] = []
        for order in in_force(view, ship, Gunnery):
            if not isinstance(order, Fire):
                self.limits.append(order)
            elif order.after is None or (phase.spots is None and order.after >= ship.flown):
                self.rules.append(order)
        self._shares = self._share_mounts() if len(self.rules) > 1 else {}
        self._waiting: set[int] = set()  # mounts that hold their shot for a better one
        self._spent: dict[str, int] = {}
        self._aboard: dict[str, int] = {}
        self._sent: dict[Hashable, int] = {}  # rounds, by the salvo that they belong to

    def volley(self, mounts: list[int]) -> list[tuple[Ship, Choice]]:
        """Mounts that are alike in all that bears on their choice make it once."""
        ship, shots = self.ship, []
        manned = [gunner.mount for gunner in ship.crew.gunners]
        chosen: dict[Hashable, Choice | None] = {}
        for mount in mounts:
            system = ship.weapons[mount]
            spent = self._spent.get(system.code, 0)
            kind: Hashable = mount if mount in manned else (system.code, system.shots, system.rounds, spent)
            if mount in self._shares:
                kind = kind, *map(id, self._shares[mount])
            if kind not in chosen:
                choice = chosen[kind] = self._aim(mount)
            elif choice := chosen[kind]:
                odds = replace(choice.odds, modifiers=dict(choice.odds.modifiers))
                choice = replace(choice, mount=mount, odds=odds)
            if choice:
                shots.append((ship, choice))
                if system.rounds is not None:
                    self._spent[system.code] = spent + choice.rounds
                    salvo = self._salvo(system.code, choice.rule, choice.target)
                    self._sent[salvo] = self._sent.get(salvo, 0) + choice.rounds
        return shots

    def _aim(self, mount: int) -> Choice | None:
        code = self.ship.weapons[mount].code
        weapon, rules = self.view.tables.weapons[code], self.rules_of(mount)
        seekers = self.seekers if weapon.kind == "beam" else "never"
        reach, most = _generous_reach(self.view, weapon), self.sweep.scope.most_weighed
        if seekers == "first" and not rules[0].hold and (choice := self._at_seekers(mount, reach, most)):
            return choice
        for rule in rules:
            if rule.hold or (rule.after is not None and rule.after != self.ship.flown):
                return None
            targets = self._named(rule) if rule.targets else self._likely(weapon, reach, ceil(most / len(rules)))
            if choice := self._first(mount, rule, targets):
                return choice
            if mount in self._waiting and mount in self._shares:
                return None
        if weapon.kind != "beam" or rule.when:
            return None
        # Beams cost nothing, so they do not idle while a named target is out of reach.
        if rule.targets and (choice := self._first(mount, FIRE_AT_WILL, self._likely(weapon, reach, most))):
            return choice
        return self._at_seekers(mount, reach, most) if seekers == "last" else None

    def rules_of(self, mount: int) -> list[Fire]:
        """The orders that one mount tries, in turn."""
        return self._shares.get(mount) or self.governing(self.ship.weapons[mount].code)

    def _share_mounts(self) -> dict[int, list[Fire]]:
        """Orders for the same weapons that name different targets share those weapons' mounts (B8)."""
        if sum(bool(rule.targets) for rule in self.rules) < 2:
            return {}
        governing = {code: self.governing(code) for code in {system.code for system in self.ship.weapons}}
        groups: dict[str | None, list[int]] = {}
        for mount, system in enumerate(self.ship.weapons):
            # A mount that has fired its last round keeps its place until the turn ends, so that no other shifts.
            usable = not system.out and (system.rounds != 0 or system.shots)
            if usable and self.view.tables.weapons[system.code].kind in ("beam", "rocket"):
                groups.setdefault(governing[system.code][0].weapon, []).append(mount)
        shares: dict[int, list[Fire]] = {}
        for mounts in groups.values():
            shares |= self._deal(governing[self.ship.weapons[mounts[0]].code], mounts)
        return shares

    def _deal(self, rules: list[Fire], mounts: list[int]) -> dict[int, list[Fire]]:
        """Each order gets a mount, then a large salvo gets more, and the rest go round."""
        tables, named = self.view.tables, [rule for rule in rules if rule.targets]
        if len(named) < 2:
            return {}
        places = named.copy()
        for rule in named:
            places += [rule] * (ceil((self._limits(rule).salvo or 1) / tables.combat.array_size) - 1)
        spare = named[len(mounts) :] + [rule for rule in rules if not rule.targets]
        shares = {}
        for mount, own in zip(mounts, cycle(places)):
            is_beam = tables.weapons[self.ship.weapons[mount].code].kind == "beam"
            # Ammunition waits for its own target, but a beam may as well help with the others.
            shares[mount] = [own, *([rule for rule in rules if rule is not own] if is_beam else spare)]
        return shares

    def governing(self, code: str) -> list[Fire]:
        """The orders that govern a weapon: the winning one, and those of equal rank."""
        rules = [rule for rule in self.rules if rule.weapon in (None, code)]
        if len(rules) < 2:
            return rules or [FIRE_AT_WILL]
        top = rules[0]
        rank = top.weapon, top.trigger, top.minutes, top.after
        return [rule for rule in rules if (rule.weapon, rule.trigger, rule.minutes, rule.after) == rank]

    def _likely(self, weapon: WeaponType, reach: float, most: int) -> Iterator[Ship]:
        return islice(self.sweep.best_first(reach, weapon.forward), most)

    def _at_seekers(self, mount: int, reach: float, most: int) -> Choice | None:
        near = (seeker for distance, seeker in self._seekers[:most] if distance <= reach)
        return self._first(mount, FIRE_AT_WILL, near)

    @cached_property
    def _seekers(self) -> list[tuple[float, Seeker]]:
        """The hostile seekers that the ship might reach, the nearest first."""
        geometry, at = self.view.geometry, self.ship.at
        near = self.view.hostile_seekers.around([at], self.ship.reach(self.view.tables) * geometry.scale)
        return sorted(((geometry.distance(at, seeker.at), seeker) for seeker in near), key=itemgetter(0))

    def _named(self, rule: Fire) -> Iterator[Craft]:
        for tag in rule.targets:
            ship = self.view.ships.get(tag)
            if ship and ship.targetable:
                yield ship
            elif not ship and tag in self.view.seekers:
                yield self.view.seekers[tag]

    def _first(self, mount: int, rule: Fire, targets: Iterable[Craft]) -> Choice | None:
        """The first target that the rule allows, passing over one whose screen blunts this weapon."""
        limits = self._limits(rule) if self.limits else rule
        patience = self.phase.patience
        blunted = None
        for target in targets:
            choice = self._try(mount, rule, limits, target)
            if choice is None:
                continue
            if (
                patience
                and not (limits.when or rule.minutes or rule.after is not None)
                and self._waits(patience, choice)
            ):
                self._waiting.add(mount)
                return None
            if not choice.odds.halved or rule.targets or blunted:
                return blunted if blunted and choice.odds.halved else choice
            blunted = choice
        return blunted

    def _limits(self, rule: Fire) -> Gunnery:
        """A rule's own limits, with the ship's general ones where it sets none."""
        limits: Gunnery = rule
        for order in self.limits:
            keep = order.keep if limits.keep is None else limits.keep
            limits = Limits(limits.when or order.when, keep, limits.salvo or order.salvo, limits.aim or order.aim)
        return limits

    def _try(self, mount: int, rule: Fire, limits: Gunnery, target: Craft) -> Choice | None:
        view, ship, spots = self.view, self.ship, self.phase.spots
        system = ship.weapons[mount]
        reach = self._believed_reach(system, rule, target)
        if spots is None:
            spot, odds = target.at, assess(view, ship, mount, target, None, limits.aim, reach)
        elif best := best_shot(view, ship, mount, target, spots.get(target.tag, ()), limits.aim, reach):
            spot, odds = best
        else:
            return None
        if not isinstance(odds, Odds):
            return None
        if limits.when and not holds(view, ship, limits.when, {"range": odds.range, "odds": chance(view.tables, odds)}):
            return None
        rounds = 1 if system.rounds is None else self._rounds(system, rule, limits, target, odds)
        return Choice(mount, target, spot, odds, rounds, limits.aim, rule) if rounds > 0 else None

    def _rounds(self, system: System, rule: Fire, limits: Gunnery, target: Craft, odds: Odds) -> int:
        """How much ammunition this shot is worth."""
        view, code = self.view, system.code
        weapon = view.tables.weapons[code]
        if self._scruple(code, rule, limits, target, odds):
            return 0
        if code not in self._aboard:
            self._aboard[code] = sum(mount.rounds or 0 for mount in self.ship.systems(code) if not mount.out)
        aboard, spent = self._aboard[code], self._spent.get(code, 0)
        to_hit = chance(view.tables, odds)
        sent = self._sent.get(self._salvo(code, rule, target), 0)
        wanted = view.rules.launchers.rounds_wanted(view.tables, weapon, target, to_hit, limits.salvo, sent)
        return max(0, min(wanted, system.rounds or 0, aboard - spent - (limits.keep or 0)))

    def _scruple(self, code: str, rule: Fire, limits: Gunnery, target: Craft, odds: Odds) -> Obstacle | None:
        """Why gunners would save a round, unless the captain has named both weapon and target."""
        view, insisted = self.view, rule.weapon and rule.targets
        if not (insisted or limits.when or limits.aim) and odds.total < view.tables.defaults.fair_odds:
            return "poor-odds"
        if not insisted and (bystander := stray(view, self.ship, code, target)) and not view.is_enemy(bystander):
            return "friend-in-path"
        return None

    def is_held_back(self, rule: Fire) -> bool:
        """Whether the captain's own `when` may be what keeps an order from firing."""
        when = self._limits(rule).when
        tests_the_shot = any(test.of is None and test.subject in ("range", "odds") for test in when)
        return tests_the_shot or not holds(self.view, self.ship, when)

    def obstacle(self, mount: int, rule: Fire) -> Obstacle | None:
        """Why a working mount has a shot at none of an order's targets just now."""
        found = [self._obstacle(mount, rule, target) for target in self._named(rule)]
        if found:
            return found[0] if all(found) else None
        ships = filter(None, map(self.view.ships.get, rule.targets))
        return "sheltered" if any(ship.fate == "present" for ship in ships) else "unseen"

    def _obstacle(self, mount: int, rule: Fire, target: Craft) -> Obstacle | None:
        system, limits = self.ship.weapons[mount], self._limits(rule)
        odds = assess(self.view, self.ship, mount, target, None, limits.aim, self._believed_reach(system, rule, target))
        if not isinstance(odds, Odds):
            return next(each for each in OUT_OF_BEARING if each == odds.cause)
        return None if system.rounds is None else self._scruple(system.code, rule, limits, target, odds)

    def _salvo(self, code: str, rule: Fire, target: Craft) -> Hashable:
        """An order that gives a target or a size is one salvo. Otherwise each target gets its own."""
        return code, id(rule) if rule.targets or self._limits(rule).salvo else target.tag

    def _believed_reach(self, system: System, rule: Fire, target: Craft) -> float:
        """A captain who names weapon and target has judged the range. Otherwise the gunners do."""
        view = self.view
        reach = view.tables.weapons[system.code].range * view.geometry.scale
        if rule.weapon and rule.targets:
            return view.rules.ranging.captains_reach(reach)
        return view.rules.ranging.gunners_reach(reach, self.ship, target)

    def _waits(self, patience: Patience, choice: Choice) -> bool:
        geometry, ship, target = self.view.geometry, self.ship, choice.target
        system = ship.weapons[choice.mount]
        weapon = self.view.tables.weapons[system.code]
        if not patience.can_wait(system, weapon):
            return False
        (x, y), (other_x, other_y) = geometry.xy(ship.at), geometry.xy(target.at)
        (dx, dy), (other_dx, other_dy) = patience.motion(ship), patience.motion(target)
        gap = other_x + other_dx - x - dx, other_y + other_dy - y - dy
        if hypot(*gap) >= hypot(other_x - x, other_y - y) - 1e-9:
            return False
        return not weapon.forward or bool(geometry.arc((0, 0), ship.facing, geometry.from_xy(*gap)))


def _generous_reach(view: View, weapon: WeaponType) -> float:
    return view.rules.ranging.longest_try(weapon.range * view.geometry.scale)


def choose_shots(view: View, ships: Iterable[Ship], phase: Phase) -> Iterator[tuple[Ship, Choice]]:
    """What some ships of one side fire."""
    scope = Scope(view, phase.spots)
    ranging, weapons = view.rules.ranging, view.tables.weapons
    reaches = {code: ranging.captains_reach(_generous_reach(view, weapons[code])) for code in phase.weapons}
    hunted, longest = bool(view.rules.seekers.targets(view)), max(reaches.values(), default=0)
    for ship in ships:
        loaded = [mount for mount, gun in enumerate(ship.weapons) if gun.code in reaches and gun.rounds != 0]
        if not loaded:
            continue
        sweep = Sweep(scope, ship)
        # The scope knows nothing of seekers, or of the neutrals and allies that an order may name.
        nearest = 0 if hunted or not view.only_enemies else sweep.nearest
        if nearest > longest:
            continue
        bearing = [mount for mount in loaded if nearest <= reaches[ship.weapons[mount].code]]
        if mounts := [mount for mount in bearing if not unready(view, ship, mount)]:
            seekers = _seeker_priority(view, ship) if hunted else "never"
            yield from Gunners(view, ship, phase, sweep, seekers).volley(mounts)


def _seeker_priority(view: View, ship: Ship) -> str:
    order = active_order(view, ship, ShootSeekers)
    return order.priority if order else "last"


def _ready(view: View, ship: Ship, weapons: frozenset[str]) -> dict[str, int]:
    """Finds one mount that can fire for each of these weapons."""
    found: dict[str, int] = {}
    for mount, system in enumerate(ship.weapons):
        if system.code in weapons and system.code not in found and not unready(view, ship, mount):
            found[system.code] = mount
    return found


def ready_reach(view: View, ship: Ship, weapons: frozenset[str]) -> float:
    """No weapon of these that is ready can hit anything further off."""
    ready = _ready(view, ship, weapons)
    return max((_generous_reach(view, view.tables.weapons[code]) for code in ready), default=-inf)


def sides_with_a_shot(view: View, ships: Iterable[Ship], phase: Phase) -> list[str]:
    """Lists the sides that have a weapon bearing on an enemy, whatever their orders."""
    scope = Scope(view, phase.spots)
    sides: list[str] = []
    for ship in ships:
        if ship.side not in sides and _has_a_shot(view, ship, phase, Sweep(scope, ship)):
            sides.append(ship.side)
    return sides


def _has_a_shot(view: View, ship: Ship, phase: Phase, sweep: Sweep) -> bool:
    ranging = view.rules.ranging
    for code, mount in _ready(view, ship, phase.weapons).items():
        weapon = view.tables.weapons[code]
        reach = ranging.captains_reach(weapon.range * view.geometry.scale)
        for target in sweep.best_first(ranging.captains_reach(_generous_reach(view, weapon)), forward=False):
            spots = [target.at] if phase.spots is None else phase.spots[target.tag]
            if view.relations.is_enemy(ship.side, target) and best_shot(view, ship, mount, target, spots, None, reach):
                return True
    return False
