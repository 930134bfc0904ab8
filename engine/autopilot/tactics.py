"""What a rule set tells the computer about looking ahead: the moves to try, and how to weigh them."""

from typing import Literal, NamedTuple


class Tactics(NamedTuple):
    moves: Literal["burns by the minute", "one burn", "speed and turns"]
    boldness: float = 1  # what damage done counts for, against damage taken
    urgency: float = 0.04  # the share of a ship that it gives to be one turn nearer the fight
    later: float = 0.5  # what the next turn's fire counts for
    own_rounds: float = 1  # what its own ammunition's damage counts for, against a beam's
    its_rounds: float = 1  # the same for the enemy's
    listed_defence: bool = False  # only the listed weapons fire defensively (D10)
    damage_waits: bool = False  # hits land at the turn's end (D2)
    fires_early: bool = False  # it does not let its gunners wait for the range to stop closing


VECTOR = Tactics("burns by the minute", boldness=0.9, later=0.65, its_rounds=1.7)
CLASSIC = Tactics("speed and turns", boldness=0.85, urgency=0.025, later=0.4, its_rounds=1.25)
SEGMENTED = Tactics("speed and turns", later=0.15, own_rounds=1.15, its_rounds=0.8, fires_early=True)
NEWTONIAN = Tactics("one burn", boldness=0.9, later=0.85, own_rounds=0.9)
TABLE = Tactics(
    "speed and turns", boldness=0.7, urgency=0.022, later=0.75, own_rounds=1.3, listed_defence=True, damage_waits=True
)
