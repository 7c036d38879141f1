import pytest

from router import Router, Taxonomy

EXAMPLES = {
    "well": ["I am well", "I am very well", "feeling well today", "I am fine", "doing great", "not feeling bad"],
    "liked": ["I like it", "I really like this", "I like that a lot", "love it"],
    "cancel": ["cancel my order", "I want to cancel the order", "please cancel it", "cancel this purchase"],
    "late": ["my parcel has not arrived", "the parcel hasn't arrived yet", "it never came", "where is my parcel"],
}


@pytest.fixture(scope="module", params=["fitted", "stored"])
def taxonomy(request, tmp_path_factory):
    fitted, path = Taxonomy.fit(EXAMPLES, threshold=0.6), tmp_path_factory.mktemp("negation") / "a.taxonomy"
    fitted.save(path)
    return fitted if request.param == "fitted" else Taxonomy.load(path)


@pytest.mark.parametrize(
    "text",
    [
        "I am not well",
        "I’m not so well",
        "I am not feeling well today",
        "I am no longer doing great",
        "I don't like it",
        "please do not cancel my order",
        "I never asked you to cancel the order",
        "my parcel has arrived",
    ],
)
def test_the_opposite_of_a_labels_examples_is_unsure(taxonomy, text):
    choice = Router().choose_sync(taxonomy, text)
    assert not choice.confident
    assert choice.confidence < 0.6
    assert "negation" in choice.reasoning


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("I am well today", "well"),
        ("no I am well", "well"),
        ("my parcel still has not arrived", "late"),
        ("my parcel was not delivered", "late"),
        ("I don't know how to cancel my order", "cancel"),
        ("It does not fit, so cancel my order", "cancel"),
    ],
)
def test_a_negation_that_turns_nothing_around_stays_sure(taxonomy, text, label):
    choice = Router().choose_sync(taxonomy, text)
    assert (choice.label, choice.confident) == (label, True)
