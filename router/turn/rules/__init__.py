"""The built-in rules about turns."""

from router.turn.rules.conversation import OFFERS, REPOSTS
from router.turn.rules.languages import OTHER_LANGUAGES
from router.turn.rules.moods import MOODS
from router.turn.rules.social import REPLIES, WHOLE_MESSAGE
from router.turn.rules.work import WORK_TYPES

TABLES = (WHOLE_MESSAGE, REPLIES, MOODS, WORK_TYPES, REPOSTS, OFFERS, OTHER_LANGUAGES)
