import pytest

from examples.engine import CATALOG, create_engine
from router import Router, Shape
from tests.support.serving import events, serving


@pytest.fixture(scope="module")
def engine():
    with serving(create_engine(Router(catalog=CATALOG))) as client:
        yield client


def groups(stream):
    return [data for name, data in stream if name == "group"]


def test_it_pauses_on_two_readings_and_resumes_with_the_persons_choice(engine):
    [(name, proposal)] = events(engine.post("/generate", json={"prompt": "Write 10 blogs for my site"}).text)
    assert name == "classification_proposal"

    titles = events(engine.post("/resume", json={"proposal": proposal, "choice": 0}).text)
    assert groups(titles) == [{"id": 1, "entries": 10}]

    plan = events(engine.post("/resume", json={"proposal": proposal, "choice": 1}).text)
    assert (plan[0][1]["scheduler"], plan[0][1]["source"], plan[-1][0]) == ("DAG", "user", "done")
    assert [group["depends_on"] for group in groups(plan)] == [[], [1], [2], [3]]
    assert sum(group["entries"] for group in groups(plan)) == 10


def test_a_follow_up_revises_the_result(engine):
    first = events(engine.post("/generate", json={"prompt": "Write 10 blogs on AI safety"}).text)
    second = events(engine.post("/generate", json={"prompt": "make it 20", "previous": first[-1][1]}).text)
    assert (second[0][1]["revises"], second[0][1]["title"]) == (True, first[0][1]["title"])
    assert groups(second) == [{"id": 1, "entries": 20}]
    assert engine.post("/generate", json={"prompt": "make it 20", "previous": {}}).status_code == 422


def test_its_own_shape_is_recognised_and_laid_out(engine):
    stream = events(engine.post("/generate", json={"prompt": "a storyboard for our advert"}).text)
    assert (stream[0][1]["shape"], stream[0][1]["groups"], len(groups(stream))) == ("storyboard", "Scenes", 5)


def test_a_trip_gets_a_slot_for_each_day():
    with serving(create_engine(Router(ask="never"))) as engine:
        reply = engine.post("/generate", json={"prompt": "Plan a 3 day trip to Lisbon", "output_as": "itinerary"})
    assert [group["slot"]["day"] for group in groups(events(reply.text))] == [1, 2, 3]


def test_every_shape_is_laid_out():
    with serving(create_engine(Router(ask="never"))) as engine:
        for shape in Shape:
            stream = events(engine.post("/generate", json={"prompt": "our next year", "output_as": shape}).text)
            assert (stream[0][1]["shape"], stream[0][1]["groups"]) == (shape, shape.groups)
            assert min(group["entries"] for group in groups(stream)) >= 1


def test_a_turns_proposal_is_refused(engine):
    proposal = Router().triage_sync("add a button").proposal().event()
    assert engine.post("/resume", json={"proposal": proposal, "choice": 0}).status_code == 422
