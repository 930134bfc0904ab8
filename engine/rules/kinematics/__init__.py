"""How craft move under each rule set, as pure functions: nothing here rolls a die, tells an event or changes a ship.

The referee, the plot checks, the autopilot and the computer all move craft with these, so they cannot disagree.
"""
