"""Decorators by which a cog's module takes part in background work. The functions are plain, and run off the loop."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, TypeAlias, TypeVar

from cogs.shared.messages import Message
from games.store import Db, Store
from games.store.outbox import Post, kind_of

P = TypeVar("P", bound=Post)

Job: TypeAlias = Callable[[Store, datetime], object]
Renderer: TypeAlias = Callable[[Store, P], Message | None]
FindJobs: TypeAlias = Callable[[Store, datetime], Iterable[Job]]
AfterOutage: TypeAlias = Callable[[Db, datetime, datetime], object]
AfterChannelGone: TypeAlias = Callable[[Store, int, datetime], object]

renderers: dict[str, tuple[type[Post], Renderer[Any]]] = {}
job_finders: list[FindJobs] = []
after_outage: list[AfterOutage] = []
after_channel_gone: list[AfterChannelGone] = []


def renders(kind: type[P]) -> Callable[[Renderer[P]], Renderer[P]]:
    """`render(store, post)` makes the message as it is about to be sent, or None if it no longer matters."""

    def register(render: Renderer[P]) -> Renderer[P]:
        renderers[kind_of(kind)] = kind, render
        return render

    return register


def on_tick(find: FindJobs) -> FindJobs:
    """`find(store, now)` quickly lists what is due. Each job then runs as `job(store, now)`, and may be slow.

    A job is skipped while an equal one is under way. Those with a `guild` take turns by server."""
    job_finders.append(find)
    return find


def on_outage(allow: AfterOutage) -> AfterOutage:
    """`allow(db, since, now)` runs once, inside a transaction, after an outage and before any job is looked for."""
    after_outage.append(allow)
    return allow


def on_channel_gone(park: AfterChannelGone) -> AfterChannelGone:
    """`park(store, channel, now)` runs when a channel is deleted or long out of reach. It may run more than once."""
    after_channel_gone.append(park)
    return park
