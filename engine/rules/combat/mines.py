"""Mines, and the seekers that wait like them: laying them in secret, and setting mines off."""

from collections import defaultdict
from itertools import count, product
from string import ascii_lowercase

from engine.model.ships import Mine, Seeker, Ship
from engine.model.view import View
from engine.rules.combat.firing import strike
from engine.rules.play import Play
from engine.space.geometry import Point
from engine.space.places import Places


def aboard(view: View, ship: Ship, code: str) -> int:
    """The mines or seekers that a ship can still put out."""
    return sum(left for rack, left in view.stores(ship, code) if not rack.out)


def spend(ship: Ship, code: str) -> None:
    """Takes a round off the public record, now that everyone knows of it."""
    if system := next((system for system in ship.systems(code) if system.rounds), None):
        system.rounds = (system.rounds or 0) - 1


def seeker_tag(ship: str, number: int) -> str:
    """The seekers of U1 are U1a, U1b and so on. `number` counts from 0."""
    suffixes = ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))
    return ship + next(suffix for place, suffix in enumerate(suffixes) if place == number)


def lay(play: Play, ship: Ship, code: str, at: Point, velocity: Point = (0, 0)) -> None:
    secrets = play.battle.secrets[ship.side]
    if not aboard(play.view(ship.side), ship, code):
        play.warn(ship, "none-to-drop", system=code)
    elif code == "S":
        waiting = sum(seeker.launcher == ship.tag for seeker in secrets.dormant.values())
        tag = seeker_tag(ship.tag, play.battle.launches.get(ship.tag, 0) + waiting)
        secrets.dormant[tag] = Seeker(
            tag=tag, side=ship.side, launcher=ship.tag, at=at, facing=ship.facing, velocity=velocity, armed=False
        )
        play.note(ship, "seeker-dropped", seeker=tag, at=at, secret=True)
    elif any(mine.at == at and mine.velocity == velocity for mine in secrets.mines):
        play.warn(ship, "already-mined", at=at)
    else:
        secrets.mines.append(Mine(ship.side, ship.tag, at, velocity))
        play.note(ship, "mine-laid", at=at, secret=True)


def set_off_mines(play: Play, ships: list[Ship] | None = None) -> None:
    """Each enemy that entered or crossed a minefield is attacked, and the field is gone (A6)."""
    geometry = play.geometry
    for side, secrets in play.battle.secrets.items():
        if not secrets.mines:
            continue
        field = Places(geometry, secrets.mines)
        caught: defaultdict[int, list[Ship]] = defaultdict(list)
        for ship in ships or play.movers():
            if not play.battle.relations.is_enemy(side, ship) or not ship.targetable or len(ship.track) < 2:
                continue
            for mine in field.passed(ship.track, geometry.close):
                if geometry.distance(ship.track[0], mine.at) > geometry.close:
                    caught[id(mine)].append(ship)
        for mine in field.things:
            if id(mine) in caught:
                explode(play, mine, caught[id(mine)])


def explode(play: Play, mine: Mine, caught: list[Ship]) -> None:
    if caught:
        play.battle.secrets[mine.side].mines.remove(mine)
        spend(play.battle.ships[mine.launcher], "M")
    for ship in caught:
        name = f"{mine.launcher}'s mine at {play.geometry.place(mine.at)}"
        strike(play, "M", name, mine.launcher, mine.at, ship)


def reveal_stores(play: Play) -> None:
    """At the end, what still lies in wait comes off the magazines."""
    for secrets in play.battle.secrets.values():
        for mine in secrets.mines:
            spend(play.battle.ships[mine.launcher], "M")
        for seeker in secrets.dormant.values():
            spend(play.battle.ships[seeker.launcher], "S")
