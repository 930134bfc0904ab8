"""The plain words for each idea. The grammar adds its directions, systems and signs, and the tables their weapons.

An idea in capitals carries a value. A word may stand for several ideas, and `sayings` picks the one that fits.
Endings in -s, -ed and -ing need no listing.
"""

from functools import lru_cache
from typing import Any

from engine.model.tables import SCREENS, Tables
from engine.orders.entries import ENTRIES
from engine.orders.grammar import CLEARABLE, HEADINGS, SIGNS, SYSTEM_WORDS, keywords

Ideas = dict[str, Any]

# These words mean nothing by themselves, and are passed over in silence.
FILLER = """a, an, the, split fire, lets do this, please, pls, plz, thanks, thank you, thx, kindly, ok, okay, alright,
    all right, yes, yeah, yep, hey, now, right now, immediately, at once, asap, just, quickly, quick, so, also, too,
    well, as well, actually, really, real, you, your, yourself, my, our, its, their, his, that, this, those, these,
    some, any, i, id, ill, im, me, want, like, need, would, could, can, should, shall, will, must, is, are, be, am, has,
    have, do, gonna, going to, try, try and, tell, order, make, let, sure, start, begin, commence, initiate, execute,
    perform, proceed, use, go ahead and, go ahead, captain, commander, admiral, sir, helm, helmsman, gunner, gunnery,
    crew, engineering, engineer, team, party, bot, ship, vessel, this turn, for now, this round, for the moment,
    right away, straight away, there, here, roughly, approximately, approx, exactly, directly, of, for, with, at, on,
    onto, upon, to, toward, towards, into, in, by, as, both, each, youre, youve, weve, itself, herself, time to,
    its time, got, if possible, upf, uss, lol, guys, boys, lads, folks, people, gentlemen, damn, bloody, bastard, again,
    still, own, action, mode, pattern, maneuver, manoeuvre, attention, listen up, thing, um, uh, hmm, oh, pronto,
    simply, definitely, completely, very, good, gently, sharp, sharply, due, dead, little, old, poor, pesky, stupid,
    nasty, i think, i guess, request, instruct, ask, have to, gotta, wanna, which, who, thats, skipper, pilot, gm, ref,
    aye, roger, thats all, thats it, come on, for me, for the time being, from now on, until further notice,
    until i say so, until i say otherwise, this time, this move, always, at all times, at all costs, no matter what,
    as usual, as needed, as they bear, as you bear, that bears, that can bear, available, worth, along, using, attempt,
    ensure, remember, dont forget, be sure, fine, anyway, finally, instead, together, pod, launcher, tube, rack, mount,
    system, generator, duty, we, us, lets, anymore, any more, constantly, continuously, all turn, first of all,
    right here, the hell, would like, when you can, when ready, when able, could we, can we, shall we, how about,
    better, for this turn, currently, in that case, on second thought, change of plan, new plan, new orders, here we go,
    this is it, is to, are to"""
PREPOSITIONS = {"at", "on", "onto", "upon", "to", "toward", "towards", "into", "by", "with", "for", "from", "of"}
PAUSES = {"and": "and", "plus": "and", "then": "then", "but": "but", "while": ",", "whilst": ",", "meanwhile": ","}
PAUSES |= {"afterwards": "then", "in which case": "then", "so": ",", "after that": "then", "followed by": "then"}

# These are too short, or too far out, to be mended as slips.
RESPELT = {"lazer": "laser", "lazers": "lasers", "canon": "cannon", "disrupter": "disruptor", "wen": "when"}
RESPELT |= {"iff": "if", "u": "you", "ur": "your", "teh": "the", "nd": "and", "thru": "through", "wit": "with"}
RESPELT |= {"tgt": "target", "atk": "attack", "rng": "range", "hdg": "heading", "dmg": "damage", "dist": "distance"}
RESPELT |= {"batt": "battery", "batts": "batteries", "bat": "battery", "bats": "batteries", "evry": "every"}
RESPELT |= {"strait": "straight", "ahed": "ahead", "rite": "right", "lft": "left", "hexs": "hexes", "sped": "speed"}
HULL_CODES = {"frigate": ["ff"], "destroyer": ["dd"], "light cruiser": ["cl"], "battleship": ["bb"]}
HULL_CODES |= {"heavy cruiser": ["ca", "hc", "heavy"]}
# The notation's own words stand for these ideas, so they are not listed again below.
KEYWORD_IDEAS = {"intercept": "close", "fwd": "forward", "else": "or", "v": "against", "drop": "lay", "raise": "up"}
KEYWORD_IDEAS |= {"lower": "down"}

