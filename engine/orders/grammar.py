"""The order language: its grammar, and the other ways that people spell its words."""

from functools import cache

from lark import Lark

from engine.space.geometry import DIRECTIONS

GRAMMAR = r"""
start: (header | minutes | trigger | end | order)*
header: (HEAD+ | "all") ":"
minutes: MINUTES
trigger: TRIGGER conditions "then"
end: END

?order: "speed" NUMBER                             -> speed
      | "fwd" NUMBER                               -> forward
      | "left" [NUMBER]                            -> left
      | "right" [NUMBER]                           -> right
      | "face" heading                             -> face
      | "burn" [NUMBER]                            -> burn
      | "trim"                                     -> trim
      | "skim"                                     -> skim
      | "steady"                                   -> steady
      | "drop"? "mine" [point]                     -> mine
      | "drop" "seeker"                            -> drop_seeker
      | "seeker" point                             -> sow_seeker
      | "place" point ["facing" heading] ["speed" NUMBER] -> place
      | "intercept" SHIP ["at"? "range"? NUMBER]   -> intercept
      | "hold" "range" NUMBER "from" SHIP          -> hold_range
      | "match" SHIP                               -> match
      | "face" SHIP                                -> face_ship
      | "goto" point                               -> goto
      | "stop"                                     -> stop
      | "orbit"                                    -> orbit
      | "dock" "at"? SHIP                          -> dock
      | "follow" SHIP                              -> follow
      | "screen" SHIP "from" SHIP                  -> screen
      | "flee"                                     -> flee
      | "coast"                                    -> coast
      | "coast" "until" "contact"                  -> coast_until_contact
      | guns targets clauses                       -> fire
      | "hold" guns                                -> hold
      | limit                                      -> limits
      | "icm" NUMBER ["v" SYSTEM] ["keep" NUMBER]  -> icm
      | "cover" SHIP                               -> cover
      | "evade" [(IF | "when") conditions]         -> evade
      | "never" "evade"                            -> never_evade
      | "raise" SYSTEM                             -> raise_screen
      | "lower" ("screen" | SYSTEM)                -> lower_screen
      | "mask"                                     -> mask
      | "shoot" "seeker" priority                  -> shoot_seekers
      | "launch" "seeker" "at"? SHIP               -> launch_seeker
      | "launch" "fighters"                        -> launch_fighters
      | "wake"                                     -> wake
      | "repair" job+                              -> repair
      | "stress" [SIGN] NUMBER "%"?                -> stress
      | "window" switch                            -> window
      | "reactor" switch                           -> reactor
      | "search"                                   -> search
      | "first"                                    -> first
      | "last"                                     -> last
      | "clear" [KIND]                             -> clear

guns: "fire" WEAPON* | WEAPON+
targets: ("at"? SHIP ("else" SHIP)* | "at" "will")?
clauses: (limit | postfix)*
postfix: IF conditions
limit: "when" conditions -> when
     | "keep" NUMBER     -> keep
     | "salvo" NUMBER    -> salvo
     | "aim" "at"? SYSTEM -> aim
conditions: condition ("and" condition)*
condition: [SHIP] SUBJECT ["to" SHIP] SIGN NUMBER [percent]
!percent: "%"
!priority: "first" | "last" | "never"
!switch: "on" | "off"
heading: DIRECTION | NUMBER
point: NUMBER NUMBER
job: SYSTEM [NUMBER "%"?]

%declare HEAD SHIP MINUTES TRIGGER IF END NUMBER DIRECTION WEAPON SYSTEM SUBJECT SIGN KIND
"""

