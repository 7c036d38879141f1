import pytest
from fastapi.openapi.models import OpenAPI
from jsonschema import Draft202012Validator

from router.arguments import ARGUMENT_NAMES
from tests.support.serving import events

TEXT = "Write 10 blogs for my site"


def validator(document, schema):
    return Draft202012Validator({**schema, "components": document["components"]})


def request_validator(document, path):
    return validator(document, document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"])


def test_the_document_is_openapi_and_lists_what_is_served(client, serve, taxonomy):
    document = client.get("/openapi.json").json()
    OpenAPI.model_validate(document)
    for schema in document["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    posts = {f"/v1/{name}" for name in ("route", "triage", "classify", "events", "propose", "confirm")}
    assert set(document["paths"]) == {*posts, "/", "/healthz", "/metrics", "/openapi.json", "/v1/catalog"}
    assert "/v1/choose" in serve(taxonomy=taxonomy).get("/openapi.json").json()["paths"]


def test_each_body_has_the_librarys_arguments(serve, taxonomy):
    schemas = serve(taxonomy=taxonomy).get("/openapi.json").json()["components"]["schemas"]
    for call, names in ARGUMENT_NAMES.items():
        schema = schemas[f"{call.title()}Request"]
        assert (set(schema["properties"]), schema["required"]) == ({"text", *names}, ["text"])


def test_the_token_is_required_only_where_it_is_checked(client, serve):
    document = serve(token="s3cret").get("/openapi.json").json()
    assert document["components"]["securitySchemes"]["bearer"]["scheme"] == "bearer"
    assert document["paths"]["/v1/route"]["post"]["security"] == [{"bearer": []}]
    assert "security" not in document["paths"]["/healthz"]["get"]
    assert {} in client.get("/openapi.json").json()["paths"]["/v1/route"]["post"]["security"]


def test_real_replies_fit_their_schemas(serve, taxonomy):
    client = serve(taxonomy=taxonomy, token="s3cret")
    document = client.get("/openapi.json").json()

    def post(path, body, status=200, **headers):
        reply = client.post(path, json=body, headers={"authorization": "Bearer s3cret", **headers})
        assert reply.status_code == status
        content = document["paths"][path]["post"]["responses"][str(status)]["content"]
        validator(document, content[reply.headers["content-type"]]["schema"]).validate(reply.json())
        assert status != 200 or request_validator(document, path).is_valid(body)
        return reply.json()

    post("/v1/route", {"text": "hello"})
    post("/v1/route", {"text": TEXT})
    for call in ("triage", "classify", "choose"):
        event = post("/v1/propose", {"decision": post(f"/v1/{call}", {"text": TEXT})})
        post("/v1/confirm", {"proposal": event, "choice": 1})
    post("/v1/route", {"text": TEXT}, 401, authorization="Bearer wrong")
    post("/v1/route", {"text": TEXT}, 403, origin="null")
    post("/v1/route", {"text": "a" * 9_000_000}, 413)
    post("/v1/events", {"text": 7}, 422)

    stream = events(client.post("/v1/events", json={"text": TEXT}, headers={"authorization": "Bearer s3cret"}).text)
    schemas = document["components"]["schemas"]
    validator(document, schemas["Route"]).validate(stream[0][1])
    validator(document, schemas["Proposal"]).validate({"type": stream[-1][0], "data": stream[-1][1]})


@pytest.mark.parametrize(
    "fields",
    [
        *({"text": text} for text in ("", ["a", {"type": "image"}], None, [{}], {"type": "text"})),
        *({"history": history} for history in (None, [{"role": "tool", "id": 1}], [{}], {})),
        *({"output_as": value} for value in ("list", "checklist", None, "poem")),
        *({"deadline": deadline} for deadline in (300, 300.5, 0, None)),
        *({"shapes": shapes} for shapes in (["budget"], [], "budget")),
        {"page": [1]},
        {"labels": ["a"]},
    ],
    ids=str,
)
def test_the_schema_and_the_server_accept_the_same_bodies(client, fields):
    body = {"text": TEXT, **fields}
    described = request_validator(client.get("/openapi.json").json(), "/v1/route")
    assert client.post("/v1/route", json=body).status_code == (200 if described.is_valid(body) else 422)
