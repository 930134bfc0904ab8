"""The private menus in which a side spends its points."""

from discord import ButtonStyle, SelectOption

from cogs.battles.lobby_menus import class_options
from cogs.sessions.asking import asker
from cogs.shared import Button, Form, Interaction, Message, Select, bold, field, lines, reply, run, small, update
from engine.common.text import count
from engine.scenarios.fleets import write_fleet
from games.battles.lobby import budgets
from games.battles.lobby.budgets import FleetChange, Shop


def _message(shop: Shop) -> Message:
    unspent = f"You have {count(shop.budget, 'point')}. Buy nothing, and you get a ready-made fleet."
    spent = f"{write_fleet(shop.fleet)}: {count(shop.price, 'point')}, with {shop.budget - shop.price:,} left."
    text = lines(
        bold(f"The secret fleet of {shop.side}"),
        spent if shop.fleet else unspent,
        "It is chosen. You can still change it until the start." if shop.done else "Press Done when it is chosen.",
        small("Once your side has bought a ship, you cannot change sides."),
    )
    classes = {name: design for name, (design, _) in shop.offers.items()}
    offers = class_options(classes, {name: f": {cost:,}" for name, (_, cost) in shop.offers.items()})
    owned = [SelectOption(label=name) for name in dict.fromkeys(shop.fleet)]
    controls = [
        *([Buy(shop.game).menu("Buy one…", offers)] if offers else []),
        *([Sell(shop.game).menu("Sell one…", owned)] if owned else []),
        TypeFleet(shop.game).button("Type the fleet"),
        Done(shop.game).button("Done", ButtonStyle.success, disabled=shop.done),
    ]
    return Message(text, controls=controls)


class OpenShop(Button, tag="shop.open", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        await reply(interaction, _message(await run(interaction, budgets.shop, asker(interaction, self.game))))


class Buy(Select, tag="shop.buy", frozen=True):
    game: int

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        shop = await run(interaction, budgets.shop, asker(interaction, self.game), FleetChange(add=write_fleet(values)))
        await update(interaction, _message(shop))


class Sell(Select, tag="shop.sell", frozen=True):
    game: int

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        shop = await run(interaction, budgets.shop, asker(interaction, self.game), FleetChange(remove=values))
        await update(interaction, _message(shop))


class Done(Button, tag="shop.done", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        shop = await run(interaction, budgets.shop, asker(interaction, self.game), FleetChange(done=True))
        await update(interaction, _message(shop))


class TypeFleet(Button, tag="shop.type", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        shop = await run(interaction, budgets.shop, asker(interaction, self.game))
        label, now = "Stock classes and saved designs", write_fleet(shop.fleet)
        box = field("text", label, default=now, hint="destroyer, 2 scouts", long=True, required=False)
        await TypedFleet(self.game).show(interaction, f"A fleet for {count(shop.budget, 'point')}", box)


class TypedFleet(Form, tag="shop.typed", frozen=True):
    game: int

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        shop = await run(
            interaction, budgets.shop, asker(interaction, self.game), FleetChange(values["text"], afresh=True)
        )
        await update(interaction, _message(shop))