# Each keyword's other spellings, of one word or two.
SPELLINGS = {
    "all": ("all ships", "everyone"),
    "fwd": ("forward", "ahead"),
    "left": ("turn left", "rotate left"),
    "right": ("turn right", "rotate right"),
    "face": ("turn to", "rotate to"),
    "speed": ("speed to",),
    "burn": ("thrust",),
    "goto": ("go to", "move to"),
    "intercept": ("chase",),
    "stop": ("brake",),
    "flee": ("retreat",),
    "coast": ("hold course",),
    "fire": ("attack", "target", "shoot at", "open fire", "fire on", "fire all", "fire everything"),
    "drop": ("lay",),
    "mine": ("mines",),
    "seeker": ("seekers",),
    "fighters": ("fighter",),
    "icm": ("icms",),
    "v": ("vs", "against"),
    "at": ("with",),
    "screen": ("screens",),
    "mask": ("masking screen",),
    "hold": ("cease",),
    "else": ("or",),
    "first": ("move first", "go first"),
    "last": ("move last", "go last"),
    "clear": ("clear all", "clear orders"),
}
HEADINGS = {name.lower(): facing for name, facing in DIRECTIONS.items()} | {
    spelled: facing
    for words, facing in (
        ("north", 0),
        ("north east", 60),
        ("east", 90),
        ("south east", 120),
        ("south", 180),
        ("south west", 240),
        ("west", 270),
        ("north west", 300),
    )
    for spelled in (words, words.replace(" ", ""))
}
WEAPON_WORDS = {
    "LC": ("laser cannon", "laser cannons"),
    "LB": ("laser battery", "laser batteries"),
    "PB": ("proton battery", "proton batteries"),
    "EB": ("electron battery", "electron batteries"),
    "DC": ("disruptor cannon", "disruptor"),
    "LP": ("laser piston", "piston"),
    "T": ("torpedo", "torpedoes", "torpedos", "torp", "torps"),
    "AR": ("assault rocket", "assault rockets"),
    "RB": ("rocket battery", "rocket batteries"),
}
SYSTEM_WORDS = WEAPON_WORDS | {
    "M": ("mine", "mines"),
    "S": ("seeker", "seekers"),
    "PS": ("proton", "proton screen"),
    "ES": ("electron", "electron screen"),
    "SS": ("stasis", "stasis screen"),
    "MS": ("mask", "masking screen"),
    "ICM": ("icms", "icm launcher"),
    "drive": ("adf", "engine", "engines"),
    "steering": ("mr",),
    "hull": (),
    "fire": ("electrical fire",),
    "navigation": ("nav",),
    "control": ("combat control",),
    "power": ("short circuit",),
    "DCR": ("damage control",),
}
SIGNS = {"<": "<", "<=": "<=", "=<": "<=", "=": "=", "==": "=", ">=": ">=", "=>": ">=", ">": ">"}
SIGNS |= {"under": "<", "below": "<", "within": "<=", "over": ">", "above": ">", "less than": "<", "more than": ">"}
SUBJECTS = ("hull", "range", "odds", "risk", "speed", "turn", "adf", "mr")
CLEARABLE = {"plot": "plot", "goal": "goal", "fire": "fire", "defence": "defence", "defense": "defence"}
CLEARABLE |= {"triggers": "triggers", "trigger": "triggers", "repairs": "repairs", "repair": "repairs"}

# A grammar terminal, and what the word stands for there.
Reading = tuple[str, str | int | float | tuple[int, int] | list[str]]


@cache
def parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


@cache
def keywords() -> dict[str, str]:
    """Each word of the grammar, with the name of its terminal."""
    return {terminal.pattern.value: terminal.name for terminal in parser().terminals}


@cache
def vocabulary() -> dict[str, list[Reading]]:
    """Each word or two-word phrase with all that it can mean, the likeliest first."""
    meanings: list[tuple[str, Reading]] = [(word, ("KIND", kind)) for word, kind in CLEARABLE.items()]
    meanings += [(word, (terminal, word)) for word, terminal in keywords().items()]
    meanings += [(word, (keywords()[meant], meant)) for meant, words in SPELLINGS.items() for word in words]
    meanings += [(word, ("DIRECTION", facing)) for word, facing in HEADINGS.items()]
    for terminal, table in (("WEAPON", WEAPON_WORDS), ("SYSTEM", SYSTEM_WORDS)):
        meanings += [(word, (terminal, code)) for code, words in table.items() for word in (code.lower(), *words)]
    meanings += [(word, ("SUBJECT", word)) for word in SUBJECTS]
    meanings += [(word, ("SIGN", sign)) for word, sign in SIGNS.items()]
    meanings += [("if", ("IF", "if"))]
    words: dict[str, list[Reading]] = {}
    for word, reading in meanings:
        words.setdefault(word, []).append(reading)
    return words
