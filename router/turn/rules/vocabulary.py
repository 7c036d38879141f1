"""The word lists that the turn rules share."""

from router.text.words import Words

FIX_VERB = Words("fix, debug, repair, resolve, troubleshoot, unbreak, patch, correct, sort out, diagnose, solve")
CHANGE_VERB = Words("""
    add, change, create, update, remove, delete, implement, refactor, rename, replace, move, make, build, put, set,
    use, switch, swap, convert, extract, split, hide, show, display, enable, disable, allow, drop, bump, increase,
    decrease, reduce, adjust, modify, edit, tweak, rewrite, redo, revert, undo, restore, wrap, insert, append,
    include, exclude, align, center, centre, resize, style, validate, trim, sort, filter, cache, handle, catch,
    pass, return, store, save, keep, simplify, clean, tidy, optimize, optimise, improve, migrate, upgrade,
    downgrade, integrate, wire, hook, connect, configure, setup, turn, get rid, strip, inline, expose, export,
    import, define, extend, limit, cap, pin, point, port, print, log, raise, throw, skip, ignore, ensure, prevent,
    require, reorder, reorganize, organize, restructure, redesign, combine, consolidate, dedupe, round, shrink,
    widen, enlarge, darken, lighten, apply, copy, duplicate, format, translate, mark, comment, uncomment, kill,
    nuke, rip, scrap, lower, shorten, expand, group, render, redirect, persist, support, stick, bring
""")
FIND_VERB = Words("find, locate, list, grep, identify, track down, enumerate, point out, search, look for, hunt down")
OTHER_VERB = Words("""
    run, rerun, re run, execute, deploy, redeploy, commit, push, pull, merge, rebase, squash, amend, review, audit,
    research, investigate, analyze, analyse, test, retest, verify, check, inspect, read, look, write, draft,
    generate, plan, prepare, document, install, uninstall, reinstall, restart, start, stop, launch, ship, release,
    publish, tag, open, close, send, upload, download, fetch, sync, rebuild, compile, benchmark, profile, try,
    retry, take, go, work, finish, complete, tackle, address, scan, stage, stash, checkout, clone, figure out, dig,
    double check, proceed, continue, resume, begin, roll
""")
WORK_VERB = Words(FIX_VERB, CHANGE_VERB, FIND_VERB, OTHER_VERB)

TELL_VERB = Words("""
    explain, tell me, tell us, describe, clarify, remind me, walk me through, talk me through, help me understand,
    teach me, elaborate, let me know, eli5, enlighten me
""")
WH_WORD = Words("what, what's, why, how, how's, where, where's, which, who, who's, whose, when")
AUXILIARY = Words("""
    is, are, was, were, am, does, did, do, has, have, had, will, would, should, shall, can, could, may, might,
    isn't, aren't, doesn't, didn't, wasn't, won't, wouldn't, shouldn't, can't, couldn't, don't, haven't
""")
SUBJECT = Words("i, you, we, they, it, this, that, these, those, there, he, she")
SOFTENER = Words("please, also, just, now, maybe, quickly, kindly, go ahead and, try to, try and, help me, first, then")
# After a word that is both verb and noun, these show that it was a noun: "build is slow".
PREDICATE = Words("""
    is, isn't, are, aren't, was, were, has, hasn't, does, doesn't, did, didn't, won't, can't, fails, failed,
    returns, works, worked, keeps, still, seems, looks, vs, or, should, needs, passed, broke
""")
