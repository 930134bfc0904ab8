"""Controls that an earlier version posted and this one does not, each with the control that answers for it."""

from cogs.sessions.consent import Confirm
from cogs.sessions.lobby import Join, Leave, SeatComputer, Start
from cogs.sessions.ready import Ready, Unready
from cogs.shared import Control
from cogs.shared.controls import retire
from games.sessions.seats import DEFAULT_LEVEL


def _lobby(game: int, action: str, side: int) -> Control:
    return {
        "join": Join(game, side),
        "computer": SeatComputer(game, DEFAULT_LEVEL),
        "leave": Leave(game),
        "start": Start(game),
    }[action]


def _ready(game: int, stop: int, locked: bool) -> Control:
    return Ready(game, stop) if locked else Unready(game, stop)


retire("campaign.confirm", Confirm)
retire("campaign.lobby", _lobby)
retire("campaign.ready", _ready)
