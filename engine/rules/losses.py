"""Ships and seekers leaving the battle, and what they take with them."""

from engine.model.events import Damaged, Gone
from engine.model.ships import Fate, Seeker, Ship
from engine.rules.lost_ships import lapse_with
from engine.rules.play import Play


def lose(play: Play, ship: Ship, fate: Fate, cause: str, by: str | None = None) -> None:
    if not ship.present_or_due:
        return
    ships = play.battle.ships
    ship.fate, ship.killed_by = fate, by
    play.tell(Gone(ship.tag, fate, ship.at, cause, by))
    play.refresh()
    lapse_with(play, ship.tag)
    aboard = [other for other in ships.values() if other.docked_at == ship.tag]
    if fate != "destroyed":
        for other in aboard:
            if fate == "surrendered" and other.side != ship.side:
                other.docked_at, other.orbit = None, ship.orbit  # A side gives up only its own ships.
            else:
                lose(play, other, fate, cause)
        return
    ship.hull = 0
    if ship.tag in play.view(None).ships:
        play.make_news("ship-destroyed", ship=ship.tag)
    for other in aboard:
        other.docked_at, other.orbit = None, ship.orbit
    for other in [*aboard, *([ships[ship.docked_at]] if ship.docked_at else [])]:
        _blast(play, other, (ship.design.hull + 1) // 2, by)


def _blast(play: Play, ship: Ship, points: int, by: str | None) -> None:
    if ship.fate == "present":
        ship.hull = max(0, ship.hull - points)
        play.tell(Damaged(ship.tag, None, "blast", "hull", ship.hull, points=points))
        if not ship.hull:
            lose(play, ship, "destroyed", "blast", by)


def lose_seeker(play: Play, seeker: Seeker, cause: str, by: str | None = None) -> None:
    del play.battle.seekers[seeker.tag]
    play.battle.secrets[seeker.side].targets.pop(seeker.tag, None)
    play.tell(Gone(seeker.tag, "destroyed", seeker.at, cause, by, seeker=True))
    play.refresh()
    lapse_with(play, seeker.tag)
