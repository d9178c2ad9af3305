import re

import pytest
from jsonschema_rs import Draft202012Validator

from app.api.problems import STATUSES
from app.main import app
from tests.support.client import ok

DOCUMENT = app.openapi()
SCHEMAS = DOCUMENT["components"]["schemas"]
ROUTES = {
    one["operationId"]: (method, path, one)
    for path in DOCUMENT["paths"]
    for method, one in DOCUMENT["paths"][path].items()
}
OPERATIONS = {name: operation for name, (_, _, operation) in ROUTES.items()}
BODIES = {
    name: one["requestBody"]["content"]["application/json"] for name, one in OPERATIONS.items() if "requestBody" in one
}


def validate(value, schema):
    Draft202012Validator({**schema, "components": DOCUMENT["components"]}, validate_formats=True).validate(value)


def named(name):
    return {"$ref": f"#/components/schemas/{name}"}


def members(union):
    return {tag: reference.rpartition("/")[2] for tag, reference in SCHEMAS[union]["discriminator"]["mapping"].items()}


def test_the_served_document_refers_to_every_schema_and_to_no_other(api):
    served = api.get("/openapi.json")
    assert ok(served) == DOCUMENT
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', served.text)) == set(SCHEMAS)


def test_names_suit_any_language():
    assert all(re.fullmatch("[A-Z][A-Za-z]+", name) for name in SCHEMAS)
    assert all(re.fullmatch("[a-z][A-Za-z]{2,15}", name) for name in OPERATIONS)
    assert {"Game", "TableStatus", "Pace", "PlayKind", "GangKind", "HuKind", "ProblemCode"} <= set(SCHEMAS)


def test_operations_and_objects_are_described():
    tags = {tag["name"] for tag in DOCUMENT["tags"]}
    for name, operation in OPERATIONS.items():
        assert operation["description"], name
        assert set(operation["tags"]) <= tags
        assert "Successful Response" not in str(operation["responses"])
    assert [name for name, schema in SCHEMAS.items() if "properties" in schema and "description" not in schema] == []


def test_every_error_is_a_problem_with_an_example_of_each_code():
    seen = set()
    for operation in OPERATIONS.values():
        for status, response in operation["responses"].items():
            if int(status) >= 400:
                assert list(response["content"]) == ["application/problem+json"]
                for code in response["content"]["application/problem+json"]["examples"]:
                    example = DOCUMENT["components"]["examples"][code]["value"]
                    validate(example, named("Problem"))
                    assert example["status"] == int(status)
                    seen.add(code)
    assert seen == set(STATUSES) - {"method_not_allowed"}


def test_each_option_has_an_action_of_its_name_that_takes_its_fields():
    assert {tag: f"{name}Action" for tag, name in members("Option").items()} == members("Action")
    for name in members("Option").values():
        assert {"hintId", *SCHEMAS[name]["properties"]} == set(SCHEMAS[f"{name}Action"]["properties"])


def test_every_union_member_requires_its_tag_and_fills_it_in():
    for union, schema in SCHEMAS.items():
        if "oneOf" in schema:
            field = schema["discriminator"]["propertyName"]
            for tag, name in members(union).items():
                assert field in SCHEMAS[name]["required"]
                assert SCHEMAS[name]["properties"][field]["default"] == tag


def test_every_event_has_an_example_that_fits():
    for name in set(members("Event").values()) - {"SnapshotEvent"}:
        for example in SCHEMAS[name]["examples"]:
            validate(example, named(name))
            assert set(example) <= set(SCHEMAS[name]["properties"])


@pytest.mark.parametrize("name", BODIES)
def test_the_server_reads_every_example_request(api, name):
    method, path, _ = ROUTES[name]
    for example in BODIES[name]["examples"].values():
        validate(example["value"], BODIES[name]["schema"])
        table = api.create()
        caller = table.host if name == "addBot" else table.join(ready=False)
        reply = api.request(method, path.format(id=table.id), json=example["value"], headers=caller.headers)
        assert reply.is_success or (name, reply.json()["code"]) == ("act", "hint_closed"), reply.text


def test_links_give_each_operation_the_parameters_that_it_needs():
    linked = set()
    for operation in OPERATIONS.values():
        for response in operation["responses"].values():
            for link in response.get("links", {}).values():
                parameters = OPERATIONS[link["operationId"]]["parameters"]
                required = {one["name"] for one in parameters if one.get("required")}
                assert required <= set(link["parameters"]) <= {one["name"] for one in parameters}
                linked.add(link["operationId"])
    assert linked >= {name for name, (_, path, _) in ROUTES.items() if "{id}" in path}


@pytest.mark.parametrize(("game", "bots"), [("doudizhu", 2), ("mahjong", 3)])
def test_a_whole_games_events_fit_the_document(api, game, bots):
    table = api.table(game, bots=bots, botLevel="easy", seed="demo", turnSeconds=600)
    (seat,) = table.seats
    with seat.stream() as events:
        ok(seat.autoplay(True))
        seen = list(events)
    seen += seat.catch_up() + table.spectator.catch_up()
    validate(seen, {"items": named("Event")})
    assert {"snapshot", "clock", "seat", "deal", "hint", "wait", "use", "settle", "end"} <= {
        one["type"] for one in seen
    }
