"""User data templates. They only substitute, and what is substituted is never read again."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from triptych.errors import Refusal, suggest
from triptych.expressions import Fact, Secret, Text, join
from triptych.plan.model import Machine, Subnet, zone_name
from triptych.spec.models import Spec
from triptych.spec.values import show

_PLACEHOLDER = re.compile(r"""\{\{[ \t]*("\{\{"|[^{}\n]*?)[ \t]*\}\}""")
_OF_A_MACHINE = ("name", "index", "zone", "privateIp", "publicIp")


class Template:
    def __init__(self, source: str, spec: Spec, subnet: Subnet) -> None:
        self._pieces = _PLACEHOLDER.split(source)
        self.names = sorted(set(self._pieces[1::2]))
        inputs = _inputs(spec)
        known = [*_OF_A_MACHINE, *inputs]
        if unknown := [name for name in self.names if name not in known]:
            message = f"the template names {', '.join(map(show, unknown))}, which it cannot know"
            raise Refusal(message, f'{suggest(unknown[0], known)} For plain braces write {{{{ "{{{{" }}}}.')
        if "publicIp" in self.names and subnet.access != "public":
            raise Refusal(
                "the template names publicIp, but the group is private",
                "Add `public: true`, or use privateIp.",
            )
        self._shared = {name: inputs[name]() for name in self.names if name in inputs}

    @property
    def vars(self) -> Mapping[str, Text]:
        return {name: value for name, value in self._shared.items() if name.startswith("vars.")}

    @property
    def is_per_machine(self) -> bool:
        return any(name in _OF_A_MACHINE for name in self.names)

    def render(self, machine: Machine) -> Text:
        values: dict[str, Text] = self._shared | {
            "name": machine.name,
            "index": machine.name.rpartition("-")[2],
            "zone": zone_name(machine.zone) if machine.zone else "",
            "privateIp": Fact("private_ip", machine.name),
            "publicIp": Fact("public_ip", machine.name),
        }
        return join(*(values[piece] if index % 2 else piece for index, piece in enumerate(self._pieces)))


def _inputs(spec: Spec) -> dict[str, Callable[[], Text]]:
    """Values are made on demand, because a list of peers can be long."""
    inputs: dict[str, Callable[[], Text]] = {'"{{"': lambda: "{{", "cloud": lambda: spec.cloud}
    inputs |= {f"vars.{name}": partial(str, value) for name, value in spec.vars.items()}
    inputs |= {f"secrets.{name}": partial(Secret, name) for name in spec.secrets}
    for name, group in spec.instances.items():
        count = group.count if group else 0
        inputs[f"groups.{name}.count"] = partial(str, count)
        inputs[f"groups.{name}.privateIps"] = partial(_private_ips, name, count)
    return inputs


def _private_ips(group: str, count: int) -> Text:
    return join(*(Fact("private_ip", f"{group}-{index}") for index in range(count)), separator=",")
