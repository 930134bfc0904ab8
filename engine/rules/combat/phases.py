"""Who fires what, at whom, in each rule set's combat steps."""

from collections.abc import Callable, Sequence

from engine.model.ships import Craft, Ship, System
from engine.model.tables import WeaponType
from engine.rules.combat.damage import burn
from engine.rules.combat.firing import declare, roll_shots, roll_volley, weapons_where
from engine.rules.combat.mines import set_off_mines
from engine.rules.combat.odds import shots_left
from engine.rules.combat.targeting import Patience, Phase
from engine.rules.play import Play
from engine.rules.timing import MINUTES
from engine.space.geometry import Point

# The ships that may fire, and the terms.
Firing = Callable[[Play], tuple[list[Ship], Phase]]


def offensive(play: Play) -> tuple[list[Ship], Phase]:
    return play.movers(), Phase(weapons_where(play, lambda weapon: True))


def defensive(play: Play) -> tuple[list[Ship], Phase]:
    """The waiting sides fire, at any point of the movers' paths."""
    paths: dict[str, Sequence[Point]] = {
        ship.tag: play.geometry.along(ship.track or [ship.at]) for ship in play.movers()
    }
    weapons = weapons_where(play, lambda weapon: not weapon.moving_player_only)
    return play.opponents(), Phase(weapons, paths)


def listed_defensive(play: Play) -> tuple[list[Ship], Phase]:
    """On the table only the listed weapons fire defensively (D10)."""
    waiting, phase = defensive(play)
    phase.weapons &= frozenset(play.tables.combat.table_defensive_fire)
    return waiting, phase


def rockets(play: Play) -> tuple[list[Ship], Phase]:
    return play.present(), Phase(weapons_where(play, lambda weapon: weapon.kind == "rocket"))


def rationed(play: Play) -> tuple[list[Ship], Phase]:
    """A turn's few shots are spread over ten minutes, so gunners wait while the range is closing (C3)."""
    view = play.view(None)

    def motion(craft: Craft) -> tuple[float, float]:
        x, y = play.geometry.xy(view.drift(craft))
        return x / MINUTES, y / MINUTES

    def can_wait(system: System, weapon: WeaponType) -> bool:
        return shots_left(view, system, weapon) < MINUTES - view.round

    return play.present(), Phase(weapons_where(play, lambda weapon: True), patience=Patience(motion, can_wait))


def declare_fire(firing: Firing, play: Play) -> None:
    declare(play, *firing(play))


def fire_beams(play: Play) -> None:
    phase = Phase(weapons_where(play, lambda weapon: weapon.kind == "beam"))
    _ahead_of_rockets(play, lambda: declare(play, play.present(), phase))


def explode_mines(play: Play) -> None:
    _ahead_of_rockets(play, lambda: set_off_mines(play))


def _ahead_of_rockets(play: Play, declare_shots: Callable[[], None]) -> None:
    """Steps 6 and 8 of a vector minute are rolled while the rockets of step 3 are still in flight."""
    volley, in_flight = play.battle.volley, len(play.battle.volley)
    declare_shots()
    play.battle.volley = volley[:in_flight]
    roll_shots(play, volley[in_flight:])


def close_rockets(play: Play) -> None:
    """Step 9: the range is taken again, now that both ships have moved (A11)."""
    battle = play.battle
    for shot in battle.volley:
        if target := battle.ships.get(shot.target) or battle.seekers.get(shot.target):
            shot.origin, shot.spot = battle.ships[shot.firer].at, target.at
            shot.odds.range = play.geometry.range(shot.origin, shot.spot)
    roll_volley(play)


def burn_movers(play: Play) -> None:
    burn(play, play.movers())


def burn_all(play: Play) -> None:
    burn(play, play.present())
