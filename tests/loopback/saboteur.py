"""The real bot, rigged for the soak: it kills itself between two writes, and can be run without transactions.

A point is named as in `resolve: outbox._add > sessions.save`. The bot dies at the first point that matches
SOAK_AIM and is not yet in the file of tried points, so a long run tries each point once."""

import os
import re
import runpy
import signal
import traceback
from contextlib import contextmanager
from pathlib import Path

import games.store
from games.store import Store

STORE = Path(games.store.__file__).parent
_WRITE = re.compile(r"\s*(INSERT|REPLACE|UPDATE|DELETE)")

TEAMS = """
name = "Teams"
turn_limit = 4
ship = [
    { tag = "U1", class = "frigate", side = "UPF", at = [0, 0], facing = "N" },
    { tag = "U2", class = "frigate", side = "UPF", at = [2, 0], facing = "N" },
    { tag = "S1", class = "frigate", side = "Sathar", at = [0, -12], facing = "S" },
    { tag = "S2", class = "frigate", side = "Sathar", at = [2, -12], facing = "S" },
]
"""
# Equal fleets stand at East and at West, so every round opens two battles. Each side's Mail is free to travel.
WAR = """
name = "Stalemate"
system = [
    { name = "East", at = [5, 0] },
    { name = "West", at = [-5, 0] },
    { name = "Home", at = [0, 5] },
    { name = "Farm", at = [0, 9] },
    { name = "Hive", at = [0, -5] },
    { name = "Nest", at = [0, -9] },
]
route = [{ between = ["Home", "Farm"] }, { between = ["Hive", "Nest"] }]
side = [{ name = "UPF", holds = ["Home", "Farm"] }, { name = "Sathar", holds = ["Hive", "Nest"] }]
fleet = [
    { side = "UPF", name = "Sword", at = "East", ships = [{ name = "Pelor", class = "frigate" }] },
    { side = "UPF", name = "Shield", at = "West", ships = [{ class = "frigate" }] },
    { side = "UPF", name = "Mail", at = "Home", ships = [{ class = "assault scout" }] },
    { side = "Sathar", name = "Fang", at = "East", ships = [{ class = "frigate" }] },
    { side = "Sathar", name = "Claw", at = "West", ships = [{ class = "frigate" }] },
    { side = "Sathar", name = "Post", at = "Hive", ships = [{ class = "assault scout" }] },
]
settings = { rounds = 2, battle_turns = 1 }
"""


def tried_points(database):
    return Path(f"{database}-points")


class Fuse:
    """Follows one transaction's statements."""

    def __init__(self):
        callers = (frame for frame in reversed(traceback.extract_stack()) if "contextlib" not in frame.filename)
        self.opener = next(frame.name for frame in callers if frame.name not in ("__init__", "write", "changing"))
        self.last = "begun"

    def before(self, statement):
        if _WRITE.match(statement):
            frame = next(each for each in reversed(traceback.extract_stack()) if Path(each.filename).parent == STORE)
            self.reach(f"{Path(frame.filename).stem}.{frame.name}")

    def reach(self, step):
        point = f"{self.opener}: {self.last} > {step}"
        self.last = step
        if re.search(os.environ["SOAK_AIM"], point):
            tried = tried_points(os.environ["KNIGHTHAWKS_DB"])
            if point not in tried.read_text().splitlines():
                with tried.open("a") as file:
                    print(point, file=file)
                os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def write_without_transaction(store):
    """Each statement is committed by itself, as if `Store.write` had lost its BEGIN."""
    store._writer.conn.isolation_level = None
    yield store._writer
    store.on_commit()


def rig(inner):
    writing = []

    @contextmanager
    def write(store):
        with store._writing:
            fuse = writing[0] if writing else Fuse()
            writing.append(fuse)
            store._writer.conn.set_trace_callback(fuse.before)
            try:
                with inner(store) as db:
                    yield db
            finally:
                writing.pop()
            if not writing and fuse.last != "begun":
                fuse.reach("committed")

    Store.write = write


def add_games():
    from engine.campaign.setup.library import read_campaign, ready_campaigns
    from engine.scenarios.library import bundled, read_scenario

    bundled()["teams"] = read_scenario(TEAMS.encode())
    ready_campaigns()["stalemate"] = read_campaign(WAR.encode())


if __name__ == "__main__":
    rig(Store.write if os.environ["SOAK_TRANSACTIONS"] == "True" else write_without_transaction)
    add_games()
    runpy.run_module("tests.loopback.child", run_name="__main__")
