"""The bot as a process that can be started, signalled and killed."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

from tests.loopback.world import TOKEN

ROOT = Path(__file__).parents[2]


async def until(condition, seconds=60):
    """Waits for something to become true, and returns it."""
    async with asyncio.timeout(seconds):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return found


class BotProcess:
    def __init__(self, discord, database, *arguments, module="tests.loopback.child", token=TOKEN):
        self.discord, self.database = discord, database
        self.command = [sys.executable, "-m", module, str(discord.port), *map(str, arguments)]
        self.environment = os.environ | {"DISCORD_TOKEN": token, "KNIGHTHAWKS_DB": str(database)}
        self.process = None
        self.log = ""

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *error):
        await self.kill()

    async def launch(self):
        self.process = await asyncio.create_subprocess_exec(
            *self.command, cwd=ROOT, env=self.environment, stdout=-1, stderr=asyncio.subprocess.STDOUT
        )
        self._reading = asyncio.create_task(self._read_log(self.process))

    async def _read_log(self, process):
        while chunk := await process.stdout.read(65536):
            self.log += chunk.decode(errors="replace")

    async def start(self):
        await self.launch()
        await until(lambda: self.discord.gateway.connected.is_set() or self.process.returncode is not None)
        assert self.process.returncode is None, self.log

    async def exit_code(self):
        """The log ends only when the worker processes have gone too."""
        await asyncio.wait_for(asyncio.shield(self._reading), 60)
        return await self.process.wait()

    async def kill(self):
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.exit_code()
        self.discord.gateway.drop()
