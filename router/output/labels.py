"""The built-in labels of an output, and one record for each that holds all that is known of it.

The rules, the matrix, the prompts, the presets, the wording and training read these records by name. Their order
is the order in which labels are listed, and decides nothing.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from router.text.word_lists import Words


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
        """Its name for people."""
        return SHAPES[self].label

    @property
    def description(self) -> str:
        """What such a result is, as the LLM is told."""
        return SHAPES[self].description

    @property
    def groups(self) -> str:
        """What the entries are grouped by."""
        return SHAPES[self].groups

    @property
    def scheduler(self) -> Scheduler:
        """How an engine places the entries in time."""
        return SHAPES[self].scheduler

    @property
    def holds_items(self) -> bool:
        """False where the shape forces `content_mode` false."""
        return SHAPES[self].content_mode is not False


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
        """Its name for people."""
        return INTENTS[self].label

    @property
    def description(self) -> str:
        """What the domain covers, as the LLM is told."""
        return INTENTS[self].description

    @property
    def default_shape(self) -> Shape:
        """The shape to guess when nothing in the prompt points to one."""
        return Shape(INTENTS[self].default_shape)


class Complexity(StrEnum):
    """The scale of the result."""

    SIMPLE = "simple"
    MEDIUM = "medium"
    COMPLEX = "complex"
    MASSIVE = "massive"

    @property
    def label(self) -> str:
        """Its name for people."""
        return self.capitalize()

    @property
    def description(self) -> str:
        """How large such a result is, as the LLM is told."""
        return COMPLEXITIES[self].description

    @property
    def entry_range(self) -> tuple[int, int]:
        """The typical number of entries."""
        return COMPLEXITIES[self].entry_range

    @property
    def horizon_days(self) -> tuple[int, int]:
        """The typical span."""
        return COMPLEXITIES[self].horizon_days


NAME = "^[a-z][a-z0-9_-]{0,39}$"
"""What an engine may call a shape or an intent of its own."""
OwnName = Annotated[str, Field(pattern=NAME)]
ShapeName = Annotated[Shape | OwnName, Field(union_mode="left_to_right")]
IntentName = Annotated[Intent | OwnName, Field(union_mode="left_to_right")]


def shape_named(name: str) -> str:
    """The member of `Shape` that has this name, or else the name."""
    return Shape(name) if name in SHAPES else name


class Reading(NamedTuple):
    """The main answer about an output."""

    shape: str
    content_mode: bool

    @property
    def class_name(self) -> str:
        """What the weights call it."""
        return f"{self.shape} {'items' if self.content_mode else 'steps'}"


class Wording(NamedTuple):
    """How a proposal puts one reading. Of each list, the first template whose `wording.Slots` are filled is used."""

    labels: tuple[str, ...]
    promises: tuple[str, ...]
    description: str


class PresetRecord(NamedTuple):
    """A shape's own entry near the top of the "Output as" selector."""

    position: int
    value: str
    label: str
    content_mode: bool


class ShapeRecord(NamedTuple):
    """All that is known of a shape."""

    description: str
    label: str
    groups: str
    scheduler: Scheduler = Scheduler.PASS
    content_mode: bool | None = None
    """The mode that it forces, or None for either."""
    usually_items: bool | None = False
    """The mode that training teaches where either would do. None takes the one that the row lists first."""
    spans_time: bool = False
    """It lays work out in time, so a stated span sets its complexity. A yearly budget can still be small."""
    complexities: tuple[Complexity, ...] = (Complexity.SIMPLE, Complexity.MEDIUM)
    """The usual ones, commonest first. A change to this shape gives one, unless a count or a span says otherwise."""
    names: Words = Words()
    """Nouns that ask for it."""
    examples: tuple[str, ...] = ()
    """Prompts that ask for it. The weights have learnt the built-in shapes, so those need none."""
    loose_names: Words = Words()
    """Nouns that often mean another shape: a "schedule" may repeat, and a "roadmap" may be a course of study."""
    ruled_out_by: Words = Words()
    """Nouns that rule it out after "no" or "not a", besides its own name."""
    preset: PresetRecord | None = None
    """Without one, the selector lists the shape under its own name and label."""
    items: Wording | None = None
    """Its wording with `content_mode` true. Without one, proposals use the label and the description."""
    steps: Wording | None = None
    """The same with `content_mode` false."""

    @property
    def content_modes(self) -> tuple[bool, ...]:
        return (True, False) if self.content_mode is None else (self.content_mode,)

    def amended(self, fields: Mapping[str, Any]) -> "ShapeRecord":
        """The record with these fields. A new label or description replaces the wording that went with the old."""
        record = self._replace(**fields)
        if record.preset and record.label != self.label:
            record = record._replace(preset=record.preset._replace(label=record.label))
        same = (record.label, record.description) == (self.label, self.description)
        return record if same else record._replace(items=None, steps=None)


