"""Runs the real bot.py against the loopback Discord: `python -m tests.loopback.child PORT [EXTRA_COGS]`."""

import sys


def aim_at(port):
    """Every address that discord.py could use becomes the loopback's."""
    import discord
    import yarl

    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    discord.Asset.BASE = f"http://127.0.0.1:{port}/assets"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway/")


if __name__ == "__main__":
    import bot
    import cogs

    aim_at(sys.argv[1])
    cogs.__path__ += sys.argv[2:]
    del sys.argv[1:]
    bot.main()
