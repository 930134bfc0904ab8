"""What a rule set tells the computer about looking ahead: the moves to try, and how to weigh them."""

from typing import Literal, NamedTuple


class Tactics(NamedTuple):
    moves: Literal["burns by the minute", "one burn", "speed and turns"]
    boldness: float = 1  # what damage done counts for, against damage taken
    urgency: float = 0.04  # the share of a ship that it gives to be one turn nearer the fight
    later: float = 0.5  # what the next turn's fire counts for
    own_rounds: float = 1  # what ammunition counts for. A round that is not fired now can be fired later
    its_rounds: float = 1
    dash: float = 0  # the share of a ship that it gives for a hex of speed, which makes it hard to pin down
    listed_defence: bool = False  # only the listed weapons fire defensively (D10)
    damage_waits: bool = False  # hits land at the turn's end (D2)


VECTOR = Tactics("burns by the minute", later=0.7)
CLASSIC = Tactics("speed and turns")
SEGMENTED = Tactics("speed and turns")
NEWTONIAN = Tactics("one burn")
TABLE = Tactics("speed and turns", listed_defence=True, damage_waits=True)
