"""Declaring a volley and rolling it. Hits are queued, and land in a step of their own."""

from collections.abc import Callable, Iterable
from itertools import groupby

from msgspec.structs import astuple, replace

from engine.model.battle import Hit, Shot
from engine.model.events import Fired
from engine.model.notes import Code
from engine.model.ships import Craft, Ship
from engine.model.tables import COLUMNS, WeaponType
from engine.rules.combat.defence import answer
from engine.rules.combat.odds import chance, column, stray, unaimed
from engine.rules.combat.targeting import Choice, Phase, choose_shots
from engine.rules.play import Play
from engine.space.geometry import Point


def weapons_where(play: Play, test: Callable[[WeaponType], bool]) -> frozenset[str]:
    return frozenset(
        code for code, weapon in play.tables.weapons.items() if weapon.kind in ("beam", "rocket") and test(weapon)
    )


def declare(play: Play, ships: Iterable[Ship], phase: Phase) -> None:
    """Every shot is named, and paid for, before any is rolled (G1)."""
    for side, fleet in groupby((ship for ship in ships if not ship.surrendered), lambda ship: ship.side):
        for ship, choice in choose_shots(play.view(side), fleet, phase):
            _commit(play, ship, choice)


def _commit(play: Play, ship: Ship, choice: Choice) -> None:
    battle, system = play.battle, ship.weapons[choice.mount]
    mount, target, spot, odds, rounds, aim, rule = astuple(choice)
    if ship.ledger:
        if ship.ledger.seu < play.tables.weapons[system.code].seu:
            return
        ship.ledger.seu -= play.tables.weapons[system.code].seu
    if rule.targets and not rule.fired:
        play.amend(ship, rule, replace(rule, fired=True))
    system.fired_at = battle.clock
    system.shots += 1
    ship.exposed_in = battle.turn
    if system.rounds is not None:
        system.rounds -= rounds
        if bystander := stray(play.view(ship.side), ship, system.code, target):
            play.note(ship, "shot-strayed", system=system.code, target=target.tag, bystander=bystander.tag)
            weapon = play.tables.weapons[system.code]
            target, spot, odds.column = bystander, bystander.at, column(weapon, bystander)
            odds.base = (weapon.gunner if "gunner" in odds.modifiers else weapon.to_hit)[COLUMNS[odds.column]]
            odds.range = play.geometry.range(ship.at, spot)
    _mark_attacked(play, target)
    key = play.key(ship.tag, f"{system.code}{mount + 1}")
    battle.volley.append(Shot(key, ship.tag, system.code, target.tag, ship.at, spot, odds, aim))
    for extra in range(1, rounds):
        own_odds = replace(odds, modifiers=dict(odds.modifiers))
        battle.volley.append(Shot(f"{key}+{extra}", ship.tag, system.code, target.tag, ship.at, spot, own_odds, aim))


def strike(play: Play, weapon: str, name: str, launcher: str, at: Point, target: Ship) -> None:
    """Adds to the volley a mine or a seeker that has reached a ship."""
    _mark_attacked(play, target)
    odds = unaimed(play.tables, weapon, target)
    play.battle.volley.append(Shot(play.key(name, f"on {target.tag}"), launcher, weapon, target.tag, at, at, odds))


def _mark_attacked(play: Play, target: Craft) -> None:
    if isinstance(target, Ship):
        target.attacked_in = target.exposed_in = play.battle.turn


def roll_volley(play: Play) -> None:
    volley, play.battle.volley = play.battle.volley, []
    roll_shots(play, volley)


def roll_shots(play: Play, declared: list[Shot]) -> None:
    battle, tables = play.battle, play.tables
    shots = [shot for shot in declared if _arrives(play, shot)]
    answer(play, [shot for shot in shots if tables.weapons[shot.weapon].kind != "beam"])
    for shot in shots:
        battle.shots_fired += 1
        needed, roll = chance(tables, shot.odds), play.roll(100, shot.key)
        hit = roll <= needed
        play.tell(
            Fired(
                shot.firer,
                battle.shots_fired,
                shot.weapon,
                shot.target,
                shot.origin,
                shot.spot,
                shot.odds,
                needed,
                roll,
                hit,
                shot.icms,
                shot.aim,
            )
        )
        _provoke(play, shot)
        if hit:
            battle.hits.append(Hit(battle.shots_fired, shot))


def _provoke(play: Play, shot: Shot) -> None:
    """A neutral answers a shot, whether or not it hits (G11)."""
    battle = play.battle
    if battle.relations.neutrals and (victim := battle.ships.get(shot.target)):
        side = battle.ships[shot.firer].side
        if (relations := battle.relations.after_attack(side, victim.side)) != battle.relations:
            battle.relations = relations
            play.announce("neutral-provoked", side=side, neutral=victim.side)
            play.refresh()


def _arrives(play: Play, shot: Shot) -> bool:
    battle, weapon = play.battle, play.tables.weapons[shot.weapon]
    ship = battle.ships.get(shot.target)
    if not (ship.fate == "present" if ship else shot.target in battle.seekers):
        why: Code = "target-gone"
    elif ship and not ship.targetable:
        why = "target-docked"
    elif shot.odds.range > weapon.range * play.geometry.scale:
        why = "shot-short"
    else:
        return True
    play.note(battle.ships[shot.firer], why, system=shot.weapon, target=shot.target)
    return False