class IntentRecord(NamedTuple):
    """All that is known of an intent."""

    description: str
    label: str
    default_shape: str
    items: tuple[str, ...] | None
    """Its cell of the matrix with `content_mode` true, the preferred shape first. None if it has no row."""
    steps: tuple[str, ...] | None
    """The same with `content_mode` false."""
    names: Words = Words()
    """Words that point to it, in the singular. The classifier weighs them against the rest."""
    examples: tuple[str, ...] = ()


class ComplexityRecord(NamedTuple):
    """All that is known of a complexity."""

    description: str
    entry_range: tuple[int, int]
    horizon_days: tuple[int, int]


def _items(labels: tuple[str, ...], entries: str, description: str) -> Wording:
    return Wording(labels, ("I'll give you the actual {entries}", f"I'll give you the actual {entries}"), description)


def _steps(label: str, steps: str, description: str, *slots: str) -> Wording:
    endings = [*(f" {{{slot}}}" for slot in (*slots, "purpose")), ""]
    labels, promises = (tuple(start + end for end in endings) for start in (label, f"I'll give you {steps}"))
    return Wording(labels, promises, description)


SHAPES: Mapping[str, ShapeRecord] = {
    Shape.PROJECT: ShapeRecord(
        description="Steps that depend on each other and lead to a goal",
        label="Action plan",
        scheduler=Scheduler.DAG,
        groups="Work stages",
        complexities=(Complexity.COMPLEX, Complexity.MEDIUM, Complexity.MASSIVE),
        spans_time=True,
        names=Words("""
            product roadmap, action plan, project plan, launch plan, market plan, implementation plan, migration,
            launch, migration plan, rollout plan, rollout, renovation, remodel, market strategy, gtm plan,
            work plan, project timeline, development plan
        """),
        loose_names=Words("roadmap, road map"),
        ruled_out_by=Words("plan, project, project plan, action plan, steps, roadmap"),
        preset=PresetRecord(2, "plan", "Plan", False),
        items=_items(
            ("Deliverables {purpose}", "Deliverables by stage"),
            "deliverables",
            "The things themselves, in the order that they depend on each other.",
        ),
        steps=_steps("Action plan", "the steps", "The work to do, stage by stage, in the right order.", "goal"),
    ),
    Shape.SCHEDULE: ShapeRecord(
        description="The running order of an occasion or a day",
        label="Schedule",
        scheduler=Scheduler.SLOT,
        groups="Time periods",
        complexities=(Complexity.SIMPLE,),
        usually_items=True,
        spans_time=True,
        names=Words("agenda, timetable, run of show, run sheet, running order, day timeline, rundown"),
        loose_names=Words("schedule, timeline"),
        ruled_out_by=Words("schedule, agenda, timetable"),
        items=_items(
            ("Timed agenda {purpose}", "Timed agenda"),
            "agenda, slot by slot",
            "What happens, each with its time.",
        ),
        steps=_steps("Timed steps", "timed steps", "The tasks to carry out, each with its time."),
    ),
    Shape.ITINERARY: ShapeRecord(
        description="A trip laid out by day or by stop",
        label="Itinerary",
        scheduler=Scheduler.SLOT,
        groups="Journey days",
        complexities=(Complexity.MEDIUM, Complexity.SIMPLE),
        usually_items=True,
        spans_time=True,
        names=Words("""
            itinerary, itineraries, trip, vacation, getaway, tour, travel plan, trip plan, vacation plan, tour plan,
            holiday plan, honeymoon, roadtrip, city break, travel schedule, sightseeing plan
        """),
        items=_items(
            ("Day-by-day itinerary {purpose}", "Day-by-day itinerary"),
            "places and activities",
            "Where to go and what to do, by day or by stop.",
        ),
        steps=_steps(
            "Travel arrangements", "the travel arrangements", "The bookings, transfers and other logistics, by day."
        ),
    ),
    Shape.CALENDAR: ShapeRecord(
        description="What to publish or do on which date",
        label="Calendar",
        groups="Publishing buckets",
        complexities=(Complexity.MEDIUM, Complexity.COMPLEX, Complexity.MASSIVE),
        usually_items=True,
        spans_time=True,
        names=Words("""
            calendar, drip, drip campaign, email sequence, nurture sequence, welcome sequence, outreach sequence,
            follow up sequence, onboarding sequence, drip sequence, posting schedule, content plan,
            publishing schedule, sales cadence, email cadence, outreach cadence, content schedule, posting plan,
            editorial plan, editorial schedule, social media schedule, email series, welcome series, nurture series,
            onboarding series, release schedule
        """),
        loose_names=Words("sequence, cadence"),
        preset=PresetRecord(3, "calendar", "Calendar", True),
        items=_items(
            ("{pieces} on a publishing schedule", "Calendar {purpose}", "Calendar"),
            "entries, date by date",
            "The things themselves, each on its date.",
        ),
        steps=_steps("Dated steps", "dated steps", "The tasks to carry out, each on its date."),
    ),
    Shape.ROUTINE: ShapeRecord(
        description="A cycle that repeats, such as meals or workouts",
        label="Routine",
        scheduler=Scheduler.SLOT,
        groups="Cycle segments",
        complexities=(Complexity.MEDIUM, Complexity.SIMPLE),
        usually_items=True,
        spans_time=True,
        names=Words("""
            routine, regimen, regime, meal plan, workout plan, diet plan, workout, exercise plan, fitness plan,
            workout schedule, cleaning schedule, chore chart, rota, eating plan, nutrition plan, gym plan,
            workout program, exercise program, fitness program, strength program, running plan, workout split,
            meal prep plan, weekly menu, dinner plan, chore schedule, watering schedule, maintenance schedule,
            ritual, cleaning timetable, sleep schedule, feeding schedule
        """),
        items=_items(
            ("Repeating routine",),
            "routine, ready to follow",
            "The things themselves, in a cycle that repeats.",
        ),
        steps=_steps("Recurring tasks", "recurring tasks", "The tasks to repeat, and how often."),
    ),
    Shape.BUDGET: ShapeRecord(
        description="Amounts of money under categories",
        label="Budget",
        groups="Spending categories",
        content_mode=False,
        names=Words("""
            budget, cost breakdown, cost estimate, spending plan, expense breakdown, budget plan, budget breakdown,
            cash flow forecast, costing
        """),
        steps=Wording(
            ("Budget {purpose}", "Budget"), ("I'll break the money down by category",), "Amounts of money, by category."
        ),
    ),
    Shape.CURRICULUM: ShapeRecord(
        description="What to study, in order",
        label="Curriculum",
        scheduler=Scheduler.DAG,
        groups="Learning stages",
        complexities=(Complexity.MEDIUM, Complexity.COMPLEX),
        spans_time=True,
        names=Words("""
            curriculum, syllabus, lesson plan, lesson plans, study plan, learning path, online course,
            study schedule, learning plan, unit plan, course outline, scheme of work, revision plan,
            learning roadmap, teaching plan, bootcamp, study guide, course module, course plan
        """),
        loose_names=Words("course, lesson"),
        ruled_out_by=Words("curriculum, course, syllabus"),
        items=_items(
            ("Course topics",),
            "topics to study",
            "The material itself, from the basics up.",
        ),
        steps=_steps("Study plan", "a study plan", "What to study and practise, stage by stage.", "skill"),
    ),
    Shape.CHECKLIST: ShapeRecord(
        description="A flat list of things or to-dos",
        label="List of items",
        groups="A single group",
        complexities=(Complexity.SIMPLE,),
        usually_items=None,
        names=Words("""
            checklist, check list, bullet points, questionnaire, playlist, shortlist, grocery list, shopping list,
            packing list, reading list, bucket list, wish list, to do list, todo list
        """),
        loose_names=Words("list"),
        ruled_out_by=Words("checklist, list, bullet points, bullets, bulleted list"),
        preset=PresetRecord(1, "list", "List", True),
        items=_items(
            ("List of {things}", "List of {entries}", "List of ideas {purpose}", "List of items"),
            "items",
            "The things themselves, in one flat list.",
        ),
        steps=_steps("To-do list", "a to-do list", "The tasks to tick off, in one flat list."),
    ),
    Shape.COMPARISON: ShapeRecord(
        description="Choices set side by side",
        label="Comparison",
        groups="Options",
        complexities=(Complexity.SIMPLE,),
        content_mode=False,
        names=Words("""
            comparison, pros and cons, decision matrix, tradeoffs, trade offs, comparison table, comparison chart,
            advantages and disadvantages, benefits and drawbacks, benefits and downsides, upsides and downsides,
            difference, differences, pro and con list, pros and cons list, benefits and risks, side by side
        """),
        ruled_out_by=Words("comparison, compare, pros and cons"),
        steps=Wording(
            ("Comparison of {options}", "Comparison of options {purpose}", "Comparison"),
            ("I'll weigh the options side by side",),
            "The options, weighed against each other.",
        ),
    ),
    Shape.TRACKER: ShapeRecord(
        description="Entries that move from status to status",
        label="Tracker",
        groups="Status stages",
        content_mode=False,
        names=Words("""
            tracker, kanban, kanban board, log, register, tracking sheet, tracking spreadsheet, status board,
            logbook
        """),
        loose_names=Words("spreadsheet"),
        steps=Wording(
            ("Progress tracker {purpose}", "Progress tracker"),
            ("I'll set up a tracker with a status for each entry",),
            "Entries that you move from status to status.",
        ),
    ),
    Shape.DOCUMENT: ShapeRecord(
        description="A single text, such as a mail, essay or story",
        label="Document",
        groups="Sections",
        complexities=(Complexity.SIMPLE,),
        content_mode=False,
        names=Words("""
            essay, email, mail, letter, post, article, blog, story, poem, report, memo, speech, note, message,
            summary, review, description, bio, script, press release, announcement, proposal, toast, song,
            paragraph, tweet, caption, ad, resume, haiku, statement, invitation, eulogy, brief, paragraphs, sonnet,
            limerick, rap, lyrics, monologue, dialogue, apology, reply, response, notice, advertisement, ad copy,
            pitch, abstract, biography, obituary, vows, op ed, whitepaper, white paper, case study, policy, tale,
            fable, cv, testimonial, critique, sermon, synopsis, blurb, complaint, contract, agreement, scene,
            brochure, flyer, manifesto
        """),
        ruled_out_by=Words("document, essay, prose, write up"),
        steps=Wording(
            ("The {prose}, written in full", "Document"),
            ("I'll write the {prose} in full", "I'll write it out as one piece"),
            "A single text, in sections.",
        ),
    ),
}

