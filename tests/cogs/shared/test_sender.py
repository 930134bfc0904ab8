from cogs.shared import File, Message, renders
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
