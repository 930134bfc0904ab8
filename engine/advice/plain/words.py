"""The plain words for each idea. The grammar adds its directions, systems and signs, and the tables their weapons.

An idea in capitals carries a value. A word may stand for several ideas, and `sayings` picks the one that fits.
Endings in -s and -ing need no listing.
"""

from functools import lru_cache
from typing import Any

from engine.model.tables import SCREENS, Tables
from engine.orders.grammar import CLEARABLE, HEADINGS, SIGNS, SYSTEM_WORDS

Ideas = dict[str, Any]

# Only a word that is listed here may be passed over. Any other must have its place in a saying.
FILLER = """a, an, the, please, pls, plz, thanks, thank you, thx, kindly, ok, okay, alright, all right, yes, yeah,
    hey, now, right now, immediately, at once, asap, just, quickly, quick, so, also, too, well, as well, actually,
    really, you, your, yourself, my, our, its, their, his, that, this, those, these, some, any, i, id, ill, im, me,
    want, like, need, would, could, can, should, shall, will, must, is, are, be, am, has, have, do, gonna, going to,
    try, try and, tell, order, make, let, sure, start, begin, commence, initiate, execute, perform, proceed, use,
    go ahead and, go ahead, captain, commander, admiral, sir, helm, helmsman, gunner, gunnery, crew, engineering,
    engineer, team, party, parties, bot, ship, vessel, this turn, for now, this round, for the moment, right away,
    straight away, there, here, about, around, roughly, approximately, approx, exactly, directly, of, for, with, at,
    on, onto, upon, to, toward, towards, into, in, by, as, both, each, youre, youve, weve, itself, herself, time to,
    got, ahead and, if possible, if you please, upf, uss, lol, guys, boys, lads, folks, damn, bloody, bastard, sucker,
    again, still, own, action, mode, status, pattern, maneuver, manoeuvre, please do, attention, listen up, thing,
    welp, um, uh, er, hmm, oh, ah, yo, hi, hello, cheers, ty, plx, pronto, stat, promptly, sharpish, hurry, simply,
    basically, definitely, certainly, absolutely, obviously, honestly, literally, totally, completely, entirely, very,
    nice, nicely, good, gently, smartly, sharp, sharply, due, dead, big, little, old, poor, brave, trusty, lovely,
    pesky, stupid, damned, darn, nasty, filthy, fat, lone, girl, lady, boat, craft, tub, baby, buddy, mate, friend,
    dude, man, gentlemen, people, upfs, sav, plan, my plan, here is the plan, heres the plan, i think, i guess,
    i reckon, i say, wish, ought, hereby, directed, ordered, instructed, requested, request, instruct, direct, ask,
    have to, gotta, wanna, lemme, may, might as well, mind, would you mind, whichever, whoever, which, who, thats,
    whos, been, hed, skipper, pilot, navigator, chief, mister, mr sulu, officer, gm, ref, referee, aye, roger,
    that is all, thats all, thats it, go on, come on, cmon, for me, for us, for the time being, at this time,
    from now on, until further notice, until i say so, until i say otherwise, till i say so, this time, this move,
    today, always, at all times, at all costs, whatever it takes, no matter what, however long it takes, as usual,
    as needed, as required, as necessary, as they bear, as you bear, as guns bear, that bears, that can bear,
    available, worth, along, through, using, via, being, attempt, see, see to it, ensure, remember, dont forget,
    be sure, go for it, do it, haha, lmao, omg, ugh, argh, yikes, dammit, fine, cool, great, anyway, finally, lastly,
    instead, together, also please, pod, launcher, tube, rack, mount, system, generator, duty, job, effort, policy,
    doctrine, stance, posture, myself, hers, you pass, you pass through, you enter, you cross, we, us, lets, evenly,
    equally, somewhat, perhaps you could, relative, relative to, anymore, any more, for good, constantly,
    continuously, throughout, whole time, all turn, for the rest of the battle, for the rest of the turn, first thing,
    first of all, ready to, prepare to, get ready to, be ready to, stand by to, task, tasked, assigned, supposed,
    remaining ship, respectively, properly, safely, carefully aimed, steadily, right here, somewhere,
    in formation order, the hell, the heck, freaking, fucking, effing, good old, flagship of, would like, want you,
    its time, on the double, double quick, without delay, if you would, if you dont mind, when you can, when ready,
    when able, could we, can we, shall we, how about, why not, why dont you, why dont we, better, had better, best if,
    needs, wants, go ahead now, for this turn, this go, for a bit, for a while, for the present, currently, presently,
    swiftly, briskly, straightaway, instantly, kinda, sorta, anyhow, alrighty, okey, yep, yup, yea, kk, plox,
    mate please, matey, chaps, everyone knows, in that case, on second thought, on second thoughts, change of plan,
    new plan, new orders, heres the thing, here we go, this is it, wed, well then, shell, itll, youll, theyll, mighty,
    beloved, valiant, plucky, tiny, wee, ugly little, wretched, accursed, incoming ship, attempt to, aim to, plan to,
    intend to, is to, are to, set to work, get busy, begin to, possible please, precisely, neatly, cleanly, smoothly,
    safe distance of"""
