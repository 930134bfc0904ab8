"""Past battles, and who beat whom. It is worked out afresh from results and seats, so nothing can fall out of step."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.common.refusal import Refusal
from engine.model.battle import SideResult
from games.records.sessions import Asker
from games.store import Store, standings
from games.store.standings import Finished, ThreadPlace

Score = Counter[SideResult]

COMPUTER = 0  # in place of a user


class BattleRecord(NamedTuple):
    battles: list[Finished]
    total: Score  # the player's
    # For a server, each person's own score. For a player, their score against each opponent.
    scores: dict[int, Score]


def places(store: Store, guild: int) -> tuple[set[int], dict[int, ThreadPlace]]:
    """Returns where the server's battles were fought, and what is known of those places that are threads."""
    with store.read() as db:
        return standings.channels(db, guild), standings.thread_places(db, guild)


def note_threads(store: Store, guild: int, found: dict[int, ThreadPlace]) -> None:
    with store.write() as db:
        for thread, place in found.items():
            standings.put_thread_place(db, guild, thread, place)


def look_up(store: Store, asker: Asker, visible: set[int], player: int | None, opponent: int | None) -> BattleRecord:
    """Only battles in `visible` channels are listed or counted."""
    if player is not None and player == opponent:
        raise Refusal("Nobody fights themselves. Name two different players.")
    with store.read() as db:
        battles = standings.finished(db, asker.guild, visible)
    record = BattleRecord([], Score(), defaultdict(Score))
    for battle in battles:
        captains = dict(_captains(battle))
        if player is None:
            _add_for_server(record, battle, captains)
        elif player in captains:
            _add_for_player(record, battle, captains, player, opponent)
    return record


def _captains(battle: Finished) -> Iterator[tuple[int, str]]:
    """A referee neither wins nor loses."""
    return ((seat.user, seat.side) for seat in battle.session.seats if not seat.referee)


def _add_for_server(record: BattleRecord, battle: Finished, captains: dict[int, str]) -> None:
    # A battle that was imported as finished has nobody in it, and was not fought here.
    if captains or battle.session.computers:
        record.battles.append(battle)
    for user, side in captains.items():
        record.scores[user].update(_score(battle, side))


def _add_for_player(
    record: BattleRecord, battle: Finished, captains: dict[int, str], player: int, opponent: int | None
) -> None:
    side, session = captains[player], battle.session
    others = [*captains.items(), *((COMPUTER, each) for each in session.computers)]
    foes = {user: theirs for user, theirs in others if session.relations.hostile(side, theirs)}
    if opponent is not None and opponent not in foes:
        return
    record.battles.append(battle)
    record.total.update(_score(battle, side, foes[opponent] if opponent is not None else None))
    for user, theirs in foes.items():
        record.scores[user].update(_score(battle, side, theirs))


def _score(battle: Finished, side: str, against: str | None = None) -> Score:
    """A battle that was called off counts for nothing."""
    standing = battle.result.for_side(side, against)
    return Score([standing] if standing else [])
