"""What only a referee can do to a battle. Each ruling is a stop of its own, so a rewind takes it back."""

from collections.abc import Callable
from itertools import count
from typing import Literal

from msgspec.structs import replace

from engine import referee
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick, tidy_name
from engine.model.battle import Battle
from engine.model.relations import Relations
from engine.reports.phrases import called
from engine.scenarios.sides import relation_faults
from engine.scenarios.units import Units
from engine.space.geometry import Planet
from games.battles import gm
from games.battles.playing import take
from games.battles.ship_edits import read_place
from games.battles.stops import current, save_stop
from games.records.battles import KIND, Awarded, Destroyed, PlanetAdded, Realigned, Ruling, StopRecord
from games.records.sessions import Asker, Session
from games.sessions import access, clock
from games.sessions.access import announce, as_gm, changing, require_open
from games.sessions.refereeing import require_referee
from games.sessions.secrecy import admit_gm
from games.store import Store

Stance = Literal["hostile", "allied", "neutral"]

DRAW = "a draw"
DESTROY, NAME_WINNER = "destroy a ship", "name the winner"


def _check(session: Session, asker: Asker, what: str) -> None:
    require_referee(session, asker, what)
    require_open(session)
    if session.status == "lobby":
        raise Refusal("This battle has not started. Until it does, the lobby's menu changes it.")


def _rule(store: Store, asker: Asker, what: str, decide: Callable[[Session, Battle], tuple[Ruling, str]]) -> None:
    """`decide` returns the ruling, and the words that follow the referee's name in its announcement."""
    with changing(store, asker, KIND) as (db, session):
        _check(session, asker, what)
        # A manager who stands in could learn of a hidden ship from a refusal, so that must be on record first.
        admit_gm(db, session, asker, what)
    with changing(store, replace(asker, game=session.id, stop=session.stop), KIND) as (db, session):
        _check(session, asker, what)
        battle, stop = current(db, session), StopRecord(session.stop)
        ruling, words = decide(session, battle)
        announce(db, session, asker.now, *as_gm(session, asker), f" {words}.")
        session.active_at = asker.now
        take(battle, stop, ruling)
        save_stop(db, session, battle, stop, asker.now, is_ruling=True)
    clock.proceed(store, asker.now, session.id, session.stop)


def destroyable(store: Store, asker: Asker, typed: str) -> tuple[Session, str]:
    _check(access.look_up(store, asker, KIND), asker, DESTROY)
    return gm.removable(store, asker, typed)


def destroy(store: Store, asker: Asker, typed: str) -> None:
    _, tag = destroyable(store, asker, typed)

    def decide(session: Session, battle: Battle) -> tuple[Ruling, str]:
        public = referee.view(battle, None)
        named = called(public, tag) if tag in public.ships else "a ship that not every side can see"
        return Destroyed(tag), f"destroyed {named}"

    _rule(store, asker, DESTROY, decide)


def add_planet(store: Store, asker: Asker, at: str, name: str | None, gravity: bool) -> None:
    def decide(session: Session, battle: Battle) -> tuple[Ruling, str]:
        rules, kind = referee.rules_of(battle), "planet" if gravity else "asteroid"
        taken = {fold(planet.name) for planet in battle.planets}
        numbered = (f"{kind.capitalize()} {number}" for number in count(1))
        chosen = tidy_name(name, "planet") if name else next(each for each in numbered if fold(each) not in taken)
        if fold(chosen) in taken:
            raise Refusal(f"There is a {chosen} on the map already. Give this one another name.")
        planet = Planet(chosen, Units(rules, rules).place(read_place(at)), gravity)
        ruler = referee.view(battle, None).ruler
        where = f" at {ruler.place(planet.at)}" if ruler else ""
        return PlanetAdded(planet), (f"added the {kind} {chosen}" if name else f"added {chosen}") + where

    _rule(store, asker, "add a planet", decide)


def set_stance(store: Store, asker: Asker, typed: str, stance: Stance, toward: str | None) -> None:
    def decide(session: Session, battle: Battle) -> tuple[Ruling, str]:
        side, other = session.side_named(typed), session.side_named(toward) if toward else None
        if side in battle.conceded:
            raise Refusal(f"{side} has conceded. /gm rewind undoes that.")
        if stance == "neutral" and not all(seat.referee for seat in session.team(side)):
            raise Refusal(f"{side} has players, and a neutral has none. Make it an ally, or make its enemies neutral.")
        relations, words = _realigned(battle.relations, side, stance, other)
        if relations == battle.relations:
            raise Refusal(f"{side} is {words} already.")
        if fault := next(relation_faults(relations, battle.sides), None):
            raise Refusal(f"That cannot be, since {fault}. To make peace, use /gm end with a winner or {DRAW}.")
        return Realigned(relations), f"made {side} {words}"

    _rule(store, asker, "change who is hostile", decide)


def _realigned(relations: Relations, side: str, stance: Stance, other: str | None) -> tuple[Relations, str]:
    if stance == "neutral":
        if other:
            raise Refusal("A side is neutral to everyone or to nobody, so leave out toward.")
        return relations.with_stance(side, neutral=True), "neutral"
    if other == side:
        raise Refusal("Name another side in toward.")
    if other in relations.neutrals:
        raise Refusal(f"{other} is neutral. Change its own stance first.")
    if stance == "allied":
        if not other:
            raise Refusal(f"Say whose ally {side} is, in toward.")
        allied = relations if relations.allied(side, other) else relations.with_stance(side, ally=other)
        return allied, f"an ally of {other}"
    if other and side in relations.neutrals:
        return relations.after_attack(other, side), f"hostile to {other}, and otherwise neutral"
    if other and relations.hostile(side, other):
        return relations, f"hostile to {other}"
    return relations.with_stance(side), "hostile to every side that is not neutral"


def winner_named(store: Store, asker: Asker, typed: str) -> tuple[Session, str | None]:
    """Returns None for a draw."""
    session = access.look_up(store, asker, KIND)
    _check(session, asker, NAME_WINNER)
    choices: dict[str, str | None] = {DRAW: None, "draw": None} | {side: side for side in session.sides}
    winner = pick(typed, choices, "side")
    if winner in session.relations.neutrals:
        raise Refusal(f"{winner} is neutral, so it cannot win. Name another side, or {DRAW}.")
    return session, winner


def award(store: Store, asker: Asker, place: int | None) -> None:
    """`place` is the winner's among the sides, or None for a draw."""

    def decide(session: Session, battle: Battle) -> tuple[Ruling, str]:
        winner = None if place is None else session.sides[place]
        return Awarded(winner), f"named {winner} the winner" if winner else "declared a draw"

    _rule(store, asker, NAME_WINNER, decide)
