"""A party's place on the star map."""

from collections.abc import Sequence
from itertools import pairwise

from engine.party.state import Party
from images.lettering import fit
from images.palette import SIDES
from images.picture import Picture
from images.star_chart import SMALL, StarChart


def draw_party_map(party: Party, stops: Sequence[str] = ()) -> Picture:
    """`stops` are those of a trip that it is thinking of."""
    chart, colour = StarChart(party.stars(), {}, [party.deep] if party.deep else [], 1), SIDES[0]
    here = chart.xy(party.deep) if party.deep else chart.at[party.at]
    chart.routes(colour)
    for start, end in pairwise([here, *(chart.at[stop] for stop in stops)]):
        chart.canvas.dashes([start, end], colour, 7)
        chart.arrow(start, end, colour)
    for name in chart.at:
        chart.system(name)
    chart.canvas.disc(here, 14, colour)
    chart.lengths()
    chart.names(stops[-1:])
    chart.plate(fit(party.name, SMALL, 260), 0, here, False)
    left = {ship.name: ship.left_at for ship in party.fleet.values() if ship.left_at}
    for name, system in left.items():
        chart.plate(fit(name, SMALL, 170), 0, chart.at[system], True)
    chart.frame(party.name, f"Day {party.day:,}")
    said = [f"Star map. {party.name} is in {party.place}", *(f"{name} waits at {at}" for name, at in left.items())]
    said += [f"The way leads to {', then '.join(stops)}"] if stops else []
    return Picture("star-map.png", chart.canvas.png(), ". ".join(said) + ".")
