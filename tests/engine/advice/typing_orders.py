"""A battle to type orders into, and a comparison of plain words with the notation that they mean."""

from msgspec.structs import replace

from engine import referee
from engine.advice.plain.giving import give_typed
from tests.engine.referee.support import battle, planet, ship


def fleets(rules="classic"):
    """U1 is nearest to S1. Under `classic` all of the UPF heads north at speed 4."""
    moving = {"facing": "N", "speed": 4}
    return battle(
        rules,
        ship("U1", "frigate", (0, 20), name="Pelor", **moving),
        ship("U2", "assault scout", (4, 20), name="Dagger", **moving),
        ship("U3", "heavy cruiser", (8, 20), name="Resolute", **moving),
        ship("U4", "minelayer", (12, 20), name="Sower", **moving),
        ship("S1", "destroyer", (0, 0), name="Venom"),
        ship("S2", "light cruiser", (8, -4), name="Hellion"),
        planet=planet((40, 40)),
    )


def held(made):
    orders = made.secrets["UPF"].orders
    return {tag: sorted((replace(order, text="") for order in given), key=repr) for tag, given in orders.items()}


def check(rules, typed, meant, before=""):
    made = fleets(rules)
    referee.give_orders(made, "UPF", before)
    standing = made.secrets["UPF"].orders
    give_typed(made, "UPF", typed)
    said, made.secrets["UPF"].orders = held(made), standing
    referee.give_orders(made, "UPF", meant)
    assert said == held(made), typed
