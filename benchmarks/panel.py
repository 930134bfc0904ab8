"""The order panel with its map, beside `/map` of the same position, as two fleets close and fight."""

import asyncio
import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks._fleets import fleets_file
from benchmarks._stopwatch import Server, Stopwatch, serving
from benchmarks._targets import verdict
from engine.rulesets.registry import RULE_SETS

SIZES = (2, 20, 40)
TARGET, BATTLES = 2, 3


async def _battle(server: Server, rules: str, ships: int, rng: random.Random) -> None:
    """Every ship has a goal and the fleets meet in this move, so the preview has steering and fire to work out."""
    ann, bea = server.members(2)
    await ann.slash("battle new", file=("fleets.toml", fleets_file(ships, rng)), rules=rules, pace="turn")
    await ann.slash("battle join", side="UPF")
    await bea.slash("battle join", side="Sathar")
    await ann.slash("battle start")
    for member, enemy in ((ann, "S1"), (bea, "U1")):
        await member.slash("orders", "typed", text=f"all: intercept {enemy}")
        # Whichever goes second finds some of its lettering cached, so they take turns to go first.
        for command in ("orders", "map") if member is ann else ("map", "orders"):
            await member.slash(command)


async def _measure(watch: Stopwatch, database: Path) -> None:
    rng = random.Random()
    async with serving(watch, database) as server:
        for rules in RULE_SETS:
            with watch.at(""):
                await _battle(server, rules, 20, rng)
            for ships in SIZES * BATTLES:
                with watch.at(f"{rules} {ships}"):
                    await _battle(server, rules, ships, rng)


def main() -> None:
    watch = Stopwatch()
    with TemporaryDirectory() as folder:
        asyncio.run(_measure(watch, Path(folder) / "bench.db"))
    print(f"Median CPU ms, with half of the ships on each side. Target: the panel takes at most {TARGET}x /map.")
    for rules in RULE_SETS:
        for ships in SIZES:
            panel, plain = (median(watch.times[command, f"{rules} {ships}"]) for command in ("/orders", "/map"))
            ratio = panel / plain
            times = f"panel {panel:4.0f}  /map {plain:4.0f}"
            print(f"{rules:11}{ships:3} ships  {times}  {ratio:.1f}x {verdict(ratio <= TARGET)}")
    for failure in watch.failures:
        print(f"NOT TIMED: {failure}")


if __name__ == "__main__":
    main()
