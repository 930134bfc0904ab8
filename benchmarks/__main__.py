"""Runs every benchmark, each in a process of its own, or just those named."""

import subprocess
import sys
from pathlib import Path

NEED_A_FILE = {"phrasings", "fit_points", "check_points"}

for name in sys.argv[1:] or sorted({path.stem for path in Path(__file__).parent.glob("[!_]*.py")} - NEED_A_FILE):
    print(f"\n== {name} ==", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
