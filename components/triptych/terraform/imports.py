"""Finds, in a deployed stack, the id under which Terraform imports each resource."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from triptych.clouds.azure.terraform.ids import canonical_id
from triptych.core.errors import Problem, TriptychError
from triptych.core.expressions import Fact, Join, Setting, Tags
from triptych.core.graph import Args, Graph, Key, Node, Ref
from triptych.core.wire import token, wire_name
from triptych.terraform.module import Module

if TYPE_CHECKING:
    from triptych.automation import Resource as DeployedResource

    State = dict[Key, DeployedResource]

_REMEDY = "Run `triptych up` first, so that the stack is what the description says."


def import_ids(module: Module, deployed: "Iterable[DeployedResource]") -> dict[str, str]:
    """By address. Refuses a stack that is not this very description: Terraform would go on to change it."""
    state = {(resource.type, resource.name): resource for resource in deployed}
    if not state:
        raise TriptychError(
            Problem("the stack has nothing deployed", "Name a deployed stack, or leave out --import.")
        )
    nodes = {
        (token(node.key.type), node.key.name): node for node in module.graph.nodes.values() if not node.lookup
    }
    problems = [
        Problem(f"the stack has no {kind} '{name}'", _REMEDY) for kind, name in sorted(nodes.keys() - state)
    ]
    problems += [
        Problem(f"the stack's {kind} '{name}' is not in the description", _REMEDY)
        for kind, name in sorted(state.keys() - nodes)
    ]
    by_key = {node.key: state[identity] for identity, node in nodes.items() if identity in state}
    for key, found in by_key.items():
        node = module.graph.nodes[key]
        if paths := _differences(node, by_key, node.args, found.inputs, ""):
            problems.append(
                Problem(f"the stack's {found.type} '{found.name}' differs in {', '.join(paths)}", _REMEDY)
            )
    if problems:
        raise TriptychError(*problems)
    return {
        resource.address: _text(resource.import_id, module.graph, by_key)
        for resource in module.resources
        if resource.import_id
    }


def _text(value: object, graph: Graph, state: "State") -> str:
    match value:
        case Join(parts):
            return "".join(_text(part, graph, state) for part in parts)
        case Fact():
            return _text(graph.facts[value], graph, state)
        case Ref(key, ("id",)) if key.type.startswith("azure."):
            return canonical_id(state[key].id)
        case Ref(key, (output,)):
            return str(state[key].id if output == "id" else state[key].outputs[wire_name(str(output))])
    return str(value)


def _differences(node: Node, state: "State", wanted: object, found: Any, path: str) -> list[str]:
    """Where a value that the description fixes is not the deployed one."""
    if path in node.ignore or found == "[secret]":
        return []
    inner: dict[str, tuple[object, object]] = {}
    match wanted:
        case Args(_, fields):
            for name, value in fields.items():
                deployed = (found or {}).get(wanted.wire_names.get(name) or wire_name(name))
                inner[f"{path}.{name}".lstrip(".")] = value, deployed
        case dict():
            for name in {**wanted, **(found or {})}:
                inner[f'{path}["{name}"]'] = wanted.get(name), (found or {}).get(name)
        case list() if len(wanted) == len(found or []):
            for index, value in enumerate(wanted):
                inner[f"{path}[{index}]"] = value, found[index]
        case Tags(users, own):
            inner[path] = {**users.value, **own}, found
        case Setting(_, value):
            inner[path] = value, found
        case Join((Setting(_, prefix), str(rest))):
            inner[path] = f"{prefix}{rest}", found
        case Ref(key, ("id",)) if key in state:
            inner[path] = state[key].id, found
        case str() | int() | float() | list() | None if wanted != found:
            return [path]
    return [found_at for at, pair in inner.items() for found_at in _differences(node, state, *pair, at)]
