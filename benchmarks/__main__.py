"""Runs the benchmarks of speed, each in a process of its own, or just those named.

The long simulations, which measure play and not speed, run only when they are named."""

import subprocess
import sys
from time import monotonic

SPEED = (
    "maps", "resolving", "rolls", "command", "panel", "skirmishes lobbies", "captains thinking", "limits",
    "costliest worst", "interfaces vector",
)  # fmt: skip

failed = []
for benchmark in sys.argv[1:] or SPEED:
    print(f"\n== {benchmark} ==", flush=True)
    (name, *arguments), start = benchmark.split(), monotonic()
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
        failed.append(name)
    print(f"({monotonic() - start:.0f} s)", flush=True)
sys.exit(f"\nThese failed: {', '.join(failed)}." if failed else 0)
