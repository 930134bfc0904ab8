"""When play stops, and for whom. Only what every side can see may decide that."""

from engine.model.battle import Battle, Question
from engine.rules.alarms import alarms, is_sound, key_of, main_ships
from engine.rules.combat.defence import can_evade, has_icms
from engine.rules.combat.phases import Firing
from engine.rules.combat.targeting import sides_with_a_shot
from engine.rules.endings import sides_left
from engine.rules.first_sheet import caught_unready
from engine.rules.play import Play
from engine.rules.seekers.steered import is_anyone_hunted
from engine.rules.timing import MINUTES

MOST_EARLY_STOPS = 2
QUIET_MINUTES = 2  # lesser news this soon after a stop, or this near the turn's end, waits for the next
LONGEST_SKIP = 10  # turns played unasked while waiting for reinforcements


def ask(play: Play, question: Question, sides: list[str]) -> None:
    """A neutral is never asked, nor is a side whose every ship has surrendered."""
    battle = play.battle
    if sides and (asked := [side for side in sides_left(battle) if side in sides]):
        battle.awaited, battle.asking = asked, question


def ask_for_set_up(play: Play) -> None:
    ask(play, "set-up", list(play.battle.zones))


def ask_for_orders(play: Play) -> None:
    battle = play.battle
    if play.rules.timing.is_mid_move(battle.round) and battle.pace != "live":
        if not _stops_early(play):
            return
        battle.early_stops += 1
    else:
        battle.news = None
    if not _nobody_to_fight(battle) or is_anyone_hunted(play):
        battle.stopped_at = battle.round
        ask(play, "orders", list({ship.side for ship in play.movers() if ship.fighting}) + caught_unready(play))


def note_alarms(play: Play) -> None:
    """What the captains could see as they gave their orders, a GM's edits included, is no news to them."""
    battle = play.battle
    if battle.pace == "auto" and play.rules.timing.minute(battle.round):
        battle.alarms = [key_of(alarm) for alarm in alarms(play.view(None))]
        play.refresh()


def _stops_early(play: Play) -> bool:
    """A failing hull stops play at once. Other news waits, and leaves the last stop for a hull that may yet fail."""
    battle = play.battle
    if battle.pace != "auto" or battle.early_stops >= MOST_EARLY_STOPS:
        return False
    public = play.view(None)
    alarm = next((alarm for alarm in alarms(public) if key_of(alarm) not in battle.alarms), None)
    if alarm and alarm.code == "hull-failing":
        battle.news = alarm
        return True
    spaced = battle.stopped_at + QUIET_MINUTES <= battle.round <= MINUTES - QUIET_MINUTES
    kept = battle.early_stops == MOST_EARLY_STOPS - 1 and any(map(is_sound, main_ships(public)))
    if kept or not spaced:
        return False
    battle.news = battle.news or alarm
    return bool(battle.news)


def _nobody_to_fight(battle: Battle) -> bool:
    """After a side's ships are wiped out, play skips ahead to its reinforcements (D16)."""
    present = {ship.side for ship in battle.ships.values() if ship.fate == "present" and ship.fighting}
    has_fought = {ship.side for ship in battle.ships.values() if ship.fate != "due"}
    at_war = battle.relations.at_war
    return at_war(has_fought) and not at_war(present) and battle.turn % LONGEST_SKIP > 0


def ask_for_fire(question: Question, firing: Firing, play: Play) -> None:
    if play.battle.pace == "live":
        public = play.view(None)
        ships, phase = firing(play)
        ask(play, question, sides_with_a_shot(public, [ship for ship in ships if ship.tag in public.ships], phase))


def ask_for_defence(play: Play) -> None:
    battle, evasion = play.battle, play.rules.evasion
    if battle.pace != "live":
        return
    sides = []
    for shot in {(shot.target, shot.weapon): shot for shot in battle.volley}.values():
        target = battle.ships.get(shot.target)
        if target and not target.surrendered and play.tables.weapons[shot.weapon].kind != "beam":
            evadable = play.tables.weapons[shot.weapon].evaded_as in evasion.against
            may_evade = evadable and not (evasion.with_move or target.evading)
            near = [
                ship
                for ship in play.view(None).ships.values()
                if battle.relations.is_friend(target.side, ship)
                and play.geometry.distance(ship.at, target.at) <= play.geometry.close
            ]
            sides += [ship.side for ship in near if ship.fate == "present" and has_icms(ship)]
            if may_evade and can_evade(target):
                sides.append(target.side)
    ask(play, "defence", sides)
