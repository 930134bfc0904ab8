"""The loopback gateway: one session, which can be dropped and resumed."""

import asyncio
import json
from collections import Counter, deque
from contextlib import suppress

from aiohttp import web

from tests.loopback.world import BOT, GUILD, member_json, user_json

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


class Gateway:
    def __init__(self):
        self.url = None
        self.connected = asyncio.Event()
        self.received = Counter()
        self.close_codes = []
        self._socket = self._transport = None
        self._sequence = 0
        self._recent = deque(maxlen=2000)

    async def handle(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    await self._receive(request, socket, json.loads(frame.data))
        self.close_codes.append(socket.close_code)
        if self._socket is socket:
            self._forget()
        return socket

    async def _receive(self, request, socket, frame):
        self.received[frame["op"]] += 1
        if frame["op"] == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif frame["op"] in (IDENTIFY, RESUME):
            self._socket, self._transport = socket, request.transport
            await (self._identify() if frame["op"] == IDENTIFY else self._resume(frame["d"]["seq"]))
            self.connected.set()

    async def _identify(self):
        self._recent.clear()
        ready = {"user": user_json(BOT), "session_id": "session", "resume_gateway_url": self.url, "shard": [0, 1]}
        await self.dispatch("READY", ready | {"guilds": [{"id": str(GUILD), "unavailable": True}]})
        everyone = {"id": str(GUILD), "name": "@everyone", "permissions": "0"}
        guild = {"id": str(GUILD), "name": "Frontier", "roles": [everyone], "members": [member_json(BOT)]}
        await self.dispatch("GUILD_CREATE", guild | {"unavailable": False, "member_count": 1})

    async def _resume(self, seen):
        for frame in [frame for frame in self._recent if frame["s"] > seen]:
            await self._socket.send_json(frame)
        await self.dispatch("RESUMED", {})

    async def dispatch(self, event, data):
        self._sequence += 1
        frame = {"op": DISPATCH, "t": event, "s": self._sequence, "d": data}
        self._recent.append(frame)
        if self._socket is not None:
            with suppress(ConnectionError):
                await self._socket.send_json(frame)

    def drop(self):
        """Cuts the connection with no goodbye."""
        if self._transport:
            self._transport.abort()
        self._forget()

    async def close(self, code):
        await self._socket.close(code=code)

    def _forget(self):
        self._socket = self._transport = None
        self.connected.clear()
