"""Tell text that the local tiers can read from text that they can only guess at."""

from collections.abc import Container

from router.text.word_lists import Words

_ENGLISH = Words("""
    the, to, of, and, is, it, you, that, this, for, with, we, my, are, be, can, what, how, why, not, should,
    please, from, have, make, when, does, there, about, at, but, your, our, some
""")
# Frequent words of other Latin-script languages that are not also English words.
_FOREIGN = Words("""
    el, los, las, del, que, una, por, para, pero, como, esto, esta, este, puedes, hay, muy, dame, les, des, une,
    est, pas, avec, dans, sur, pourquoi, je, tu, nous, vous, moi, peux, ce, cette, du, qui, mon, der, das, und,
    ist, nicht, ein, eine, einen, ich, bitte, auf, zu, wie, warum, kannst, mir, von, dem, uma, um, isso, meu,
    minha, ao, pode, il, che, della, questo, sono, gli, nie, czy, na, het, een, voor, niet, yang, dan,
    untuk, saya, bir, ve, bu, och, att, og, det, de, la, le, un, en, se, mi, di, pra, mas, esse, essa, ele, nao, voce,
    tem, et, si, aux, sont, aus, werden, wird, sind, gibt, auch, nach, noch, oder, wenn, dass, hai, nahi
""")


def has_english(words: list[str]) -> bool:
    """Whether any of these is one of the small words that English sentences are made with."""
    return not _ENGLISH.isdisjoint(words)


def readable(words: list[str], vocabulary: Container[str]) -> bool:
    """Whether these words are English, of which `vocabulary` holds enough to go by."""
    plain = _FOREIGN.isdisjoint(words) and "".join(words).isascii()
    if plain and sum(map(vocabulary.__contains__, words)) * 2 >= len(words):
        return True
    english = foreign = known = names = 0
    for word in words:
        if word in _ENGLISH:
            english += 1
        elif word in _FOREIGN or (not word.isascii() and word.isalpha()):
            foreign += 1
        elif word in vocabulary:
            known += 1
        elif word.isupper():
            names += 1
    count = len(words) - names
    if foreign > english and foreign * 8 > count:
        return False
    return (english + known) * 2 >= count or english * 4 >= count
