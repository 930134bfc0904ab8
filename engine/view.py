"""A battle as one side, or the public, may see it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from engine.battle import Arrival, Battle, Errand, Pace, Question, Result, Secrets, Shot, Victory, Zone, load, save
from engine.ships import Craft, Mine, Seeker, Ship, System
from engine.space.geometry import Geometry, Planet, Point
from engine.tables import Tables

if TYPE_CHECKING:
    from engine.rules.parts import Rules


@dataclass
class View:
    """It shares its records with the battle: read it before play goes on, and never change it."""

    side: str | None
    title: str
    briefing: str
    rules: Rules
    geometry: Geometry
    tables: Tables
    pace: Pace
    sides: list[str]
    ships: dict[str, Ship]  # those in sight, whatever their fate
    seekers: dict[str, Seeker]
    planets: list[Planet]
    own: Secrets  # empty for the public
    victory: list[Victory]
    arrivals: dict[str, Arrival]
    errands: dict[str, Errand]
    zones: dict[str, Zone]
    turn_limit: int
    turn: int
    round: int
    step: str
    order_of_play: list[str]
    initiative: str | None
    awaited: list[str]
    asking: Question
    news: str | None
    volley: list[Shot]
    result: Result | None

    @property
    def clock(self) -> int:
        return self.turn * 10 + self.round

    @property
    def minute(self) -> int:
        """The minute about to be played, or 0 where turns have none."""
        return self.round + 1 if self.rules.by_minute else 0

    @property
    def mover(self) -> str | None:
        """Whose half it is, where sides alternate."""
        return None if self.rules.by_minute else self.order_of_play[self.round]

    @property
    def plotting_turn(self) -> int:
        """The turn that a plot sent now is for: the next, once this side has made its move."""
        if self.mover is None or self.side is None or self.asking == "initiative":
            return self.turn
        place = self.order_of_play.index(self.side)
        return self.turn + (place < self.round or (place == self.round and self.asking not in ("orders", "set-up")))

    @cached_property
    def friends(self) -> list[Ship]:
        return [ship for ship in self.ships.values() if ship.side == self.side and ship.fate == "present"]

    @cached_property
    def enemies(self) -> list[Ship]:
        """Those that can be shot at."""
        return [ship for ship in self.ships.values() if ship.side != self.side and ship.targetable]

    @cached_property
    def enemy_xy(self) -> list[tuple[float, float]]:
        return [self.geometry.xy(ship.at) for ship in self.enemies]

    def range_to_enemy(self, at: Point) -> float:
        if at not in self._ranges:
            self._ranges[at] = min((self.geometry.range(at, enemy.at) for enemy in self.enemies), default=inf)
        return self._ranges[at]

    @cached_property
    def _ranges(self) -> dict[Point, float]:
        return {}

    @cached_property
    def obstacles(self) -> list[Ship]:
        """The ships that block fire and collide."""
        return [ship for ship in self.ships.values() if ship.solid] if self.geometry.solid_ships else []

    def between(self, a: Point, b: Point, margin: float) -> list[Ship]:
        """The ships in the box that two points span, with a margin."""
        ships, eastings = self._west_to_east
        north, south = min(a[1], b[1]) - margin, max(a[1], b[1]) + margin
        first, last = bisect_left(eastings, min(a[0], b[0]) - margin), bisect_right(eastings, max(a[0], b[0]) + margin)
        return [ship for ship in ships[first:last] if north <= ship.at[1] <= south]

    @cached_property
    def _west_to_east(self) -> tuple[list[Ship], list[float]]:
        ships = sorted((ship for ship in self.ships.values() if ship.targetable), key=lambda ship: ship.at[0])
        return ships, [ship.at[0] for ship in ships]

    def craft(self, tag: str) -> Craft | None:
        """A ship that is present, or a seeker."""
        ship = self.ships.get(tag)
        if ship:
            return ship if ship.fate == "present" else None
        return self.seekers.get(tag) or self.own.dormant.get(tag)

    def drift(self, craft: Craft) -> Point:
        """A turn's travel if it coasts."""
        return self.rules.movement.drift(craft)

    def rounds(self, ship: Ship, system: System) -> int | None:
        """What is left in a magazine, less the mines and seekers that this side knows to be lying in wait."""
        if system.rounds is None or system.code not in ("M", "S") or self.result:
            return system.rounds
        laid: list[Seeker] | list[Mine] = self.own.mines if system.code == "M" else list(self.own.dormant.values())
        hidden = sum(item.launcher == ship.tag for item in laid)
        for mount in ship.systems(system.code):
            if mount is system:
                break
            hidden = max(0, hidden - (mount.rounds or 0))
        return max(0, system.rounds - hidden)


def look(battle: Battle, rules: Rules, side: str | None) -> View:
    """The view of a side; with no side, of the channel. Once the battle is over, no ship is hidden."""
    ships, seekers, arrivals, errands = battle.ships, battle.seekers, battle.arrivals, battle.errands
    if rules.sensors and not battle.result:
        seen = set.intersection(*(set(battle.secrets[name].sees) for name in ([side] if side else battle.sides)))
        ships = {tag: ship for tag, ship in ships.items() if tag in seen}
        seekers = {tag: seeker for tag, seeker in seekers.items() if tag in seen}
        arrivals = {tag: arrival for tag, arrival in arrivals.items() if tag in seen}
        errands = {tag: errand for tag, errand in errands.items() if tag in seen}
    return View(
        side=side,
        title=battle.title,
        briefing=battle.briefing,
        rules=rules,
        geometry=rules.geometry,
        tables=battle.tables,
        pace=battle.pace,
        sides=battle.sides,
        ships=ships,
        seekers=seekers,
        planets=battle.planets,
        own=battle.secrets[side] if side else Secrets(),
        victory=battle.victory,
        arrivals=arrivals,
        errands=errands,
        zones=battle.zones,
        turn_limit=battle.turn_limit,
        turn=battle.turn,
        round=battle.round,
        step=battle.step,
        order_of_play=battle.order_of_play,
        initiative=battle.initiative,
        awaited=battle.awaited,
        asking=battle.asking,
        news=battle.news,
        volley=battle.volley,
        result=battle.result,
    )


def imagine(view: View) -> Battle:
    """A scratch battle that holds only what the view does, for previews and looking ahead."""
    secrets = {side: view.own if side == view.side else Secrets(sees=dict.fromkeys(view.ships)) for side in view.sides}
    scratch = Battle(
        title=view.title,
        briefing="",
        rules=view.rules.name,
        options=view.rules.options,
        pace="turn",
        secret="",
        tables=view.tables,
        sides=view.sides,
        ships=view.ships,
        seekers=view.seekers,
        planets=view.planets,
        secrets=secrets,
        victory=view.victory,
        arrivals=view.arrivals,
        errands=view.errands,
        zones=view.zones,
        turn_limit=view.turn_limit,
        turn=view.turn,
        round=view.round,
        step=view.step,
        order_of_play=view.order_of_play,
        initiative=view.initiative,
        volley=view.volley,
    )
    return load(save(scratch))
