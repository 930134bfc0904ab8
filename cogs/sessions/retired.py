"""Controls that an earlier version posted and this one does not, each with the control that answers for it."""

from cogs.sessions.consent import Confirm
from cogs.sessions.lobby import AddComputer, Join, Leave, Start
from cogs.sessions.ready import Ready, Unready
from cogs.shared import Control
from cogs.shared.controls import retire


def _lobby(game: int, action: str, side: int) -> Control:
    return {"join": Join(game, side), "computer": AddComputer(game), "leave": Leave(game), "start": Start(game)}[action]


def _ready(game: int, stop: int, locked: bool) -> Control:
    return Ready(game, stop) if locked else Unready(game, stop)


retire("campaign.confirm", Confirm)
retire("campaign.lobby", _lobby)
retire("campaign.ready", _ready)
