"""A battle as one side, or the public, may see it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from operator import attrgetter, countOf
from typing import TYPE_CHECKING

from engine.model.battle import (
    Arrival,
    Battle,
    Errand,
    Pace,
    Question,
    Result,
    Secrets,
    Shot,
    Sighting,
    Victory,
    Zone,
    load,
    save,
)
from engine.model.notes import Note
from engine.model.relations import Relations
from engine.model.ships import Craft, Mine, Seeker, Ship, System
from engine.model.tables import Tables
from engine.space.geometry import Geometry, Planet, Point
from engine.space.places import Places
from engine.space.ruler import Ruler

if TYPE_CHECKING:
    from engine.rules.parts import Rules


@dataclass
class View:
    """A view shares its records with the battle: read it before play goes on, and never change it."""

    side: str | None
    title: str
    briefing: str
    rules: Rules
    geometry: Geometry
    tables: Tables
    pace: Pace
    sides: list[str]
    relations: Relations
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
    news: Note | None
    volley: list[Shot]
    result: Result | None

    @property
    def clock(self) -> int:
        return self.turn * 10 + self.round

    @property
    def minute(self) -> int:
        """The minute about to be played, or 0 where turns have none."""
        return self.rules.timing.minute(self.round)

    @property
    def mover(self) -> str | None:
        """Whose half it is, where sides alternate."""
        return self.rules.timing.mover(self.round, self.order_of_play)

    @property
    def plotting_turn(self) -> int:
        """The turn that a plot sent now is for: the next, once this side has made its move."""
        return self.rules.timing.plotting_turn(self)

    @cached_property
    def ruler(self) -> Ruler | None:
        """Every place and range that players are told comes from this. It is None where they must guess (D13)."""
        return self.rules.ranging.ruler(self.geometry)

    @property
    def hides_ships(self) -> bool:
        """Whether the sides can see different ships, so that this view may lack some."""
        return self.rules.detection.hides_ships

    def is_friend(self, craft: Craft) -> bool:
        """Whether a craft is this side's or an ally's."""
        return self.relations.is_friend(self.side, craft)

    def is_enemy(self, craft: Craft) -> bool:
        return self.relations.is_enemy(self.side, craft)

    @cached_property
    def friends(self) -> list[Ship]:
        """The side's own ships that are present and take its orders."""
        return [ship for ship in self.friends_and_allies if ship.side == self.side]

    @cached_property
    def friends_and_allies(self) -> list[Ship]:
        return [ship for ship in self.ships.values() if ship.fate == "present" and self.is_friend(ship)]

    @cached_property
    def enemies(self) -> list[Ship]:
        """The enemy ships that can be shot at."""
        return [ship for ship in self.relations.enemies(self.side, self.sides, self.ships.values()) if ship.targetable]

    @cached_property
    def neutrals(self) -> list[Ship]:
        """The ships that are neutral or have surrendered."""
        return [ship for ship in self.relations.bystanders(self.side, self.ships.values()) if ship.fate == "present"]

    @cached_property
    def only_enemies(self) -> bool:
        """Whether every ship that an order can name as a target is among the `enemies`."""
        return not (self.relations.alliances or self.neutrals)

    @property
    def enemies_last_seen(self) -> list[Sighting]:
        """The enemy ships that were in sight once, and are not now."""
        lost = (seen for tag, seen in self.own.sightings.items() if tag not in self.ships)
        return [seen for seen in lost if self.relations.hostile(self.side, seen.side)]

    @property
    def enemy_xy(self) -> list[tuple[float, float]]:
        return self.enemy_places.drawn

    @cached_property
    def enemy_places(self) -> Places[Ship]:
        return Places(self.geometry, self.enemies)

    @cached_property
    def hostile_seekers(self) -> Places[Seeker]:
        return Places(self.geometry, filter(self.is_enemy, self.seekers.values()))

    @cached_property
    def size(self) -> int:
        """The number of ships in play, as far as this side can tell."""
        return self.rules.detection.ships_in_play(self)

    def forget_places(self) -> None:
        """Drops what was worked out from where the enemy stood."""
        for name in ("enemies", "enemy_places", "_ranges", "obstacles", "_targetable"):
            vars(self).pop(name, None)

    def range_to_enemy(self, at: Point) -> float:
        if at not in self._ranges:
            # Conditions are tested while other ships move, so this cannot use `enemy_places`.
            self._ranges[at] = min([self.geometry.range(at, enemy.at) for enemy in self.enemies], default=inf)
        return self._ranges[at]

    @cached_property
    def _ranges(self) -> dict[Point, float]:
        return {}

    @cached_property
    def obstacles(self) -> list[Ship]:
        """The ships that block fire and collide."""
        return self.geometry.obstacles(ship for ship in self.ships.values() if ship.solid)

    @cached_property
    def runaways(self) -> list[Ship]:
        """The obstacles that cannot steer."""
        return [ship for ship in self.obstacles if not ship.mr or "navigation" in ship.faults]

    def between(self, a: Point, b: Point, margin: float) -> list[Ship]:
        """The ships in the box that two points span, with a margin."""
        return self._targetable.around((a, b), margin)

    @cached_property
    def _targetable(self) -> Places[Ship]:
        ships = (ship for ship in self.ships.values() if ship.targetable)
        return Places(self.geometry, sorted(ships, key=lambda ship: ship.at[0]))

    def craft(self, tag: str) -> Craft | None:
        """Finds a ship that is present, or a seeker."""
        ship = self.ships.get(tag)
        if ship:
            return ship if ship.fate == "present" else None
        return self.seekers.get(tag) or self.own.dormant.get(tag)

    def drift(self, craft: Craft) -> Point:
        """How far a craft travels in a turn if it coasts."""
        return self.rules.movement.drift(craft)

    def speed(self, craft: Craft) -> int:
        return self.geometry.range((0, 0), self.drift(craft))

    def rounds(self, ship: Ship, system: System) -> int | None:
        """What is left in a magazine, less the mines and seekers that this side knows to be lying in wait."""
        if system.rounds is None or system.code not in ("M", "S") or self.result:
            return system.rounds
        return next((left for mount, left in self.stores(ship, system.code) if mount is system), system.rounds)

    def stores(self, ship: Ship, code: str) -> Iterator[tuple[System, int]]:
        """Each rack of mines or seekers, with what is left in it. Those in wait came out of the first racks."""
        laid: Iterable[Seeker | Mine] = self.own.mines if code == "M" else self.own.dormant.values()
        hidden = 0 if self.result else countOf(map(attrgetter("launcher"), laid), ship.tag)
        for mount in ship.systems(code):
            taken = min(hidden, mount.rounds or 0)
            hidden -= taken
            yield mount, (mount.rounds or 0) - taken


def look(battle: Battle, rules: Rules, side: str | None) -> View:
    """The view of a side; with no side, of the channel. Once the battle is over, no ship is hidden."""
    ships, seekers, arrivals, errands = battle.ships, battle.seekers, battle.arrivals, battle.errands
    if not battle.result and (seen := rules.detection.in_sight(battle, side)) is not None:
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
        relations=battle.relations,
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
        relations=view.relations,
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
