"""The labels of an output, with the facts that engines, prompts and the matrix read from them."""

from enum import StrEnum
from typing import NamedTuple


class Scheduler(StrEnum):
    """How an engine places entries in time: by their dependencies, in slots, or not at all."""

    DAG = "DAG"
    SLOT = "SLOT"
    PASS = "PASS"


class Shape(StrEnum):
    """The structure of the result."""

    PROJECT = "project"
    SCHEDULE = "schedule"
    ITINERARY = "itinerary"
    CALENDAR = "calendar"
    ROUTINE = "routine"
    BUDGET = "budget"
    CURRICULUM = "curriculum"
    CHECKLIST = "checklist"
    COMPARISON = "comparison"
    TRACKER = "tracker"
    DOCUMENT = "document"

    @property
    def label(self) -> str:
        return _SHAPES[self].label

    @property
    def description(self) -> str:
        return _SHAPES[self].description

    @property
    def groups(self) -> str:
        """What the entries are grouped by."""
        return _SHAPES[self].groups

    @property
    def scheduler(self) -> Scheduler:
        return _SHAPES[self].scheduler

    @property
    def holds_items(self) -> bool:
        """False where the shape forces `content_mode` false."""
        return _SHAPES[self].holds_items


class Intent(StrEnum):
    """The domain."""

    BUILD = "build"
    LAUNCH = "launch"
    CAMPAIGN = "campaign"
    PIPELINE = "pipeline"
    ROADMAP = "roadmap"
    OPS = "ops"
    EVENT = "event"
    CREATE = "create"
    LEARN = "learn"
    RESEARCH = "research"
    TRAVEL = "travel"
    PERSONAL = "personal"

    @property
    def label(self) -> str:
        return "Operations" if self is Intent.OPS else self.capitalize()

    @property
    def description(self) -> str:
        return _INTENTS[self][0]

    @property
    def default_shape(self) -> Shape:
        return _INTENTS[self][1]


class Complexity(StrEnum):
    """The scale of the result."""

    SIMPLE = "simple"
    MEDIUM = "medium"
    COMPLEX = "complex"
    MASSIVE = "massive"

    @property
    def label(self) -> str:
        return self.capitalize()

    @property
    def description(self) -> str:
        return _COMPLEXITIES[self][0]

    @property
    def entry_range(self) -> tuple[int, int]:
        """The typical number of entries."""
        return _COMPLEXITIES[self][1]

    @property
    def horizon_days(self) -> tuple[int, int]:
        """The typical span."""
        return _COMPLEXITIES[self][2]


class Reading(NamedTuple):
    """The main answer about an output."""

    shape: Shape
    content_mode: bool


class _ShapeFacts(NamedTuple):
    label: str
    description: str
    groups: str
    scheduler: Scheduler
    holds_items: bool = True


_DAG, _SLOT, _PASS = Scheduler
_SHAPES = {
    Shape.PROJECT: _ShapeFacts(
        "Action plan", "Steps that depend on each other and lead to a goal", "Work stages", _DAG
    ),
    Shape.SCHEDULE: _ShapeFacts("Schedule", "The running order of an occasion or a day", "Time periods", _SLOT),
    Shape.ITINERARY: _ShapeFacts("Itinerary", "A trip laid out by day or by stop", "Journey days", _SLOT),
    Shape.CALENDAR: _ShapeFacts("Calendar", "What to publish or do on which date", "Publishing buckets", _PASS),
    Shape.ROUTINE: _ShapeFacts("Routine", "A cycle that repeats, such as meals or workouts", "Cycle segments", _SLOT),
    Shape.BUDGET: _ShapeFacts("Budget", "Amounts of money under categories", "Spending categories", _PASS, False),
    Shape.CURRICULUM: _ShapeFacts("Curriculum", "What to study, in order", "Learning stages", _DAG),
    Shape.CHECKLIST: _ShapeFacts("List of items", "A flat list of things or to-dos", "A single group", _PASS),
    Shape.COMPARISON: _ShapeFacts("Comparison", "Choices set side by side", "Options", _PASS, False),
    Shape.TRACKER: _ShapeFacts("Tracker", "Entries that move from status to status", "Status stages", _PASS, False),
    Shape.DOCUMENT: _ShapeFacts("Document", "A single text, such as a mail, essay or story", "Sections", _PASS, False),
}
_INTENTS = {
    Intent.BUILD: ("Making software, a product or something physical", Shape.PROJECT),
    Intent.LAUNCH: ("Bringing a product or a business to market", Shape.PROJECT),
    Intent.CAMPAIGN: ("Promotion: marketing, ads, social media, outreach and fundraising", Shape.CALENDAR),
    Intent.PIPELINE: ("Deals, candidates or applications that pass through stages", Shape.PROJECT),
    Intent.ROADMAP: ("Strategy and direction over the long term", Shape.PROJECT),
    Intent.OPS: ("The running of an organisation, with its admin, compliance and work mail", Shape.ROUTINE),
    Intent.EVENT: ("An occasion to organise, such as a party, meeting or conference", Shape.SCHEDULE),
    Intent.CREATE: ("Creative or written work, and ideas for it", Shape.PROJECT),
    Intent.LEARN: ("Studying or teaching a subject or a skill", Shape.CURRICULUM),
    Intent.RESEARCH: ("Looking into something, or choosing among options", Shape.COMPARISON),
    Intent.TRAVEL: ("Journeys, and where to go", Shape.ITINERARY),
    Intent.PERSONAL: ("Private life, from food, health and home to money and leisure", Shape.ROUTINE),
}
_COMPLEXITIES = {
    Complexity.SIMPLE: ("Done in one sitting, with about 15 entries at most", (1, 15), (0, 1)),
    Complexity.MEDIUM: ("Takes days or a few weeks", (10, 40), (2, 30)),
    Complexity.COMPLEX: ("Takes months, or has several workstreams", (30, 100), (30, 365)),
    Complexity.MASSIVE: ("Takes at least a year, or several teams", (80, 300), (365, 1825)),
}

READINGS = tuple(Reading(shape, mode) for shape in Shape for mode in (True, False) if shape.holds_items or not mode)
