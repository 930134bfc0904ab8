"""The panel's way to give up one ship, which asks first."""

from discord import ButtonStyle

from cogs.panel.menus import ship_menu, way_to
from cogs.panel.screens import Go, PanelState, ScreenContext, screen, show
from cogs.shared import Button, Interaction, Message, bold, lines
from engine.reports.phrases import called

SURRENDER = "surrender"
WAY_TO_SURRENDER = way_to(SURRENDER, "Surrender…", "Give up one ship. It asks first")


class ConfirmSurrender(Button, tag="panel.surrender", frozen=True):
    state: PanelState
    ship: str

    async def pressed(self, interaction: Interaction) -> None:
        await show(interaction, self.state, write=lambda viewer: f"{self.ship}: surrender")


@screen(SURRENDER)
def ask_to_surrender(context: ScreenContext) -> Message:
    viewer, back = context.viewer, Go(context.state).button("Fight on", ButtonStyle.primary, row=1)
    ships = ship_menu(context, SURRENDER, viewer.ships)
    chosen = [tag for tag in context.tags if tag in viewer.ships]
    if len(chosen) != 1:
        return Message(lines(bold("Surrender"), "Pick the ship to give up."), controls=[*ships, back])
    text = lines(
        bold(f"Surrender {called(viewer.view, chosen[0])}?"),
        "As soon as play goes on, it stops firing, takes no more orders and counts as lost, with any craft aboard.",
        "Until then, Clear all orders takes it back.",
    )
    confirm = ConfirmSurrender(context.state, chosen[0]).button(f"Surrender {chosen[0]}", ButtonStyle.danger, row=1)
    return Message(text, controls=[*ships, back, confirm])
