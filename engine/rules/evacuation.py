"""Taking a station's people off, which a ship must finish before it can be safe (K13)."""

from engine.model.battle import Battle
from engine.model.ships import Ship
from engine.rules.play import Play


def take_people_off(play: Play) -> None:
    """Only a whole turn at the dock counts, so the turn of docking does not."""
    battle = play.battle
    for tag, errand in battle.errands.items():
        ship = battle.ships[tag]
        at_base = errand.base and ship.docked_at == errand.base and ship.fighting
        if not (at_base and errand.turns_left and errand.docked):
            errand.docked = bool(at_base)
            continue
        base = battle.ships[errand.base or ""]
        errand.turns_left -= 1
        if errand.turns_left:
            play.note(ship, "evacuating", base=base.tag, turns=errand.turns_left)
        else:
            _abandon(base)
            play.note(ship, "evacuated", base=base.tag)


def _abandon(base: Ship) -> None:
    """Nobody is left to fire its weapons, or to mend them."""
    for weapon in base.weapons:
        weapon.out = True
    base.ruined = list(dict.fromkeys([*base.ruined, *(weapon.code for weapon in base.weapons)]))


def has_escaped(battle: Battle, tag: str) -> bool:
    errand = battle.errands.get(tag)
    return battle.ships[tag].fate in ("safe", "disengaged") and not (errand and errand.turns_left)


def can_still_escape(battle: Battle, tag: str) -> bool:
    errand = battle.errands.get(tag)
    too_late = errand and errand.base and errand.turns_left and battle.ships[errand.base].lost
    return battle.ships[tag].fighting and not too_late
