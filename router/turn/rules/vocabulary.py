"""The word lists that the turn rules share."""

from router.text.word_lists import Words

FIX_VERB = Words("""
    fix, debug, repair, resolve, troubleshoot, unbreak, correct, sort out, diagnose, solve, hotfix, patch
""")
CHANGE_VERB = Words("""
    add, change, create, update, remove, delete, implement, refactor, rename, replace, move, make, build, put, set,
    use, switch, swap, convert, extract, split, hide, display, enable, disable, allow, drop, bump, increase,
    decrease, reduce, adjust, modify, edit, tweak, rewrite, redo, revert, undo, restore, wrap, insert, append,
    include, exclude, align, center, centre, resize, style, validate, trim, sort, filter, cache, handle, catch,
    pass, return, store, save, keep, simplify, clean, cleanup, tidy, optimize, optimise, improve, migrate, upgrade,
    downgrade, integrate, wire, hook, connect, configure, setup, turn, get rid, strip, inline, expose, export,
    import, define, extend, limit, cap, pin, point, port, print, log, raise, throw, skip, ignore, ensure, prevent,
    require, reorder, reorganize, reorganise, organize, organise, restructure, redesign, combine, consolidate,
    dedupe, round, shrink, widen, enlarge, darken, lighten, apply, copy, duplicate, format, translate, mark,
    comment, uncomment, kill, nuke, rip, scrap, lower, shorten, expand, group, render, redirect, persist, support,
    stick, bring, enhance, introduce, incorporate, embed, inject, emit, parse, accept, reject, block, restrict,
    enforce, avoid, eliminate, deprecate, unify, standardize, standardise, normalize, normalise, rework, revise,
    refine, polish, rearrange, relocate, reposition, place, attach, link, prepend, truncate, collapse, flatten,
    separate, isolate, encapsulate, decouple, abstract, hardcode, memoize, debounce, throttle, paginate, animate,
    highlight, scale, rotate, flip, invert, toggle, assign, declare, initialize, initialise, register, mock, stub,
    sanitize, escape, encrypt, compress, calculate, compute, adapt, adopt, develop, scaffold, automate, customize,
    specify, reword, rephrase, tighten, loosen, speed up, slow down, cut, ditch, factor, reuse, prefer, treat,
    call, let users, let people, let them, let the, default, detect, notify, warn, load, track, record, preserve,
    retain, omit, suppress, override, overwrite, pull out, break up, fill, populate, shift, stack, modernize,
    streamline, harden, secure
""")
FIND_VERB = Words("""
    find, locate, list, grep, identify, track down, enumerate, point out, point me, search, look for, hunt down,
    hunt for, pick out, spot, pinpoint, show me all, show me every, show me where, look through, check where
""")
# Looking and thinking serve a question as often as they are work of their own.
STUDY_VERB = Words("""
    check, look, take a look, have a look, read, reread, think, see, inspect, examine, consider, note, notice,
    remember, understand, study, consult, refer, view, double check, confirm, compare
""")
OTHER_VERB = Words("""
    run, rerun, re run, execute, deploy, redeploy, commit, push, pull, merge, rebase, squash, amend, review, audit,
    research, investigate, analyze, analyse, test, retest, verify, write, draft, generate, regenerate, plan,
    prepare, document, install, uninstall, reinstall, restart, reboot, start, stop, launch, ship, release, publish,
    tag, open, close, send, upload, download, fetch, sync, rebuild, compile, benchmark, profile, try, retry, take,
    go, work, finish, complete, tackle, address, scan, stage, stash, checkout, clone, figure out, dig, proceed,
    continue, resume, begin, roll, rollback, cherry pick, bisect, lint, spin up, kick off, back up, brainstorm,
    summarize, summarise, outline, evaluate, assess, explore, measure, reproduce, monitor, submit, post, trigger,
    package, reset, refresh, reload, clear, prune, perform, conduct, propose, design, produce, compose, proofread,
    estimate, train, seed, provision, browse, navigate, click, capture, grab, dump, archive
""")
WORK_VERB = Words(FIX_VERB, CHANGE_VERB, FIND_VERB, OTHER_VERB)
# These ask for work or for words, by what follows them.
LIGHT_VERB = Words("give, get, show, do, have, help, provide, suggest, break, say, leave")

TELL_VERB = Words("""
    explain, tell me, tell us, describe, clarify, remind me, walk me through, talk me through, take me through,
    help me understand, help me see, teach me, elaborate, eli5, enlighten me, fill me in, refresh my memory,
    break down how, break down what, break down why, mind explaining, mind telling, shed some light
""")
# These usually ask for words too, but may be part of an order.
DISCUSS_VERB = Words("""
    let me know, answer me, answer my, answer the, show me how, go over, recommend, advise, justify, convince me,
    expand on, talk about, discuss, say if, say whether, put that in simpler, put it simply, give me the gist,
    give me an overview, give me an explanation, give me your, recap, provide information, provide details,
    provide detailed information, give me a quick overview
""")
WH_WORD = Words("""
    what, what's, what'd, what'll, what're, why, why's, why'd, how, how's, how'd, how're, where, where's, where'd,
    which, who, who's, who'd, who'll, whose, when, when's
""")
MODAL = Words("will, would, can, could, may, might, shall, won't, wouldn't, can't, couldn't")
PLAIN_AUXILIARY = Words("is, are, was, were, am, does, did, has, should, isn't, aren't, wasn't, weren't")
AUXILIARY = Words(MODAL, PLAIN_AUXILIARY, "do, have, had, doesn't, didn't, shouldn't, don't, haven't, hasn't")
PRONOUN = Words("i, you, we, they, it, this, that, these, those, there, he, she")
DETERMINER = Words("the, a, an, my, our, your, its, their, all, any, each, every, some, both, another")
SOFTENER = Words("""
    please, also, just, now, maybe, quickly, kindly, go ahead and, try to, try and, help me, help me to, first,
    then, possibly, perhaps, actually, simply, at least, instead, always, briefly, not, still, somehow, again
""")
# After a word that is both verb and noun, these show that it was a noun: "build is slow".
PREDICATE = Words("""
    is, isn't, are, aren't, was, were, has, hasn't, does, doesn't, did, didn't, won't, can't, fails, failed,
    returns, works, worked, keeps, still, seems, looks, vs, should, needs, passed, passes, broke, shows, went,
    crashes, throws, gives, takes, hangs, stopped, never, not working, of, got
""")
FAULT = Words("""
    broken, broke, breaks, crash, crashes, crashed, crashing, fails, failed, failing, fail, failure, failures,
    error, errors, bug, bugs, buggy, hangs, hanging, freezes, frozen, stuck, wrong, incorrect, incorrectly,
    missing, blank, throws, throwing, regression, not working, stopped, no longer, doesn't work, does not work,
    don't work, didn't work, did not work, isn't working, nothing happens, does nothing, glitch, glitches,
    flickers, flickering, leak, leaks, leaking, times out, timing out, timed out, segfault, segfaults, panics,
    exception, disappears, disappeared, vanishes, vanished, overlaps, overlapping, overflows, cut off, misaligned,
    garbled, corrupted, undefined, nan, flaky, is off, are off, off by, forever, an issue, same issue, a problem,
    same problem, the problem, having issues, having trouble, unable to, supposed to, worse, no luck, no effect,
    conflicts, exact same, same as before, correctly, properly, not seem to, doesn't seem, don't seem, not being,
    not showing, not loading, not right, no difference, didn't help, messed up, blows up, chokes, dies,
    unresponsive, is empty, is gone, are gone, is down, are down, is dead
""")
