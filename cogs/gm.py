"""/gm: the powers of whoever opened the game, and of the server's managers."""

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from cogs.battles import suggest
from cogs.battles.battle import DEADLINE, PACES, REFEREE
from cogs.battles.editor import lobby
from cogs.battles.reports import count_costly
from cogs.campaigns.commands import bring_in_campaign
from cogs.sessions.asking import asker, format_words, person, require_voice
from cogs.sessions.consent import ANNOUNCED, ask_first
from cogs.sessions.kinds import Action
from cogs.shared import PUBLIC, File, Interaction, Message, lines, read_upload, reply, run
from cogs.shared.report_format import fleets, sections
from engine.common.refusal import Refusal
from engine.common.text import Section
from engine.model.battle import Pace
from engine.orders.describe import sheet_text
from engine.reports.status import position
from games.battles import exports, gm, house_tables, looking, rewind, rulings, seating
from games.battles.reports.chronicle import from_events, in_worker
from games.battles.ship_edits import ShipEdit
from games.campaigns.exports import is_campaign
from games.rates import Rate
from games.records.export_file import LARGEST_UPLOAD
from games.records.sessions import Asker
from games.records.words import people
from games.sessions import access, clock, moving, seats
from games.store import Store
from images.maps import draw_map

AT, FACING = "A place, such as 12,7", "N, NE, SE, S, SW or NW; on a table, degrees"
SPEED, VELOCITY = "Its speed, straight ahead", "Such as N 5, NE 2"

Short = Range[str, 1, 200]


