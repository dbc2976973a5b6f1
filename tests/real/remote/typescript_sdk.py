"""A small TypeScript SDK for the package schema, in the form that Pulumi generates.

Pulumi's own generator is in `pulumi-language-nodejs`, which conda-forge does not have.
"""

import json

_SCALARS = {"boolean": "boolean", "integer": "number", "number": "number", "string": "string"}
_MODULE = """
import * as pulumi from "@pulumi/pulumi";
{types}
export interface DeploymentArgs {arguments}
export class Deployment extends pulumi.ComponentResource {{
  {outputs}
  constructor(name: string, args: DeploymentArgs, opts?: pulumi.ComponentResourceOptions) {{
    const unset = Object.fromEntries({names}.map((key) => [key, undefined]));
    super("{token}", name, {{ ...unset, ...args }}, {{ version: "{version}", ...opts }}, true);
  }}
}}
"""


def generate(schema):
    [(token, resource)] = schema["resources"].items()
    outputs = (
        f"declare readonly {key}: pulumi.Output<{_type(each, False)}"
        f"{'' if key in resource['required'] else ' | undefined'}>;"
        for key, each in resource["properties"].items()
    )
    return _MODULE.format(
        types="\n".join(_declaration(name, each) for name, each in schema["types"].items()),
        arguments=_object(resource["inputProperties"], (), True),
        outputs="\n  ".join(outputs),
        names=json.dumps(list(resource["properties"])),
        token=token,
        version=schema["version"],
    )


def _declaration(token, kind):
    name = token.rpartition(":")[2]
    if "enum" in kind:
        return f"export type {name} = {' | '.join(json.dumps(each['value']) for each in kind['enum'])};"
    is_input = "required" not in kind
    return f"export interface {name} {_object(kind['properties'], kind.get('required', ()), is_input)}"


def _object(properties, required, is_input):
    members = (
        f"{key}{'' if key in required else '?'}: {_type(each, is_input)};" for key, each in properties.items()
    )
    return f"{{ {' '.join(members)} }}"


def _type(kind, is_input):
    if "oneOf" in kind:
        name = " | ".join(_type(each, is_input) for each in kind["oneOf"])
    elif "$ref" in kind:
        name = "any" if kind["$ref"].endswith("/Any") else kind["$ref"].rpartition(":")[2]
    elif kind["type"] == "array":
        name = f"({_type(kind['items'], is_input)})[]"
    elif kind["type"] == "object":
        name = f"{{ [key: string]: {_type(kind['additionalProperties'], is_input)} }}"
    else:
        name = _SCALARS[kind["type"]]
    return f"pulumi.Input<{name}>" if is_input and not kind.get("plain") else name
