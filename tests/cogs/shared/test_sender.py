from cogs.shared import File, Message, hooks, renders
from games.store import notes, outbox


class Say(outbox.Post, tag="test.say"):
    words: str
    thread: str | None = None
    picture: bool = False

    def thread_name(self):
        return self.thread

    def delivered(self, db, delivery):
        notes.put(db, "thread", str(delivery.thread))

    def undelivered(self, db):
        notes.put(db, "undelivered", self.words)


@renders(Say)
def say(store, post):
    return Message(post.words, files=[File("map.png", b"png", "A map")] * post.picture)


async def send(env, target, *posts, add=outbox.post):
    with env.bot.store.write() as db:
        for post in posts:
            add(db, target.id, post)
    await env.settle()


def said(channel):
    return [message.content for message in channel.history()]


def note(env, name):
    with env.bot.store.read() as db:
        return notes.get(db, name)


async def test_posts_arrive_in_order(env, channel):
    await send(env, channel, Say("one"), Say("two", picture=True), Say("three"))
    assert said(channel) == ["one", "two", "three"]


async def test_a_post_can_open_a_thread(env, channel):
    await send(env, channel, Say("Battle", thread="Prenglar"))
    assert env.bot.get_channel(int(note(env, "thread"))).name == "Prenglar"


async def test_a_direct_message(env, alice):
    await send(env, alice, Say("secret"), add=outbox.dm)
    assert said(alice.user.dm_channel) == ["secret"]


class Unheard(outbox.Post, tag="test.unheard"):
    """Nothing renders it."""


async def test_a_post_that_cannot_be_made_leaves_an_apology_and_blocks_nothing(env, channel, logged_errors):
    await send(env, channel, Unheard(), Say("next"))
    for _ in range(2):
        await env.wait(seconds=30)
    apology, following = said(channel)
    assert apology.startswith("Sorry") and apology.endswith("post 1") and following == "next"
    assert logged_errors[0].getMessage() == "Post 1 (test.unheard) failed"
    logged_errors.clear()


async def test_a_channel_that_refuses_for_three_days_is_parked_and_its_posts_can_be_moved(
    env, guild, channel, monkeypatch
):
    parked = []
    monkeypatch.setattr(hooks, "after_channel_gone", [lambda store, channel, now: parked.append(channel)])
    env.inject_error("POST", f"/channels/{channel.id}/messages", status=403, code=50013, times=1000)
    await send(env, channel, Say("one"), Say("two"))
    for _ in range(90):
        await env.wait(hours=1)
    assert parked == [channel.id]
    other = guild.create_text_channel("other")
    with env.bot.store.write() as db:
        outbox.move(db, channel.id, other.id)
    await env.settle()
    assert said(other) == ["one", "two"]