class GmCommands(commands.GroupCog, group_name="gm", group_description="The GM's powers. Each use is announced"):
    def __init__(self) -> None:
        self.imports = Rate(10, 60, "imports")

    @app_commands.command(
        description="Go back to an earlier stop. Players, and a GM who plays, need every side's consent"
    )
    @app_commands.describe(to="By default, the stop before this one")
    @app_commands.autocomplete(to=suggest.past_stops)
    async def rewind(self, interaction: Interaction, to: Short | None = None) -> None:
        target = await run(interaction, rewind.rewind_target, asker(interaction), to)
        question = lines(
            f"{'Ask every side to rewind' if target.needs_consent else 'Rewind'} to {target.moment}?",
            "The orders sent then come back, and can be changed. The same shots will roll the same.",
        )
        await ask_first(interaction, target.session, Action("rewind", target.number), question)

    @app_commands.command(description="With no seat: see a side's map and orders. You can then never take a seat")
    @app_commands.describe(side="Whose secrets to see")
    @app_commands.autocomplete(side=suggest.sides)
    async def look(self, interaction: Interaction, side: Short) -> None:
        count_costly(interaction)
        await reply(interaction, await run(interaction, _look, asker(interaction), side))

    @app_commands.command(description="Change a ship's place, motion, damage or ammunition")
    @app_commands.describe(
        ship="Its tag or name",
        hull="Hull points left. It brings a lost ship back",
        adf="Its ADF, up to its class's",
        mr="Its MR, up to its class's",
        at=AT,
        facing=FACING,
        speed=SPEED,
        velocity=VELOCITY,
        ammo="Rounds aboard, such as T 2, ICM 4",
        disable="Systems to knock out, such as LC, navigation",
        repair="Systems to mend, such as LB, fire; or all",
    )
    @app_commands.autocomplete(ship=suggest.editable)
    async def edit(
        self,
        interaction: Interaction,
        ship: Short,
        hull: Range[int, 1, 1000] | None = None,
        adf: Range[int, 0, 10] | None = None,
        mr: Range[int, 0, 10] | None = None,
        at: Short | None = None,
        facing: Short | None = None,
        speed: Range[int, 0, 1000] | None = None,
        velocity: Short | None = None,
        ammo: Short | None = None,
        disable: Short | None = None,
        repair: Short | None = None,
    ) -> None:
        wanted = ShipEdit(hull, adf, mr, at, facing, speed, velocity, ammo, disable, repair)
        await reply(interaction, await run(interaction, gm.edit, asker(interaction), ship, wanted))

    @app_commands.command(description="Add a ship to the battle")
    @app_commands.rename(class_name="class")
    @app_commands.describe(
        class_name="A stock class, a saved design or a ship of your party",
        side="Whose it is",
        at=AT,
        facing=FACING,
        speed=SPEED,
        velocity=VELOCITY,
        tag="By default, its side's next",
        name="The ship's name",
    )
    @app_commands.autocomplete(class_name=suggest.classes, side=suggest.sides)
    async def spawn(
        self,
        interaction: Interaction,
        class_name: Short,
        side: Short,
        at: Short,
        facing: Short | None = None,
        speed: Range[int, 0, 1000] | None = None,
        velocity: Short | None = None,
        tag: Range[str, 1, 40] | None = None,
        name: Range[str, 1, 40] | None = None,
    ) -> None:
        where = ShipEdit(at=at, facing=facing, speed=speed, velocity=velocity)
        await reply(
            interaction, await run(interaction, gm.spawn, asker(interaction), class_name, side, tag, name, where)
        )

    @app_commands.command(description="Take a ship out of the battle. It asks first")
    @app_commands.describe(ship="Its tag or name")
    @app_commands.autocomplete(ship=suggest.editable)
    async def remove(self, interaction: Interaction, ship: Short) -> None:
        session, tag = await run(interaction, gm.removable, asker(interaction), ship)
        await ask_first(interaction, session, Action("remove", ship=tag), f"Take {tag} out of play, as disengaged?")

    @app_commands.command(description="As referee: destroy a ship. It asks first")
    @app_commands.describe(ship="Its tag or name")
    @app_commands.autocomplete(ship=suggest.editable)
    async def destroy(self, interaction: Interaction, ship: Short) -> None:
        session, tag = await run(interaction, rulings.destroyable, asker(interaction), ship)
        question = f"Destroy {tag}? The battle ends if that leaves no two enemies. /gm rewind takes it back."
        await ask_first(interaction, session, Action("destroy", ship=tag), question)

    @app_commands.command(description="As referee: add a planet or an asteroid to the map")
    @app_commands.describe(at=AT, name="What it is called", asteroid="An asteroid has no gravity")
    async def planet(
        self, interaction: Interaction, at: Short, name: Short | None = None, asteroid: bool = False
    ) -> None:
        await run(interaction, rulings.add_planet, asker(interaction), at, name, not asteroid)
        await reply(interaction, ANNOUNCED)

    @app_commands.command(description="As referee: change who is hostile, allied or neutral")
    @app_commands.describe(
        side="The side that changes", stance="What it becomes", toward="Its new ally, or the side that it turns on"
    )
    @app_commands.autocomplete(side=suggest.sides, toward=suggest.sides)
    async def stance(
        self, interaction: Interaction, side: Short, stance: rulings.Stance, toward: Short | None = None
    ) -> None:
        await run(interaction, rulings.set_stance, asker(interaction), side, stance, toward)
        await reply(interaction, ANNOUNCED)

    @app_commands.command(description="Play the turn now, without waiting for everyone. It asks first")
    async def force(self, interaction: Interaction) -> None:
        who = asker(interaction)
        session = await run(interaction, access.look_up, who, None)
        clock.check_force(session, who)
        late = people(seat.user for seat in session.waiting_for) or ["the empty sides"]
        question = format_words([f"Play on from {session.now_at}? Saved or standing orders will run for ", *late, "."])
        await ask_first(interaction, session, Action("force"), question)

    @app_commands.command(description="Give someone a seat or ships or, with neither, take their seat away")
    @app_commands.describe(
        user="The player",
        side="Their side",
        ships="The ships that they will command in a team",
        captain="Whether their Ready stands for their whole side",
    )
    @app_commands.autocomplete(side=suggest.sides, ships=suggest.fleet)
    async def seat(
        self,
        interaction: Interaction,
        user: discord.User,
        side: str | None = None,
        ships: str | None = None,
        captain: bool | None = None,
    ) -> None:
        await run(
            interaction, seats.change, asker(interaction), None, seating.appoint, person(user), side, ships, captain
        )
        await reply(interaction, ANNOUNCED)

    @app_commands.command(description="Change the time limit, counting from now")
    @app_commands.describe(deadline=f"{DEADLINE}, or none")
    @app_commands.autocomplete(deadline=suggest.deadlines)
    async def deadline(self, interaction: Interaction, deadline: str) -> None:
        await run(interaction, clock.set_limit, asker(interaction), None, deadline)
        await reply(interaction, ANNOUNCED)

    @app_commands.command(description="Change how much play each round of orders covers")
    @app_commands.describe(pace=PACES)
    async def pace(self, interaction: Interaction, pace: Pace) -> None:
        await run(interaction, gm.set_pace, asker(interaction), pace)
        await reply(interaction, ANNOUNCED)

    @app_commands.command(description="Send this channel's game to another, or bring a game here")
    @app_commands.describe(channel="Where it goes. By default, here", game="A game from elsewhere on this server")
    @app_commands.autocomplete(game=suggest.games)
    async def move(
        self,
        interaction: Interaction,
        channel: discord.TextChannel | discord.Thread | None = None,
        game: str | None = None,
    ) -> None:
        await require_voice(interaction, channel)
        await run(interaction, gm.move, asker(interaction), game, channel.id if channel else None)
        await reply(interaction, "Moved.")

    @app_commands.command(description="Make someone else the GM")
    @app_commands.describe(user="The new GM")
    async def transfer(self, interaction: Interaction, user: discord.User) -> None:
        await run(interaction, seats.change, asker(interaction), None, moving.pass_gm, person(user))
        await reply(interaction, ANNOUNCED)

    @app_commands.command(
        name="import", description="Carry on here with a battle or a campaign from a whole export", extras=PUBLIC
    )
    @app_commands.describe(
        file="From /battle export or /campaign export, by a GM with no seat", deadline=DEADLINE, referee=REFEREE
    )
    @app_commands.autocomplete(deadline=suggest.deadlines)
    async def bring_in(
        self, interaction: Interaction, file: discord.Attachment, deadline: str | None = None, referee: bool = False
    ) -> None:
        await require_voice(interaction)
        who = asker(interaction)
        self.imports.spend(who.user, who.now)
        raw = await read_upload(file, LARGEST_UPLOAD)
        if await run(interaction, is_campaign, file.filename, raw):
            if referee:
                raise Refusal("Only a battle can have a referee. Import the campaign without that option.")
            await bring_in_campaign(interaction, file.filename, raw, deadline)
            return
        viewer = await run(interaction, exports.bring_in, who, file.filename, raw, deadline, referee)
        over = "That battle is over. Its ending follows, and /map, /why and /battle log look back on it."
        answer = over if viewer.session.status == "over" else await run(interaction, lobby, who)
        await reply(interaction, answer, private=False)

    @app_commands.command(description="Download the combat tables, or upload changed ones for new battles")
    @app_commands.describe(file="The tables, as you changed them", reset="Go back to the standard tables")
    async def tables(
        self, interaction: Interaction, file: discord.Attachment | None = None, reset: bool = False
    ) -> None:
        who = asker(interaction)
        if file and reset:
            raise Refusal("Attach a file or reset, not both.")
        if file or reset:
            count_costly(interaction)
            tables = await run(interaction, house_tables.upload, who, await read_upload(file) if file else None)
            text = "Done. Battles and lobbies that are already open keep their tables."
            text += " Attached are the old ones." if tables else ""
        else:
            tables = await run(interaction, house_tables.in_force, who)
            text = "These are the tables that your next battle would use. Change them, and upload them with /gm tables."
        await reply(interaction, Message(text, [File("tables.toml", tables)] if tables else []))

    @app_commands.command(description="Call the battle off or, as referee, name its winner. It asks first")
    @app_commands.describe(winner="As referee: the side that wins, or a draw")
    @app_commands.autocomplete(winner=suggest.winners)
    async def end(self, interaction: Interaction, winner: Short | None = None) -> None:
        if winner:
            session, side = await run(interaction, rulings.winner_named, asker(interaction), winner)
            outcome = f"with {side} as the winner" if side else "in a draw"
            award = Action("award", session.sides.index(side) if side else None)
            await ask_first(interaction, session, award, f"End {session.title} {outcome}? Every secret is revealed.")
            return
        session = await run(interaction, gm.check_end, asker(interaction))
        question = f"Call off {session.title}? Nobody wins, and every secret is revealed."
        if session.status == "lobby":
            question = f"Close the lobby of {session.title}?"
        await ask_first(interaction, session, Action("end"), question)


def _look(store: Store, who: Asker, side: str) -> Message:
    viewer = looking.oversee(store, who, side)
    view = viewer.view
    sheet = sheet_text(view, view.own.orders).splitlines() or ["None, so the standing orders run."]
    text = lines(sections([Section(f"The orders of {view.side}", sheet)]), "", fleets(position(view)[1:]))
    return Message(text, [File(*in_worker(store, from_events, draw_map, viewer))])
