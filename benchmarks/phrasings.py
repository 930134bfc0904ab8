"""Shows how orders in plain words are read: python -m benchmarks.phrasings FILE

The file has a JSON object on each line: `rules`, `text`, what it `means`, and whether that is `clear`. Each line is
given to a fresh battle. Whether an accepted line was read rightly is for the reader to judge.
"""

import sys
from pathlib import Path

import msgspec

from engine import referee
from engine.advice.plain.giving import RefusalWithOffer, give_typed, says_undo
from engine.common.refusal import Refusal
from engine.model.battle import Battle
from engine.scenarios.format import Scenario
from engine.scenarios.setup import set_up

FLEETS = {
    "UPF": {"Pelor": "frigate", "Dagger": "assault scout", "Resolute": "heavy cruiser", "Sower": "minelayer"},
    "Sathar": {"Venom": "destroyer", "Hellion": "light cruiser", "Stinger": "fighter"},
}


class Phrasing(msgspec.Struct):
    rules: str
    text: str
    means: str
    clear: bool


def position(rules: str) -> Battle:
    """The fleets are 14 hexes apart and closing at speed 4, with a planet to one side."""
    ships = [
        {"tag": f"{side[0]}{number}", "name": name, "class": kind, "side": side}
        | {"at": (2 * number, row), "facing": facing, "speed": 4}
        for side, row, facing in (("UPF", 14, "N"), ("Sathar", 0, "S"))
        for number, (name, kind) in enumerate(FLEETS[side].items(), 1)
    ]
    written = {"name": "Phrasings", "rules": "classic", "ship": ships, "planet": [{"name": "Hentz", "at": (20, 7)}]}
    battle = set_up(msgspec.convert(written, Scenario), secret="phrasings", rules=rules, pace="turn")
    referee.advance(battle)
    return battle


def answer(phrasing: Phrasing) -> tuple[bool, str]:
    battle = position(phrasing.rules)
    try:
        if says_undo(referee.view(battle, "UPF"), phrasing.text):
            return True, "Takes back the last sheet."
        return True, " | ".join(give_typed(battle, "UPF", phrasing.text).echo)
    except Refusal as refusal:
        offer = refusal.sheet if isinstance(refusal, RefusalWithOffer) else ""
        return False, f"{refusal} Offered: {offer!r}" if offer else str(refusal)


def main(path: Path) -> None:
    accepted: dict[bool, list[bool]] = {True: [], False: []}
    for phrasing in msgspec.json.Decoder(Phrasing).decode_lines(path.read_bytes()):
        taken, said = answer(phrasing)
        accepted[phrasing.clear].append(taken)
        print(f"[{phrasing.rules}, {'clear' if phrasing.clear else 'unclear'}] {phrasing.text}")
        print(f"  means: {phrasing.means}\n  {'ACCEPTED' if taken else 'REFUSED'}: {said}")
    for clear, results in accepted.items():
        if results:
            share = f"{sum(results)} of {len(results)} ({sum(results) / len(results):.0%})"
            print(f"{'Clear' if clear else 'Unclear'} phrasings accepted: {share}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
