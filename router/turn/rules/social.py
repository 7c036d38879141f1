"""Messages that are social, a check for life or an assent from first word to last."""

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words

HELLO = Words("""
    hi, hello, hey, heya, hiya, howdy, yo, greetings, morning, good morning, good afternoon, good evening, evening,
    afternoon, good day, gm, hey there, hi there, hello there, hola, buenas, buenos días, buenas tardes, olá, oi,
    bom dia, boa tarde, bonjour, bonsoir, salut, hallo, ciao, guten morgen, guten tag, cześć, привет, 你 好, 您 好,
    こ ん に ち は, 안녕하세요, 👋
""")
SMALL_TALK = Words("""
    how have you been, good to see you, nice to see you, long time no see, how are you, how's it going,
    how is it going, how are you doing, how are things, how's things, how's life, how have you been,
    how's your day, how's your day going, how is your day, how do you do, what's up, sup, wassup, nice to meet you,
    hope you're well, hope you are well, hope all is well
""")
THANKS = Words("""
    thanks, thank you, thank, cheers, appreciate it, appreciate that, appreciated, much appreciated, thanx, thnx,
    thks, tks, i appreciate it, many thanks, tysm, tyvm, ta, kudos, gracias, muchas gracias, obrigado, obrigada,
    valeu, merci, merci beaucoup, danke, danke schön, vielen dank, grazie, dzięki, dziękuję, спасибо, 谢 谢,
    あ り が と う, 감사합니다, 🙏
""")
GOODBYE = Words("""
    bye, goodbye, good bye, good night, goodnight, night, see you, see ya, cya, later, take care, talk soon,
    talk later, talk to you, catch you, that's all, that's it, that is all, that'll do, that will be all, brb,
    ttyl, gotta go, gotta run, signing off, nothing else, have a good one, have a good day, have a nice day,
    have a great day, have a good weekend, have a great weekend, have a nice weekend,
    adiós, hasta luego, tchau, au revoir, bonne soirée, bonne journée, tschüss
""")
PRAISE = Words("""
    great, cool, nice, perfect, awesome, excellent, amazing, brilliant, lovely, fantastic, wonderful, beautiful,
    superb, legend, lifesaver, genius, love, loved, loves, helpful, appreciate, glad, works now, working now,
    much better, way better, spot on, you rock, the best, nailed it, all good, all set, all fine, my bad, sorry
""")
APPROVAL = Words("""
    great, cool, nice, perfect, awesome, excellent, amazing, brilliant, good, fine, lovely, sweet, wow, neat,
    fantastic, wonderful, beautiful, superb, done, all done, all good, all set, looks good, looks great,
    looks fine, looks right, looks perfect, looking good, lgtm, got it, gotcha, understood, noted, makes sense,
    i see, that makes sense, that works, it works, works, that worked, it worked, worked, that did it, that helps,
    that helped, that fixed it, well done, good job, great job, nice job, nice work, great work, good work,
    nice one, love it, i love it, much better, spot on, you rock, you're the best, fair enough, good to know,
    no worries, no problem, np, lol, lmao, haha, ah, oh, yay, phew, 🎉, 🔥, 🙌, 👏, 💯, 😊, 🙂, 😀, ❤
""")
REFUSAL = Words("""
    no, nope, nah, n, no thanks, no thank you, not now, not yet, no need, not right now, not today, not really,
    maybe later, never mind, nevermind, nvm, rather not, i'd rather not, don't bother, leave it, leave it as is,
    it's fine, i'm good, we're good, forget it
""")
FOREIGN_ASSENT = Words("sí, oui, ja, sim, tak, да, 好, 好 的, 继 续, は い")
_ENGLISH_ASSENT = Words("""
    yes, ye, yeah, yea, yep, yup, y, ya, aye, sure, sure thing, ok, k, kk, okey, alright, all right, go, go ahead,
    go right ahead, go on, go for it, do it, do that, do so, please do, let's do it, let's do that, let's do this,
    let's go, continue, carry on, keep going, keep at it, proceed, resume, sounds good, sounds great, sounds fine,
    sounds right, sounds like a plan, absolutely, definitely, certainly, of course, agreed, i agree, approved,
    confirmed, mhm, make it so, works for me, fine by me, 👍, 👌, ✅
""")
ASSENT = Words(_ENGLISH_ASSENT, FOREIGN_ASSENT)
ACKNOWLEDGEMENT = Words("ok, k, kk, okey, alright, all right, mhm, 👍, 👌")
COURTESY = Words("""
    please, so much, very much, a lot, a ton, a bunch, a million, for that, for this, then, to me, man, mate, buddy,
    dude, bro, friend, my friend, now, right now, and, very, really, that's, so, well, just, claude, assistant, bot
""")
FILLER = Words(
    COURTESY,
    """
    again, for everything, for now, for today, for the help, for your help, for all the help, for all your help, all,
    everyone, team, today, tomorrow, soon, anyway
    """,
)
SOCIAL = Words(HELLO, SMALL_TALK, THANKS, GOODBYE, APPROVAL, REFUSAL, ASSENT)

