"""The base game's seekers: dormant until woken, and then after the nearest ship of either side."""

from collections import defaultdict
from collections.abc import Callable

from engine.model.events import Launched
from engine.model.orders import Drop, Wake
from engine.model.ships import Seeker, Ship
from engine.rules.combat.firing import strike
from engine.rules.combat.mines import seeker_tag, spend
from engine.rules.kinematics.classic import segment
from engine.rules.kinematics.motion import Motion
from engine.rules.kinematics.newtonian import burned
from engine.rules.losses import lose_seeker
from engine.rules.movement.manoeuvres import tell_move
from engine.rules.play import Play
from engine.rules.standing_orders import active_order, orders_of
from engine.rules.timing import MINUTES
from engine.space.geometry import Point, add, sub
from engine.space.hexes import STEPS
from engine.space.places import Places

WAKES_WITHIN = 2  # inches (D9)

# Gives a seeker's path toward its quarry for this step.
Drive = Callable[[Play, Seeker, Ship], list[Point]]


def full_speed(play: Play, seeker: Seeker) -> int:
    """A seeker flies 2, 4 ... 12 hexes on its successive turns."""
    return seeker.age * play.tables.seekers.adf * play.geometry.scale


def straight(play: Play, seeker: Seeker, quarry: Ship) -> list[Point]:
    seeker.speed = full_speed(play, seeker)
    return _toward(play, seeker, quarry, seeker.speed)


def by_segment(play: Play, seeker: Seeker, quarry: Ship) -> list[Point]:
    seeker.speed = full_speed(play, seeker)
    return _toward(play, seeker, quarry, segment(play.tables, seeker.speed, play.battle.round + 1))


def _toward(play: Play, seeker: Seeker, quarry: Ship, distance: int) -> list[Point]:
    geometry = play.geometry
    if quarry.at != seeker.at:
        seeker.facing = geometry.bearing(seeker.at, quarry.at)
    gap = geometry.distance(seeker.at, quarry.at)
    if gap <= distance:
        return [seeker.at, quarry.at]
    x, y = geometry.xy(sub(quarry.at, seeker.at))
    return [seeker.at, add(seeker.at, geometry.from_xy(x * distance / gap, y * distance / gap))]


def thrusting(play: Play, seeker: Seeker, quarry: Ship) -> list[Point]:
    """A seeker makes the burn that meets its quarry, or else ends nearest to it (B5)."""
    geometry = play.geometry

    def miss(end: Motion) -> tuple[bool, float]:
        return geometry.reaches(seeker.at, end.at, quarry.at, 0) is None, geometry.distance(end.at, quarry.at)

    aimed = [Motion(seeker.at, facing, seeker.velocity) for facing in STEPS]
    best = min((burned(each, points) for points in range(play.tables.seekers.adf, -1, -1) for each in aimed), key=miss)
    seeker.facing, seeker.velocity = best.facing, best.velocity
    return [seeker.at, best.at]


def wake_seekers(play: Play, side: str | None) -> None:
    """Wakes the seekers that their owner has told to, directly or through their ship."""
    for owner in [side] if side else play.battle.sides:
        secrets, view = play.battle.secrets[owner], play.view(owner)
        woken = [seeker for seeker in secrets.dormant.values() if active_order(view, seeker, Wake)]
        for ship in view.friends if secrets.orders else ():
            if order := active_order(view, ship, Wake):
                woken += _woken_by(play, ship, order)
        for seeker in woken:
            _wake(play, seeker)


def _woken_by(play: Play, ship: Ship, order: Wake) -> list[Seeker]:
    """With no seeker out yet, the order waits for one that is about to be dropped."""
    view = play.view(ship.side)
    dropped = [seeker for seeker in view.own.dormant.values() if seeker.launcher == ship.tag]
    if dropped or not (order.trigger or any(drop.weapon == "S" for drop in orders_of(view, ship, Drop))):
        play.strike_off(ship, order)
        if not dropped:
            play.warn(ship, "no-dormant-seeker")
    return dropped


