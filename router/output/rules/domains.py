"""Words that point to an intent. They are features for the classifier, which weighs them against the rest."""

from router.output.catalog import Intent
from router.text.word_lists import Words

# Singular only: the plurals are added below.
_DOMAINS = {
    Intent.BUILD: Words("""
        api, backend, frontend, database, server, deploy, deployment, migration, migrate, refactor, codebase, code,
        kubernetes, docker, microservice, architecture, prototype, mvp, firmware, bug, repo, git, github, ci, sdk,
        schema, renovate, renovation, remodel, construct, construction, shed, deck, roof, fence, plumbing, wiring,
        drywall, concrete, woodworking, diy, robot, circuit, arduino, basement, install, sprint, feature, cloud
    """),
    Intent.LAUNCH: Words("""
        launch, launching, startup, gtm, investor, kickstarter, waitlist, beta, preorder, etsy, shopify, founder,
        entrepreneur, franchise, hustle, unveil, debut, ecommerce, dropshipping, llc, positioning, venture
    """),
    Intent.CAMPAIGN: Words("""
        campaign, marketing, advertising, advertise, ad, advert, advertisement, instagram, tiktok, facebook,
        twitter, linkedin, pinterest, seo, ppc, hashtag, influencer, follower, promo, promote, promotion,
        promotional, brand, branding, slogan, tagline, fundraising, fundraiser, donor, newsletter, subscriber,
        nurture, drip, awareness, engagement, audience, reel, flyer, publicity, pr, retargeting, giveaway,
        copywriting
    """),
    Intent.PIPELINE: Words("""
        hiring, hire, recruit, recruiter, recruiting, recruitment, candidate, applicant, interview, interviewer,
        resume, cv, vacancy, sales, salesperson, prospect, prospecting, lead, deal, crm, quota, funnel, sdr,
        outbound, pipeline, sourcing, internship, admission, objection
    """),
    Intent.ROADMAP: Words("""
        roadmap, strategic, vision, okr, mission, transformation, expansion, succession, initiative, priority,
        decade, milestone, goal
    """),
    Intent.OPS: Words("""
        employee, staff, coworker, colleague, manager, boss, workplace, office, hr, payroll, compliance, audit,
        policy, procedure, sop, invoice, vendor, supplier, inventory, warehouse, shift, onboarding, department,
        organization, organisation, memo, bookkeeping, procurement, management, leadership, team, customer, morale,
        productivity, resignation, gdpr, incident, workflow
    """),
    Intent.EVENT: Words("""
        party, wedding, conference, meeting, ceremony, reception, gala, festival, reunion, celebration, celebrate,
        guest, venue, invitation, invite, rsvp, catering, offsite, retreat, summit, hackathon, webinar, agenda,
        event, shower, banquet, funeral, graduation, bachelorette, bachelor, potluck, tournament, hosting, toast,
        attendee, keynote, decoration, bride, groom, meetup, prom
    """),
    Intent.CREATE: Words("""
        poem, poetry, story, novel, essay, blog, article, song, lyric, haiku, sonnet, limerick, rap, screenplay,
        script, fiction, character, plot, chapter, memoir, comic, villain, protagonist, dialogue, monologue, joke,
        riddle, tale, fable, rhyme, episode, dnd, narrative, writing, illustration, album
    """),
    Intent.LEARN: Words("""
        learn, learning, study, studying, teach, teaching, lesson, curriculum, syllabus, course, exam, quiz,
        student, grader, classroom, homework, tutor, certification, revision, fluent, fluency, semester, flashcard,
        textbook, math, algebra, calculus, grammar, vocabulary, physics, chemistry, pupil, lecture, skill, master,
        worksheet
    """),
    Intent.RESEARCH: Words("""
        compare, comparison, vs, pro, con, advantage, disadvantage, difference, tradeoff, evaluate, investigate,
        research, analysis, analyze, analyse, hypothesis, hypotheses, survey, literature, competitor, alternative,
        buy, laptop, smartphone, headphone, benchmark, better, top
    """),
    Intent.TRAVEL: Words("""
        trip, travel, traveling, travelling, traveler, itinerary, vacation, visit, visiting, tour, tourist,
        sightseeing, destination, flight, airline, airport, hotel, hostel, resort, cruise, backpacking, camping,
        campsite, honeymoon, getaway, attraction, landmark, passport, visa, luggage, suitcase, packing, layover,
        beach, island, safari, hike, trek, abroad, sight, roadtrip
    """),
    Intent.PERSONAL: Words("""
        recipe, meal, dinner, breakfast, lunch, snack, cook, cooking, bake, baking, diet, grocery, workout,
        exercise, gym, fitness, yoga, muscle, weight, sleep, stress, anxiety, habit, meditation, skincare, wife,
        husband, girlfriend, boyfriend, mom, dad, daughter, son, toddler, baby, friend, neighbor, landlord,
        household, apartment, chore, cleaning, laundry, debt, saving, retirement, mortgage, gift, hobby, movie, tv,
        netflix, dog, cat, puppy, pet, wardrobe, outfit, costume, dating, healthy, marathon, personal, family,
        playlist, audiobook, binge, declutter, career
    """),
}


def _plural(word: str) -> str:
    if word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "ch", "sh", "x")) else "s")


DOMAIN_OF = {
    form: f"domain {intent}" for intent, words in _DOMAINS.items() for word in words for form in (word, _plural(word))
}
"""Each word's feature."""
