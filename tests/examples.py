"""The fleet that the manual's example sheets are written for."""

from engine import referee
from engine.scenarios.library import read_scenario
from engine.scenarios.setup import set_up
from tests.staging import RULES

SHIPS = {
    "U1": 'class = "frigate"',
    "U2": 'class = "heavy cruiser"',
    "U3": 'class = "assault carrier"',
    "U4": 'class = "assault scout"',
    "U5": 'class = "minelayer"',
    "U7": 'class = "ion cutter"',
    "S1": 'class = "destroyer"',
    "S2": 'class = "frigate"',
}
REST = """
[[ship]]
tag = "U6"
class = "fighter"
side = "UPF"
aboard = "U3"
[[planet]]
name = "Rock"
at = [-20, 0]
[class."ion cutter"]
hull = 20
adf = 2
mr = 3
dcr = 30
drive = "ion"
"""
FREE_SET_UP = '[[setup]]\nside = "UPF"\nwithin = 20\n'


def drills(label):
    """A battle for each rule set that a label means: `any`, `set-up`, or a rule set with its options."""
    name, *options = label.replace("set-up", "classic").split("+")
    text = 'name = "Drill"\nrules = "classic"\n'
    for place, (tag, kind) in enumerate(SHIPS.items()):
        side, row = ("UPF", 0) if tag[0] == "U" else ("Sathar", -30)
        text += (
            f'[[ship]]\ntag = "{tag}"\n{kind}\nside = "{side}"\nat = [{3 * place}, {row}]\nfacing = "N"\nspeed = 4\n'
        )
    scenario = read_scenario((text + REST + FREE_SET_UP * (label == "set-up")).encode())
    for rules in RULES if name == "any" else [name]:
        battle = set_up(scenario, secret="drill", rules=rules, options=options, pace="turn")
        referee.advance(battle)
        yield battle


def obey(label, sheet):
    """Gives the sheet, and plays it."""
    for battle in drills(label):
        echo = referee.give_orders(battle, "UPF", sheet)
        assert battle.secrets["UPF"].orders or "clear" in sheet, echo
        referee.advance(battle)
