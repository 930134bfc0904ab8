"""Maps against `diplomacy` with cairosvg, and replays against Pillow's default GIF."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from operator import truediv
from random import Random
from statistics import median
from string import ascii_uppercase
from time import process_time

import cairosvg
import diplomacy
from msgspec.structs import replace
from PIL import Image

from benchmarks._fleets import fresh_name
from benchmarks._targets import verdict
from images.canvas import Canvas
from images.film import frames_of
from images.maps import draw_map
from images.replay import draw_frames, draw_replay
from tests import staging

PEER_WIDTH = 1600
WARM_UPS, BATTLES = 24, 30


def milliseconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return (process_time() - start) * 1000


def pixels(picture: bytes) -> int:
    width, height = Image.open(BytesIO(picture)).size
    return width * height


def fresh_battle(seed: int) -> staging.Staged:
    """Twenty ships after two turns, with a title, sides, tags, names, place and spread that no other battle has."""
    random = Random(seed)
    name = partial(fresh_name, random)
    plain = staging.fleets(10, gap=random.randint(10, 18), seed=seed)
    sides = {side: name() for side in staging.SIDES[:2]}
    endings = ("AB", "CD", "EF", "GH", "JK")[seed // 26]
    letters = {side: ascii_uppercase[seed % 26] + ending for side, ending in zip(sides, endings, strict=True)}
    east, south = 2 * random.randint(-40, 40), random.randint(-80, 80)
    ships = [
        replace(
            ship,
            tag=letters[ship.side] + ship.tag[1:],
            side=sides[ship.side],
            name=name(),
            at=(ship.at[0] + east, ship.at[1] + south),
        )
        for ship in plain.ships
    ]
    planets = [replace(planet, name=name(), at=(planet.at[0] + east, planet.at[1] + south)) for planet in plain.planets]
    return staging.play(staging.scenario(f"{name()} {name()}", ships, planets=tuple(planets)), "vector", turns=2)


def diplomacy_map(game: diplomacy.Game) -> bytes:
    # cairosvg draws the whole map black unless the root's font size is absolute.
    svg = game.render().replace("svg { font-size: 100% }", "svg { font-size: 16px }")
    return cairosvg.svg2png(svg.encode(), output_width=PEER_WIDTH)


def floor(picture: bytes) -> float:
    """The time that it takes only to copy, quantise and encode a picture."""
    drawn = Image.open(BytesIO(picture)).convert("RGB")
    canvas = Canvas(1, 1)

    def encode() -> bytes:
        canvas.image = drawn.copy()
        return canvas.png()

    return milliseconds(encode)


def maps(battles: list[staging.Staged]) -> None:
    """Each battle is drawn once, since a second map of it would find its words already drawn."""
    game, stops = diplomacy.Game(), [battle.stops()[-1] for battle in battles]
    peer = diplomacy_map(game)
    first, *_ = [milliseconds(lambda stop=stop: draw_map(*stop)) for stop in stops[:WARM_UPS]]
    ours, theirs, floors, pictures = [], [], [], []
    for stop in stops[WARM_UPS:]:
        theirs.append(milliseconds(lambda: diplomacy_map(game)))
        ours.append(milliseconds(lambda stop=stop: pictures.append(draw_map(*stop).content)))
        floors.append(floor(pictures[-1]))
    areas = [pixels(picture) for picture in pictures]
    ratio = median(theirs) / pixels(peer) / median(map(truediv, ours, areas))
    over_floor, largest = median(map(truediv, ours, floors)), max(map(len, pictures)) / 1000
    print(f"map of 20 ships after a turn of fire, {median(areas) / 1e6:.2f} megapixels: {median(ours):.1f} ms")
    print(f"  the first in a process: {first:.0f} ms")
    print(f"  diplomacy + cairosvg, {pixels(peer) / 1e6:.2f} megapixels: {median(theirs):.0f} ms")
    print(f"  {ratio:.1f}x as fast per pixel (target 15x: {verdict(ratio >= 15)})")
    print(f"  {over_floor:.2f}x the {median(floors):.1f} ms floor (target 2.5x: {verdict(over_floor <= 2.5)})")
    print(f"  at most {largest:.0f} KB (target 200: {verdict(largest < 200)})")


def replays(battles: list[staging.Staged]) -> None:
    """Ours is timed before the peer's frames are drawn, since drawing those would warm its caches."""
    for battle in battles[:WARM_UPS]:
        draw_replay(battle.view(-2), battle.stops()[-1:])
    ours, theirs, gifs = [], [], []
    for battle in battles[WARM_UPS:]:
        before, stops = battle.view(-2), battle.stops()[-1:]
        ours.append(milliseconds(lambda before=before, stops=stops: gifs.append(draw_replay(before, stops).content)))
        first, *rest = (frame.convert("RGB") for frame in draw_frames(frames_of(before, stops)))
        theirs.append(milliseconds(lambda a=first, b=rest: a.save(BytesIO(), "GIF", save_all=True, append_images=b)))
    ratio, sizes = median(map(truediv, theirs, ours)), [len(gif) / 1000 for gif in gifs]
    area = median(map(pixels, gifs)) / 1e6
    print(f"replay of that turn, {len(rest) + 1} frames of {area:.2f} megapixels: {median(ours):.0f} ms")
    print(f"  Pillow's default GIF, only saving the same frames: {median(theirs):.0f} ms")
    print(f"  {ratio:.1f}x as fast (target 6x: {verdict(ratio >= 6)})")
    print(f"  at most {max(sizes):.0f} KB (target 1000: {verdict(max(sizes) < 1000)})")


def main() -> None:
    # A replay of a battle that has been mapped would find its words already measured.
    each = WARM_UPS + BATTLES
    maps([fresh_battle(seed) for seed in range(each)])
    replays([fresh_battle(seed) for seed in range(each, 2 * each)])


if __name__ == "__main__":
    main()
