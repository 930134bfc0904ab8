"""The steps that start and finish a move, and the move itself where sides alternate."""

from math import inf

from engine.model.orders import Raise, Reactor, Window
from engine.model.ships import Ship
from engine.rules.combat.gunnery import MoveFire
from engine.rules.combat.stress import check_hull
from engine.rules.kinematics.gravity import leaves_orbit
from engine.rules.kinematics.motion import motion_of
from engine.rules.lapsing import lapse_after_move
from engine.rules.movement.base import WholeMove
from engine.rules.movement.docks import launch, settle
from engine.rules.movement.manoeuvres import plot_of, steering, tell_move
from engine.rules.movement.planets import carry_round, enter_orbit
from engine.rules.play import Play
from engine.rules.power import can_raise
from engine.rules.standing_orders import active_order, goal_of


def make_ready(play: Play) -> None:
    """Screens, windows and reactors are set, and fighters launched, before anything moves."""
    told = play.told_to(Raise) | play.told_to(Window) | play.told_to(Reactor)
    for ship in play.movers():
        if ship.screen or ship.window or not ship.reactor or ship.tag in told:
            _set_switches(play, ship)
    launch(play)


def _set_switches(play: Play, ship: Ship) -> None:
    view = play.view(ship.side)
    order = active_order(view, ship, Raise)
    screen = order.screen if order and order.screen and can_raise(ship, order.screen) else None
    if screen != ship.screen and play.rules.timing.may_change_screens(play.battle.round):
        ship.screen = screen
        if screen:
            play.note(ship, "screen-raised", system=screen)
        else:
            play.note(ship, "screen-lowered")
    if play.rules.takes(Reactor):
        window, reactor = active_order(view, ship, Window), active_order(view, ship, Reactor)
        switches = bool(window and window.on), not reactor or reactor.on
        if switches != (ship.window, ship.reactor):
            ship.window, ship.reactor = switches
            play.note(ship, "switched", window=ship.window, reactor=ship.reactor, secret=True)


def move_side(movement: WholeMove, play: Play) -> None:
    """Orbiting ships go first; the rest follow one at a time, in the order that the sheet named them (C7)."""
    ships = play.movers()
    view = play.view(play.mover)
    # Only orders to move count, or a ship's place in the order would betray a secret one.
    steered = {ship.tag for ship in ships if steering(view, ship) or goal_of(view, ship)}
    named = {tag: place for place, tag in enumerate(view.own.orders) if tag in steered}
    for ship in ships:
        ship.track = [ship.at]
    settle(play, [ship for ship in ships if ship.orbit])  # before a base moves on
    fire = play.rules.move_fire(play)
    asked = sorted(ships, key=lambda ship: (not ship.orbit, named.get(ship.tag, inf)))
    for ship in movement.in_order(play.view(play.mover), asked):
        if ship.fate == "present" and not ship.docked_at:
            _move(movement, play, ship, fire)
    for ship in ships:
        if ship.fate == "present" and ship.docked_at:
            fire.exchange(ship, None)
    finish_moves(play)


def _move(movement: WholeMove, play: Play, ship: Ship, fire: MoveFire) -> None:
    if play.battle.planets:
        enter_orbit(play, ship)
    before = ship.facing, ship.speed, ship.velocity
    plot = plot_of(play.view(ship.side), ship)
    if ship.orbit and not leaves_orbit(motion_of(ship, play.battle.turn), plot):
        carry_round(play, ship)
    out_of_range = fire.hexes_to_contact(ship)
    for heading_for in movement.fly(play, ship, plot):
        if ship.flown >= out_of_range:
            fire.exchange(ship, heading_for)
            if ship.fate != "present":
                tell_move(play, ship)
            out_of_range = ship.flown + fire.hexes_to_contact(ship)
    if ship.fate == "present":
        if len(ship.track) > 1 or (ship.facing, ship.speed, ship.velocity) != before:
            tell_move(play, ship)
        settle(play, [ship])
        fire.exchange(ship, None)


def finish_moves(play: Play) -> None:
    """Checks each hull, and clears what the move used up."""
    for ship in play.movers():
        check_hull(play, ship)
        ship.thrust_used = ship.turns_used = ship.flown = ship.swerve = 0
        ship.pushed = False
        # An evasion declared during this move is paid for in the next.
        ship.dodged = ship.dodged and ship.evading
        if not ship.docked_at:
            ship.docked_in = 0
    for seeker in play.battle.seekers.values():
        seeker.thrust_used = 0
    for side in [play.mover] if play.mover else play.battle.sides:
        lapse_after_move(play, side)
