"""`price`: what a fleet is worth in points, or each side of a battle, with the forecast."""

from collections import Counter
from collections.abc import Sequence

import click
import msgspec

from engine import referee
from engine.common.text import count, listing
from engine.common.user_input import fold
from engine.model.ships import Ship
from engine.model.view import View
from engine.rulesets.registry import rules_for
from engine.scenarios.fleets import is_match, read_fleet
from engine.scenarios.format import DEFAULT_RULES
from engine.scenarios.library import bundled
from engine.scenarios.points import ship_price
from engine.scenarios.prospects import fleet_of, forecast_in_words, team_chances
from engine.scenarios.skirmish import ships_of
from games.battles.lobby.drafts import set_up_plan
from terminal._table import table


@click.command()
@click.argument("fleet", nargs=-1, required=True)
@click.option("--rules", help=f"The rule set. By default {DEFAULT_RULES}, or a scenario's own.")
@click.option("--json", "as_json", is_flag=True, help="End by printing the points as one line of JSON.")
def price(fleet: tuple[str, ...], rules: str | None, as_json: bool) -> None:
    """Price FLEET, such as `destroyer, 2 scouts`. Give a match, a scenario or its file to price each side."""
    typed = " ".join(fleet)
    is_battle = is_match(typed) or fold(typed) in map(fold, bundled()) or typed.lower().endswith(".toml")
    figures = _price_battle(typed, rules) if is_battle else _price_fleet(typed, rules)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(figures), indent=0))


def _price_fleet(typed: str, rule_set: str | None) -> dict[str, object]:
    rules, ships = rules_for(rule_set or DEFAULT_RULES), ships_of(read_fleet(typed))
    return {"points": _bill("The fleet", ships, [ship_price(ship, rules) for ship in ships], rules.name)}


def _price_battle(typed: str, rule_set: str | None) -> dict[str, object]:
    with table(None) as at:
        battle = set_up_plan(at.plan(typed, rule_set, "", "auto", None), None, "")
    views = {side: referee.view(battle, side) for side in battle.sides}
    points = {side: _price_side(view, side) for side, view in views.items()}
    if chances := team_chances(referee.view(battle, None)):
        click.echo(forecast_in_words(chances))
    return {"points": points, "forecast": {listing(team): round(chance, 3) for team, chance in chances.items()}}


def _price_side(view: View, side: str) -> int:
    ships = fleet_of(view, side)
    return _bill(side, ships, [ship_price(ship, view.rules) for ship in ships], view.rules.name)


def _bill(owner: str, ships: Sequence[Ship], prices: Sequence[int], rules: str) -> int:
    """Prints the total and a line for each kind of ship, and returns the total."""
    click.echo(f"{owner}: {count(sum(prices), 'point')} under {rules}")
    for (name, each), many in Counter(zip((ship.class_name for ship in ships), prices, strict=True)).items():
        click.echo(f"{each * many:7,}  {name}" + (f" ×{many}, at {each:,} each" if many > 1 else ""))
    return sum(prices)
