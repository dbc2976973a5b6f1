"""Pulumi's resources beside Terraform's."""

from dataclasses import dataclass

from triptych.core.wire import token
from triptych.plan.model import BUILD_TAG
from triptych.terraform.module import Module

_COMPONENT = "a component only groups resources; in Terraform the module does"
_TRIGGER = f"replaces the group's machines when their fingerprint changes; Pulumi watches the tag {BUILD_TAG}"


@dataclass(frozen=True)
class Pair:
    type: str | None
    name: str | None
    terraform: str | None
    note: str | None = None


def pairs(module: Module) -> list[Pair]:
    plan = module.plan
    components = {
        "Network": [plan.network.name] if plan.network else [],
        "Instance": [group.name for group in plan.groups],
        "LoadBalancer": [balancer.name for balancer in plan.balancers],
        "Organization": ["organization"] if plan.organization else [],
    }
    rows = []
    for kind, names in components.items():
        rows += [Pair(f"triptych:index:{kind}", name, None, _COMPONENT) for name in names]
    for resource in module.resources:
        key = resource.node.key
        if resource.part_of:
            rows.append(Pair(None, None, resource.address, resource.part_of))
        else:
            note = "a lookup: it creates nothing" if resource.node.lookup else None
            rows.append(Pair(token(key.type), key.name, resource.address, note))
    return rows + [Pair(None, None, address, _TRIGGER) for address in module.triggers]