ALIVE = Words("""
    there, here, alive, awake, up, online, around, listening, with me, with us, responding, responsive, running,
    working, on, available, active, connected, ready, operational, up and running, stuck, frozen, dead, down,
    offline, back, functioning, thinking, ok, receiving this, getting this
""")
PROBE = Words("""
    ping, status, status check, health check, healthcheck, heartbeat, liveness check, mic check, anyone there,
    anybody there, anyone home, anybody home, anyone here, is anyone there, is anybody there, is this thing on,
    can you hear me, do you hear me, do you read me, do you copy, can you see my messages, did i lose you,
    is anyone listening, did you crash, did you freeze, did you die, have you crashed, did you hang, testing,
    test test, knock knock, still there, still alive, still with me, still here, still awake, alive
""")
_ASSISTANT = r"(?:(?:are )?you|is the (?:assistant|bot|agent|ai))"
_AFTER_PROBE = Words("NUM, please, now, right now, at the moment, or something, or not")
_END = r"(?: \?)?$"
EMOJI = r"[\u2764\u2705\u2728\U0001f300-\U0001f44d\U0001f44f-\U0001f60e\U0001f642\U0001f64c\U0001f64f\U0001f680]"
"""Friendly ones only: no thumb down, cross or frown."""

COURTESIES = Words(PRAISE, THANKS, "good, thank, looks, works, wow")
SOCIAL_WORDS = Words(
    frozenset(word for phrase in Words(SOCIAL, FILLER, PRAISE, PROBE, ALIVE) for word in phrase.split()),
    """
    the, an, we, us, our, was, were, am, been, be, has, had, will, would, with, at, in, but, too, as, your, i've, i'll,
    we're, you've, they, these, what, exactly, needed, wanted, help, helping, work, quick, fast, fix, time, night,
    week, happy, super, totally, ha, yes, done, finally, looks, seems, here, thing, everything, saved
    """,
) - Words("not, down, dead, stuck, frozen, offline, crash, crashed, freeze, hang, die")
"""A canned reply is safe for a message that has no other words."""

WHOLE_MESSAGE = CueTable(
    Cue(
        "opens-the-chat",
        r"^/ (?:start|hello|hi)$",
        needs=["/"],
        kind="greeting",
        decisive=True,
        hits=["/start", "/start@shop_bot"],
        misses=["/start the server"],
    ),
    Cue(
        "asks-for-help",
        r"^/ (?:help|about|version|explain|ask|why|docs)\b",
        needs=["/"],
        kind="question",
        decisive=True,
        hits=["/help"],
        misses=["/deploy"],
    ),
    Cue(
        "are-you-there",
        rf"^(?:/ |{HELLO} )*+(?:(?:{PROBE}|{_ASSISTANT} (?:still )?{ALIVE})(?: {_AFTER_PROBE})* ?)++\??$",
        needs=Words(PROBE, "you, is"),
        kind="status",
        decisive=True,
        hits=["ping", "/status@shop_bot", "hello?? are you still around", "is the bot up?"],
        misses=["ping the staging server", "are you working on the parser"],
    ),
    Cue(
        "assent",
        rf"^(?:{Words(APPROVAL, THANKS, 'please')} )*+{ASSENT}"
        rf"(?: {Words(ASSENT, APPROVAL, THANKS, FILLER)}(?!\S)| {EMOJI})*+$",
        needs=ASSENT,
        kind="greeting",
        decisive=True,
        hits=["yes please", "great, go ahead"],
        misses=["go ahead and merge", "no thanks"],
    ),
    Cue(
        "small-talk",
        rf"^(?:{Words(HELLO, FILLER)} )*+{SMALL_TALK}(?: {Words(FILLER, HELLO)}(?!\S))*+{_END}",
        needs=SMALL_TALK,
        kind="greeting",
        decisive=True,
        hits=["hey, how are you?"],
        misses=["how are you handling retries?"],
    ),
    Cue(
        "social",
        rf"^{SOCIAL}(?: {Words(SOCIAL, FILLER)}(?!\S)| {EMOJI})*+$",
        kind="greeting",
        decisive=True,
        hits=["thanks a lot, bye", "no thanks"],
        misses=["thanks, now add tests", "hide it"],
    ),
    Cue(
        "correction",
        r"^(?:no|nope|nah|not that|i meant) (?:the|a|i meant|not|use|more|less|other|just|only|\w+er)\b",
        kind="action",
        hits=["no, the wider one"],
        misses=["no sound on mobile"],
    ),
)
