"""Inputs at their usual size, at ten times that, and at or past their limits, each under a cap on time and memory."""

import multiprocessing
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import partial
from pathlib import Path
from time import process_time

from discord.utils import utcnow

from engine.common.refusal import Refusal
from engine.common.user_input import LARGEST_FILE
from engine.rulesets.limits import MOST_SHIPS, MOUNTS, SPEED
from engine.space.geometry import FARTHEST, FASTEST
from games.battles import looking, orders
from games.records.sessions import Asker
from games.store import Store
from images.maps import draw_map
from tests.loopback import crowd
from tests.loopback.world import GUILD, Channel

MOST_SECONDS, MOST_BYTES = 60, 1024**3
LONGEST_OPTION = 6000


def _turn(store: Store, file: bytes, sheet: str = "all: fire at S1") -> None:
    """Reads a scenario, takes a sheet, plays a turn and draws it."""
    battle = crowd.start(store, Channel(), file=file)
    askers = [Asker(user, battle.channel.id, GUILD, utcnow()) for user in battle.users]
    orders.give(store, askers[0], sheet)
    for asker in askers:
        orders.ready(store, asker)
    viewer = looking.look(store, askers[0])
    draw_map(viewer.view, looking.events(store, viewer))


def _fleets(ships: int, sheet: str = "all: fire at S1") -> Callable[[Store], None]:
    return partial(_turn, file=crowd.armada(ships), sheet=sheet)


def _flying(rules: str, speed: int, ships: int = SPEED.most // FASTEST) -> Callable[[Store], None]:
    fleets = crowd.armada(ships).replace(b"facing", b"speed = %d\nfacing" % speed)
    file = f'rules = "{rules}"\n'.encode() + fleets
    return partial(_turn, file=file)


def _sheet(characters: int) -> str:
    orders = (f"U{number % 10 + 1}: if hull < {number % 90 + 1} then flee" for number in range(characters // 28))
    return "; ".join(orders)


def _seekers(ships: int) -> Callable[[Store], None]:
    file = crowd.armada(ships).replace(b"destroyer", b"minelayer")
    return partial(_turn, file=file, sheet="all: m1 launch seeker at S1; m4 launch seeker at S2")


def _battleships(ships: int) -> Callable[[Store], None]:
    return partial(_turn, file=b'options = ["salvos"]\n' + crowd.armada(ships).replace(b"destroyer", b"battleship"))


CASES = {
    "20 ships": _fleets(20),
    "200 ships": _fleets(200),
    f"{MOST_SHIPS} ships": _fleets(MOST_SHIPS),
    f"{MOST_SHIPS + 2} ships": _fleets(MOST_SHIPS + 2),
    "20 ships, 20 seekers": _seekers(20),
    "200 ships, 200 seekers": _seekers(200),
    "a sheet of 600 characters": _fleets(20, _sheet(600)),
    f"a sheet of {LONGEST_OPTION:,} characters": _fleets(20, _sheet(LONGEST_OPTION)),
    **{
        f"speed {speed:,}, {rules}": _flying(rules, speed)
        for rules in ("vector", "classic", "segmented", "newtonian", "miniatures")
        for speed in (100, FASTEST)
    },
    f"speed {FASTEST + 1:,}": _flying("vector", FASTEST + 1),
    f"speeds past {SPEED.most:,} in all": _flying("vector", FASTEST, 20),
    "240 battleships": _battleships(240),
    f"past {MOUNTS.most:,} mounts": _battleships(MOST_SHIPS),
    f"a ship {FARTHEST:,} hexes away": partial(_turn, file=crowd.armada(20).replace(b"[0, 8]", b"[0, %d]" % FARTHEST)),
    "a file of nested brackets": partial(_turn, file=b"a = " + b"[" * (LARGEST_FILE - 4)),
    "a file over the limit": partial(_turn, file=b"#" * (LARGEST_FILE + 1)),
}


def _try(name: str) -> str:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder) / "limits.db")) as store:
        _turn(store, crowd.armada(2))
        began, outcome = process_time(), "played"
        try:
            CASES[name](store)
        except Refusal as refusal:
            outcome = f"refused: {refusal}"[:110]
        seconds = process_time() - began
    return f"{seconds:6.2f} s {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:5.0f} MB  {outcome}"


def main() -> None:
    print(f"CPU time and peak memory to set up, order, play and draw one turn. Caps: {MOST_SECONDS} s and 1 GB.")
    for name in CASES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as alone:
            try:
                print(f"{name:32} {alone.submit(_try, name).result()}", flush=True)
            except (BrokenProcessPool, MemoryError):
                print(f"{name:32} OVER A CAP", flush=True)


if __name__ == "__main__":
    main()
