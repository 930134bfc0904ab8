"""The same games from a shell. The command NAME is the click command NAME in terminal/NAME.py."""

from importlib import import_module
from pkgutil import iter_modules

import click

from engine.common.refusal import Refusal


class Commands(click.Group):
    """Imports only the command that is asked for. Modules that start with an underscore are not commands."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in iter_modules(__path__) if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command | None = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name, None)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
def cli() -> None:
    """A game master for Star Frontiers: Knight Hawks. With no command, runs the Discord bot."""
