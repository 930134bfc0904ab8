"""Freshly generated battles of any size."""

import random
from math import sqrt
from string import ascii_lowercase

from engine.scenarios.library import read_scenario

CLASSES = (
    "frigate", "destroyer", "assault scout", "light cruiser", "frigate", "heavy cruiser", "fighter", "battleship",
)  # fmt: skip
FLAGSHIP = """[class.flagship]
hull = 1000
adf = 4
mr = 3
dcr = 70
weapons = ["LC", "LB", "RB4", "T2"]
defences = ["RH", "MS2", "ICM4"]"""


def fresh_name(rng: random.Random | None = None) -> str:
    """A word that no cache can have seen."""
    rng = rng or random.Random()
    return "".join(rng.choices(ascii_lowercase, k=rng.randint(5, 11))).title()


def fleets_file(
    ships: int, rng: random.Random, gap: int = 8, turn_limit: int = 30, flagships: bool = False, abreast: bool = False
) -> bytes:
    """Two mixed fleets, `gap` hexes apart and closing, with the same room for each ship whatever their number.

    With `flagships`, U1 and S1 are frigates with hulls that outlast any script. Fleets `abreast` share one course.
    The title and the ships' names are new every time, whatever the seed."""
    side = round(sqrt(ships * 2))
    lines = [f'name = "{fresh_name()} {fresh_name()}"', 'units = "classic"', f"turn_limit = {turn_limit}"]
    lines += [FLAGSHIP * flagships]
    for letter, name, way, facing in (("U", "UPF", 1, "N"), ("S", "Sathar", -1, "N" if abreast else "S")):
        places = rng.sample([(column, row) for column in range(side * 2) for row in range(side // 2)], ships // 2)
        for number, (column, row) in enumerate(places, 1):
            class_name = "flagship" if flagships and number == 1 else CLASSES[(number - 1) % len(CLASSES)]
            lines += ["[[ship]]", f'tag = "{letter}{number}"', f'name = "{fresh_name()}"', f'class = "{class_name}"']
            lines += [f'side = "{name}"', f"at = [{column}, {way * (gap // 2 + row)}]", f'facing = "{facing}"']
            lines += [f"speed = {2 if abreast else rng.randint(1, 3)}"]
    return "\n".join(lines).encode()


def fleets(ships: int, rng: random.Random, **terms: int):
    return read_scenario(fleets_file(ships, rng, **terms))
