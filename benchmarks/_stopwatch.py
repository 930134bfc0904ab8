"""Members of a simulated Discord whose every action is timed, with the posts that it causes."""

import gc
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from time import process_time
from traceback import extract_tb
from unittest.mock import patch

from discord import app_commands
from simcord import SetupError

from bot import make_bot
from cogs.shared import controls, replies
from games import workers
from tests.conftest import Discord, Pickling
from tests.tabletop import answers, text_of


class Stopwatch:
    """CPU milliseconds by action and setting. A refusal is quick and proves nothing, so it is listed instead."""

    def __init__(self) -> None:
        self.setting = ""
        self.times: dict[tuple[str, str], list[float]] = defaultdict(list)
        self.reached: set[str] = set()
        self.failures: list[str] = []
        self.refusals: list[BaseException] = []

    def note(self, name: str, variant: str, seconds: float, failure: object = None) -> None:
        action = f"{name} {variant}".strip()
        if failure:
            self.failures.append(f"{action} ({self.setting}): {failure}")
        elif self.setting:
            self.reached.add(name)
            self.times[action, self.setting].append(seconds * 1000)

    async def time(self, name: str, variant: str, action: Awaitable):
        start = process_time()
        result = await action
        spent = process_time() - start
        text = "" if isinstance(result, list) else text_of(result)
        self.note(name, variant, spent, self.refusals.pop() if self.refusals else "Not saved" in text and text)
        return result

    @contextmanager
    def at(self, setting: str) -> Iterator[None]:
        """No time is kept under a blank setting. A script that loses its way is named, and the others still run."""
        self.setting = setting
        # The real bot freezes its modules too. The simulated Discord's messages are not the bot's to search.
        gc.freeze()
        try:
            yield
        except (LookupError, SetupError) as error:
            script = [frame for frame in extract_tb(error.__traceback__) if frame.filename != __file__]
            line = next(frame for frame in reversed(script) if Path(frame.filename).parent == Path(__file__).parent)
            self.failures.append(f"{line.name} from line {line.lineno} ({setting}): {error}")


def controls_on(message) -> list[dict]:
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [control for row in rows for control in row["components"] if not control.get("disabled")]


def tag_of(custom_id: str) -> str:
    return f"[{controls.read(custom_id).__struct_config__.tag}]"


def caption(control: dict) -> str:
    return control.get("label") or control["placeholder"]


def has(message, start: str) -> bool:
    return any(caption(control).startswith(start) for control in controls_on(message))


class Member:
    """Each method returns the bot's answer, or the form that it opened."""

    def __init__(self, watch: Stopwatch, actor, channel) -> None:
        self.watch, self.actor, self.channel = watch, actor, channel

    async def slash(self, command: str, variant: str = "", /, **options):
        return _shown(await self.watch.time(f"/{command}", variant, self.actor.slash(self.channel, command, **options)))

    async def press(self, message, start: str, variant: str | None = None):
        custom_id = _control(message, start)["custom_id"]
        click = self.actor.click(message, custom_id=custom_id)
        return _shown(await self.watch.time(tag_of(custom_id), start if variant is None else variant, click)) or message

    async def pick(self, message, start: str, option: str = "", place: int = 0, variant: str | None = None):
        """Picks from a menu the option at `place` among those that start with `option`."""
        menu = _control(message, start)
        value = [each["value"] for each in menu["options"] if each["label"].startswith(option)][place]
        select = self.actor.select(message, [value], custom_id=menu["custom_id"])
        return (
            _shown(
                await self.watch.time(
                    tag_of(menu["custom_id"]), f"{start} {option}" if variant is None else variant, select
                )
            )
            or message
        )

    async def submit(self, form, variant: str = "", /, **values: str):
        submission = self.actor.submit_modal(form, values)
        return _shown(await self.watch.time(tag_of(form.modal["custom_id"]), variant, submission))

    async def confirm(self, command: str, **options):
        return await self.press(await self.slash(command, **options), "Confirm", f"/{command}")

    async def type_into(self, commands: list[app_commands.Command], **filled: str) -> None:
        """Opens each list of suggestions, with any of the `filled` options that the command has."""
        for command, option in suggestions(commands):
            others = {name: value for name, value in filled.items() if name != option and command.get_parameter(name)}
            typing = self.actor.autocomplete(self.channel, command.qualified_name, option, "", **others)
            await self.watch.time(list_name(command, option), "", typing)

    def latest(self, start: str):
        """The newest public message with such a control."""
        for message in reversed(self.channel.history()):
            if not message.flags.ephemeral and has(message, start):
                return message
        raise LookupError(f"no post has {start}")


def _control(message, start: str) -> dict:
    for control in controls_on(message):
        if caption(control).startswith(start):
            return control
    raise LookupError(f"no {start} under {message.content[:200]!r}")


def _shown(result):
    return result if result.modal else next(reversed(answers(result)), None)


def suggestions(commands: list[app_commands.Command]) -> list[tuple[app_commands.Command, str]]:
    return [(each, option.display_name) for each in commands for option in each.parameters if option.autocomplete]


def list_name(command: app_commands.Command, option: str) -> str:
    return f"/{command.qualified_name} {option}:…"


class Server:
    """The real bot on a real database. Its workers' jobs are pickled, but run here, so that their time is counted."""

    def __init__(self, watch: Stopwatch, env: Discord) -> None:
        self.watch, self.env, self.guild = watch, env, env.create_guild()

    def members(self, count: int) -> list[Member]:
        """New people in a new channel, so that no limit on a user or a channel is met."""
        channel = self.guild.create_text_channel("bridge")
        return [
            Member(self.watch, self.guild.add_member(self.env.create_user("player")), channel) for _ in range(count)
        ]

    def commands(self, *roots: str) -> list[app_commands.Command]:
        found = [each for each in self.env.bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
        return [each for each in found if not roots or each.qualified_name.split()[0] in roots]

    def everything(self) -> set[str]:
        """Every command, list of suggestions and control that the bot has."""
        return {
            *(f"/{command.qualified_name}" for command in self.commands()),
            *(list_name(command, option) for command, option in suggestions(self.commands())),
            *(f"[{tag}]" for tag in controls._kinds),
        }


@asynccontextmanager
async def serving(watch: Stopwatch, database: Path) -> AsyncIterator[Server]:
    explain = replies._explain

    def note_and_explain(error: BaseException) -> str | None:
        watch.refusals.append(error)
        return explain(error)

    with patch.object(workers, "_pool", Pickling()), patch.object(replies, "_explain", note_and_explain):
        env = Discord(make_bot(database), shard_count=1, check_errors=False, settle_timeout=120)
        await env.start()
        # Nobody's time should include a tick of the clock.
        env.bot.clock.loop.cancel()
        try:
            yield Server(watch, env)
        finally:
            await env.shutdown()
            await env.bot.release()
