"""The built-in rules about turns."""

from router.turn.rules.conversation import REPOSTS, RETRACTIONS
from router.turn.rules.languages import OTHER_LANGUAGES
from router.turn.rules.moods import MOODS
from router.turn.rules.offers import OFFERS
from router.turn.rules.replies import CLAUSE_REPLIES, REPLIES, SIGNS, STOPS
from router.turn.rules.social import WHOLE_MESSAGE
from router.turn.rules.work import WORK_TYPES

BY_CLAUSE = (MOODS, WORK_TYPES, CLAUSE_REPLIES, OFFERS)
"""The tables that read one clause at a time. The others read a whole message."""
TABLES = (*BY_CLAUSE, STOPS, REPLIES, WHOLE_MESSAGE, SIGNS, REPOSTS, RETRACTIONS, OTHER_LANGUAGES)
