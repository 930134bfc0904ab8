"""A command, from Discord's event to the answer, over loopback, beside a bare discord.py command that only replies."""

import asyncio
import random
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from benchmarks._targets import verdict
from games import backups
from games.store import Store
from tests.loopback import crowd
from tests.loopback.process import BotProcess, until
from tests.loopback.server import Discord

STORED, ACTIVE = 10_000, 500
WARM_UP, ROUNDS = 100, 1000
MEDIAN_TARGET, P99_TARGET = 3, 10


# Ships can collide under `miniatures`, so there every sheet is also played out in a worker, to warn of that.
PREVIEWED = " with a preview"


def _commands(number: int) -> list[tuple[str, str, dict[str, str], str]]:
    """No roll is typed twice, since it would be cached, and a sheet changes the orders, so that it must be written."""
    sheet = {"text": f"all: stress <= {number % 100}"}
    return [
        ("roll", "", {"dice": f"2d10+{number}"}, "2d10"),
        ("battle status", "", {}, "awaited"),
        ("orders", "", sheet, "Orders saved"),
        ("orders", PREVIEWED, sheet, "Orders saved"),
    ]


async def _measure(database: Path) -> dict[str, list[float]]:
    """Wall time, since waiting is what a player feels. The two bots take turns, so that both meet the same noise."""
    times: dict[str, list[float]] = defaultdict(list)
    async with Discord() as ours, Discord() as theirs:
        with closing(Store(database)) as store:
            crowd.store_finished(store, STORED)
            fleets = {
                variant: [crowd.start(store, ours.channel(), rules=rules) for _ in range(ACTIVE // 2)]
                for variant, rules in (("", "vector"), (PREVIEWED, "miniatures"))
            }
        channel, chance = theirs.channel(), random.Random(0)
        async with BotProcess(ours, database), BotProcess(theirs, database, module="tests.loopback.bare"):
            await until(lambda: backups.daily_backups(database))
            for number in range(WARM_UP + ROUNDS):
                for command, variant, options, expected in _commands(number):
                    times["bare discord.py"].append((await theirs.ask(1, channel, "ping")).answered_after)
                    battle = chance.choice(fleets[variant])
                    answer = await ours.ask(chance.choice(battle.users), battle.channel, command, **options)
                    assert expected in answer.text, answer.text
                    times[f"/{command}{variant}"].append(answer.answered_after)
    return {name: found[WARM_UP:] for name, found in times.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        times = asyncio.run(_measure(Path(folder) / "busy.db"))
    figures = {name: (1000 * median(found), 1000 * quantiles(found, n=100)[-1]) for name, found in times.items()}
    bare_median, bare_p99 = figures["bare discord.py"]
    print(f"{STORED:,} stored and {ACTIVE} active battles. Targets: median {MEDIAN_TARGET}x, p99 {P99_TARGET}x.")
    for name, (middle, p99) in figures.items():
        ratios = middle / bare_median, p99 / bare_p99
        met = ratios[0] <= MEDIAN_TARGET and ratios[1] <= P99_TARGET
        print(
            f"{name:22} median {middle:5.2f} ms ({ratios[0]:.1f}x)   p99 {p99:6.2f} ms ({ratios[1]:.1f}x)   "
            f"worst {1000 * max(times[name]):4.0f} ms   {verdict(met) * name.startswith('/')}"
        )


if __name__ == "__main__":
    main()
