"""Messages that are social, a check for life or an assent from first word to last."""

from router.cascade.rules import Cue, CueTable
from router.text.words import Words

HELLO = Words("""
    hi, hello, hey, heya, hiya, howdy, yo, greetings, morning, good morning, good afternoon, good evening, evening,
    hey there, hi there, hello there, hello again, how are you, how's it going, how are you doing, how are things,
    what's up, sup, hola, buenas, buenos días, olá, oi, bom dia, bonjour, salut, hallo, ciao, guten morgen, 你 好,
    您 好, こ ん に ち は, 👋
""")
THANKS = Words("""
    thanks, thank you, cheers, appreciate it, appreciated, much appreciated, i appreciate it, many thanks, tysm,
    gracias, muchas gracias, obrigado, obrigada, merci, merci beaucoup, danke, danke schön, vielen dank, grazie,
    谢 谢, あ り が と う, 🙏
""")
GOODBYE = Words("""
    bye, goodbye, good night, night, see you, see ya, later, take care, talk soon, that's all, that's it, adiós,
    tchau, au revoir, tschüss
""")
APPROVAL = Words("""
    great, cool, nice, perfect, awesome, excellent, amazing, brilliant, good, fine, lovely, sweet, wow, done,
    all done, all good, looks good, looks great, lgtm, got it, understood, noted, makes sense, i see, that works,
    it works, works, that worked, it worked, well done, good job, great job, nice work, great work, love it,
    no worries, never mind, nevermind, nvm, lol, haha, ah, oh, 🎉
""")
REFUSAL = Words("no, nope, nah, no thanks, no thank you, not now, not yet, no need")
ASSENT = Words("""
    yes, yeah, yep, yup, y, ya, sure, ok, k, alright, all right, go, go ahead, go on, go for it, do it, do that,
    do so, please do, let's do it, let's do that, let's go, continue, carry on, keep going, proceed, sounds good,
    sounds great, absolutely, definitely, of course, agreed, approved, sí, oui, ja, sim, 👍
""")
FILLER = Words("""
    please, so much, very much, a lot, a ton, again, for everything, for now, for today, for that, then,
    for the help, for your help, to me, man, mate, buddy, dude, friend, all, everyone, now, today, and
""")
SOCIAL = Words(HELLO, THANKS, GOODBYE, APPROVAL, REFUSAL, ASSENT)

ALIVE = Words("there, here, alive, awake, up, online, around, listening, with me, responding, running, working")
PROBE = Words("ping, status, status check, health check, healthcheck, heartbeat, anyone there, anybody there")
END = r"(?: \?)?$"

WHOLE_MESSAGE = CueTable(
    Cue(
        "are-you-there",
        rf"^(?:{HELLO} )*+(?:{PROBE}|(?:are )?you (?:still )?{ALIVE}|still (?:there|alive|with me)){END}",
        needs=Words(PROBE, "you, still"),
        kind="status",
        decisive=True,
        hits=["ping", "hello?? are you still around"],
        misses=["ping the staging server", "are you working on the parser"],
    ),
    Cue(
        "assent",
        rf"^(?:{Words(APPROVAL, THANKS, 'please')} )*+{ASSENT}(?: {Words(ASSENT, APPROVAL, THANKS, FILLER)})*+$",
        needs=ASSENT,
        kind="greeting",
        decisive=True,
        hits=["yes please", "great, go ahead"],
        misses=["go ahead and merge", "no thanks"],
    ),
    Cue(
        "social",
        rf"^{SOCIAL}(?: {Words(SOCIAL, FILLER)}\b| \W)*+$",
        kind="greeting",
        decisive=True,
        hits=["thanks a lot, bye", "hey, how are you?"],
        misses=["thanks, now add tests", "hide it"],
    ),
)
