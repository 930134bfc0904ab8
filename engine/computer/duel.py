"""One ship against its chosen foe, on scratch copies: the ground that every look-ahead shares."""

from dataclasses import replace as with_fields
from math import exp
from typing import NamedTuple

from msgspec.structs import replace

from engine.autopilot.tactics import Temper
from engine.computer.expected_damage import Guns
from engine.computer.strategy import can_steer
from engine.model.battle import Secrets
from engine.model.orders import FaceShip, Intercept, Order
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.stress import break_up_risk, risk_per_point
from engine.rules.kinematics.motion import Motion

PATIENCE = 4  # turns without a shot, after which it grows bolder
IDLE = 2  # turns without thrust, after which a foe is no longer expected to give chase
WRECK = 20  # what a ship's guns and crew add to its hull points, when it may break up


FLEET_ACTION = Temper(own_ordnance=1.3, its_ordnance=0.7, caution=0.6, mask=15, distance=1, speed=-0.3, next_turn=0.3)


class Plan(NamedTuple):
    worth: float
    orders: list[str]


def gives_chase(foe: Ship) -> bool:
    return bool(foe.design.weapons) and can_steer(foe)


def is_duel(view: View, foe: Ship, allies: int) -> bool:
    return gives_chase(foe) and not allies and len(view.enemies) == 1


class Duel:
    """The foe is expected to do the plain thing: intercept the nearest of this side's ships, or else face it."""

    def __init__(self, view: View, ship: Ship, foe: Ship, temper: Temper, effort: int, allies: int) -> None:
        """`effort` is how many moves may be tried; `allies` is how many other ships have the same foe."""
        self.view, self.ship, self.foe, self.effort = view, ship, foe, effort
        self.hunted = min(view.friends, key=lambda each: (view.geometry.distance(each.at, foe.at), each is not ship))
        idle = view.turn - foe.burned_in > IDLE and foe.thrust_left(view.turn + 1)
        self.its_goal = (FaceShip if idle else Intercept)(self.hunted.tag) if gives_chase(foe) else None
        quiet = view.turn - max(ship.attacked_in, foe.attacked_in) - PATIENCE
        nerve = self.nerve = (1 - (min(view.turn, view.turn_limit) / (view.turn_limit + 1)) ** 2) * 0.8 ** max(0, quiet)
        self.alone = is_duel(view, foe, allies)
        if not self.alone:
            # Fencing suits a duel. In a fleet action it only leaves the other ships to fight alone.
            temper = FLEET_ACTION._replace(caution=FLEET_ACTION.caution / (1 + allies), inertia=temper.inertia)
        odds = max(1, min(1.3, (foe.hull + WRECK) / (ship.hull + WRECK)))
        self.temper = temper._replace(caution=temper.caution * nerve * odds, speed=temper.speed * nerve)
        self.masks = [False, True] if ship.masked or ship.can_use("MS") else [False]
        self.mine = [Guns(view, replace(ship, masked=masked), foe, temper.own_ordnance) for masked in self.masks]
        self.theirs = [Guns(view, foe, replace(ship, masked=masked), temper.its_ordnance) for masked in self.masks]

    def seen_by(self, ship: Ship, other: Ship) -> View:
        """A view for a pilot, holding these two copies."""
        ships = {self.hunted.tag: self.hunted, ship.tag: ship, other.tag: other}
        order = [ship.side] * len(self.view.order_of_play)
        own = Secrets(sightings=self.view.own.sightings)
        return with_fields(self.view, side=ship.side, ships=ships, own=own, order_of_play=order)

    def start(self, ship: Ship) -> Motion:
        """A ship's state for a look-ahead, in which a lost ship always veers to the right."""
        return replace(self.view.rules.movement.state(self.view, ship), swerve=60)

    def reply(self, view: View, foe: Ship) -> list[Order]:
        return view.rules.pilot(view, foe, self.its_goal) if self.its_goal else []

    def strain_cost(self, points: int) -> float:
        risk = break_up_risk(self.ship, points * risk_per_point(self.ship))
        return risk / 100 * (self.ship.hull + WRECK) * self.temper.strain

    def standing(self, ship: Ship, foe: Ship) -> float:
        """What the ships' places and speeds at the horizon are worth."""
        geometry = self.view.geometry
        mine, its = self.view.drift(ship), self.view.drift(foe)
        speeds = min(24 * geometry.scale, geometry.distance((0, 0), mine) + geometry.distance((0, 0), its))
        return (self.temper.speed * speeds - self.temper.distance * geometry.distance(ship.at, foe.at)) / geometry.scale

    def both_alive(self, given: float, taken: float) -> float:
        """Roughly the chance that the fight is still on after this much expected damage."""
        return exp(-((given / (self.foe.hull + 5)) ** 2 + (taken / (self.ship.hull + 5)) ** 2) / 2)
