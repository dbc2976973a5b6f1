"""`triptych schema --pulumi`, read as a code generator would read it."""

import json

import jsonschema
import pulumi
import pytest
import yaml
from pydantic import Field

from tests.support import ROOT, check, cli, first_on
from triptych import Deployment, testing
from triptych.spec.fields import Gigabytes, Model, OneOrMore, Payload, Switchable
from triptych.spec.models import Spec

DEPLOYMENT = "triptych:index:Deployment"
YAML_EXAMPLE = yaml.safe_load((ROOT / "examples/pulumi-yaml/Pulumi.yaml").read_text())


def package():
    return json.loads(cli("schema", "--pulumi").stdout)


def nested(value):
    """Every map in a schema."""
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from nested(each)


def validate(value, part):
    """Checks inputs or outputs by Pulumi's types, which differ little from JSON Schema's."""
    schema = package()
    resource = schema["resources"][DEPLOYMENT]
    for each in list(nested(schema["types"])):
        if each.get("type") == "object" and "properties" in each:
            each["additionalProperties"] = False
        if "enum" in each:
            each["enum"] = [choice["value"] for choice in each["enum"]]
    top = {"properties": resource[part], "additionalProperties": False, "types": schema["types"]}
    top["required"] = resource["required"] if part == "properties" else []
    top = json.loads(json.dumps(top).replace('"$ref": "pulumi.json#/Any"', '"title": "Any"'))
    jsonschema.Draft202012Validator(top).validate(value)


def without_nulls(value):
    return json.loads(
        json.dumps(value),
        object_hook=lambda fields: {key: each for key, each in fields.items() if each is not None},
    )


def test_every_property_is_described_and_no_input_would_override_a_blueprint():
    schema = package()
    resource = schema["resources"][DEPLOYMENT]
    assert resource["isComponent"] and "requiredInputs" not in resource
    assert set(resource["inputProperties"]) == {field.alias for field in Spec.model_fields.values()}
    objects = [each["properties"] for each in schema["types"].values() if "properties" in each]
    for properties in (resource["inputProperties"], resource["properties"], *objects):
        assert all(each["description"] and "default" not in each for each in properties.values())
    references = {each["$ref"] for each in nested(schema) if "$ref" in each}
    assert references == {"pulumi.json#/Any", *(f"#/types/{name}" for name in schema["types"])}


def test_no_union_holds_a_list():
    """Pulumi's Python SDK fails on a list whose type is a union."""
    members = [member for each in nested(package()) for member in each.get("oneOf", ())]
    assert members and not any(member.get("type") == "array" for member in members)


def test_only_payload_may_be_an_output():
    group = package()["types"]["triptych:index:GroupSpec"]["properties"]
    assert group["count"]["plain"] and group["count"]["description"].endswith("The default is `1`.")
    assert group["tags"]["plain"] and group["roles"]["items"]["plain"]
    payload = [
        group["tags"]["additionalProperties"],
        group["sshKeys"]["items"],
        group["userData"]["oneOf"][0],
    ]
    assert payload == [{"type": "string"}] * 3


def test_a_new_field_needs_no_further_work(monkeypatch):
    class BucketSpec(Model):
        quota: Gigabytes = Field("10gb", description="How much it holds.")
        reader_ids: OneOrMore[Payload] = Field([], description="Who may read it.")

    class Grown(Spec):
        bucket: Switchable[BucketSpec] = Field(None, description="A bucket.")

    monkeypatch.setattr("triptych.remote.schema.Spec", Grown)
    schema = package()
    assert schema["resources"][DEPLOYMENT]["inputProperties"]["bucket"] == {
        "$ref": "#/types/triptych:index:BucketSpec",
        "plain": True,
        "description": "A bucket.",
    }
    assert schema["types"]["triptych:index:BucketSpec"]["properties"] == {
        "quota": {
            "type": "string",
            "plain": True,
            "description": "How much it holds. The default is `10gb`.",
        },
        "readerIds": {
            "type": "array",
            "items": {"type": "string"},
            "plain": True,
            "description": "Who may read it.",
        },
        "enabled": {"type": "boolean", "plain": True, "description": "`false` leaves this out."},
    }


@pytest.mark.slow
@first_on("gcp")
def test_the_outputs_have_the_types_that_the_schema_gives_them(cloud):
    def program():

        for name in ("tests/features/everything.yaml", "examples/organization.yaml"):
            blueprint = ROOT / name
            pulumi.export(blueprint.stem, Deployment(blueprint.stem, blueprint, cloud=cloud).outputs)

    everything, tree = testing.run(program).outputs.values()
    assert all(everything[key] for key in everything if key != "organization") and tree["organization"]
    for outputs in (everything, tree):
        validate(without_nulls(outputs), "properties")


def test_the_yaml_example_fits_the_schema_and_plans_on_every_cloud(here):
    [resource] = YAML_EXAMPLE["resources"].values()
    assert resource["type"] == DEPLOYMENT
    validate(resource["properties"], "inputProperties")
    with pytest.raises(jsonschema.ValidationError):
        validate({"instances": {"web": {"cout": 2}}}, "inputProperties")
    for cloud in ("aws", "gcp", "azure"):
        assert check("a.json", json.dumps(resource["properties"]), "--cloud", cloud, "--region", "tokyo")[
            "ok"
        ]


def test_the_manual_quotes_the_typescript_example():
    quoted = (ROOT / "docs/other-languages.md").read_text().partition("```ts\n")[2].partition("```")[0]
    assert quoted and quoted in (ROOT / "examples/typescript/index.ts").read_text()


def test_only_one_schema_is_printed():
    assert cli("schema", "--pulumi", "--conventions").exit_code == 2
