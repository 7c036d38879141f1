import pickle
import re

import pytest
import yaml
from typer.testing import CliRunner

from router import PRESETS, Catalog, ConfigError, Intent, Router, Shape
from router.cli.app import app
from tests.support.catalogs import STUDIO
from tests.support.terminal import printed, run

NEW = {"description": "Something new"}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "catalog.yaml"
    path.write_text(yaml.safe_dump(STUDIO))
    return path


def suited(catalog, intent):
    return {reading.shape for reading in catalog.rows[intent]}


def test_the_default_has_the_built_in_labels():
    catalog = Router().catalog
    assert catalog is Catalog.default()
    assert (list(catalog.shapes), list(catalog.intents), catalog.presets) == (list(Shape), list(Intent), PRESETS)


def test_a_dict_a_file_a_catalog_and_the_setting_are_the_same(file, monkeypatch):
    monkeypatch.setenv("ROUTER_CATALOG", str(file))
    routers = [Router.from_env(), *(Router(catalog=given) for given in (STUDIO, file, str(file), Catalog(STUDIO)))]
    assert all(router.catalog == Catalog(STUDIO) != Catalog.default() for router in routers)


def test_the_printed_catalog_reads_back_as_itself(file):
    for flags, catalog in (([], Catalog.default()), (["--catalog", file], Catalog(file))):
        again = Catalog(yaml.safe_load(run("catalog", *flags).stdout))
        assert (again, again.rows, again.shapes) == (catalog, catalog.rows, catalog.shapes)


def test_accents_read_back_from_an_ascii_terminal(file):
    file.write_text("shapes: {menu: {description: A café menu}}", "utf-8")
    text = CliRunner(charset="ascii").invoke(app, ["catalog", "--catalog", str(file)]).stdout
    assert Catalog(yaml.safe_load(text)).shapes["menu"].description == "A café menu"


def test_the_flag_gives_a_command_the_catalog(file):
    assert printed("classify", "a poem", "--catalog", file, "--shape", "Storyboard")["groups"] == "Scenes"


def test_a_pickled_router_needs_no_file(file):
    pickled = pickle.dumps(Router(catalog=file))
    file.unlink()
    output = pickle.loads(pickled).classify_sync("a storyboard for our launch video")
    assert pickle.loads(pickle.dumps(output)).proposal().confirm().shape == "storyboard"


def test_a_new_shape_suits_every_intent_until_a_cell_names_it():
    catalog = Catalog(STUDIO)
    assert all("storyboard" in suited(catalog, intent) for intent in catalog.intents)
    assert [intent for intent in catalog.intents if "seating_plan" in suited(catalog, intent)] == ["event", "gardening"]
    assert suited(catalog, "gardening") == set(catalog.shapes)


def test_a_cell_replaces_its_own_half_of_a_row():
    before, after = Catalog.default().rows["event"], Catalog(STUDIO).rows["event"]
    assert [shape for shape, items in after if items] == ["seating_plan", "checklist", "schedule", "storyboard"]
    assert [each for each in after if not each.content_mode] == [
        each for each in before if not each.content_mode and each.shape != "tracker"
    ]


def test_an_intent_whose_default_is_removed_takes_its_preferred_shape():
    assert Catalog({"shapes": {"routine": None}}).intents["personal"].default_shape == "checklist"


