"""How long it takes to reach the void."""

from math import ceil

G = 9.80665  # metres a second, each second
VOID_SPEED = 299_792_458 / 100
HEX = 10_000_000  # metres
TURN = 600  # seconds

GENTLEST = 0.1
ENDURED = 25  # g
MOST_ADF = 5
CROSSING = (3, 15)  # seconds in the void


def g_for(hexes: float, turns: float) -> float:
    """Returns the steady acceleration that covers this distance from rest."""
    return 2 * hexes * HEX / (turns * TURN) ** 2 / G


ADF_IN_G = g_for(1, 1)
HARDEST = MOST_ADF * ADF_IN_G


def hours_to_void(g: float) -> float:
    """Slowing down again takes as long."""
    return VOID_SPEED / (g * G) / 3600


def turns_to_void(adf: float) -> int:
    return ceil(VOID_SPEED / (adf * ADF_IN_G * G) / TURN)
