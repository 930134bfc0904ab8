"""The damage table: what a hit or a fire does to a ship."""

from math import ceil

from engine.model.battle import Hit
from engine.model.condition import knock_out
from engine.model.events import Damaged
from engine.model.ships import Seeker, Ship
from engine.model.tables import DamageRow, Effect, Throw
from engine.rules.losses import lose, lose_seeker
from engine.rules.play import Play
from engine.rules.power import wreck_panels

HULL_HITS = {"hull": 1, "double hull": 2}  # with what each multiplies the damage by
# What an aimed shot at something that is no system does instead.
AIMED_EFFECTS: dict[str, Effect] = {"hull": "hull", "drive": "lose 1 ADF", "steering": "lose 1 MR"}


def land_hits(play: Play) -> None:
    battle = play.battle
    hits, battle.hits = battle.hits, []
    for hit in hits:
        if seeker := battle.seekers.get(hit.shot.target):
            _hit_seeker(play, seeker, hit)
        elif (ship := battle.ships.get(hit.shot.target)) and ship.fate == "present":
            _hit_ship(play, ship, hit)


def burn(play: Play, ships: list[Ship]) -> None:
    """An electrical fire is one more roll on the table each turn (K4)."""
    combat = play.tables.combat
    for ship in ships:
        if "fire" in ship.faults and ship.fate == "present":
            key = play.key(ship.tag, "fire")
            event = Damaged(ship.tag, None, "fire", "hull", ship.hull, modifier=combat.fire_modifier)
            apply_row(ship, _consult_table(play, event, key), event)
            if event.effect in HULL_HITS:
                _roll_points(play, event, combat.fire_damage, key)
            _conclude(play, ship, event, None)


def catch_in_burst(play: Play, ship: Ship, drone: Ship) -> None:
    """A shatter drone hits with no roll."""
    if ship.fate != "present":
        return
    combat, key = play.tables.combat, play.key(ship.tag, f"burst of {drone.tag}")
    event = Damaged(ship.tag, None, "burst", "hull", ship.hull, modifier=combat.shatter_modifier)
    apply_row(ship, _consult_table(play, event, key), event)
    if event.effect in HULL_HITS:
        _roll_points(play, event, combat.shatter_damage, key)
    _conclude(play, ship, event, drone.tag)


def _hit_ship(play: Play, ship: Ship, hit: Hit) -> None:
    shot, weapon = hit.shot, play.tables.weapons[hit.shot.weapon]
    event = Damaged(ship.tag, hit.number, shot.weapon, "hull", ship.hull, modifier=weapon.table_modifier)
    # A beam that diffusion has drained never reaches the table (C5).
    if shot.odds.diffusion and not _roll_points(play, event, weapon.damage, shot.key, shot.odds.diffusion):
        event.effect = "nothing"
        play.tell(event)
        return
    if shot.aim:
        row = DamageRow(0, AIMED_EFFECTS.get(shot.aim, "system"), (shot.aim,))
    else:
        row = _consult_table(play, event, shot.key)
    apply_row(ship, row, event)
    has_panels = ship.ledger is not None and ship.ledger.panels > 0
    if not event.dice and (event.effect in HULL_HITS or has_panels):
        _roll_points(play, event, weapon.damage, shot.key)
    if shot.odds.halved:
        event.points = ceil(event.points / 2)  # K2, C6
    if has_panels:
        wreck_panels(play, ship, event.points)
    _conclude(play, ship, event, shot.firer)


def _hit_seeker(play: Play, seeker: Seeker, hit: Hit) -> None:
    shot = hit.shot
    event = Damaged(seeker.tag, hit.number, shot.weapon, "nothing", 0)
    _roll_points(play, event, play.tables.weapons[shot.weapon].damage, shot.key, shot.odds.diffusion)
    if shot.odds.halved:
        event.points = ceil(event.points / 2)
    play.tell(event)
    if event.points >= play.tables.seekers.destroyed_by:
        event.effect = "hull"
        lose_seeker(play, seeker, shot.weapon, shot.firer)


def _consult_table(play: Play, event: Damaged, key: str) -> DamageRow:
    event.table_roll = play.roll(100, f"{key} table")
    return play.tables.damage_row(event.table_roll + event.modifier)


def _roll_points(play: Play, event: Damaged, throw: Throw, key: str, diffusion: int = 0) -> int:
    event.dice = play.throw(throw, key)
    event.points = max(0, sum(event.dice) + throw.plus - diffusion)
    return event.points


def apply_row(ship: Ship, row: DamageRow, event: Damaged) -> None:
    """A result that cannot apply is left as a plain hull hit."""
    before = ship.adf, ship.mr, len(ship.faults)
    match row.effect:
        case "lose 1 ADF":
            ship.adf = max(0, ship.adf - 1)
        case "lose half ADF":
            ship.adf = max(0, ship.adf - ceil(ship.design.adf / 2))
        case "lose all ADF":
            ship.adf = 0
        case "lose 1 MR":
            ship.mr = max(0, ship.mr - 1)
        case "lose all MR":
            ship.mr = 0
        case "system":
            event.system = next((system for system in row.systems if knock_out(ship, system)), None)
        case "disastrous fire":
            ship.adf = ship.mr = 0
            for fault in ("DCR", "control", "fire"):
                knock_out(ship, fault)
    if row.effect in HULL_HITS or event.system or (ship.adf, ship.mr, len(ship.faults)) != before:
        event.effect = row.effect


def _conclude(play: Play, ship: Ship, event: Damaged, by: str | None) -> None:
    event.points *= HULL_HITS.get(event.effect, 0)
    event.hull = ship.hull = max(0, ship.hull - event.points)
    play.tell(event)
    if not ship.hull:
        lose(play, ship, "destroyed", event.cause, by)
