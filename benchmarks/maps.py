"""Maps against `diplomacy` with cairosvg, and replays against Pillow's default GIF."""

from collections.abc import Callable
from io import BytesIO
from statistics import median
from time import process_time

import cairosvg
import diplomacy
from PIL import Image

from benchmarks._targets import verdict
from images.canvas import Canvas
from images.film import frames_of
from images.maps import draw_map
from images.replay import draw_frames, draw_replay
from tests import staging

PEER_WIDTH = 1600
# Each timed map is of a battle not drawn before, so its viewport, tracks and damage are new.
WARM_UPS, BATTLES = 12, 18


def milliseconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return (process_time() - start) * 1000


def pixels(picture: bytes) -> int:
    width, height = Image.open(BytesIO(picture)).size
    return width * height


def diplomacy_map(game: diplomacy.Game) -> bytes:
    # cairosvg draws the whole map black unless the root's font size is absolute.
    svg = game.render().replace("svg { font-size: 100% }", "svg { font-size: 16px }")
    return cairosvg.svg2png(svg.encode(), output_width=PEER_WIDTH)


def maps(battles: list[staging.Staged]) -> None:
    game = diplomacy.Game()
    peer = diplomacy_map(game)
    first = milliseconds(lambda: draw_map(*battles[0].stops()[0]))
    for battle in battles[:WARM_UPS]:
        for stop in battle.stops():
            drawn = Image.open(BytesIO(draw_map(*stop).content)).convert("RGB")
    canvas = Canvas(*drawn.size)

    def floor() -> bytes:
        canvas.image = drawn.copy()
        return canvas.png()

    ours, theirs, floors, pictures = [], [], [], []
    for battle in battles[WARM_UPS:]:
        theirs.append(milliseconds(lambda: diplomacy_map(game)))
        for stop in battle.stops():
            ours.append(milliseconds(lambda stop=stop: pictures.append(draw_map(*stop).content)))
            floors.append(milliseconds(floor))
    ratio = (median(theirs) / pixels(peer)) / (median(ours) / pixels(pictures[0]))
    over_floor, largest = median(ours) / median(floors), max(map(len, pictures)) / 1000
    print(f"map of 20 ships after a turn of fire, {drawn.width}x{drawn.height}: {median(ours):.1f} ms")
    print(f"  the first in a process: {first:.0f} ms")
    print(f"  diplomacy + cairosvg, {pixels(peer) / 1e6:.2f} megapixels: {median(theirs):.0f} ms")
    print(f"  {ratio:.1f}x as fast per pixel (target 15x: {verdict(ratio >= 15)})")
    print(f"  {over_floor:.2f}x the {median(floors):.1f} ms floor (target 2.5x: {verdict(over_floor <= 2.5)})")
    print(f"  at most {largest:.0f} KB (target 200: {verdict(largest < 200)})")


def replays(battles: list[staging.Staged]) -> None:
    ours, theirs, gifs = [], [], []
    for battle in battles:
        before, stops = battle.view(-2), battle.stops()[-1:]
        first, *rest = (frame.convert("RGB") for frame in draw_frames(frames_of(before, stops)))
        ours.append(milliseconds(lambda before=before, stops=stops: gifs.append(draw_replay(before, stops).content)))
        theirs.append(milliseconds(lambda a=first, b=rest: a.save(BytesIO(), "GIF", save_all=True, append_images=b)))
    ratio, sizes = median(theirs) / median(ours), [len(gif) / 1000 for gif in gifs]
    print(f"replay of that turn, {len(rest) + 1} frames of {first.width}x{first.height}: {median(ours):.0f} ms")
    print(f"  Pillow's default GIF, only saving the same frames: {median(theirs):.0f} ms")
    print(f"  {ratio:.1f}x as fast (target 4x: {verdict(ratio >= 4)})")
    print(f"  at most {max(sizes):.0f} KB (target 1000: {verdict(max(sizes) < 1000)})")


def main() -> None:
    battles = [
        staging.play(staging.fleets(10, gap=14, seed=seed), "vector", turns=2) for seed in range(WARM_UPS + BATTLES)
    ]
    maps(battles)
    replays(battles[WARM_UPS:])


if __name__ == "__main__":
    main()
