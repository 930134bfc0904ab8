"""What each class is worth at the Frontier War's prices: a fleet of it alone against a mixed one of the same cost.

Run it as: python -m benchmarks.frontier_classes [BATTLES]"""

import sys
from itertools import cycle

from engine.campaign.setup.library import ready_campaigns
from engine.computer.simulate import Trial, wins
from engine.scenarios.format import Scenario, ShipEntry
from engine.scenarios.layout import Layout, line_up

BUDGET = 10_000_000
MIXED = ("light cruiser", "destroyer", "frigate", "destroyer", "frigate", "assault scout")
GROUPS = {
    **{name: [name] for name in ("assault scout", "corvette", "militia corvette", "frigate", "destroyer")},
    **{name: [name] for name in ("light cruiser", "heavy cruiser", "battleship", "minelayer")},
    "carrier with fighters": ["assault carrier", *["fighter"] * 10],
}


def main(battles: int) -> None:
    war = ready_campaigns()["frontier-war"]
    for label, group in GROUPS.items():
        fleet = group * round(BUDGET / sum(war.prices[name] for name in group))
        cost = sum(war.prices[name] for name in fleet)
        rival = _mixed(war.prices, cost)
        ships = [
            ShipEntry(tag=f"{side[0]}{number}", class_name=name, side=side)
            for side, names in (("UPF", fleet), ("Sathar", rival))
            for number, name in enumerate(names, 1)
        ]
        scenario = Scenario(name=label, rules=war.settings.rules, units="classic", ships=tuple(ships))
        trial = Trial(line_up(scenario, Layout()), None, (), dict.fromkeys(("UPF", "Sathar"), "captain"), 1)
        won = wins([trial.fight(number) for number in range(battles)], "UPF")
        print(f"{label}: {cost:,} Cr against {sum(war.prices[name] for name in rival):,}, won {won} of {battles}")


def _mixed(prices: dict[str, int], cost: int) -> list[str]:
    """Takes the mixed fleet's classes in turn, passing over any that is too dear, until none fits."""
    fleet, left = list[str](), cost + prices[MIXED[-1]] // 2
    for name in cycle(MIXED):
        if left < prices[MIXED[-1]]:
            break
        if prices[name] <= left:
            fleet.append(name)
            left -= prices[name]
    return fleet


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
