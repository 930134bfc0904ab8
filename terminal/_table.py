"""A battle at the terminal: the same games code as on Discord, on a database of its own, with printed reports."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from engine.advice.debrief import debrief, losers
from engine.common.refusal import Refusal
from engine.common.user_input import LARGEST_FILE, fold
from engine.model.battle import Pace
from engine.reports.stops import private_notes, report, split_notes
from engine.reports.summary import summary
from engine.scenarios.fleets import is_match
from games.battles import exports, looking, opening
from games.battles.looking import Viewer
from games.records.battles import KIND, BattlePlan
from games.records.sessions import Asker, Session
from games.sessions import access, clock, seats
from games.store import Store

CHANNEL, GM = 1, 100


class TerminalGame:
    """Each side that people play has one seat, whose user is the side's number."""

    def __init__(self, store: Store, maps: Path | None) -> None:
        self.store, self.maps = store, maps
        self._shown = 0

    def asker(self, side: str | None = None) -> Asker:
        return Asker(self.session().sides.index(side) + 1 if side else GM, CHANNEL, None, datetime.now(UTC))

    def session(self) -> Session:
        return access.look_up(self.store, self.asker(), KIND)

    def look(self, side: str | None = None, at: int | None = None) -> Viewer:
        return looking.look(self.store, self.asker(side), at)

    def plan(self, scenario: str, rules: str | None, options: str, pace: Pace, seed: int | None) -> BattlePlan:
        """`scenario` is a bundled name, a match or a file."""
        path = Path(scenario)
        is_file = path.suffix.lower() == ".toml" or (not is_match(scenario) and (len(path.parts) > 1 or path.is_file()))
        name, raw = (None, read_file(path, LARGEST_FILE)) if is_file else (scenario, None)
        return opening.draw_up(
            self.store, self.asker(), name, raw, rules, options, pace, seed=None if seed is None else f"fleets {seed}"
        )

    def open(self, scenario: str, rules: str | None, options: str, pace: Pace, seed: int | None) -> Session:
        plan = self.plan(scenario, rules, options, pace, seed)
        return opening.open_lobby(
            self.store, self.asker(), plan, secret=None if seed is None else f"seed {seed}"
        ).session

    def start(self, computers: Mapping[str, str]) -> None:
        for side in dict.fromkeys([*self.session().vacant, *computers]):
            if side in computers:
                seats.change(self.store, self.asker(), KIND, seats.seat_computer, side, computers[side])
            else:
                seats.change(self.store, self.asker(side), KIND, seats.join, side)
        view = self.look().view
        click.secho(view.title, bold=True)
        click.echo("\n".join(filter(None, [view.briefing, *opening.terms(view)])))
        opening.start(self.store, self.asker())

    def catch_up(self) -> None:
        """Prints each new stop, and plays on for as long as nobody is awaited."""
        while True:
            session = self.session()
            while self._shown < session.stop:
                self._shown += 1
                self._print(self.look(at=self._shown))
            if session.hold:
                raise Refusal("The battle stopped on an error, which is shown above.")
            if not (session.ticking and session.all_ready):
                return
            clock.proceed(self.store, datetime.now(UTC), session.id)

    def _print(self, viewer: Viewer) -> None:
        news = report(viewer.view, looking.events(self.store, viewer))
        click.secho(f"\n{news.title}", bold=True)
        click.echo(str(news._replace(title="", question=news.question if viewer.session.seats else "")))
        self._draw(viewer)
        if viewer.view.result:
            self._sum_up(viewer)
            return
        for seat in viewer.session.seats:
            own = self.look(seat.side, viewer.stop)
            events = looking.events(self.store, own)
            if own.view.hides_ships:
                click.echo(f"\nAs {seat.side} saw it: {report(own.view, events)}")
                self._draw(own)
            for note in private_notes(own.view, split_notes(events)[0]):
                click.echo(f"For {seat.side} only: {note}")

    def _sum_up(self, viewer: Viewer) -> None:
        view, events = viewer.view, looking.events(self.store, viewer, None)
        lessons = [debrief(view, events, side) for side in losers(view) if viewer.session.team(side)]
        click.echo("\n" + "\n\n".join(map(str, [*summary(view, events), *lessons])))

    def _draw(self, viewer: Viewer) -> None:
        if self.maps:
            from images.maps import draw_map  # slow to import, and most runs draw nothing

            side = f"-{fold(viewer.view.side)}" if viewer.view.side else ""
            picture = draw_map(viewer.view, looking.events(self.store, viewer))
            write_file(self.maps / f"{viewer.stop:03}{side}.png", picture.content)

    def export(self, path: Path) -> Path:
        """Returns the path used, which gains .gz if the file had to be compressed."""
        name, content, _ = exports.export(self.store, self.asker(), True)
        path = path.with_name(path.name + ".gz") if name.endswith(".gz") else path
        write_file(path, content)
        return path


@contextmanager
def table(maps: Path | None) -> Iterator[TerminalGame]:
    with TemporaryDirectory() as folder, closing(Store(Path(folder) / "battle.db")) as store:
        yield TerminalGame(store, maps)


def scenario_argument(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Takes several words as one SCENARIO, so that a match needs no quotes."""
    return click.argument(
        "scenario", nargs=-1, metavar="[SCENARIO]", callback=lambda _c, _p, words: " ".join(words) or default
    )


def read_file(path: Path, limit: int) -> bytes:
    """One byte past the limit is read, so that whoever parses it can refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None


def write_file(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None
