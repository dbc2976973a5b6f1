"""What a caller of the module sees: the same variables and outputs on every cloud."""

from collections.abc import Iterator, Mapping

from triptych.core.driver import Cloud
from triptych.core.errors import Problem, TriptychError
from triptych.plan.model import GroupPlan, Plan
from triptych.spec.fields import NAME_PREFIX_PATTERN, NAME_PREFIX_RULE
from triptych.spec.models import Spec
from triptych.spec.shapes import Shape
from triptych.terraform.hcl import Block, Call, Code, quote
from triptych.terraform.values import secret_variable

OUTPUTS = {
    "cloud": "The cloud that this module is for.",
    "region": "The region, as the cloud names it.",
    "machines": "Each machine's id, type, zone, privateIp, publicIp, sshUser, volume ids and devices, by name.",
    "groups": "Each group's identity, by name.",
    "loadBalancers": "Each load balancer's host, by name.",
    "organization": "What the cloud calls each unit and account, by its id in the tree.",
}
_TAG_RULES: dict[Cloud, tuple[str, str, str]] = {
    "aws": (r"^.{1,128}$", r"^.{0,256}$", "AWS takes keys of up to 128 characters and values of up to 256."),
    "gcp": (
        r"^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{Nd}_-]{0,62}$",
        r"^[\p{Ll}\p{Lo}\p{Nd}_-]{0,63}$",
        "GCP takes up to 63 lower-case letters, digits, _ and -, and a key starts with a letter.",
    ),
    "azure": (
        r"^[^<>%&\\?/]{1,512}$",
        r"^.{0,256}$",
        "Azure takes keys without < > % & \\ ? /, and values of up to 256.",
    ),
}
_PLAIN_TAG = r"^[\p{L}\p{Z}\p{N}_.:/=+@-]*$"
_PLAIN_TAG_RULE = (
    "On load balancers, roles, logs and accounts, AWS takes only letters, digits, spaces and"
    " + - = . _ : / @ in tags."
)
_DESCRIPTION = Shape(Spec)
_MEANINGS = {
    "name_prefix": _DESCRIPTION.at("namePrefix").description,
    "tags": _DESCRIPTION.at("tags").description,
    "groups.NAME.size": _DESCRIPTION.at("instances").at("NAME").at("size").description,
    "groups.NAME.tags": _DESCRIPTION.at("instances").at("NAME").at("tags").description,
}
_TAGS = Call("optional", [Code("map(string)"), {}])


def sizes(group: GroupPlan) -> dict[str, str]:
    """The sizes that a caller may choose, and their machine types."""
    return {size: machine.name for size, machine in group.other_sizes.items()} | {group.size: group.type.name}


def variables(plan: Plan) -> Iterator[tuple[str, Block]]:
    _refuse_keywords(plan)
    groups = {
        group.name: _optional_object({"size": Call("optional", [Code("string"), group.size]), "tags": _TAGS})
        for group in plan.groups
    }
    attributes: dict[str, object] = {}
    if plan.network:
        attributes["name_prefix"] = Call("optional", [Code("string"), plan.network.name_prefix])
    attributes |= {"tags": _TAGS, "groups": _optional_object(groups)}
    settings = {
        "description": "What may change without exporting again. Every attribute is optional.\n"
        + "".join(f"{name}: {meaning}\n" for name, meaning in _MEANINGS.items()),
        "default": {},
        "nullable": False,
        "type": Call("object", [attributes]),
        "validation": list(_validations(plan)),
    }
    yield "variable", Block(settings, ["settings"])
    for name in sorted(plan.secrets):
        body = {
            "description": f"{name}, one of `secrets`. {_DESCRIPTION.at('secrets').description}",
            "type": Code("string"),
            "sensitive": True,
        }
        yield "variable", Block(body | {"nullable": False}, [secret_variable(name)])


def settings_locals(plan: Plan) -> Block:
    groups = {
        group.name: {
            "type": Code(f"local.machine_types.{group.name}[var.settings.groups.{group.name}.size]"),
            "tags": _merge(
                Code("local.tags"), group.own_tags, Code(f"var.settings.groups.{group.name}.tags")
            ),
        }
        for group in plan.groups
    }
    tagged = plan.network or plan.organization
    body = {
        "name_prefix": plan.network and Code("var.settings.name_prefix"),
        "tags": _merge(tagged and tagged.user_tags, Code("var.settings.tags")),
        "machine_types": {group.name: sizes(group) for group in plan.groups} or None,
        "groups": groups or None,
    }
    return Block(body)


def outputs(plan: Plan) -> Iterator[tuple[str, Block]]:
    for name, value in plan.outputs().items():
        yield (
            "output",
            Block({"description": OUTPUTS[name], "value": Code("null") if value is None else value}, [name]),
        )


def _refuse_keywords(plan: Plan) -> None:
    if any(group.name == "for" for group in plan.groups):
        raise TriptychError(
            Problem("Terraform reads 'for' as a keyword", "Rename the group.", "instances.for")
        )


def _optional_object(attributes: Mapping[str, object]) -> Call:
    return Call("optional", [Call("object", [attributes]), {}])


def _merge(*maps: object) -> object:
    given = [each for each in maps if each]
    return Call("merge", given) if len(given) > 1 else given[0]


def _validations(plan: Plan) -> Iterator[Block]:
    def validation(condition: object, message: str) -> Block:
        return Block({"condition": condition, "error_message": message})

    if plan.network:
        yield validation(_matches(f"^{NAME_PREFIX_PATTERN}$", "var.settings.name_prefix"), NAME_PREFIX_RULE)
    key, value, rule = _TAG_RULES[plan.cloud]
    every_map = "concat([var.settings.tags], values(var.settings.groups)[*].tags)"
    yield validation(_all_tags_match(every_map, key, value), rule)
    if plain := _plain_tag_maps(plan):
        yield validation(_all_tags_match(f"[{', '.join(plain)}]", _PLAIN_TAG, _PLAIN_TAG), _PLAIN_TAG_RULE)
    for group in plan.groups:
        choices = list(sizes(group))
        message = f"The size of {group.name} must be one of {', '.join(choices)}. For another, export again."
        listed = Code(f"[{', '.join(map(quote, choices))}]")
        yield validation(Call("contains", [listed, Code(f"var.settings.groups.{group.name}.size")]), message)


def _plain_tag_maps(plan: Plan) -> list[str]:
    """The settings whose tags reach an AWS service that takes fewer characters than EC2."""
    if plan.cloud != "aws":
        return []
    maps = [f"var.settings.groups.{group.name}.tags" for group in plan.groups if group.roles]
    if maps or plan.balancers or plan.organization or (plan.network and plan.network.flow_logs):
        maps.insert(0, "var.settings.tags")
    return maps


def _all_tags_match(maps: str, key: str, value: str) -> Code:
    legal = f"can(regex({quote(key)}, key)) && can(regex({quote(value)}, value))"
    return Code(f"alltrue(flatten([for tags in {maps} : [for key, value in tags : {legal}]]))")


def _matches(pattern: str, value: str) -> Call:
    return Call("can", [Call("regex", [pattern, Code(value)])])
