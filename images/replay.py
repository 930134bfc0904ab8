"""The replay of a turn or of a whole battle, as a GIF."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import groupby

import numpy as np
from PIL import Image

from engine.model.events import seen_by
from engine.model.view import View
from engine.reports.alt import replay_alt
from images.film import Frame, Stop, frames_of, pacing_of
from images.framing import THRONG, Viewport, follow, height_of
from images.palette import UNCHANGED
from images.pane import backdrop
from images.picture import Picture
from images.sheet import draw_sheet, key_of

SCALE = 0.5
MOST_BYTES = 1_000_000
# How long a frame stays, in milliseconds.
_FIRST, _FIRE, _LAST = 900, 1000, 2500
_SHORTEST_TAKE = 4


def draw_replay(before: View, stops: Sequence[Stop]) -> Picture:
    """It takes the view before the first stop, then the view and the events of each stop."""
    frames = frames_of(before, stops)
    # What a frame costs shows only once it is drawn, so a heavy film is cut again with longer steps.
    while len(gif := _gif(frames)) >= MOST_BYTES and len(frames) > 2:
        frames = frames_of(before, stops, max(1, int((len(frames) - 1) * 0.8 * MOST_BYTES / len(gif))))
    view = stops[-1][0] if stops else before
    events = seen_by((event for _, events in stops for event in events), view.side)
    return Picture("replay.gif", gif, replay_alt(view, events))


def _gif(frames: list[Frame]) -> bytes:
    durations = [_duration(frame) for frame in frames]
    durations[0], durations[-1] = _FIRST, _LAST
    return animated(draw_frames(frames), durations)


def animated(images: Iterator[Image.Image], durations: list[int]) -> bytes:
    """Returns a GIF of indexed images. Their durations are in milliseconds."""
    first, *rest = _changes(images)
    file = BytesIO()
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations if rest else _LAST,
        loop=0,
        disposal=1,
        transparency=UNCHANGED,
        optimize=False,
    )
    return file.getvalue()


def draw_frames(frames: list[Frame]) -> Iterator[Image.Image]:
    """The camera holds still for a turn, so that it is the ships that are seen to move."""
    key = _key(frames)
    takes, drawn = _takes(frames), 0
    # A film has one size, so it is as tall as its tallest take.
    height = max(height_of(_camera(take)) for take in takes)
    for take in takes:
        ports = _camera(take, height)
        view = None
        for frame in take:
            # Terrain changes only at a stop.
            if frame.scene.view is not view:
                view, backdrops = frame.scene.view, [backdrop(frame.scene, port, SCALE) for port in ports]
            progress = drawn / max(len(frames) - 1, 1)
            yield draw_sheet(frame.scene, [each.copy() for each in backdrops], frame.title, key, progress)
            drawn += 1


def _key(frames: list[Frame]) -> tuple[str, ...]:
    """One key serves the whole film, so that its foot keeps still."""
    names: list[str] = []
    for frame in frames:
        places = {(token.side, token.at) for token in frame.scene.tokens}
        names += key_of(frame.scene, stacked=len(places) < len(frame.scene.tokens) or len(places) > THRONG)
    return tuple(dict.fromkeys("beam" if name == "heaviest fire" else name for name in names))


def _camera(take: list[Frame], height: float | None = None) -> list[Viewport]:
    view = take[0].scene.view
    xy = view.geometry.xy
    places = dict.fromkeys(token.at for frame in take for token in frame.scene.tokens)
    crowd = max(len(frame.scene.tokens) for frame in take)
    return follow(view.geometry, [[xy(at)] for at in places], [xy(p.at) for p in view.planets], crowd, height)


def _takes(frames: list[Frame]) -> list[list[Frame]]:
    takes: list[list[Frame]] = []
    for _, turn in groupby(frames, key=lambda frame: frame.turn):
        if takes and len(takes[-1]) < _SHORTEST_TAKE:
            takes[-1] += turn
        else:
            takes.append(list(turn))
    return takes


def _duration(frame: Frame) -> int:
    if frame.scene.salvos or frame.scene.blasts:
        return _FIRE
    return pacing_of(frame.scene.view).milliseconds


def _changes(images: Iterator[Image.Image]) -> Iterator[Image.Image]:
    """Each frame with what it shares with the last made transparent, which leaves little to compress."""
    last = None
    for image in images:
        pixels = np.asarray(image)
        if last is not None:
            # UNCHANGED is the highest index, so it wins wherever the two frames agree.
            image.frombytes(np.maximum(pixels, (pixels == last) * np.uint8(UNCHANGED)).tobytes())
        last = pixels
        yield image
