from router import PRESETS, Complexity, Intent, Shape


def test_a_front_end_gets_the_labels_presets_and_matrix_without_a_token(serve):
    catalog = serve(token="s3cret").get("/v1/catalog").json()
    for name, labels in (("shapes", Shape), ("intents", Intent), ("complexities", Complexity)):
        listed = [(each["value"], each["label"], each["description"]) for each in catalog[name]]
        assert listed == [(each, each.label, each.description) for each in labels]
    assert catalog["presets"] == [preset.model_dump() for preset in PRESETS]
    assert catalog["matrix"]["research"] == {
        "items": ["checklist"],
        "steps": ["comparison", "schedule", "project", "checklist", "budget", "tracker", "document"],
    }
