"""Vector seekers: launched at a secret target, and flown as small ships (A15)."""

from engine.model.events import Launched
from engine.model.orders import Intercept, LaunchSeeker
from engine.model.ships import Seeker, Ship
from engine.rules.combat.firing import strike
from engine.rules.combat.mines import aboard, seeker_tag, spend
from engine.rules.kinematics.vector import in_minute
from engine.rules.losses import lose_seeker
from engine.rules.movement.manoeuvres import plot_of, tell_move
from engine.rules.movement.vector import coast, manoeuvre
from engine.rules.play import Play
from engine.rules.standing_orders import goal_of, in_force
from engine.space.geometry import add, sub
from engine.space.hexes import step


def launch_seekers(play: Play) -> None:
    """Each tube launches one seeker a minute. Orders beyond that wait for the next minute."""
    for ship in play.movers_told_to(LaunchSeeker):
        view = play.view(ship.side)
        for order in in_force(view, ship, LaunchSeeker)[: max(1, len(ship.systems("S")))]:
            if not order.minutes:
                play.strike_off(ship, order)
            if aboard(view, ship, "S") and not ship.docked_at:
                _launch(play, ship, order.target)
            else:
                play.warn(ship, "no-seeker")


def _launch(play: Play, ship: Ship, target: str) -> None:
    battle, figures = play.battle, play.tables.seekers
    number = battle.launches.get(ship.tag, 0)
    battle.launches[ship.tag] = number + 1
    tag = seeker_tag(ship.tag, number)
    tube = (ship.facing + ship.design.seeker_tube) % 360
    battle.seekers[tag] = Seeker(
        tag=tag,
        side=ship.side,
        launcher=ship.tag,
        at=ship.at,
        facing=tube,
        velocity=add(ship.velocity, step(tube, figures.launch_speed)),
        adf=figures.adf,
        mr=figures.mr,
        fuel=figures.fuel,
    )
    battle.secrets[ship.side].targets[tag] = target
    spend(ship, "S")
    ship.unveiled_in = battle.turn
    play.tell(Launched(tag, "seeker", ship.tag, ship.at))


def fly_seekers(play: Play) -> None:
    battle = play.battle
    for seeker in list(battle.seekers.values()):
        crashed = coast(play, seeker, battle.planets)
        target = battle.ships.get(battle.secrets[seeker.side].targets.get(seeker.tag, ""))
        if target and target.targetable and _meets(play, seeker, target):
            seeker.at = seeker.track[-1] = target.at
            tell_move(play, seeker)
            strike(play, "S", seeker.tag, seeker.launcher, target.at, target)
            lose_seeker(play, seeker, "exploded")
            continue
        if crashed or target is None:  # An imagined battle knows no enemy seeker's target, and no hidden ship.
            tell_move(play, seeker)
            if crashed:
                lose_seeker(play, seeker, "planet")
            continue
        plot = plot_of(play.view(seeker.side), seeker, Intercept(target.tag))
        if plot and manoeuvre(play, seeker, in_minute(plot, battle.round + 1)):
            seeker.fuel -= 1
        tell_move(play, seeker)
        if target.fate != "present" or not (seeker.fuel or _closing(play, seeker, target)):
            lose_seeker(play, seeker, "spent")


def is_anyone_hunted(play: Play) -> bool:
    """Whether a seeker can still reach its target. One that its owner has steered away does not count."""
    battle = play.battle
    for seeker in battle.seekers.values():
        target = battle.ships.get(battle.secrets[seeker.side].targets.get(seeker.tag, ""))
        if target and target.targetable:
            goal = goal_of(play.view(seeker.side), seeker)
            pursues = goal is None or (isinstance(goal, Intercept) and goal.target == target.tag and not goal.range)
            if (seeker.fuel and pursues) or _closing(play, seeker, target):
                return True
    return False


def _meets(play: Play, seeker: Seeker, target: Ship) -> bool:
    """A seeker's move of this minute is swept against its target's of the minute before (A6)."""
    was = sub(seeker.track[0], (target.track or [target.at])[0])
    return play.geometry.reaches(was, sub(seeker.at, target.at), (0, 0), play.geometry.contact) is not None


def _closing(play: Play, seeker: Seeker, target: Ship) -> bool:
    x, y = play.geometry.xy(sub(target.at, seeker.at))
    dx, dy = play.geometry.xy(sub(target.velocity, seeker.velocity))
    return x * dx + y * dy < 0