WORDS = {
    # Who, and when.
    "we": "we, us, lets, all stop, all ahead, all halt, nobody, no one",
    "all": """all, all ships, everyone, everybody, every ship, fleet, whole fleet, entire fleet, all units, all of you,
        task force, squadron, all vessels, each ship, any ship, all my ships, all our ships, yall, all of my ships,
        all of our ships, all hands, all craft, all forces, the lot, whole squadron, flotilla, battle group,
        every vessel, all of us, all upf ships, all elements, all stations, all of them, whole force, entire force,
        the group, whole group, all friendly ships, every unit, each of you, all our vessels, all four,
        all four ships""",
    "others": """everyone else, everybody else, the rest, rest of the fleet, rest of you, others, other ships,
        all others, all other ships, remaining ships, the remainder, rest of my ships, all the rest, all the others,
        rest of us, the other ships, all remaining ships, the others, all the other ships""",
    "except": "except, except for, apart from, other than, excluding, bar, save for, besides, minus, aside from",
    "ours": "my, our, friendly",
    "theirs": "their, enemy, hostile, his, enemys, worms, wormss, worm",
    "it": "it, him, her, she, he, its, hes, shes, that one",
    "foe": """enemy, enemies, hostile, them, they, theyre, the target, my target, your target, current target,
        same target, worm, bandit, bogey, bad guy, opponent, em, any enemy, all enemies, every enemy""",
    "nearest": """nearest, closest, whichever enemy is nearest, whichever enemy is closest, nearest target,
        closest target, whatever is closest, whoever is closest, whatevers closest, whichever is nearest,
        whichever is closest, whoever is nearest, whatever is nearest, whoevers closest""",
    "if": """if, when, once, whenever, as soon as, in case, the moment, only if, only when, as long as, in the event,
        provided, provided that, providing, so long as, any time, anytime, the instant, by the time, assuming,
        on condition""",
    "until": "until, wait until, wait till, till, til, unless, untill",
    "not": """not, dont, do not, never, no, no more, without, nobody, no one, wont, shouldnt, mustnt, refrain from,
        skip, no need to, no need for, dont bother, none, doesnt, isnt to, is not to, must not, may not, nothing from,
        forbidden, not allowed, under no circumstances, dont use""",
    "or": "or, else, otherwise, or else, failing that, secondary, backup",
    "only": "only, nothing but",
    "first": """first, priority, prioritize, prioritise, top priority, primary, before anything else,
        before everything else, above all, most important, to start, to begin with""",
    "last": "last, second, final, next, secondary",
    # Moving.
    "move": """move, go, head, fly, travel, advance, steer, sail, navigate, proceed, get, bring, take, send, run,
        make for, set course, set a course, plot a course, plot course, push, press, cruise, pull, return, get back,
        go back, head back, come back, fly back, sprint, race, dash, hurry, steam, relocate, reposition, shift,
        bring up, move up, move out, push on, press on, carry, go to, return to, fall back on, take off, get over,
        move over, close up on""",
    "close": """close, make a run on, make a run at, close in, closer, close up, approach, intercept, chase, pursue,
        pursuit, charge, rush, hunt, go after, get after, run down, chase down, hunt down, bear down, move in,
        intercept course, gap, dive, go in, go in after, head in, dive in, come in, in after, run in, rush in, get in,
        press in, home in, stalk, catch, catch up, run at, go at, get at, converge, beeline, make a beeline,
        straight in, get close, in close, close the distance, close the range, close the gap, move up on, advance on,
        engage closely, shorten the range, narrow the gap, run it down, run in on, go toward, head straight for,
        track down, bear down on""",
    "alongside": """point blank, pointblank, knife range, alongside, next to, adjacent, as close as possible,
        as close as you can, as close as she can, as close as it can, as near as possible, right next to, right up to,
        on top of, right on top of, same hex, knife fight, hug, up close, zero range""",
    "stand off": """stand off, standoff, keep distance, keep your distance, keep our distance, keep its distance, kite,
        long range, hang back, stay back, keep back, arms length, keep a distance, keep her distance, keep away,
        stay away, keep clear, stay clear, snipe, stand off range, standoff range, extreme range, maximum range,
        max range, max laser range, from a distance, from afar""",
    "range": "range, distance, ranges",
    "away": """away, out, off, clear of, apart, clear, gap, separation, open, open up, widen, back off, back away,
        back out""",
    "from": "from",
    "keep": """keep, maintain, stay, remain, hold, stick, continue, carry on, sit, stand, hang, loiter, wait,
        carry straight on, keep going, keep on, preserve, sustain, retain, park""",
    "match": "match, match up, parallel",
    "face": "face, point, aim, orient, line up, bear, angle, look, track, present, pointed, faced, angled",
    "nose": "nose, bow, prow, front, forward arc, forward guns, head on, nose on, bows on, prow on, bow on",
    "turn": """turn, rotate, pivot, swing, come, veer, bank, spin, wheel, yaw, steer, change, alter, bring, swivel, cut,
        break, reorient, hang, rudder, hard a, rotation, rotations""",
    "about": """about, around, round, flip, flip over, reverse course, about face, u turn, uturn, turn tail, other way,
        opposite way, opposite direction, one eighty, right around, right round, all the way around,
        all the way round""",
    "course": "course, heading, bearing, vector, direction, trajectory, facing, path, track, route",
    "same": """current, present, same, steady, as you are, as she goes, as is, unchanged, constant, existing, level,
        as before, straight and level, where youre pointing, where shes pointing, already, the same""",
    "left": "left, port, l, portside, counterclockwise, anticlockwise, counter clockwise, aport",
    "right": "right, starboard, r, stbd, clockwise",
    "forward": "forward, fwd, ahead, straight, f, straight on, all ahead, onward",
    "speed": "speed, velocity, spd, pace, momentum, motion, way, knot",
    "faster": """accelerate, accel, acceleration, speed up, faster, increase, boost, add, gain, pick up, throttle up,
        raise, bump, bump up, up, step up, crank, crank up, ramp up, put on, pile on, kick, up a notch, speed it up,
        go faster, build, build up, pour on, up to""",
    "slower": """decelerate, decel, deceleration, slow, slow down, slower, reduce, decrease, brake, cut, drop, lower,
        shed, throttle back, throttle down, bleed off, ease, ease off, ease back, ease up, knock, knock off, lose,
        scrub, take off, dump, bleed, down, slow it down, go slower, trim, knock down, drop back, come down, down to""",
    "burn": """burn, thrust, thruster, throttle, adf, nudge, kick, impulse, fire engines, fire the engines,
        fire thrusters, light the engines, light the drive, gas, push, shove, boost, blast off, light the thrusters,
        hit the gas, engine burn""",
    "full": """full, max, maximum, flank, top, best, flat out, all out, hard, fast, as fast as possible,
        as fast as you can, as hard as possible, as hard as you can, as hard as she can, as fast as she can,
        as fast as it can, as much as possible, as much as you can, as quickly as possible, as many as possible,
        maximal, max out, all the way, to the limit, emergency, wide open, full tilt, full blast, full steam,
        as possible, go all out, everything you have, everything shes got, everything youve got, flank speed,
        throttle wide open, redline, hardest, fastest possible, fully""",
    "floor it": "floor it, punch it, gun it",
    "power": "power",
    "engine": "engine, drive",
    "set": """set, change, adjust, make, put, switch, shift, select, designate, new, give, assign, allocate, order,
        devote, spend, direct, swap, reassign, redirect, divert, transfer, commit, dedicate, pour, move on to,
        move onto, move on, apply""",
    "stop": """stop, slam on the brakes, halt, all stop, all halt, full stop, dead stop, standstill, brake, heave to,
        park, rest, stationary, dead in space, zero out, null, null out, complete stop, kill your speed, come to rest,
        no movement, freeze, hit the brakes, brakes on""",
    "position": """position, station, put, place, where you are, ground, here, there, stay still, stand still,
        sit still, hold still, spot, tight, fast""",
    "coast": """coast, drift, glide, do nothing, float, ballistic, idle, hands off, coast along, no orders, as you were,
        no change, no changes, momentum carry, let momentum carry, inertia, cruise along, engines idle""",
    "contact": "contact",
    "orbit": "orbit, circle, orbital",
    "enter": """enter, establish, achieve, assume, settle, insert, parking, stable, standard, park, take up, slip, drop,
        get, ease, swing, return, take up station, take station, go, put, stay, remain, high, low, tight, position""",
    "planet": "planet, world",
    "dock": "dock, land, berth",
    "follow": """follow, tail, trail, shadow, form up, form on, formation, join, rejoin, regroup, fall in, accompany,
        rendezvous, tag along, tag along with, keep up, keep pace, keep station, stick with, stick to, stick by,
        stay with, link up, meet, meet up, rally, team up, pair up, fly with, form, in formation, wingman, fly wing,
        tags along, tagging along, keep close to, stay close to, stick close to, take station, take up station,
        fall in behind, tuck in behind, fall in with, keep with, go with, travel with, sail with, dont leave,
        never leave, stay on, keep formation, hold formation, fly formation, take up position, get behind,
        sit behind""",
    "with": "with, by, beside, behind, on",
    "escort": "escort",
    "protect": """protect, guard, defend, screen, shield, look after, babysit, watch over, bodyguard, keep safe,
        shepherd, look out for""",
    "between": "between, in between, interpose, block, in front of",
    "cover": "cover",
    "flee": """flee, make a run for it, retreat, disengage, withdraw, escape, run away, run for it, break off, bug out,
        fall back, pull out, get out, pull back, bail, bail out, get away, break contact, break away, leave, retire,
        get the hell out, out of there, out of here, outta there, outta here, get clear, run for home, run like hell,
        cut and run, turn tail, turn and run, hightail, hightail it, evacuate, evac, clear out, to safety,
        save yourself, go home, head home, bolt, peel off, abandon the fight, as far away as possible,
        as far as possible, withdrawal, gtfo, out of harms way, out of danger, put distance, put some distance,
        get some distance, run off, leave the map, off the map, break and run, as far away, far away, back away,
        back off""",
    "run": "run",
    "battle": "battle, fight, combat, field, map, engagement, area",
    "hexes": "hex, inch, space, square, unit",
    "hexsides": """hexside, hex side, side, facing, face, point, notch, hex facing, click, tick, hexface, hex face,
        a notch, one notch""",
    "degrees": "degree, deg",
    "points": "point, points, pts, hp",
    "minutes": "minute, min",
    # Firing.
    "attack": """attack, engage, assault, strike, kill, destroy, take out, take down, finish, finish off, go for,
        gang up, take on, wreck, waste, eliminate, annihilate, obliterate, sink, deal with, take care of, lay into,
        tear into, pile on, swarm, jump, strafe, attack run, pile onto, pile into, gang up on, fight, mop up,
        bring down, put down, knock out, blow it up, blow him up, blow them up, tear apart, nuke, kill off, go get,
        sort out, crush, splash, swat, wipe out, get rid of, blow apart, dogfight""",
    "fire": """fire, shoot, let him have it, let it have it, let them have it, let em have it, open fire, open up,
        blast, hit, unload, unleash, hammer, pound, light up, shot, volley, salvo, let loose, loose, let fly,
        return fire, nail, zap, smash, shoot down, broadside, barrage, spread, pot shot, potshot, take a shot,
        take shots, pepper, rake, blow away, blow up, blaze away, burn down, bombard, pummel, slam, let rip,
        give them hell, give em hell, give it hell, discharge, pour, spray, resume fire, resume firing, engage with,
        bring to bear, empty, go hot, pick off, snipe at, loose off, fire away, fire off, cut loose, lay down fire,
        give it to, let have it, open with, open up on, unload on, lay fire, put fire, shoot back, fire back,
        lets fly""",
    "target": """target, focus, concentrate, lock, lock on, aim, retarget, train, trained, locked, aimed, focused,
        focussed, concentrated, paint, mark, sights, main target, priority target""",
    "launch": """launch, release, blow, deploy, send, put, scramble, throw, lob, dump, pop, give, stick, toss, get,
        let go, spend, expend, fire off, drop, burn through, shoot off""",
    "everything": """everything, weapon, all weapons, every weapon, all guns, every gun, alpha strike, alpha, firepower,
        all you have, all youve got, all we have, all weve got, the works, all shes got, all its got, all she has,
        all it has, everything shes got, everything youve got, everything weve got, everything you have,
        everything she has, everything we have, everything you got, full broadside, armament, whole lot""",
    "rest": """everything else, the rest, other weapons, all other weapons, remaining weapons, all else,
        rest of the weapons, all the rest, the remainder, other guns, the others, whats left, whatever is left,
        all remaining weapons, secondaries, secondary weapons, whats left over""",
    "at will": """at will, free, freely, weapons hot, targets of opportunity, anything, best target, any target,
        whatever, anything in range, whatever you can, whatever you like, whatever you want, your discretion,
        your choice, your own targets, own targets, discretion, gunners choice, best shot, anything that moves,
        any enemy, as you see fit, as you like, liberally, whatevers in range, whatever is in range,
        whatever comes close, whatever comes near, anything you can, anything in reach, whoever is in range,
        pick your targets, whatever bears""",
    "hold": """hold, cease, stop, halt, check, withhold, hold off, hold back, belay, quit, wait, wait on, hold on to,
        hold onto, hold your, stand down, safe, secure, suspend, lay off, pause, end, tight, cold, silent, quiet,
        discontinue, stop using, quit using, cut out, give up, abandon, leave off""",
    "ceasefire": """ceasefire, weapons tight, weapons cold, weapons safe, guns silent, guns cold, go silent, guns tight,
        cease fire, weapons hold, weapons down, stand down weapons, guns quiet, guns down""",
    "save": """save, conserve, reserve, spare, keep back, in reserve, for later, hold back, preserve, hang on to,
        hang onto, hold on to, hold onto, retain, in hand, in the tube, in the rack, aboard, dont waste, left over,
        bank, keep in reserve, hold in reserve, keep in hand, back for later, in the tubes, in the magazine, unused,
        dont spend, dont touch""",
    "cripple": "cripple, disable, knock out, called shot",
    "seeker": "seeker, seeker missile",
    "wake": """wake, wake up, activate, arm, trigger, set off, turn on, switch on, go active, turn loose, set loose,
        light off, awaken, live, active""",
    "mine": "mine, minefield",
    "lay": """lay, drop, deploy, release, plant, sow, place, put, dump, leave, launch, lay down, put down, seed,
        scatter, spread, lob, eject, dispense, set, put out, pop, kick out, toss, throw out, drop off""",
    "astern": """behind, behind us, behind you, astern, in your wake, where you are, where she is, in this hex,
        current hex, current position, on the spot, this hex, your hex""",
    "fighters": "fighter",
    # Defence and upkeep.
    "icm": """icm, interceptor, interceptor missile, point defense, point defence, countermeasure, anti missile,
        antimissile, counter missile, pd""",
    "against": """against, v, vs, versus, per, each, every, incoming, inbound, any, counter, apiece, defend, stop,
        shoot down, meet, answer, that comes in, fired at us, fired at you, fired at her, a time, at a time, that comes,
        coming in, comes in, coming at, aimed at us, headed our way, heading our way, threat, defence, defense,
        defensive, salvo, attack, shot, knock down, take down, swat, kill, block, engage, hit, intercept, coming""",
    "screen": "screen, shield, field",
    "up": """up, on, raise, activate, enable, engage, online, power up, turn on, switch on, switch, bring up, put up,
        fire up, active, hoist, energize, energise, light, run, running, swap, change, go with, raised, activated,
        enabled, engaged, bring online, throw up, flip on, light up, spin up, charge, deploy, pop, turned on,
        switched on, up to""",
    "down": """down, off, lower, drop, deactivate, disable, offline, shut down, shut off, power down, turn off,
        switch off, cut, kill, lowered, dropped, deactivated, take down, bring down, shut, lose, turned off,
        switched off, dump""",
    "mask": """mask, masking, masking screen, smoke, smokescreen, smoke screen, ms, water screen, ice screen, cloud,
        water cloud, ice cloud, water mask, masking cloud, smoke cloud""",
    "evade": """evade, dodge, evasive, evasion, jink, juke, weave, sidestep, avoid, evasive maneuvers,
        evasive manoeuvres""",
    "repair": """repair, fix, mend, patch, patch up, damage control, dcr, restore, work on, working, fixed, repaired,
        back online, mending, fixing, rebuild, get going, see to, attend to, tend to, look at, sort out,
        damage control team, repair crew, dc team, dc crew, dc party, dc points, back up, bring back, get back, patched,
        jury rig, operational, split damage control, split dcr, repair priority, repair order, damage control priority,
        repaired first, bring online, damage crews, damage parties, repair teams, repair party, repair work,
        get to work, damage control crew, damage control party, repair team, damage team, dc teams, get working,
        working again, running again, back in action, back in service, needs fixing""",
    "douse": "put out, extinguish, douse",
    "clear": """clear, cancel, scrap, forget, reset, wipe, erase, delete, scratch, disregard, abort, void, rescind,
        revoke, countermand, nix, call off, start over, clean slate""",
    "orders": """order, previous orders, standing orders, command, instruction, earlier, i gave, i gave you, i said,
        i told, i set, i plotted, i ordered, pending, existing, queued, planned""",
    "aggressive": "aggressive, aggressively",
    "cautious": "cautious, cautiously, careful, play it safe",
    "window": "window, radar window",
    "reactor": "reactor",
    "search": "search, scan, look out, lookout",
    "undo": """undo, take that back, take it back, scratch that, belay that, cancel that, never mind, nevermind, revert,
        undo that, take back""",
    "oops": "oops, sorry, wait, whoops, previous, sheet",
    # Choosing a target, and the rest of a sentence.
    "weakest": "weakest, lowest hull, least hull",
    "most damaged": "most damaged, most hurt, worst damaged, most wounded, damaged one, wounded one, crippled one",
    "biggest": "biggest, largest, strongest, heaviest, big one",
    "smallest": "smallest, little one, small one",
    "head": "head, steer, set course, set a course, plot a course, plot course, come, make for",
    "near": "near, nearby, close by, tight, side, wing, wingman, flank, six, alongside, beside, next to",
    "prograde": """prograde, along our velocity, along your velocity, along her velocity, along its velocity,
        along our vector, along your vector, direction of travel""",
    "retrograde": """retrograde, retro, retros, reverse thrust, against our velocity, against your velocity,
        against her velocity, against its velocity, against our vector, against your vector, against our motion,
        counter burn, counterburn""",
    "kill": "kill, cancel, zero, null, cancel out, dump, scrub, lose, bleed off, shed",
    "after": "after, on reaching, once youve gone, after going, after moving, after travelling, after traveling",
    "next turn": "next turn, next round, from next turn, starting next turn, the turn after",
    "auto": """auto, automatic, automatically, default, worst, as you see fit, whatever, whatever is broken,
        whatevers broken, normal, spread, split, whatevers worst, whatever is worst, worst damage, most urgent,
        most serious, needs it most, most needed, best judgement, best judgment, your discretion, whatevers damaged,
        what you can""",
    "ditto": """same, ditto, likewise, do the same, does the same, same thing, same orders, same goes, follow suit,
        follows suit, the same, same with, same to, as does, so does, so should, copy, copies, mirror""",
    "correction": """no wait, wait no, sorry, i mean, i meant, make that, make it, correction, or rather, actually,
        oops, scratch that, rather, no sorry, sorry no, no make that, no make it, no actually, actually no,
        actually make that, actually make it, wait actually, er no, no scratch that, wait make that, sorry i mean,
        sorry i meant, oops i mean, oops i meant""",
    "because": """because, cause, cuz, coz, so that, so we, so she, so it, so he, so they, so i, so you, in order to,
        before she, before it, before they, before we, before he, as she is, as it is, as he is, as they are, since she,
        since it, since he, since they, since we, to be safe, just in case, for safety, to save, to avoid""",
    "state": """bad, badly, hurt, trouble, danger, dangerous, threat, problem, dying, toast, doomed, done for, beat up,
        battered, crippled, weak, fragile, too fragile, exposed, vulnerable, annoying, scary, tough, outgunned,
        outnumbered, had enough, taking a beating, getting hammered, too close, sitting duck, good luck, good hunting,
        godspeed, no heroics, almost dead, nearly dead, in bad shape, dont like, dont like the look, too valuable,
        nuisance, pest""",
    "gone": """destroyed, dead, dies, die, killed, gone, blows up, explodes, goes down, is down, sunk, eliminated, lost,
        we lose, is lost, taken out, knocked out, out of action, out of the fight, blown up, wrecked, finished, toast,
        down, falls, empty, spent, used up, exhausted, expended, depleted, dry, run out, run dry, out, no, no more,
        none, are gone""",
    "back": "back",
    "more": "more, another, further, a further, additional, extra",
    "quash": "drop, ditch, ignore, kill, stop, no more, lose, disable, turn off, switch off, undo, remove, belay, end",
    "take": "take, get, handle, youve got, is yours",
    "ignore": """ignore, spare, leave alone, instead of, rather than, never mind, forget, forget about,
        dont worry about, not bother with""",
    "alone": "alone, be",
    "times": "times, time, once",
    "repeat": "repeat, repeat that, do that, do this",
    "this turn": "this turn, this round, for this turn",
    "adf": "adf",
    "mr": "mr",
    "unsure": """maybe, perhaps, possibly, probably, later, before, earlier, eventually, soon, other, almost, nearly,
        few, several, farthest, furthest, slowest, fastest, double, prepare, avoid, may, might, break""",
    "subject": """i, im, ive, we, weve, were, she, shes, he, hes, it, its, they, theyre, theyve, that, thats, this,
        things, you, youre""",
    "rest straight": """the rest straight, rest straight, rest forward, rest ahead, the remainder straight,
        finish straight, carry on, continue, keep going, carry on straight, continue straight, carry straight on,
        keep going straight, straight from there, straight after that, coast the rest""",
    "burning": "on fire, catches fire, catch fire, fire breaks out, a fire starts, burning, ablaze",
    "versus": "v, vs, versus, against",
    "finish": """at the end, finish, end, to finish, to end, at the end of the move, last thing, end of the move,
        end of her move, end of its move, end of your move""",
    "otherwise": "otherwise, else, or else, if not",
    "out of range": """out of range, out of reach, not in range, isnt in range, too far, too far away, no shot,
        cant reach, cant hit, cannot reach""",
    "leave": "leave",
    "most": "at most, no more than, up to, max, maximum",
    "preamble": "time to, its time, lets, lets do this, i think, here we go, this is it",
    "request": "please, pls, you, could we, can we, shall we, how about",
    # Conditions.
    "hull": "hull, health, hp, hull points, hit points, integrity, strength, structure, hitpoint, life, hull point",
    "odds": """odds, chance, to hit, hit chance, chance to hit, probability, accuracy, shot, percentage, hit odds,
        chances of hitting, chance of hitting, to hit chance, hit probability""",
    "becomes": """get, drop, fall, go, come, reach, hit, dip, close, move, down, become, enter, approach, sink, slip,
        stray, wander, pass, cross, end up, left, remaining, down to, reduced, inside of, is down to, gets to, arrive,
        fall to, find, stay, remain, sit, climb, rise, stand, try""",
    "lose": "lose, lost, take, taken, suffer",
    "damage": "damage, damaged, hurt, is damaged, are damaged",
    "attacked": """attacked, fired on, fired upon, fired at, shot at, targeted, under fire, under attack, needed,
        necessary""",
    "able": "able, possible, ready, you can, we can, it can, they bear, it bears, reach, she can, they can",
    "round": "turn, round",
    "dead": "dies, dead, destroyed, gone",
    "onward": "onward",
    "from round": """from turn, from round, starting turn, starting on turn, starting from turn, starting at turn,
        starting with turn, beginning turn, beginning on turn, as of turn""",
    "after round": "after turn, after round",
}
COUNTS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty"""
TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
VALUES: dict[str, dict[Any, str]] = {
    "NUMBER": {1: "single, lone", 2: "twice, couple, pair", 3: "thrice"},
    "PERCENT": {
        50: "half, halfway, even, evens, fifty fifty",
        25: "quarter, one quarter",
        33: "third, one third",
        75: "three quarters",
        66: "two thirds",
    },
    "SIGN": {
        "<": "less, fewer, closer than, worse than, fewer than, lower than, beneath, nearer than",
        "<=": """inside, at most, or less, or closer, or lower, or below, or under, no more than, or fewer, or worse,
            no further than, no farther than, up to, not more than, a maximum of, a max of, tops""",
        ">": """greater than, better than, higher than, beyond, outside, exceed, farther than, further than, past,
            longer than""",
        ">=": "at least, or more, or better, or higher, or above, minimum, no closer than, no less than, min",
    },
    "ORDINAL": {1: "first, 1st", 2: "second, 2nd", 3: "third, 3rd", 4: "fourth, 4th", 5: "fifth, 5th", 6: "sixth, 6th"},
    "KIND": {
        "plot": "move, movement, plotted, burn, thrust, plotted move, plotted course",
        "goal": "autopilot, auto pilot, chase, pursuit, intercept, approach, objective, escort",
        "fire": "target, targeting, firing, gunnery, limit, restriction",
        "triggers": "conditional, condition, contingency, standing conditions",
        "repairs": "damage control, dcr",
    },
    "SYSTEM": {
        "weapons": "weapon",
        "screens": "screen, shield, defence, defense",
        "M": "mine spreader, mine launcher, mine rack, mine dispenser",
        "drive": "drives, propulsion, thrusters, acceleration",
        "steering": "rudder, maneuvering, manoeuvring",
        "hull": "hull point, hull damage, breach, hull breach, hole, armor, armour",
        "fire": "on fire, catch fire, fires, blaze, flames, fire aboard, fire on board",
        "control": "fire control",
    },
}


SLANG = {"fish": "torpedo", "laser beam": "laser", "laser turret": "lb", "main gun": "cannon", "big gun": "cannon"}


def _listed(words: str) -> list[str]:
    return [" ".join(word.split()) for word in words.split(",")]


def notation_words(keyword: str) -> list[str]:
    """Returns a keyword with its other spellings. Those of two words are read here a word at a time."""
    spelt = (word for entry in ENTRIES.values() for word in entry.spellings.get(keyword, ()))
    return [keyword, *(word for word in spelt if " " not in word and word not in WORDS)]


def lexicon(tables: Tables) -> tuple[dict[str, Ideas], set[str]]:
    """Returns each word or phrase with the ideas that it can stand for, and the words that phrases are made of."""
    return _lexicon(tuple((code, each.kind, each.name, each.words) for code, each in tables.weapons.items()))


@lru_cache(maxsize=32)
def _lexicon(weapons: tuple[tuple[str, str, str, tuple[str, ...]], ...]) -> tuple[dict[str, Ideas], set[str]]:
    meanings: list[tuple[str, str, Any]] = [(word, "filler", True) for word in _listed(FILLER)]
    meanings += [(word, idea, True) for idea, words in WORDS.items() for word in _listed(words)]
    for keyword in keywords():
        idea = KEYWORD_IDEAS.get(keyword, keyword)
        meanings += [(word, idea, True) for word in notation_words(keyword) if idea in WORDS]
    meanings += [(word, "pause", pause) for word, pause in PAUSES.items()]
    for idea, values in VALUES.items():
        meanings += [(word, idea, value) for value, words in values.items() for word in _listed(words)]
    meanings += [(word, "NUMBER", number) for number, word in enumerate(COUNTS.split())]
    meanings += [(word, "NUMBER", 10 * tens) for tens, word in enumerate(TENS.split(), 3)]
    meanings += [(word, "DIRECTION", facing) for word, facing in HEADINGS.items()]
    meanings += [(word, "SIGN", sign) for word, sign in SIGNS.items()]
    meanings += [(word, "KIND", kind) for word, kind in CLEARABLE.items()]
    for code, words in (SYSTEM_WORDS | {code: words for code, _, _, words in weapons}).items():
        spellings = words if code in ("M", "S") else (code.lower(), *words)
        meanings += [(word, "SYSTEM", code) for word in spellings]
        meanings += [(word, "SCREEN", code) for word in spellings if code in SCREENS]
    meanings += [(word, "WEAPONS", tuple(codes)) for word, codes in _weapon_groups(weapons).items()]
    meanings += [(word, "SYSTEM", codes[0]) for word, codes in _weapon_groups(weapons).items() if len(codes) == 1]
    known: dict[str, Ideas] = {}
    for word, idea, value in meanings:
        known.setdefault(word, {}).setdefault(idea, value)
    return known, {part for phrase in known if " " in phrase for part in phrase.split()}


def _weapon_groups(weapons: tuple[tuple[str, str, str, tuple[str, ...]], ...]) -> dict[str, list[str]]:
    """A word of a weapon's name stands for all the weapons that share it, as `laser` and `battery` do."""
    of_kind = {
        "beam": "beam, beam weapon, energy weapon, energy, gun",
        "rocket": "missile, ordnance, ammo, ammunition, munition, limited ammo weapon",
    }
    groups: dict[str, list[str]] = {}
    for code, kind, name, words in weapons:
        if kind in of_kind:
            first, *_, last = name.split() * 2
            parts = [last] if first == "assault" else [first, last, f"{first} beam", f"{first} beam {last}"]
            for word in dict.fromkeys([code.lower(), *words, *parts, *_listed(of_kind[kind])]):
                groups.setdefault(word, []).append(code)
    return groups | {word: groups[meant] for word, meant in SLANG.items() if meant in groups}
