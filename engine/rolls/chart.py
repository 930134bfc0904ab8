"""Words a roll's odds as a few lines that fit a phone."""

from fractions import Fraction
from itertools import accumulate
from math import ceil

from msgspec import Struct

from engine.rolls.notation import parse
from engine.rolls.odds import Calculator, Distribution
from engine.rolls.scores import Scores
from engine.rolls.terms import RollRequest

MOST_ROWS = 20
BAR = 5
# Rarer tails than this are gathered into the first and last rows of a long table.
TAIL = Fraction(1, 1000)


class Chart(Struct, frozen=True):
    title: str
    summary: str
    table: str


def charts(typed: str, scores: Scores | None = None) -> list[Chart]:
    calculator = Calculator(scores)
    return [_chart(roll, calculator.odds(roll)) for roll in parse(typed)]


def percent(chance: Fraction) -> str:
    """Only the impossible is 0% and only the certain 100%."""
    text = f"{float(chance) * 100:.2f}".rstrip("0").rstrip(".")
    return f"{text}%" if chance in (0, 1) else {"0": "<0.01%", "100": ">99.99%"}.get(text, f"{text}%")


def _chart(roll: RollRequest, odds: Distribution) -> Chart:
    lowest, highest = min(odds.chances), max(odds.chances)
    span = "exploding dice have no end" if odds.endless else f"from {lowest} to {highest}"
    summary = f"Average {round(float(odds.mean), 2):.15g}, {span}."
    if odds.success is not None:
        wins, tries = odds.success.as_integer_ratio()
        exactly = f" ({wins} in {tries})" if 1 < tries < 10**6 else ""
        summary = f"Success {percent(odds.success)}{exactly}. {summary}"
    if roll.repeats > 1:
        summary += f" That is for each of the {roll.repeats} rolls."
    return Chart(f"{roll.label}: {roll.text}" if roll.label else roll.text, summary, _table(_rows(odds)))


def _rows(odds: Distribution) -> list[tuple[str, Fraction]]:
    totals, chances = list(odds.chances), list(odds.chances.values())
    if len(totals) <= MOST_ROWS and not odds.endless:
        return [(str(total), chance) for total, chance in odds.chances.items()]
    running = list(accumulate(chances))
    first = next(total for total, so_far in zip(totals, running, strict=True) if so_far >= TAIL)
    last = next(total for total, so_far in zip(totals, running, strict=True) if so_far > 1 - TAIL)
    width = ceil(Fraction(last - first + 1, MOST_ROWS // 2))
    bands: dict[int, list[int]] = {}
    for total in totals:
        bands.setdefault((min(max(total, first), last) - first) // width, []).append(total)
    names = [f"{band[0]}..{band[-1]}" if len(band) > 1 else str(band[0]) for band in bands.values()]
    if odds.endless:
        names[-1] = names[-1].split("..")[0] + "+"
    shares = [sum(map(odds.chances.__getitem__, band), Fraction(0)) for band in bands.values()]
    return list(zip(names, shares, strict=True))


def _table(rows: list[tuple[str, Fraction]]) -> str:
    width = max(len("total"), *(len(name) for name, _ in rows))
    tallest = max(chance for _, chance in rows)
    lines = [f"{'total':>{width}}  chance  ≥ this"]
    left = Fraction(1)
    for name, chance in rows:
        bar = "█" * round(BAR * chance / tallest)
        lines.append(f"{name:>{width}} {percent(chance):>7} {percent(left):>7} {bar}".rstrip())
        left -= chance
    return "\n".join(lines)
