"""A Discord on 127.0.0.1 that keeps messages, honours nonces, enforces limits and permissions, and fails on request."""

import json
import time
from collections import Counter

from aiohttp import web

from tests.loopback import limits
from tests.loopback.gateway import Gateway
from tests.loopback.world import (
    BOT,
    DM,
    EPHEMERAL,
    TEXT,
    THREAD,
    TOKEN,
    VOICE,
    Channel,
    Exchange,
    Message,
    Rejected,
    member_json,
    snowflake,
    user_json,
)

COMMAND, COMPONENT, AUTOCOMPLETE, FORM_SENT = 2, 3, 4, 5
MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, CHOICES, FORM = 4, 5, 6, 7, 8, 9


def respond(body, status=200):
    # discord.py reads JSON only with exactly this type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class Discord:
    """`interfere(request, proceed)`, if set, stands between the bot and every REST call."""

    def __init__(self):
        self.gateway = Gateway()
        self.channels, self.exchanges, self.nonces, self.dms = {}, {}, {}, {}
        self.commands = []
        self.breaches = []
        self.calls = Counter()
        self.interfere = None
        self.keep_files = True
        self.nicks, self.phone_forms = {}, {}
        self.clock_ahead = 0  # of the host's, in seconds
        self.next_delay = 0  # how long ago the next interaction was sent

    async def __aenter__(self):
        app = web.Application(client_max_size=25 * 1024 * 1024)
        app.router.add_get("/gateway/", self.gateway.handle)
        for method, path, handler in [
            ("GET", "/users/@me", self._me),
            ("GET", "/oauth2/applications/@me", self._application),
            ("GET", "/gateway/bot", self._gateway),
            ("GET", "/applications/{app}/commands", self._list_commands),
            ("PUT", "/applications/{app}/commands", self._sync),
            ("POST", "/users/@me/channels", self._open_dm),
            ("GET", "/users/{user}", self._user),
            ("GET", "/guilds/{guild}/members/{user}", self._member),
            ("GET", "/channels/{channel}", self._get_channel),
            ("GET", "/channels/{channel}/messages", self._history),
            ("POST", "/channels/{channel}/messages", self._post),
            ("POST", "/channels/{channel}/messages/{message}/threads", self._open_thread),
            ("POST", "/interactions/{id}/{token}/callback", self._callback),
            ("POST", "/webhooks/{app}/{token}", self._follow_up),
            ("PATCH", "/webhooks/{app}/{token}/messages/@original", self._edit_original),
            ("DELETE", "/webhooks/{app}/{token}/messages/@original", self._delete_original),
        ]:
            app.router.add_route(method, "/api" + path, self._serve(handler), name=handler.__name__.strip("_"))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/gateway/"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    def channel(self, **details):
        channel = Channel(**details)
        self.channels[channel.id] = channel
        return channel

    def dm(self, user):
        if user not in self.dms:
            self.dms[user] = self.channel(type=DM, recipient=user)
        return self.dms[user]

    async def slash(self, user, channel, command, /, **values):
        """Sends a command. Await what this returns to wait for the answer."""
        return await self._interact(user, Exchange(channel), COMMAND, self._command(command, values))

    async def suggest(self, user, channel, command, option, typed=""):
        """The labels on offer. A client sends one in place of its value once the text is edited or pasted."""
        data = self._command(command, {option: typed}, focused=option)
        exchange = await (await self._interact(user, Exchange(channel), AUTOCOMPLETE, data))
        return [choice["name"] for choice in exchange.choices]

    def _command(self, command, values, focused=None):
        root, *path = command.split()
        found = next(each for each in self.commands if each["name"] == root)
        data = level = {"id": found["id"], "name": root, "type": 1}
        for name in path:
            found = next(each for each in found["options"] if each["name"] == name)
            level["options"] = [{"name": name, "type": found["type"]}]
            level = level["options"][0]
        types = {option["name"]: option["type"] for option in found["options"]}
        level["options"] = [
            {"name": name, "type": types[name], "value": value, "focused": name == focused}
            for name, value in values.items()
        ]
        return data

    def boxes(self, user, shown):
        """A form's text as a phone shows it: whatever it last held under the same id."""
        boxes = (label["component"] for label in shown.form["components"])
        given = {box["custom_id"]: box.get("value") or "" for box in boxes}
        return self.phone_forms.setdefault((user, shown.form["custom_id"]), given)

    async def submit(self, user, shown, **typed):
        return await (await self.send_form(user, shown, **typed))

    async def send_form(self, user, shown, **typed):
        boxes = self.boxes(user, shown)
        boxes.update(typed)
        labels = [{"type": 18, "component": {"type": 4, "custom_id": name, "value": boxes[name]}} for name in boxes]
        data = {"custom_id": shown.form["custom_id"], "components": labels}
        return await self._interact(user, Exchange(shown.channel, shown.source), FORM_SENT, data)

    async def press(self, user, message, label):
        data = {"component_type": 2, "custom_id": message.button(label)["custom_id"]}
        return await self._interact(user, Exchange(message.channel, message), COMPONENT, data)

    async def ask(self, user, channel, command, /, **values):
        return await (await self.slash(user, channel, command, **values))

    async def _interact(self, user, exchange, kind, data):
        channel = exchange.channel
        exchange.id += int((self.clock_ahead - self.next_delay) * 1000) << 22
        exchange.sent -= self.next_delay
        self.next_delay = 0
        self.exchanges[exchange.token] = exchange
        event = {"id": str(exchange.id), "application_id": str(BOT), "token": exchange.token, "version": 1}
        event |= {"type": kind, "data": data, "channel": channel.json(), "attachment_size_limit": limits.LARGEST_FILE}
        event |= {"app_permissions": str(channel.app_permissions.value)}
        if channel.type == DM:
            event |= {"user": user_json(user), "context": 1, "authorizing_integration_owners": {"0": "0"}}
        else:
            event |= {"member": member_json(user, self.nicks.get(user)), "guild_id": str(channel.guild), "context": 0}
            event |= {"authorizing_integration_owners": {"0": str(channel.guild)}}
        if exchange.source:
            event["message"] = exchange.source.json()
        await self.gateway.dispatch("INTERACTION_CREATE", event)
        return exchange

    def _serve(self, handler):
        async def serve(request):
            try:
                body, files = await _read(request)
            except ConnectionError:
                return web.Response(status=400)
            self.calls[request.match_info.route.name] += 1

            def proceed():
                try:
                    if "token" not in request.match_info and request.headers.get("Authorization") != f"Bot {TOKEN}":
                        raise Rejected(401, 0, "401: Unauthorized")
                    return respond(handler(request, body, files))
                except Rejected as error:
                    return respond({"code": error.code, "message": str(error)}, error.status)

            return await self.interfere(request, proceed) if self.interfere else proceed()

        return serve

    def _enforce(self, faults):
        if found := list(faults):
            self.breaches += found
            raise Rejected(400, 50035, f"Invalid Form Body: {found}")

    def _write(self, message, body, files, editing=False):
        self._enforce(limits.message_faults(body, files, editing))
        message.write(body, files if self.keep_files else [(name, b"") for name, _ in files])
        return message

    def _add(self, channel, body, files):
        return self._write(Message(channel, flags=body.get("flags", 0)), body, files).publish()

    def _me(self, request, body, files):
        return user_json(BOT)

    def _application(self, request, body, files):
        application = {"id": str(BOT), "name": "Knight Hawks", "description": "", "icon": None, "verify_key": ""}
        return application | {"bot_public": True, "bot_require_code_grant": False, "owner": user_json(1)}

    def _gateway(self, request, body, files):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": self.gateway.url, "shards": 1, "session_start_limit": limit}

    def _list_commands(self, request, body, files):
        return self.commands

    def _sync(self, request, body, files):
        self._enforce(limits.command_faults(body))
        stamp = {"application_id": str(BOT), "version": str(snowflake())}
        self.commands = [each | stamp | {"id": str(number)} for number, each in enumerate(body, 1)]
        return self.commands

    def _open_dm(self, request, body, files):
        return self.dm(int(body["recipient_id"])).json()

    def _channel(self, request):
        if channel := self.channels.get(int(request.match_info["channel"])):
            return channel
        raise Rejected(404, 10003, "Unknown Channel")

    def _user(self, request, body, files):
        return user_json(int(request.match_info["user"]))

    def _member(self, request, body, files):
        user = int(request.match_info["user"])
        return member_json(user, self.nicks.get(user))

    def _get_channel(self, request, body, files):
        channel = self._channel(request)
        channel.need("view_channel")
        return channel.json()

    def _history(self, request, body, files):
        channel = self._channel(request)
        channel.need("connect" if channel.type == VOICE else "view_channel")
        later = [message for message in channel.messages if message.id > int(request.query["after"])]
        visible = later[: int(request.query["limit"])] if channel.permissions.read_message_history else []
        return [message.json() for message in reversed(visible)]

    def _post(self, request, body, files):
        channel = self._channel(request)
        if channel.closed:
            raise Rejected(403, 50007, "Cannot send messages to this user")
        channel.need("send_messages_in_threads" if channel.is_thread else "send_messages")
        if files:
            channel.need("attach_files")
        if not (body.get("enforce_nonce") and body["nonce"] in self.nonces):
            channel.archived = False
            self.nonces[body["nonce"]] = message = self._add(channel, body, files)
            message.nonce = body["nonce"]
        return self.nonces[body["nonce"]].json()

    def _open_thread(self, request, body, files):
        channel, message = self._channel(request), int(request.match_info["message"])
        channel.need("create_public_threads")
        if channel.type != TEXT:
            raise Rejected(400, 50024, "Cannot execute action on this channel type")
        if message in self.channels:
            raise Rejected(400, 160004, "A thread has already been created for this message")
        self._enforce(["a thread's name"] * (not 1 <= len(body["name"]) <= 100))
        return self.channel(id=message, type=THREAD, name=body["name"], parent=channel.id).json()

    def _callback(self, request, body, files):
        exchange = self.exchanges[request.match_info["token"]]
        if exchange.acknowledged_after is not None:
            raise Rejected(400, 40060, "Interaction has already been acknowledged")
        if (delay := time.perf_counter() - exchange.sent) > 3:
            exchange.expired = True
            raise Rejected(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.get("data") or {}
        if kind == MESSAGE:
            exchange.original = self._add(exchange.channel, data, files)
        elif kind == THINKING:
            exchange.original = Message(exchange.channel, flags=data.get("flags", 0), loading=True).publish()
        elif kind == FORM:
            self._enforce(["a form's id"] if len(data["custom_id"]) > 100 else [])
            exchange.form = data
        elif kind == CHOICES:
            exchange.choices = data["choices"]
        elif kind in (UPDATE, DEFERRED_UPDATE):
            self._enforce(["an update of no message"] * (exchange.source is None))
            exchange.original = self._write(exchange.source, data, files, editing=True)
        exchange.acknowledged_after, exchange.deferred = delay, kind in (THINKING, DEFERRED_UPDATE)
        if not exchange.deferred:
            exchange.answer()
        found = {"interaction": {"id": str(exchange.id), "type": COMMAND}}
        return found | ({"resource": {"type": kind, "message": exchange.original.json()}} if kind == MESSAGE else {})

    def _acknowledged(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        if exchange.acknowledged_after is None:
            raise Rejected(404, 10015, "Unknown Webhook")
        return exchange

    def _follow_up(self, request, body, files):
        exchange = self._acknowledged(request)
        if exchange.original and exchange.original.loading:
            # It fills the placeholder, and takes the placeholder's visibility.
            if body.get("flags", 0) & EPHEMERAL and not exchange.original.private:
                self.breaches.append("a private reply shown in public")
            return self._edit_original(request, body, files)
        self._enforce(["a sixth follow-up"] * (len(exchange.followups) >= 5))
        exchange.followups.append(self._add(exchange.channel, body, files))
        exchange.answer()
        return exchange.followups[-1].json()

    def _edit_original(self, request, body, files):
        exchange = self._acknowledged(request)
        self._write(exchange.original, body, files, editing=True)
        if exchange.original.content != "…":
            exchange.answer()
        return exchange.original.json()

    def _delete_original(self, request, body, files):
        exchange = self._acknowledged(request)
        if not exchange.original.private:
            exchange.channel.messages.remove(exchange.original)
        exchange.original = None


async def _read(request):
    if not request.content_type.startswith("multipart"):
        return await request.json() if request.can_read_body else {}, []
    parts = {part.name: (part.filename, bytes(await part.read())) async for part in await request.multipart()}
    return json.loads(parts.pop("payload_json")[1]), list(parts.values())