INTENTS: Mapping[str, IntentRecord] = {
    Intent.BUILD: IntentRecord(
        description="Making software, a product or something physical",
        label="Build",
        default_shape=Shape.PROJECT,
        items=(Shape.CHECKLIST, Shape.PROJECT),
        steps=(Shape.PROJECT, Shape.SCHEDULE),
        names=Words("""
            api, backend, frontend, database, server, deploy, deployment, migration, migrate, refactor, codebase,
            code, kubernetes, docker, microservice, architecture, prototype, mvp, firmware, bug, repo, git, github,
            ci, sdk, schema, renovate, renovation, remodel, construct, construction, shed, deck, roof, fence,
            plumbing, wiring, drywall, concrete, woodworking, diy, robot, circuit, arduino, basement, install,
            sprint, feature, cloud
        """),
    ),
    Intent.LAUNCH: IntentRecord(
        description="Bringing a product or a business to market",
        label="Launch",
        default_shape=Shape.PROJECT,
        items=(Shape.CHECKLIST, Shape.CALENDAR),
        steps=(Shape.PROJECT, Shape.CALENDAR, Shape.SCHEDULE),
        names=Words("""
            launch, launching, startup, gtm, investor, kickstarter, waitlist, beta, preorder, etsy, shopify,
            founder, entrepreneur, franchise, hustle, unveil, debut, ecommerce, dropshipping, llc, positioning,
            venture
        """),
    ),
    Intent.CAMPAIGN: IntentRecord(
        description="Promotion: marketing, ads, social media, outreach and fundraising",
        label="Campaign",
        default_shape=Shape.CALENDAR,
        items=(Shape.CALENDAR, Shape.CHECKLIST),
        steps=(Shape.CALENDAR, Shape.SCHEDULE, Shape.ROUTINE),
        names=Words("""
            campaign, marketing, advertising, advertise, ad, advert, advertisement, instagram, tiktok, facebook,
            twitter, linkedin, pinterest, seo, ppc, hashtag, influencer, follower, promo, promote, promotion,
            promotional, brand, branding, slogan, tagline, fundraising, fundraiser, donor, newsletter, subscriber,
            nurture, drip, awareness, engagement, audience, reel, flyer, publicity, pr, retargeting, giveaway,
            copywriting
        """),
    ),
    Intent.PIPELINE: IntentRecord(
        description="Deals, candidates or applications that pass through stages",
        label="Pipeline",
        default_shape=Shape.PROJECT,
        items=(Shape.CHECKLIST, Shape.CALENDAR),
        steps=(Shape.PROJECT, Shape.SCHEDULE, Shape.ROUTINE),
        names=Words("""
            hiring, hire, recruit, recruiter, recruiting, recruitment, candidate, applicant, interview, interviewer,
            resume, cv, vacancy, sales, salesperson, prospect, prospecting, lead, deal, crm, quota, funnel, sdr,
            outbound, pipeline, sourcing, internship, admission, objection
        """),
    ),
    Intent.ROADMAP: IntentRecord(
        description="Strategy and direction over the long term",
        label="Roadmap",
        default_shape=Shape.PROJECT,
        items=(Shape.CHECKLIST, Shape.PROJECT),
        steps=(Shape.PROJECT, Shape.CALENDAR),
        names=Words("""
            roadmap, strategic, vision, okr, mission, transformation, expansion, succession, initiative, priority,
            decade, milestone, goal
        """),
    ),
    Intent.OPS: IntentRecord(
        description="The running of an organisation, with its admin, compliance and work mail",
        label="Operations",
        default_shape=Shape.ROUTINE,
        items=(Shape.CHECKLIST, Shape.ROUTINE, Shape.SCHEDULE, Shape.CALENDAR),
        steps=(Shape.ROUTINE, Shape.SCHEDULE, Shape.CALENDAR, Shape.CURRICULUM),
        names=Words("""
            employee, staff, coworker, colleague, manager, boss, workplace, office, hr, payroll, compliance, audit,
            policy, procedure, sop, invoice, vendor, supplier, inventory, warehouse, shift, onboarding, department,
            organization, organisation, memo, bookkeeping, procurement, management, leadership, team, customer,
            morale, productivity, resignation, gdpr, incident, workflow
        """),
    ),
    Intent.EVENT: IntentRecord(
        description="An occasion to organise, such as a party, meeting or conference",
        label="Event",
        default_shape=Shape.SCHEDULE,
        items=(Shape.CHECKLIST, Shape.SCHEDULE, Shape.ITINERARY),
        steps=(Shape.SCHEDULE, Shape.CALENDAR),
        names=Words("""
            party, wedding, conference, meeting, ceremony, reception, gala, festival, reunion, celebration,
            celebrate, guest, venue, invitation, invite, rsvp, catering, offsite, retreat, summit, hackathon,
            webinar, agenda, event, shower, banquet, funeral, graduation, bachelorette, bachelor, potluck,
            tournament, hosting, toast, attendee, keynote, decoration, bride, groom, meetup, prom
        """),
    ),
    Intent.CREATE: IntentRecord(
        description="Creative or written work, and ideas for it",
        label="Create",
        default_shape=Shape.PROJECT,
        items=(Shape.CHECKLIST, Shape.CALENDAR, Shape.CURRICULUM),
        steps=(Shape.PROJECT, Shape.CALENDAR, Shape.ROUTINE, Shape.SCHEDULE, Shape.CURRICULUM),
        names=Words("""
            poem, poetry, story, novel, essay, blog, article, song, lyric, haiku, sonnet, limerick, rap, screenplay,
            script, fiction, character, plot, chapter, memoir, comic, villain, protagonist, dialogue, monologue,
            joke, riddle, tale, fable, rhyme, episode, dnd, narrative, writing, illustration, album
        """),
    ),
    Intent.LEARN: IntentRecord(
        description="Studying or teaching a subject or a skill",
        label="Learn",
        default_shape=Shape.CURRICULUM,
        items=(Shape.CHECKLIST, Shape.CURRICULUM, Shape.SCHEDULE, Shape.ROUTINE, Shape.CALENDAR),
        steps=(Shape.CURRICULUM, Shape.ROUTINE, Shape.SCHEDULE, Shape.CALENDAR),
        names=Words("""
            learn, learning, study, studying, teach, teaching, lesson, curriculum, syllabus, course, exam, quiz,
            student, grader, classroom, homework, tutor, certification, revision, fluent, fluency, semester,
            flashcard, textbook, math, algebra, calculus, grammar, vocabulary, physics, chemistry, pupil, lecture,
            skill, master, worksheet
        """),
    ),
    Intent.RESEARCH: IntentRecord(
        description="Looking into something, or choosing among options",
        label="Research",
        default_shape=Shape.COMPARISON,
        items=(Shape.CHECKLIST,),
        steps=(Shape.COMPARISON, Shape.SCHEDULE),
        names=Words("""
            compare, comparison, vs, pro, con, advantage, disadvantage, difference, tradeoff, evaluate, investigate,
            research, analysis, analyze, analyse, hypothesis, hypotheses, survey, literature, competitor,
            alternative, buy, laptop, smartphone, headphone, benchmark, better, top
        """),
    ),
    Intent.TRAVEL: IntentRecord(
        description="Journeys, and where to go",
        label="Travel",
        default_shape=Shape.ITINERARY,
        items=(Shape.ITINERARY, Shape.CHECKLIST, Shape.SCHEDULE),
        steps=(Shape.ITINERARY, Shape.SCHEDULE, Shape.CALENDAR),
        names=Words("""
            trip, travel, traveling, travelling, traveler, itinerary, vacation, visit, visiting, tour, tourist,
            sightseeing, destination, flight, airline, airport, hotel, hostel, resort, cruise, backpacking, camping,
            campsite, honeymoon, getaway, attraction, landmark, passport, visa, luggage, suitcase, packing, layover,
            beach, island, safari, hike, trek, abroad, sight, roadtrip
        """),
    ),
    Intent.PERSONAL: IntentRecord(
        description="Private life, from food, health and home to money and leisure",
        label="Personal",
        default_shape=Shape.ROUTINE,
        items=(Shape.CHECKLIST, Shape.ROUTINE, Shape.SCHEDULE, Shape.CALENDAR),
        steps=(Shape.ROUTINE, Shape.SCHEDULE, Shape.CALENDAR),
        names=Words("""
            recipe, meal, dinner, breakfast, lunch, snack, cook, cooking, bake, baking, diet, grocery, workout,
            exercise, gym, fitness, yoga, muscle, weight, sleep, stress, anxiety, habit, meditation, skincare, wife,
            husband, girlfriend, boyfriend, mom, dad, daughter, son, toddler, baby, friend, neighbor, landlord,
            household, apartment, chore, cleaning, laundry, debt, saving, retirement, mortgage, gift, hobby, movie,
            tv, netflix, dog, cat, puppy, pet, wardrobe, outfit, costume, dating, healthy, marathon, personal,
            family, playlist, audiobook, binge, declutter, career
        """),
    ),
}

COMPLEXITIES: Mapping[Complexity, ComplexityRecord] = {
    Complexity.SIMPLE: ComplexityRecord("Done in one sitting, with about 15 entries at most", (1, 15), (0, 1)),
    Complexity.MEDIUM: ComplexityRecord("Takes days or a few weeks", (10, 40), (2, 30)),
    Complexity.COMPLEX: ComplexityRecord("Takes months, or has several workstreams", (30, 100), (30, 365)),
    Complexity.MASSIVE: ComplexityRecord("Takes at least a year, or several teams", (80, 300), (365, 1825)),
}

COMMON_STEPS = (Shape.PROJECT, Shape.CHECKLIST, Shape.BUDGET, Shape.COMPARISON, Shape.TRACKER, Shape.DOCUMENT)
"""The shapes that end every intent's `steps`."""
