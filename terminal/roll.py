"""Rolls dice from a shell."""

import click

from games import rolls


# Unknown options are dice too, as in `roll d20 -1`.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("dice", nargs=-1)
@click.option("--odds", is_flag=True, help="Show the exact odds instead of rolling.")
@click.option("--seed", type=int, help="Roll the same dice every time.")
def roll(dice: tuple[str, ...], odds: bool, seed: int | None) -> None:
    """Roll DICE, such as 2d10+5, 4d6k3 or d100 vs 45. With none, roll a d100."""
    typed = " ".join(dice)
    if odds:
        click.echo("\n\n".join(f"{chart.title}\n{chart.summary}\n{chart.table}" for chart in rolls.odds(typed)))
    else:
        click.echo("\n".join(outcome.text for outcome in rolls.roll(typed, seed)))
