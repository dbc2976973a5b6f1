"""The `Instance` component."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pulumi

from triptych.catalog import Arch
from triptych.components.arguments import call_site, given
from triptych.components.member import Member, assembler_of, member_fields
from triptych.components.network import Native, Network, PerCloud, Ports
from triptych.engine.errors import refusing
from triptych.engine.group_assembly import GroupAssembly
from triptych.plan.groups.scale import scale_outputs
from triptych.plan.outputs import group_outputs, machine_outputs

Key = pulumi.Input[str] | os.PathLike[str]


@dataclass(frozen=True)
class Machine:
    """One machine of a group, the same on every cloud.

    `cloud_name` is what the cloud calls it. `volumes` has each volume's id, and `devices` its path on the machine.
    """

    name: str
    cloud_name: str
    """What the cloud calls it: the stack's prefix, and its first name."""
    id: pulumi.Output[str]
    type: str
    zone: pulumi.Input[str] | None
    private_ip: pulumi.Output[str]
    public_ip: pulumi.Input[str] | None
    public_ipv6: pulumi.Input[str] | None
    dns_name: pulumi.Output[str] | None
    """Its name in the private zone. What uses it waits for the record."""
    ssh_user: str
    volumes: Mapping[str, pulumi.Output[str]]
    """The id of each volume, by name."""
    devices: Mapping[str, pulumi.Input[str]]
    """Where the machine finds each volume, whatever the order of attachment."""
    resource: pulumi.CustomResource
    """The provider's own instance or virtual machine."""


@dataclass(frozen=True)
class ScaledGroup:
    """What holds a scaled group's machines: an autoscaling group, a managed instance group or a scale set."""

    id: pulumi.Output[str]
    name: pulumi.Input[str]
    """What the cloud calls it."""
    min: int
    max: int
    ssh_user: str
    resource: pulumi.CustomResource


class Instance(Member):
    """A group of identical machines, called `NAME-0`, `NAME-1` and so on.

        web = Instance("web", network=net, count=2, public=True, allow={"internet": [80, 443]})
        Instance("db", network=net, size="4cpu-16gb", volumes={"data": "100gb"}, allow={web: 5432})

    With `scale` in place of `count`, the cloud makes the machines and heals them. They have no lasting names.
    docs/reference.md has every field and its default. With no provider in `opts`, a group uses its network's.

    User data, keys, tag values, native ids and `native` arguments may be Outputs, and are checked when they arrive.
    A new value then does what a plain one would, even if it is secret. Any other argument decides which resources
    exist, and so must be plain.

    `rollout={"health": function}` calls the function, which may be `async`, with a `LiveMachine` for each of the
    group's machines at once, each on its own thread: before the first batch, and every ten seconds after a batch
    until enough are healthy. It must return True or False. A machine is unhealthy if the call raises, or outlasts
    a minute or the rollout's `timeout`. If that happens to every machine before the first batch, the update stops
    with none touched. Changing the function changes no resource.
    """

    _assembly: GroupAssembly

    def __init__(
        self,
        name: str,
        *,
        network: Network,
        count: PerCloud[int] | None = None,
        scale: PerCloud[int | Mapping[str, Any]] | None = None,
        warmup: PerCloud[str] | None = None,
        size: PerCloud[str] | None = None,
        arch: PerCloud[Arch] | None = None,
        image: PerCloud[pulumi.Input[str] | Mapping[str, Any]] | None = None,
        public: PerCloud[bool] | None = None,
        public_ip: PerCloud[pulumi.Input[str] | Sequence[pulumi.Input[str]]] | None = None,
        private_ip: PerCloud[str] | None = None,
        subnet: PerCloud[str] | None = None,
        zone: PerCloud[int] | None = None,
        allow: Mapping[Any, PerCloud[Ports]] | None = None,
        disk: PerCloud[str | Mapping[str, Any]] | None = None,
        volumes: Mapping[str, str | Mapping[str, Any]] | None = None,
        disk_key: PerCloud[pulumi.Input[str]] | None = None,
        protect: PerCloud[bool] | None = None,
        user_data: PerCloud[pulumi.Input[str] | Mapping[str, pulumi.Input[str] | os.PathLike[str]]]
        | None = None,
        ssh_keys: PerCloud[Key | Sequence[Key]] | None = None,
        ssh_user: PerCloud[str] | None = None,
        roles: PerCloud[str | Sequence[str]] | None = None,
        identity: PerCloud[pulumi.Input[str]] | None = None,
        secret_files: Mapping[str, PerCloud[str]] | None = None,
        forwarding: PerCloud[bool] | None = None,
        spread: PerCloud[bool] | None = None,
        spot: PerCloud[bool] | None = None,
        local_ssd: PerCloud[bool] | None = None,
        gpu: PerCloud[str | Mapping[str, Any]] | None = None,
        replicas: Mapping[str, Mapping[str, Any]] | None = None,
        rebuild: PerCloud[int] | None = None,
        rollout: Mapping[str, Any] | None = None,
        tags: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        ansible_groups: PerCloud[str | Sequence[str]] | None = None,
        ignore_drift: PerCloud[str | Sequence[str]] | None = None,
        renamed_from: PerCloud[str] | None = None,
        native: Native | None = None,
        enabled: PerCloud[bool] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        arguments, origin = given(locals()), call_site(f"Instance({name!r})")
        with refusing():
            fields, assembler = member_fields(arguments, network, origin), assembler_of(network, origin)
            self._open(name, network, assembler.admit_group(name, fields), opts=opts)
            assembler.register()

    @cached_property
    def machines(self) -> list[Machine]:
        """The machines, in order of their numbers, less those that `replicas` disables. A scaled group has none."""
        registrar, group = self._assembly.registrar, self._assembly.plan
        if not group:
            return []
        return [
            Machine(
                name=name,
                cloud_name=registrar.resolve(outputs.pop("name")),
                dns_name=self._assembly.network.private_name(name) if outputs.pop("dnsName") else None,
                **{_attribute(field): value for field, value in registrar.resolve(outputs).items()},
                resource=registrar.resource(next(registrar.graph.references(outputs["id"])).key),
            )
            for name, outputs in machine_outputs(self._assembly.network.plan, group).items()
        ]

    @property
    def identity(self) -> pulumi.Input[str] | None:
        """The role's ARN, the service account's email or the managed identity's id; or what `identity` named."""
        return self._output("identity")

    @property
    def source(self) -> pulumi.Input[str] | None:
        """What an outside rule names to admit these machines: a security group's id, or on GCP a network tag."""
        return self._output("source")

    @property
    def dns_name(self) -> pulumi.Output[str] | None:
        """The private name of all its machines. A scaled group has none: use its load balancer's."""
        group = self._assembly.plan
        return self._assembly.network.private_name(group.name) if group and group.machines else None

    @property
    def scale(self) -> ScaledGroup | None:
        """None for a group with `count`."""
        registrar, group = self._assembly.registrar, self._assembly.plan
        if not (outputs := group and scale_outputs(group)):
            return None
        return ScaledGroup(
            **{_attribute(field): value for field, value in registrar.resolve(outputs).items()},
            resource=registrar.resource(next(registrar.graph.references(outputs["id"])).key),
        )

    def _output(self, name: str) -> pulumi.Input[str] | None:
        group = self._assembly.plan
        value = group and group_outputs(self._assembly.network.plan, group)[name]
        found: pulumi.Input[str] | None = self._assembly.registrar.resolve(value)
        return found


def _attribute(output: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", output)
