"""Newtonian movement: a rotation, one burn and another rotation, with mines that drift."""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.orders import Burn, Drop, Face, Forward, Order, Skim, Trim, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.mines import explode
from engine.rules.kinematics import newtonian as kinematics
from engine.rules.kinematics.gravity import first_crash
from engine.rules.kinematics.motion import Motion, Move, motion_of, rotated, step_of, turned
from engine.rules.losses import lose
from engine.rules.movement.base import ByVelocity, WholeMove
from engine.rules.movement.manoeuvres import (
    can_push,
    carry_out,
    drop_stores,
    extra_hexside,
    release_mask,
    tell_move,
    veer,
)
from engine.rules.movement.plot_checks import check_thrust
from engine.rules.play import Play
from engine.space.geometry import Point, add
from engine.space.places import Places

AFTER_THE_MOVE = 10**6
DODGE_ATTEMPTS = 12


class Newtonian(ByVelocity, WholeMove):
    words = (Face, Turn, Burn, Trim, Skim, Forward, Drop)
    example = "face NE, burn 3, face S"
    speed_step = 2  # B2
    gain = 2

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        """Steps before the burn come before the move; `fwd` marks a hex on the way for a drop or a shot."""
        stamped: list[Order] = []
        moved, marked = False, 0.0
        for order in plot:
            if isinstance(order, Burn | Trim):
                if any(isinstance(earlier, Face | Turn) and earlier.after for earlier in stamped):
                    raise Refusal(f"{craft.tag} can thrust one way a turn (B3). Write it as: {self.example}")
                moved = True
            elif isinstance(order, Forward):
                moved, marked = True, marked + order.distance
            if not moved:
                stamped.append(replace(order, after=0))
            elif marked and not isinstance(order, Face | Turn):
                stamped.append(replace(order, after=int(marked)))
            else:
                stamped.append(replace(order, after=AFTER_THE_MOVE))
        burn, trim = kinematics.plotted_thrust(plot)
        check_thrust(view, craft, burn + trim)
        # The plot is checked as it is written, whatever a navigation hit may make of it.
        motion = replace(self.state(view, craft), lost=False)
        before = kinematics.first_turn(motion, stamped)
        motion = kinematics.burned(turned(motion, before, 0), burn)
        after, hexes = kinematics.last_turn(motion, stamped), self.geometry.range(craft.at, motion.at)
        if marked > hexes:
            raise Refusal(f"{craft.tag} moves {hexes} hexes this turn, and its legs come to {marked:g}. Shorten them.")
        if sum(max(0, abs(degrees) // 60 - craft.mr) for degrees in (before, after)) > can_push(craft):
            raise Refusal(f"{craft.tag} turns at most {craft.mr * 60} degrees before its move, and as much after it.")
        return stamped

    def step(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 0) -> Move:
        motion = rotated(motion, kinematics.first_turn(motion, plot), motion.mr)
        burn, trim = kinematics.affordable_thrust(motion, plot)
        move = kinematics.fly(self.geometry, view.planets, motion, burn, trim, step_of(plot, Skim) is not None)
        if move.end.crashed:
            return move
        return replace(move, end=rotated(move.end, kinematics.last_turn(move.end, plot), motion.mr))

    def fly(self, play: Play, ship: Ship, plot: Sequence[Order]) -> Iterator[Point]:
        coasting = add(ship.at, ship.velocity), ship.velocity
        dodged, ship.dodged = ship.dodged, False
        before = motion_of(ship, play.battle.turn)
        aimed, burn, trim = _dodge(play, ship, before) if dodged else _set_out(play, ship, before, plot)
        move = kinematics.fly(play.geometry, play.battle.planets, aimed, burn, trim, step_of(plot, Skim) is not None)
        # The ship takes up its new velocity at once, but its place a hex at a time, since it may be shot on the way.
        carry_out(play, ship, before, replace(move.end, at=before.at, flown=before.flown))
        if not burn + trim:
            release_mask(play, ship)
        if move.bent:
            play.note(ship, "skimmed")
        drop_stores(play, ship, 0, *coasting)
        for at in move.path[1:]:
            yield at
            if ship.fate != "present":
                return
            ship.at, ship.flown = at, ship.flown + 1
            ship.track.append(at)
            if move.end.crashed and at == move.end.at:
                tell_move(play, ship)
                lose(play, ship, "destroyed", "planet")
                return
            drop_stores(play, ship, ship.flown, at, ship.velocity)
        drop_stores(play, ship, inf, ship.at, ship.velocity)
        if dodged:
            ship.facing = _any_way(play, ship, "facing")
        elif plot:
            arrived = motion_of(ship, play.battle.turn)
            carry_out(play, ship, arrived, _rotated(play, ship, arrived, kinematics.last_turn(arrived, plot)))


def _rotated(play: Play, ship: Ship, motion: Motion, degrees: int) -> Motion:
    return rotated(motion, degrees, ship.mr + extra_hexside(play, ship, degrees, ship.mr))


def _set_out(play: Play, ship: Ship, motion: Motion, plot: Sequence[Order]) -> tuple[Motion, int, int]:
    """The ship as it has turned to thrust, and the points of burn and of trim that it can manage."""
    if motion.veers:
        motion = replace(motion, swerve=veer(play, ship))
    motion = _rotated(play, ship, motion, kinematics.first_turn(motion, plot))
    thrust = kinematics.affordable_thrust(motion, plot)
    if thrust != kinematics.plotted_thrust(plot):
        play.warn(ship, "adf-short", adf=motion.thrust_left)
    return motion, *thrust


def _dodge(play: Play, ship: Ship, motion: Motion) -> tuple[Motion, int, int]:
    """An evasion's price is a random burn, in any direction that misses the planets (B6)."""
    burn = play.roll(motion.thrust_left, play.key(ship.tag, "evasion thrust")) if motion.thrust_left else 0
    for attempt in range(1, DODGE_ATTEMPTS + 1):
        aimed = turned(motion, _any_way(play, ship, f"direction {attempt}") - motion.facing, 1)
        if not first_crash(play.geometry, play.battle.planets, [motion.at, kinematics.burned(aimed, burn).at]):
            break
    play.note(ship, "evasion-burn", thrust=burn, facing=aimed.facing)
    return aimed, burn, 0


def _any_way(play: Play, ship: Ship, what: str) -> int:
    return 60 * (play.roll(6, play.key(ship.tag, f"evasion {what}")) - 1)


def drift_stores(play: Play) -> None:
    """Mines and dormant seekers keep their layer's velocity, and a mine catches what it drifts across."""
    secrets, geometry = play.battle.secrets[play.battle.order_of_play[play.battle.round]], play.geometry
    for seeker in secrets.dormant.values():
        seeker.at = add(seeker.at, seeker.velocity)
    prey = (ship for ship in play.present() if ship.targetable and play.battle.relations.is_enemy(play.mover, ship))
    enemies = Places(geometry, prey)
    for mine in [mine for mine in secrets.mines if any(mine.velocity)]:
        start, mine.at = mine.at, add(mine.at, mine.velocity)
        if crossed := [ship for ship in enemies.passed((start, mine.at), 0) if ship.at != start]:
            caught = Places(geometry, crossed).nearest(start)
            mine.at = caught[0].at
            explode(play, mine, caught)


def end_evasions(play: Play) -> None:
    """An evasion is good for its game turn (B6)."""
    for ship in play.present():
        ship.evading = False
