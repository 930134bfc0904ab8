"""What people say, as patterns of ideas, each with the notation that it means. The first that fits is taken."""

from collections.abc import Callable

from engine.advice.plain import helm, phrasing
from engine.advice.plain.meaning import Heard
from engine.advice.plain.phrasing import picked, without
from engine.model.orders import Drop, Flee, Follow, Intercept, Mask, Turn

# A text is formatted with the clause as `heard`, and with the value of each idea in capitals.
Meaning = str | Callable[[Heard], list[str]]

ENEMY = "ENEMY|nearest|weakest|most_damaged|biggest|smallest"
FOE = f"{ENEMY}? foe?"
CHOSEN = "nearest|weakest|most_damaged|biggest|smallest|at_will?"
SHOT = "ENEMY foe or fire target launch everything all full set keep only first last"
HELM = "move head set keep engine power forward course"
SAYINGS: list[tuple[str, Meaning]] = [
    # Refraining comes first, since `stop` and `hold` have other meanings too.
    ("save|keep NUMBER|last icm [save keep away NUMBER]", phrasing.keep_back),
    ("not|hold|save|down icm [fire launch all]", "icm 0"),
    ("not|hold evade [move]", "never evade"),
    ("not|hold fire|everything|attack [all everything]", "hold fire"),
    ("not fire|attack at_will", "hold fire"),
    ("ceasefire [all]", "hold fire"),
    ("save|keep|hold rest [save]", phrasing.hold_the_rest),
    ("save NUMBER WEAPONS? SIGN? [save keep away last]", phrasing.keep_back),
    ("keep NUMBER WEAPONS SIGN? [away]", phrasing.keep_back),
    ("save|keep|not last WEAPONS? [save away fire]", phrasing.keep_back),
    ("not|hold|save WEAPONS [fire launch all save keep away]", phrasing.hold),
    ("not|except ENEMY [fire target at_will]", phrasing.spare),
    ("not move [position]", "stop"),
    ("not|down|hold burn|engine|faster [all]", "coast"),
    ("not turn|about [course]", without(Turn)),
    ("not turn speed [course]", "coast"),
    ("not|hold|save mask [launch lay screen]", without(Mask)),
    ("not|hold|save mine [lay]", without(Drop)),
    ("not|hold flee|run", without(Flee)),
    ("hold close|follow ENEMY|FRIEND?", without(Intercept, Follow)),
    ("not screen|SCREEN [up screen all]", "lower screens"),
    ("hold|clear repair [all orders]", "clear repairs"),
    (f"not close|move|foe SIGN NUMBER {FOE} [close move hexes range from]", phrasing.no_closer),
    # Goals.
    ("stop [stop move head full all keep position engine slower]", "stop"),
    ("kill speed [all]", "stop"),
    ("keep|hold position [same keep position]", "stop"),
    ("coast [coast keep move forward same course speed]", "coast"),
    ("keep|same course|speed|forward|same [keep same course speed forward move]", "coast"),
    ("coast until contact [keep]", "coast until contact"),
    (f"flee {FOE} [flee move head run from away battle turn about full speed burn all]", "flee"),
    (f"run {FOE} [from away battle full speed]", phrasing.run),
    (f"move|burn away {FOE} [from battle full speed forward away]", "flee"),
    ("orbit PLANET|planet? [move head enter keep set planet orbit]", phrasing.orbit),
    ("move|head PLANET|planet [close course planet head move]", phrasing.orbit),
    ("dock FRIEND [move away]", "dock {heard.friend}"),
    ("move|close|head|stop POINT [move head hexes position course set]", "goto {POINT}"),
    (f"stand_off {FOE} [keep from away]", picked("move", "stand off")),
    (f"keep range {FOE} from [away]", picked("move", "stand off")),
    (f"keep|stand_off SIGN? NUMBER {FOE} [range hexes away from keep between set]", phrasing.keep_range),
    ("keep|follow|escort SIGN? NUMBER FRIEND [range hexes away from keep follow near close with]", phrasing.keep_range),
    (f"keep WEAPONS range {FOE} SIGN? away? [from]", phrasing.keep_range),
    (f"flee|away NUMBER {FOE} [range hexes away from move]", phrasing.back_off),
    (f"move|range NUMBER {FOE} from [range hexes away]", phrasing.back_off),
    ("follow|escort|protect FRIEND|it near|alongside|close [keep move with follow]", "follow {heard.friend}"),
    ("follow|escort FRIEND [keep move with away follow position]", "follow {heard.friend}"),
    ("keep close|near|alongside|with FRIEND [with close near move]", "follow {heard.friend}"),
    ("move|head FRIEND away|near|alongside [move]", "follow {heard.friend}"),
    (f"close|alongside SIGN? NUMBER? {FOE} [close range hexes alongside from full speed faster {HELM}]", phrasing.close),
    (f"close|move WEAPONS range {FOE} SIGN? [close move]", phrasing.close),
    (f"move|near range SIGN? NUMBER? {FOE} [hexes]", phrasing.close),
    (f"move SIGN NUMBER {FOE} [hexes]", phrasing.close),
    ("SIGN NUMBER ENEMY [hexes range]", phrasing.keep_range),
    (f"move|head {ENEMY}|foe [foe move head near forward course full speed]", phrasing.rush),
    (f"burn|faster|speed|forward {ENEMY}|foe [foe full burn speed forward move]", phrasing.rush),
    ("match ENEMY|FRIEND? [speed course foe]", "match {heard.ship}"),
    ("close FRIEND SIGN? NUMBER? [range hexes move]", phrasing.close),
    (f"follow {FOE} [keep move]", phrasing.follow),
    ("cover|protect FRIEND icm [launch]", "cover {heard.friend}"),
    ("cover FRIEND", "cover {heard.friend}"),
    (f"protect|between|escort|cover FRIEND {FOE} [from against move keep set position protect]", phrasing.protect),
    (f"face|nose {ENEMY}|foe|it [foe face nose keep turn move set course about]", "face {heard.enemy}"),
    (f"turn {ENEMY}|foe [foe about]", "face {heard.enemy}"),
    # Plots.
    ("face|turn|course|head|move|nose DIRECTION|prograde|retrograde [face turn course head move set nose about]", helm.face),
    ("face|course NUMBER [face turn course set degrees nose move head]", helm.face),
    ("left|right after NUMBER|ORDINAL [turn hexes]", helm.turn_later),
    ("left|right ORDINAL|last hexes [turn up]", helm.turn_later),
    ("left|right NUMBER? degrees|hexsides? [turn full set nose face]", helm.turn),
    ("turn about|NUMBER degrees? [turn about]", helm.turn),
    ("about [about]", helm.turn),
    ("total NUMBER [hexes move]", helm.speed),
    ("forward|move|keep|head NUMBER DIRECTION? [forward move hexes keep next]", helm.forward),
    ("NUMBER hexes", helm.forward),
    (f"speed NUMBER|CHANGE [hexes turn {HELM}]", helm.speed),
    (f"slower NUMBER|PERCENT|full? [slower speed burn hexes points down away {HELM}]", helm.slower),
    (
        "faster|burn|retrograde NUMBER|CHANGE? DIRECTION|prograde|retrograde? "
        f"[faster burn full all everything speed hexes points minutes launch {HELM}]",
        helm.faster,
    ),
    (f"full speed|forward|power|engine|DIRECTION DIRECTION? [full speed {HELM}]", helm.faster),
    ("everything DIRECTION [launch]", helm.faster),
    ("floor_it DIRECTION? [head move]", helm.faster),
    ("DIRECTION NUMBER [hexes]", helm.forward),
    ("mine next NUMBER hexes [lay move]", phrasing.mines_along),
    ("lay? mine NUMBER? [astern position]", lambda heard: phrasing.repeated(heard, "mine")),
    # Defence.
    ("icm NUMBER? WEAPONS|seeker? [against fire launch set full all at_will up]", phrasing.icms),
    ("mask down", phrasing.drop_mask),
    ("mask [up launch lay screen astern move]", "mask"),
    ("down screen|SCREEN [screen all move down]", "lower screens"),
    ("SCREEN up|launch|keep|screen|set [up screen set keep move]", "raise {SCREEN}"),
    ("up screen [up keep]", phrasing.raise_screen),
    ("evade [evade move full keep]", "evade"),
    ("evade WEAPONS|seeker|fire [against evade]", "evade if risk > 0"),
    ("fire|target seeker first [against]", "shoot seekers first"),
    ("wake seeker [all]", "wake"),
    (f"launch|lay|fire seeker NUMBER? {FOE} [astern after position]", phrasing.seeker),
    ("seeker ENEMY NUMBER?", phrasing.seeker),
    ("launch fighters [all away]", "launch fighters"),
    # Upkeep.
    ("repair [repair damage all everything auto set first]", "clear repairs"),
    (
        "repair SYSTEM|WEAPONS NUMBER|PERCENT? [repair SYSTEM WEAPONS first last target set all full points damage move "
        "everything]",
        phrasing.repair,
    ),
    ("clear [KIND orders all everything same]", phrasing.clear),
    ("reactor down", "reactor off"),
    ("reactor up", "reactor on"),
    ("window down", "window off"),
    ("window up", "window on"),
    ("search [foe]", "search"),
    ("first move", "first"),
    ("last move", "last"),
    ("aggressive [move battle]", picked("doctrine", "aggressive")),
    ("cautious [move battle keep]", picked("doctrine", "cautious")),
    ("douse SYSTEM [repair first]", phrasing.repair),
    # Fire.
    ("or|last ENEMY [or last fire target]", phrasing.second_choice),
    (f"attack WEAPONS? {CHOSEN} [attack move run {SHOT}]", phrasing.attack),
    (f"everything|fire except|not WEAPONS {CHOSEN} [{SHOT}]", phrasing.fire_the_rest),
    (f"fire|target|everything|rest {CHOSEN} [rest {SHOT}]", phrasing.fire),
    (f"first ENEMY [{SHOT}]", phrasing.fire),
    (f"WEAPONS fire|launch|only|at_will|foe|away|{ENEMY} NUMBER? {CHOSEN} [{SHOT}]", phrasing.fire),
    ("WEAPONS|SYSTEM NUMBER|PERCENT? [points set last]", phrasing.bare_system),
    (f"target|cripple|fire|attack SYSTEM WEAPONS? {FOE} [target fire cripple]", phrasing.aim),
]
