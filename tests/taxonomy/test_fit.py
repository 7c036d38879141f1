import os
import re
import subprocess
import sys
from enum import StrEnum

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from router import ConfigError, InputError, Router, Taxonomy
from router.classifier.fit import quantised
from router.classifier.model import add_up
from router.classifier.softmax_solver import solve
from router.taxonomy.definition import Example
from router.taxonomy.taxonomy import refitted, taxonomy_threshold, with_threshold
from tests.support.shop import EXAMPLES, THINGS

choose = Router().choose_sync


def test_the_same_examples_give_the_same_file_in_any_process(tmp_path):
    program = (
        "import sys; from router import Taxonomy; from tests.support.shop import EXAMPLES;"
        "Taxonomy.fit({label: set(own) for label, own in EXAMPLES.items()}).save(sys.argv[1])"
    )
    for seed in "12":
        environment = {**os.environ, "PYTHONHASHSEED": seed, "OMP_NUM_THREADS": seed}
        root = __file__.rpartition("tests")[0]
        subprocess.run([sys.executable, "-c", program, tmp_path / seed], env=environment, cwd=root, check=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_the_solver_finds_scikit_learns_weights():
    dice = np.random.default_rng(0)
    design, targets = dice.normal(size=(60, 200)).astype(np.float32) / 14, np.arange(60) % 4
    weights = dice.uniform(0.5, 2, 60).astype(np.float32)
    reference = LogisticRegression(C=10, fit_intercept=False, tol=1e-8).fit(design, targets, sample_weight=weights)
    assert solve(design, targets, 4, weights, 10) == pytest.approx(reference.coef_.T, abs=0.05)


@pytest.mark.parametrize(("rows", "classes"), [(1, 2), (40, 7), (900, 151)])
def test_sums_in_whole_numbers_match_floating_point(rows, classes):
    dice = np.random.default_rng(0)
    weights = [dice.integers(-127, 128, (rows, classes)) / 127, np.ones((rows, classes))]
    weights[0][0, 0] = 1
    tables = [quantised(list(map(str, range(rows))), own, "sum") for own in weights]
    logits = add_up([term for table in tables for term in table.terms(table.keys, 0.5)], classes)
    assert logits == pytest.approx(0.5 * sum(weights).sum(axis=0), abs=1e-9)


def test_progress_counts_up_to_its_total():
    steps = []
    Taxonomy.fit(EXAMPLES, on_progress=lambda *step: steps.append(step))
    total = steps[0][1]
    assert steps == [(done, total) for done in range(total + 1)]


def test_the_threshold_is_set_only_where_the_lower_bound_reaches_the_precision(shop):
    assert (shop.report.held_out, shop.report.accuracy, shop.report.precision) == (75, 1, 1)
    assert shop.report.threshold is not None
    # 75 right of 75 cannot show 99%.
    strict = Taxonomy.fit(EXAMPLES, precision=0.99)
    assert strict.report.threshold is None
    assert "99% precision" in strict.report.warnings[0]
    assert not choose(strict, "please refund the money for my toaster").confident


def test_repeating_examples_earns_no_confidence():
    taxonomy = Taxonomy.fit({label: own[:2] * 40 for label, own in EXAMPLES.items()})
    assert (taxonomy.report.examples, taxonomy.report.threshold) == (6, None)


def test_weak_labels_and_confused_pairs_are_reported():
    refunds = EXAMPLES["refund"]
    report = Taxonomy.fit({**EXAMPLES, "refund": refunds[::2], "repay": refunds[1::2], "hats": ["a top hat"]}).report
    assert {label.label for label in report.weak} == {"refund", "repay", "hats"}
    (pair,) = report.confused
    assert (pair.labels, pair.example in refunds) == (("refund", "repay"), True)


def test_what_the_caller_cannot_have_meant_is_reported():
    examples = {"refund": ["Money back!", "???"], "Refund": ["money back"], "late": ["it is late, RMA-1"]}
    taxonomy = Taxonomy.fit(examples, patterns={"refund": r"RMA-\d"}, threshold=0)
    assert taxonomy.report.warnings == (
        "'Money back!' is an example of both 'refund' and 'Refund'.",
        "'refund' and 'Refund' are two labels, though they are spelled alike.",
        "'???' holds no words once it is cleaned, so it teaches nothing.",
        "A pattern of 'refund' matches 'it is late, RMA-1', an example of 'late'.",
    )
    assert not choose(taxonomy, "money back").confident


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("labels", [["refund"], ["refund", "shipping"]])
def test_a_tiny_taxonomy_guesses_sensibly_and_is_unsure(labels, count):
    taxonomy = Taxonomy.fit({label: EXAMPLES[label][::5][:count] for label in labels})
    choice = choose(taxonomy, "could I have my money back")
    assert (choice.label, choice.confident) == ("refund", False)
    assert choice.confidence < 0.9
    assert choose(taxonomy, "Tell me a joke about giraffes").label is None


def test_the_caller_can_set_the_threshold():
    taxonomy = Taxonomy.fit({label: own[::5] for label, own in EXAMPLES.items()}, threshold=0.5)
    assert choose(taxonomy, "please refund my money").confident


def test_another_threshold_chooses_as_a_refit_would_and_leaves_the_original_alone():
    examples, text = {label: own[::5] for label, own in EXAMPLES.items()}, "please refund my money"
    taxonomy = Taxonomy.fit(examples)
    assert choose(with_threshold(taxonomy, 0.5), text) == choose(Taxonomy.fit(examples, threshold=0.5), text)
    assert (taxonomy_threshold(taxonomy), choose(taxonomy, text).confident) == (None, False)


def test_a_word_that_no_example_has_counts_by_its_meaning():
    taxonomy = Taxonomy.fit({"a": ["my dog is ill", "food for a cat"], "b": ["my car is broken", "tyres for a truck"]})
    assert [choose(taxonomy, text).label for text in ("puppy kitten", "vehicle automobile")] == ["a", "b"]


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        (["Ich möchte mein Geld zurück", "Bitte erstatten"], ["Wo ist mein Paket?"], "geld zuruck bitte"),
        (["верните мои деньги", "хочу возврат"], ["где моя посылка"], "Верните деньги за заказ"),
        (["我要退款", "请把钱退给我"], ["我的包裹在哪里"], "可以退款吗"),
        (["मुझे पैसे वापस चाहिए"], ["मेरा पार्सल कहाँ है"], "पैसे वापस करो"),
        (["أريد استرداد أموالي"], ["أين طلبي"], "استرداد أموالي من فضلك"),
    ],
)
def test_examples_may_be_in_any_language(first, second, text):
    assert choose(Taxonomy.fit({"a": first, "b": second}), text).label == "a"