PREPOSITIONS = {"at", "on", "onto", "upon", "to", "toward", "towards", "into", "by", "with", "for", "from", "of"}
PAUSES = {"and": "and", "plus": "and", "then": "then", "but": "but", "while": ",", "whilst": ",", "meanwhile": ","}
PAUSES |= {"afterwards": "then", "after that": "then", "followed by": "then"}

WORDS = {
    # Who, and when.
    "we": "we, us, lets, all stop, all ahead, all halt, nobody, no one",
    "all": """all, all ships, everyone, everybody, every ship, fleet, whole fleet, entire fleet, all units,
        all of you, task force, squadron, all vessels, each ship, any ship, anyone, anybody, all my ships,
        all our ships, yall, all of my ships, any of my ships, any of our ships, all of our ships, each of my ships,
        all hands, all craft, all forces, all four, all four ships, the lot, whole squadron, flotilla, battle group,
        every vessel, all of us, all upf ships, whoever, all elements, all stations""",
    "others": """everyone else, everybody else, the rest, rest of the fleet, rest of you, others, other ships,
        all others, all other ships, remaining ships, the remainder, the other three, the other two, rest of my ships,
        all the rest, all the others""",
    "except": "except, except for, apart from, other than, excluding, bar, save for, besides, minus, aside from",
    "ours": "my, our, friendly",
    "theirs": "their, enemy, hostile, his, enemys, worms, wormss, worm",
    "it": "it, him, her, she, he, its, hes, shes",
    "foe": """enemy, enemies, hostile, them, they, theyre, the target, my target, your target, current target,
        same target, worm, bandit, bogey, bad guy, opponent, em, any enemy, all enemies, every enemy""",
    "nearest": """nearest, closest, nearest target, closest target, whatever is closest, whoever is closest,
        whatevers closest, whichever is nearest, whichever is closest, whoever is nearest, whatever is nearest,
        whoevers closest""",
    "if": """if, when, once, whenever, as soon as, in case, the moment, only if, only when, as long as, in the event,
        in the event that, provided, provided that, providing, so long as, any time, anytime, the instant,
        by the time, assuming, on condition""",
    "until": "until, till, til, unless, untill",
    "not": """not, dont, do not, never, no, no more, without, nobody, no one, wont, shouldnt, mustnt, refrain from,
        avoid, skip, no need to, no need for, dont bother, none""",
    "question": "should i, should we, can i, could i, do i, is it, what, why, how, where is",
    "or": "or, else, otherwise, or else, failing that, secondary, backup",
    "only": "only, nothing but",
    "first": "first, priority, prioritize, prioritise, top priority, primary",
    "last": "last, second, final, next, secondary",
    # Moving.
    "move": """move, go, head, fly, travel, advance, steer, sail, navigate, proceed, get, bring, take, send, run,
        make for, set course, set a course, plot a course, plot course, lay in a course, push, press, cruise, pull,
        return, get back, go back, head back, come back, fly back, walk, scoot, roll, slide, creep, crawl, sprint,
        race, dash, hurry, steam, make way, relocate, reposition, hop, shift, march, motor, zoom, zip, bring up,
        move up, move out, push on, press on, carry""",
    "close": """close, close in, closer, close up, approach, intercept, chase, pursue, pursuit, charge, rush, hunt,
        go after, get after, run down, chase down, hunt down, bear down, move in, intercept course, gap, dive, go in,
        go in after, head in, dive in, come in, in after, after, run in, rush in, get in, bore in, press in, home in,
        zero in, swoop, pounce, stalk, catch, catch up, run at, go at, get at, make a run at, converge, beeline,
        make a beeline, hound, dog, harry, sic, straight in, get close, in close, close the distance, close the range,
        close the gap, get stuck in, move up on, advance on, get on top of, engage closely, shorten the range,
        narrow the gap, cut off, head off, come to grips, get to grips, engage at close range, run him down,
        run it down, run her down""",
    "alongside": """point blank, pointblank, knife range, alongside, next to, adjacent, as close as possible,
        as close as you can, as close as she can, as close as it can, as near as possible, right next to, right up to,
        on top of, right on top of, same hex, knife fight, knife fighting range, spitting distance, hug, up close,
        in his face, in its face, in their face, in her face, nose to nose, eyeball to eyeball, ramming distance,
        zero range""",
    "stand off": """stand off, standoff, keep distance, keep your distance, keep our distance, keep its distance,
        kite, long range, hang back, stay back, keep back, arms length, keep a distance, keep her distance, keep away,
        stay away, keep clear, stay clear, snipe, stand off range, standoff range, extreme range, maximum range,
        max range, max laser range, from a distance, from afar""",
    "range": "range, distance, ranges",
    "away": """away, out, off, clear of, apart, clear, gap, separation, open, open up, widen, back off, back away,
        back out""",
    "from": "from",
    "keep": """keep, maintain, stay, remain, hold, stick, continue, carry on, sit, stand, hang, hover, loiter, wait,
        linger, leave, lie, stays put, hide, shelter, tuck in""",
    "match": "match, match up, parallel",
    "face": "face, point, aim, orient, line up, bear, angle, look, track, present, square up, pointed, faced, angled",
    "nose": "nose, bow, prow, front, forward arc, forward guns, head on, nose on, bows on, prow on, bow on",
    "turn": """turn, rotate, pivot, swing, come, veer, bank, spin, wheel, yaw, steer, change, alter, bring, swivel,
        twist, hook, cut, swerve, break, reorient, hang, rudder, haul, hard a""",
    "about": """about, around, round, flip, flip over, reverse course, about face, u turn, uturn, turn tail,
        end over end, end for end, backwards, backward, other way, opposite way, opposite direction, one eighty""",
    "course": "course, heading, bearing, vector, direction, trajectory, facing, path, track, route",
    "same": """current, present, same, steady, as you are, as she goes, as is, unchanged, constant, existing, level,
        as before""",
    "left": "left, port, l, portside, counterclockwise, anticlockwise, counter clockwise, aport",
    "right": "right, starboard, r, stbd, clockwise",
    "forward": "forward, fwd, ahead, straight, f, straight on, all ahead, onward",
    "speed": "speed, velocity, spd, pace, momentum, motion, way, knot",
    "faster": """accelerate, accel, acceleration, speed up, faster, increase, boost, add, gain, pick up, throttle up,
        raise, bump, bump up, up, step up, crank, crank up, ramp up, put on, pile on, quicken, kick, kick it up,
        up a notch""",
    "slower": """decelerate, decel, deceleration, slow, slow down, slower, reduce, decrease, brake, cut, drop, lower,
        shed, throttle back, throttle down, bleed off, ease, ease off, ease back, ease up, knock, knock off, shave,
        shave off, lose, scrub, take off, dump, bleed, slacken, dial back, rein in, down""",
    "burn": """burn, thrust, thruster, throttle, adf, nudge, kick, impulse, fire engines, fire the engines,
        fire thrusters, fire up the engines, light the engines, light the drive, gas""",
    "full": """full, max, maximum, flank, top, best, flat out, all out, hard, fast, as fast as possible,
        as fast as you can, as hard as possible, as hard as you can, as hard as she can, as fast as she can,
        as fast as it can, as much as possible, as much as you can, as quickly as possible, as fast as she will go,
        as fast as shell go, as many as possible, maximal, max out, all the way, to the limit, emergency, wide open,
        full tilt, full blast, full steam, as possible""",
    "floor it": "floor it, punch it, gun it, pedal to the metal",
    "power": "power",
    "engine": "engine, drive",
    "set": """set, change, adjust, make, put, switch, shift, select, designate, new, give, assign, apply, allocate,
        order, go to, devote, spend, direct""",
    "stop": """stop, halt, all stop, all halt, full stop, dead stop, standstill, brake, heave to, park, rest,
        stationary, dead in space, dead in the water, anchor, drop anchor, zero out, null, null out, complete stop,
        kill your speed, come to rest, stay where you are, no movement, freeze, hit the brakes, slam on the brakes,
        brakes on, lie to""",
    "position": """position, station, put, place, where you are, ground, here, there, stay still, stand still,
        sit still, hold still, spot, tight, fast""",
    "coast": """coast, drift, glide, do nothing, float, ballistic, freewheel, idle, hands off, stand pat, coast along,
        no orders, sit this one out, as you were, let it ride, let her run, no change, no changes""",
    "contact": "contact",
    "orbit": "orbit, circle, orbital",
    "enter": """enter, establish, achieve, assume, settle, insert, parking, stable, standard, park, take up, slip,
        drop, get, ease, swing, return""",
    "planet": "planet, world",
    "dock": "dock, land, berth",
    "follow": """follow, tail, trail, shadow, form up, form on, formation, join, rejoin, regroup, fall in, accompany,
        rendezvous, tag along, tag along with, keep up, keep pace, keep station, stick with, stick to, stick by,
        stay with, link up, meet, meet up, rally, team up, pair up, fly with, form, in formation, keep company,
        wingman, fly wing, glue, tags along, tagging along, keep close to, stay close to, stick close to,
        stay on the wing, take station, take up station, fall in behind, fall in with, latch on, keep with, go with,
        travel with, sail with, buddy up""",
    "with": "with, by, beside, behind, on",
    "escort": "escort",
    "protect": """protect, guard, defend, screen, shield, look after, babysit, watch over, bodyguard, keep safe,
        shepherd, look out for""",
    "between": "between, in between, interpose, block, in front of",
    "cover": "cover",
    "flee": """flee, retreat, disengage, withdraw, escape, run away, run for it, break off, bug out, fall back,
        pull out, get out, pull back, bail, bail out, get away, break contact, break away, leave, retire,
        get the hell out, scram, out of there, out of here, outta there, outta here, make a run for it, get clear,
        out of dodge, run for home, run for your life, run for your lives, run like hell, cut and run, turn tail,
        turn and run, skedaddle, scarper, leg it, hightail, hightail it, evacuate, evac, exit, beat it, get lost,
        clear out, clear off, head for the hills, to safety, save yourself, go home, head home, bolt, peel off,
        abandon the fight, as far away as possible, as far as possible, get gone, withdrawal, gtfo, vamoose,
        make tracks, out of harms way, out of danger, as much space, as much distance, put distance,
        put some distance, get some distance, back away from the fight, bug off, run off, beat a retreat,
        sound the retreat, make yourself scarce, cut and run for it, get the heck out, fall away, leave the map,
        off the map, head for the edge, nope out, save the ship, break and run""",
    "run": "run",
    "battle": "battle, fight, combat, field, map, engagement, area",
    "hexes": "hex, inch, space, square, unit",
    "hexsides": """hexside, hex side, side, facing, face, point, step, notch, hex facing, click, tick, hexface,
        hex face, a notch, one notch""",
    "degrees": "degree, deg",
    "points": "point, points, pts, hp",
    "minutes": "minute, min",
    # Firing.
    "attack": """attack, engage, assault, strike, kill, destroy, take out, take down, finish, finish off, go for,
        gang up, take on, wreck, waste, eliminate, annihilate, obliterate, sink, murder, slay, deal with,
        take care of, go to town, lay into, tear into, pile on, swarm, jump, strafe, attack run, duel, pile onto,
        pile into, gang up on, go to work, fight, hunt and kill, mop up, bring down, put down, knock out, want dead,
        blow out of the sky, blow it up, blow him up, blow them up, rip, shred, tear apart, trash, nuke, kill off,
        put an end to, see off, hurt him, work over, take a swing, take a run at""",
    "fire": """fire, shoot, open fire, open up, blast, hit, unload, unleash, hammer, pound, light up, shot, volley,
        salvo, let loose, loose, let fly, return fire, nail, zap, smash, shoot down, broadside, barrage, spread, pew,
        pew pew, pot shot, potshot, take a shot, take shots, plink, pepper, rake, blow away, blow up, blaze away,
        burn down, fry, melt, cook, vaporize, vaporise, bombard, batter, pummel, smack, whack, slam, clobber, let rip,
        let him have it, let it have it, let them have it, let em have it, give them hell, give em hell, give it hell,
        discharge, pour, spray, resume fire, resume firing, engage with, bring to bear, empty, go hot, pick off,
        take pot shots, take potshots, take a pot shot, take a crack, have a go, shell, lase, tag, ping, snipe at,
        loose off, fire away, fire off, squeeze off, cut loose, lay down fire, rain, rain fire, dakka, hose,
        hose down, give it to, let have it, drill, plaster, paste, open with""",
    "target": """target, focus, concentrate, lock, lock on, aim, retarget, train, trained, locked, aimed, focused,
        focussed, concentrated, paint, mark, sights, main target, draw a bead, priority target""",
    "launch": """launch, release, deploy, send, put, scramble, throw, lob, dump, pop, give, slap, stick, feed, toss,
        chuck, fling, spit, get, let go""",
    "everything": """everything, weapon, all weapons, every weapon, all guns, every gun, alpha strike, alpha,
        firepower, all you have, all youve got, all we have, all weve got, the works, all shes got, all its got,
        all she has, all it has, everything shes got, everything youve got, everything weve got, everything you have,
        everything she has, everything we have, everything you got, kitchen sink, full broadside,
        all batteries and tubes, armament, arsenal, whole lot""",
    "rest": """everything else, the rest, other weapons, all other weapons, remaining weapons, all else,
        rest of the weapons, all the rest, the remainder, other guns, the others, whats left, whatever is left,
        all remaining weapons, secondaries, secondary weapons, other stuff, the balance, whats left over""",
    "at will": """at will, free, freely, weapons hot, targets of opportunity, anything, best target, any target,
        whatever, anything in range, whatever you can, whatever you like, whatever you want, your discretion,
        your choice, your own targets, own targets, discretion, gunners choice, best shot, anything that moves,
        any enemy, as you see fit, as you like, liberally, whatevers in range, whatever is in range""",
    "hold": """hold, cease, stop, halt, check, withhold, hold off, hold back, belay, quit, wait, wait on, hold on to,
        hold onto, hold your, stand down, safe, secure, knock it off, suspend, lay off, pause, end, tight, cold,
        silent, quiet, hands off the, nix the, cool it""",
    "ceasefire": "ceasefire, weapons tight, weapons cold, weapons safe, guns silent, guns cold, go silent, guns tight",
    "save": """save, conserve, reserve, spare, keep back, in reserve, for later, hold back, preserve, hang on to,
        hang onto, hold on to, hold onto, hoard, retain, leave, stow, in hand, in the tube, in the rack, aboard,
        dont waste, left over, sit on, bank, economize, economise, husband, keep in reserve, hold in reserve""",
    "cripple": "cripple, disable, knock out, called shot",
    "seeker": "seeker, seeker missile",
    "wake": """wake, wake up, activate, arm, trigger, set off, turn on, switch on, go active, turn loose, set loose,
        light off, awaken, live, active""",
    "mine": "mine, minefield",
    "lay": """lay, drop, deploy, release, plant, sow, place, put, dump, leave, launch, lay down, put down, seed,
        scatter, spread, lob, poop, eject, roll, dispense, set""",
    "astern": """behind, behind us, behind you, astern, in your wake, where you are, where she is, in this hex,
        current hex, current position, on the spot""",
    "fighters": "fighter",
    # Defence and upkeep.
    "icm": """icm, interceptor, interceptor missile, point defense, point defence, countermeasure, anti missile,
        antimissile, counter missile, pd""",
    "against": """against, v, vs, versus, per, each, every, incoming, inbound, any, intercept, counter, apiece,
        defend, stop, shoot down, meet, answer, that comes in, fired at us, fired at you, fired at her, coming,
        a time""",
    "screen": "screen, shield, field",
    "up": """up, on, raise, activate, enable, engage, online, power up, turn on, switch on, switch, bring up, put up,
        fire up, active, hoist, energize, energise, light, run, running, swap, change, go with, raised, activated,
        enabled, engaged""",
    "down": """down, off, lower, drop, deactivate, disable, offline, shut down, shut off, power down, turn off,
        switch off, cut, kill, lowered, dropped, deactivated""",
    "mask": """mask, masking, masking screen, smoke, smokescreen, smoke screen, ms, water screen, ice screen, cloud,
        water vapor, water vapour""",
    "evade": """evade, dodge, evasive, evasion, jink, juke, weave, zigzag, duck, sidestep, dance, juking, avoid,
        evasive maneuvers, evasive manoeuvres""",
    "repair": """repair, fix, mend, patch, patch up, damage control, dcr, restore, work on, working, fixed, repaired,
        back online, mending, fixing, rebuild, get going, see to, attend to, tend to, look at, sort out,
        damage control team, repair crew, dc team, dc crew, dc party, dc points, back up, bring back, get back, weld,
        plug, patched, jury rig, operational, split damage control, split dcr, repair priority, repair order,
        damage control priority, repaired first, bring online, damage crews, damage parties, repair teams,
        repair party, repair work, get cracking, get to work, mechanic, techs, technician, bodge, reinforce""",
    "douse": """put out, extinguish, douse, fight, deal with, handle, take care of, smother, tackle, stamp out,
        quench, take out, kill""",
    "clear": """clear, cancel, scrap, forget, reset, wipe, erase, delete, scratch, disregard, abort, void, rescind,
        revoke, countermand, nix, call off, start over, clean slate""",
    "orders": """order, previous orders, standing orders, command, instruction, earlier, i gave, i gave you, i said,
        i told, i set, i plotted, i ordered, pending, existing, queued, planned""",
    "aggressive": "aggressive, aggressively",
    "cautious": "cautious, cautiously, careful, play it safe",
    "window": "window, radar window",
    "reactor": "reactor",
    "search": "search, scan, look out, lookout",
    "undo": """undo, take that back, take it back, scratch that, belay that, cancel that, never mind, nevermind,
        revert, undo that, take back, go back a step""",
    "oops": "oops, sorry, wait, whoops, previous, sheet",
    # Choosing a target, and the rest of a sentence.
    "weakest": "weakest, lowest hull, least hull",
    "most damaged": "most damaged, most hurt, worst damaged, most wounded, damaged one, wounded one, crippled one",
    "biggest": "biggest, largest, strongest, heaviest, big one",
    "smallest": "smallest, little one, small one",
    "head": "head, steer, set course, set a course, plot a course, plot course, come, make for",
    "near": "near, nearby, close by, tight, glued, side, wing, wingman",
    "prograde": """prograde, along our velocity, along your velocity, along her velocity, along its velocity,
        along our vector, along your vector, direction of travel""",
    "retrograde": """retrograde, retro, retros, reverse thrust, against our velocity, against your velocity,
        against her velocity, against its velocity, against our vector, against your vector, against our motion,
        counter burn, counterburn""",
    "kill": "kill, cancel, zero, null, cancel out, dump, scrub, lose, bleed off, shed",
    "total": "total, in total, in all, altogether, all told, overall",
    "after": "after, on reaching",
    "next": "next, following",
    "next turn": "next turn, next round, from next turn, starting next turn, the turn after",
    "auto": """auto, automatic, automatically, default, worst, as you see fit, whatever, whatever is broken,
        whatevers broken, normal, spread, split""",
    "ditto": """same, ditto, likewise, do the same, does the same, same thing, same orders, same goes, follow suit,
        follows suit, the same""",
    "correction": """no wait, wait no, sorry, i mean, i meant, make that, make it, correction, or rather, actually,
        oops, scratch that, rather""",
    "because": """because, cause, cuz, coz, so that, so we, so she, so it, so he, so they, so i, so you, in order to,
        before she, before it, before they, before we, before he, as she is, as it is, as he is, as they are,
        since she, since it, since he, since they, since we, to be safe, just in case, for safety, to save,
        to avoid""",
    "state": """bad, badly, going badly, hurt, hurts, hurting, trouble, danger, dangerous, threat, problem, almost,
        nearly, dying, toast, doomed, done for, finished, beat up, beaten, battered, crippled, wounded, weak, fragile,
        exposed, vulnerable, annoying, scary, tough, ugly, rough, grim, mess, outgunned, outnumbered, outmatched,
        losing, winning, enough, had enough, had it, taking a beating, getting hammered, getting pounded, too close,
        too hot, too fast, sitting duck, luck, good luck, good hunting, godspeed, glory, broken, busted, shot up,
        i hate, help, screwed, no good, not good, not worth it, no heroics, fly her myself, take it from here, dead,
        mine, yours, is ours, a goner, nearly dead, almost dead, on fire, burning, coming, incoming, close call,
        nice shot, ouch, uh oh, oh no, damn it, trap, wrecked, mauled, holed, hit hard, in bad shape, shape, critical,
        wasted, pointless, useless, expensive, precious, scared, worried, nervous, tired, sick, fed up, fun, messy,
        disaster, hopeless, lost cause, done here, outta luck, survive, live, stay alive, be careful out there,
        too many, too strong, too much""",
    "relative": "that, who, which, whose, thats, whos",
    "gone": "destroyed, dead, dies, die, killed, gone, blows up, explodes, goes down, is down, sunk, eliminated",
    "back": "back",
    "more": "more, another, further, a further, additional, extra",
    "quash": "drop, ditch, ignore, kill, stop, no more, lose, disable, turn off, switch off, undo, remove, belay, end",
    "take": "take, get, handle, youve got, is yours",
    "ignore": "ignore, spare, leave alone, instead of, rather than",
    "alone": "alone, be",
    "times": "times",
    "repeat": "repeat, repeat that, do that, do this",
    "this turn": "this turn, this round, for this turn",
    "adf": "adf",
    "mr": "mr",
    # Conditions.
    "hull": "hull, health, hp, hull points, hit points, integrity, strength, structure, hitpoint, life, hull point",
    "odds": """odds, chance, to hit, hit chance, chance to hit, probability, accuracy, shot, percentage, hit odds,
        chances of hitting, chance of hitting, to hit chance, hit probability""",
    "becomes": """get, drop, fall, go, come, reach, hit, dip, close, move, down, become, enter, approach, sink, slip,
        stray, wander, pass, cross, end up, left, remaining, down to, reduced, inside of""",
    "lose": "lose, lost, take, taken, suffer",
    "damage": "damage, damaged, hurt",
    "attacked": """attacked, fired on, fired upon, fired at, shot at, targeted, under fire, under attack, needed,
        necessary""",
    "able": "able, possible, ready, you can, we can, it can, they bear, it bears, reach",
    "round": "turn, round",
}
COUNTS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty"""
TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
VALUES: dict[str, dict[Any, str]] = {
    "NUMBER": {1: "single", 2: "twice, couple, pair, double", 3: "thrice"},
    "PERCENT": {50: "half, halfway", 25: "quarter, one quarter", 33: "third, one third", 75: "three quarters"},
    "SIGN": {
        "<": "closer than, worse than, fewer than, lower than, beneath, nearer than",
        "<=": """inside, at most, or less, or closer, or lower, or below, or under, no more than, or fewer, or nearer,
            no further than, no farther than""",
        ">": """greater than, better than, higher than, beyond, outside, exceed, farther than, further than, past,
            longer than""",
        ">=": "at least, or more, or better, or higher, or above, minimum, no closer than, no less than",
    },
    "ORDINAL": {1: "first, 1st", 2: "second, 2nd", 3: "third, 3rd", 4: "fourth, 4th", 5: "fifth, 5th", 6: "sixth, 6th"},
    "KIND": {
        "plot": "move, movement, plotted, burn, thrust, turn, plotted move, plotted course",
        "goal": """autopilot, auto pilot, pilot aim, standing aim, chase, pursuit, intercept, approach, objective,
            escort""",
        "fire": "target, targeting, firing, gunnery, limit, restriction",
        "triggers": "conditional, condition, contingency, standing conditions",
        "repairs": "damage control, dcr",
    },
    "SYSTEM": {
        "drive": "drives, propulsion, thrusters, acceleration",
        "steering": "rudder, maneuvering, manoeuvring",
        "fire": "fires, blaze, flames, fire aboard, fire on board",
        "control": "fire control",
    },
}


SLANG = {"fish": "torpedo", "tin fish": "torpedo", "torpedo tube": "torpedo", "disrupter": "disruptor"}
SLANG |= {
    "lazer": "laser",
    "laser gun": "laser",
    "laser batt": "lb",
    "laser turret": "lb",
    "main gun": "cannon",
    "big gun": "cannon",
    "rocket batt": "rb",
}


def _listed(words: str) -> list[str]:
    return [" ".join(word.split()) for word in words.split(",")]


def lexicon(tables: Tables) -> dict[str, Ideas]:
    """Returns each word or phrase with the ideas that it can stand for."""
    return _lexicon(tuple((code, each.kind, each.name, each.words) for code, each in tables.weapons.items()))


@lru_cache(maxsize=32)
def _lexicon(weapons: tuple[tuple[str, str, str, tuple[str, ...]], ...]) -> dict[str, Ideas]:
    meanings: list[tuple[str, str, Any]] = [(word, "filler", True) for word in _listed(FILLER)]
    meanings += [(word, idea, True) for idea, words in WORDS.items() for word in _listed(words)]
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
    return known


def _weapon_groups(weapons: tuple[tuple[str, str, str, tuple[str, ...]], ...]) -> dict[str, list[str]]:
    """A word of a weapon's name stands for all the weapons that share it, as `laser` and `battery` do."""
    of_kind = {
        "beam": "beam, beam weapon, energy weapon, gun",
        "rocket": "missile, ordnance, ammo, ammunition, munition",
    }
    groups: dict[str, list[str]] = {}
    for code, kind, name, words in weapons:
        if kind in of_kind:
            first, *_, last = name.split() * 2
            parts = [last] if first == "assault" else [first, last, f"{first} beam", f"{first} beam {last}"]
            for word in dict.fromkeys([code.lower(), *words, *parts, *_listed(of_kind[kind])]):
                groups.setdefault(word, []).append(code)
    return groups | {word: groups[meant] for word, meant in SLANG.items() if meant in groups}