def test_a_changed_built_in_shape_keeps_the_rest_of_its_record():
    router = Router(catalog={"shapes": {"project": {"label": "Game plan", "groups": "Sprints"}}})
    output = router.classify_sync("Make an action plan to open a bakery")
    assert (output.shape is Shape.PROJECT, output.groups, output.scheduler) == (True, "Sprints", "DAG")
    assert output.proposal().event()["data"]["shape_label"] == "Game plan"
    assert {preset.value: preset.label for preset in router.catalog.presets}["plan"] == "Game plan"


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"shape": {}}, "shape: unknown key; use any of: shapes, intents, matrix"),
        ({"shapes": {"map": {**NEW, "colour": 1}}}, "shapes.map.colour: unknown key; use any of: description,"),
        ({"shapes": {"map": {"names": ["map"]}}}, "shapes.map: a new one needs a description"),
        ({"shapes": {"traker": None}}, "shapes.traker: a new one needs a description, and only these can be changed"),
        ({"shapes": {"Mind Map": NEW}}, "shapes.Mind Map: a name is up to 40 of a-z"),
        ({"shapes": {"list": NEW}}, "shapes.list: output_as already has that value"),
        ({"shapes": {"map": {"description": " "}}}, "shapes.map.description: it holds no word"),
        ({"shapes": {"map": {**NEW, "names": "map"}}}, "shapes.map.names: it must be a list"),
        ({"shapes": {"map": {**NEW, "names": ["map", 404]}}}, "shapes.map.names[1]: it must be text"),
        ({"shapes": {"map": {**NEW, "content_mode": "items"}}}, "shapes.map.content_mode: it must be true, false"),
        ({"shapes": ["map"]}, "shapes: it must be a mapping"),
        ({"shapes": dict.fromkeys(Shape)}, "shapes: all are removed"),
        (
            {"shapes": {"map": {**NEW, "names": ["mind map"]}, "tree": {**NEW, "names": ["Mind-map"]}}},
            "shapes.tree.names: 'mind-map' is claimed twice, also by shapes.map",
        ),
        ({"shapes": {"map": {**NEW, "names": ["itinerary"]}}}, "claimed twice, also by shapes.itinerary"),
        ({"matrix": {"lern": {}}}, "matrix.lern: unknown intent"),
        ({"matrix": {"learn": {"item": []}}}, "matrix.learn.item: unknown key; use any of: items, steps"),
        ({"matrix": {"learn": {"items": ["map"]}}}, "matrix.learn.items: unknown shape 'map'"),
        ({"matrix": {"learn": {"items": ["budget"]}}}, "matrix.learn.items: the content_mode of budget forbids items"),
        ({"shapes": {"routine": None}, "matrix": {"ops": {"steps": ["routine"]}}}, "ops.steps: removed shape"),
        ({"intents": {"sport": {**NEW, "default_shape": "map"}}}, "intents.sport.default_shape: unknown shape 'map'"),
        ({"intents": {"build": {"default_shape": "routine"}}}, "intents.build.default_shape: matrix.build forbids"),
        ({"matrix": {"travel": {"items": [], "steps": []}}}, "intents.travel.default_shape: matrix.travel forbids"),
        (7, "catalog must be a Catalog, a dict or the path of a YAML file"),
    ],
)
def test_a_bad_catalog_names_the_place(definition, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        Router(catalog=definition)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found nothing"),
        ("shapes:\n  map: {description: a}\n  map: {description: b}\n", "line 3: the key 'map' is there twice"),
        ("shapes:\n  map: [\n", "line 3: not valid YAML"),
        ("shapes: !!python/name:os.getcwd\n", "line 1: not valid YAML"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(file, text, message):
    file.write_text(text)
    result = run("catalog", "--catalog", file.name)
    assert (result.exit_code, "catalog.yaml: " in result.stderr, message in result.stderr) == (2, True, True)


def test_text_that_a_hash_cuts_short_is_warned_of(file, caplog):
    lines = ["description: Cards  # required", "content_mode: true # forced", "examples:", "- 'top #1'", "- order #44"]
    file.write_text("shapes:\n  cards:\n" + "".join(f"    {line}\n" for line in lines))
    Catalog(file)
    (warning,) = caplog.messages
    assert "line 7: 'order' is cut short, as YAML takes '#44' for a comment" in warning


@pytest.mark.parametrize("command", ["classify", "batch"])
def test_standard_input_cannot_hold_the_catalog_and_the_text(command):
    result = run(command, "-", "--catalog", "-", stdin="shapes: {tracker: null}\n")
    assert (result.exit_code, "or the catalog, not both" in result.stderr) == (2, True)


@pytest.mark.parametrize(("call", "status"), [("route", 2), ("classify", 2), ("triage", 0)])
def test_outputs_are_resumed_under_their_own_catalog_only(file, call, status):
    batch, rows = ["batch", "-", "--out", "out.jsonl", "--call", call, "--resume"], "a storyboard\na shot list\n"
    run(*batch, "--catalog", file, stdin="a storyboard\n")
    assert "Resuming after 1 row" in run(*batch, "--catalog", file, stdin=rows).stderr
    assert run(*batch, stdin=rows).exit_code == status


def test_a_scheduler_may_be_in_any_case():
    assert Catalog({"shapes": {"cards": NEW | {"scheduler": "slot"}}}).shapes["cards"].scheduler == "SLOT"