def _wake(play: Play, seeker: Seeker) -> None:
    battle = play.battle
    secrets, number = battle.secrets[seeker.side], battle.launches.get(seeker.launcher, 0)
    if secrets.dormant.get(seeker.tag) is not seeker:
        return
    del secrets.dormant[seeker.tag]
    secrets.orders.pop(seeker.tag, None)
    # Seekers show their letters in the order that they wake, or a `b` would betray a hidden `a`.
    tag = seeker_tag(seeker.launcher, number)
    if other := secrets.dormant.pop(tag, None):
        other.tag = seeker.tag
        secrets.dormant[other.tag] = other
        if tag in secrets.orders:
            secrets.orders[other.tag] = secrets.orders.pop(tag)
        play.warn(battle.ships[seeker.launcher], "seekers-renamed", old=seeker.tag, new=tag)
    seeker.tag, seeker.armed, seeker.age = tag, True, 1
    battle.launches[seeker.launcher] = number + 1
    battle.seekers[tag] = seeker
    spend(battle.ships[seeker.launcher], "S")
    play.tell(Launched(tag, "seeker", seeker.launcher, seeker.at))


def wake_by_proximity(play: Play) -> None:
    """On the table any ship wakes a seeker, though its layer must first have got clear (D9)."""
    geometry = play.geometry
    dormant = Places(geometry, (each for secrets in play.battle.secrets.values() for each in secrets.dormant.values()))
    tripped = {
        id(seeker)
        for ship in (_prey(play) if dormant.things else ())
        for seeker in (*dormant.within(ship.at, WAKES_WITHIN), *dormant.passed(ship.track or [ship.at], WAKES_WITHIN))
        if seeker.armed or ship.tag != seeker.launcher
    }
    for seeker in dormant.things:
        if id(seeker) in tripped:
            _wake(play, seeker)
        elif geometry.distance(play.battle.ships[seeker.launcher].at, seeker.at) > WAKES_WITHIN:
            seeker.armed = True


def chase(play: Play, drive: Drive, side: str | None, last_of_turn: bool = True) -> None:
    prey = Places(play.geometry, _prey(play))
    for seeker in [seeker for seeker in play.battle.seekers.values() if side in (None, seeker.side)]:
        if reached := _fly(play, seeker, drive, prey):
            _attack(play, seeker, reached)
        elif last_of_turn:
            seeker.age += 1
            if seeker.age > play.tables.seekers.turns:
                lose_seeker(play, seeker, "spent")


def _fly(play: Play, seeker: Seeker, drive: Drive, prey: Places[Ship]) -> list[Ship]:
    """Moves a seeker until it meets any ship, and gives the ships there."""
    geometry = play.geometry
    if not prey.things:
        return []
    start, end = drive(play, seeker, _by_die(play, seeker, prey.nearest(seeker.at), "quarry"))
    ships = prey.around((start, end), geometry.contact + 1)
    met = [(at, ship) for ship in ships if (at := geometry.reaches(start, end, ship.at, geometry.contact))]
    seeker.at = min((at for at, _ in met), key=lambda at: geometry.distance(start, at), default=end)
    seeker.track = [start, seeker.at]
    tell_move(play, seeker)
    return [ship for at, ship in met if at == seeker.at]


def catch_movers(play: Play) -> None:
    """A ship that enters an active seeker's hex is attacked."""
    if not play.battle.seekers:
        return
    entered: defaultdict[Point, list[Ship]] = defaultdict(list)
    for ship in _prey(play):
        for at in set(ship.track[1:]) if play.mover in (None, ship.side) else ():
            entered[at].append(ship)
    for seeker in list(play.battle.seekers.values()):
        if caught := entered.get(seeker.at):
            _attack(play, seeker, caught)


def _prey(play: Play) -> list[Ship]:
    return [ship for ship in play.present() if ship.targetable and ship.design.kind != "station"]


def _attack(play: Play, seeker: Seeker, ships: list[Ship]) -> None:
    hull = max(ship.design.hull for ship in ships)
    largest = _by_die(play, seeker, [ship for ship in ships if ship.design.hull == hull], "victim")
    strike(play, "S", seeker.tag, seeker.launcher, seeker.at, largest)
    lose_seeker(play, seeker, "exploded")


def _by_die(play: Play, seeker: Seeker, tied: list[Ship], what: str) -> Ship:
    return tied[play.roll(len(tied), play.key(seeker.tag, what)) - 1] if len(tied) > 1 else tied[0]


def movers_seekers(drive: Drive, play: Play) -> None:
    wake_seekers(play, play.mover)
    chase(play, drive, play.mover)


def wake_before_minute_one(play: Play) -> None:
    if not play.battle.round:
        wake_seekers(play, None)


def seekers_by_segment(play: Play) -> None:
    """Seekers fly a minute's share of their turn's move, after the ships (G6)."""
    chase(play, by_segment, None, last_of_turn=play.battle.round + 1 == MINUTES)


def seekers_last(play: Play) -> None:
    wake_seekers(play, None)
    wake_by_proximity(play)
    chase(play, straight, None)