def test_out_of_scope_examples_teach_what_is_near_but_not_ours():
    frames = ("Does the tax office refund tax on a {}?", "Claim a tax rebate for the {}", "Is {} tax refunded?")
    near = [frame.format(thing) for frame in frames for thing in THINGS]
    text = "will the tax office refund the tax on my car"
    assert choose(Taxonomy.fit(EXAMPLES), text).label == "refund"
    choice = choose(Taxonomy.fit(EXAMPLES, out_of_scope=near, precision=0.8), text)
    assert (choice.label, choice.confident, choice.alternatives[0].label) == (None, True, "refund")


def test_pairs_enums_and_compiled_patterns_are_accepted():
    Topic = StrEnum("Topic", ["refund"])
    pairs = [("money back", Topic.refund), ("hello", None)]
    taxonomy = Taxonomy.fit(pairs, patterns={"late": re.compile("^late$", re.M)})
    assert [(label, type(label)) for label in taxonomy.labels] == [("refund", str), ("late", str)]
    assert [choose(taxonomy, text).label for text in ("so\nLATE\nagain", "Hello!")] == ["late", None]


def test_fitting_again_keeps_the_options_and_weighs_the_new_rows(tmp_path):
    Taxonomy.fit(EXAMPLES, patterns={"refund": "RMA"}, precision=0.9).save(tmp_path / "shop")
    taxonomy = Taxonomy.load(tmp_path / "shop")
    for heavy, light in (("refund", "account"), ("account", "refund")):
        again = refitted(taxonomy, [Example("zorp blick", heavy, 0.9), Example("zorp blick", light, 0.1)])
        choice = choose(again, "zorp blick")
        assert (choice.label, choice.source) == (heavy, "classifier")
    assert (again.report.examples, again.report.wanted_precision, choose(again, "RMA").source) == (77, 0.9, "rules")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"examples": {}}, InputError, "at least one label"),
        ({"examples": {"a": [" "]}}, InputError, "'a' needs an example, a description or a pattern"),
        ({"examples": {"a": [3]}}, InputError, "an example of 'a'"),
        ({"examples": {"": ["x"]}}, InputError, "a label must be a string"),
        ({"examples": ["just", "texts"]}, InputError, "pairs"),
        ({"descriptions": {"a": 3}}, InputError, "description of 'a'"),
        ({"patterns": {"a": "("}}, ConfigError, "'a' has a bad regular expression"),
        ({"patterns": {"a": "x|"}}, ConfigError, "matches empty text"),
        ({"precision": 95}, ConfigError, "such as 0.95"),
        ({"threshold": float("nan")}, ConfigError, "threshold"),
        ({"encoder": 3}, ConfigError, "encoder must be"),
    ],
)
def test_a_bad_definition_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        Taxonomy.fit(**{"examples": {"a": ["x"]}, **arguments})
