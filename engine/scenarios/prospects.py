"""Each fleet's price and chance before a battle. They come from a view, so they give away nothing that is hidden."""

from collections.abc import Mapping

from engine.common.text import listing
from engine.model.ships import Ship
from engine.model.view import View
from engine.scenarios.points import forecast, ship_price


def fleet_of(view: View, side: str) -> list[Ship]:
    """Returns the ships that are there, and those still to come."""
    return [ship for ship in view.ships.values() if ship.side == side and ship.present_or_due]


def fleet_prices(view: View) -> dict[str, int]:
    """Returns each side's price.

    Where ships can be hidden, the price of those in sight would mislead, so there are none."""
    if view.hides_ships:
        return {}
    return {
        side: sum(ship_price(ship, view.rules, view.tables) for ship in fleet_of(view, side)) for side in view.sides
    }


def team_chances(view: View) -> dict[tuple[str, ...], float]:
    """Returns the chance of each side with its allies.

    The fit knows only fights to the finish, so other battles have no forecast."""
    if view.hides_ships or view.victory or view.arrivals or view.errands:
        return {}
    teams = dict.fromkeys(view.relations.team(side) for side in view.sides if side not in view.relations.neutrals)
    fleets = [[ship for side in team for ship in fleet_of(view, side)] for team in teams]
    return dict(zip(teams, forecast(fleets, view.rules, view.tables), strict=True))


def forecast_in_words(chances: Mapping[tuple[str, ...], float]) -> str:
    # The dice leave nothing certain.
    shares = (f"{listing(team)} {min(max(chance, 0.01), 0.99):.0%}" for team, chance in chances.items())
    return f"Forecast: {', '.join(shares)}, between equal captains."
