"""The `Network` component."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

import pulumi

from triptych.components.arguments import call_site, describe, given, placement
from triptych.components.base import Component
from triptych.core.driver import Cloud
from triptych.core.errors import Refusal, TriptychError
from triptych.engine.assembler import GrowingAssembler
from triptych.engine.assemblies import NetworkAssembly
from triptych.engine.errors import refusing
from triptych.plan import Planner
from triptych.plan.model import NetworkPlan
from triptych.plan.network.network import find_subnet
from triptych.plan.outputs import nat_addresses, peer_outputs, subnet_outputs, tunnel_outputs, vpn_outputs
from triptych.spec import values
from triptych.spec.models import Nat
from triptych.spec.reading.document import Origin
from triptych.spec.reading.validate import read_spec

T = TypeVar("T")
PerCloud: TypeAlias = T | Mapping[str, T]
"""A value, or one for each of `aws`, `gcp`, `azure` and `default`."""
Native = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""Provider arguments, by cloud and part."""
Ports = int | str | Sequence[int | str]


@dataclass(frozen=True)
class Peering:
    id: pulumi.Output[str] | None
    """On AWS, the other end gives this as `accept`."""


@dataclass(frozen=True)
class VpnLink:
    gateways: Sequence[pulumi.Input[str]]
    """This end's public addresses, which the other end gives as `gateways`."""


class Network(Component):
    """A network with a `public` and a `private` subnet, and NAT once a machine needs it.

        Network("app")
        Network("app", cloud="gcp", region="tokyo", cidr="10.8.0.0/16")
        Network("app", addresses={"office": "203.0.113.0/24"}, allow={"office": 22})

    `cloud` and `region` come from the stack's config unless they are given. docs/reference.md has every field.
    Beta fields, here or on its groups, need `channel="beta"`. A relative path starts at the program's folder.

    With `nat` unset, the gateway arrives with the first private machine, and on Azure the private subnets do too.
    State `nat` to read `nat_addresses`, or those subnets' ids, before then. A route, load balancer or record may
    name a group that is made later; if that never comes, the program ends with a warning.

    In `opts`, `parent`, `providers`, `protect`, `depends_on` and `transforms` reach every resource, as they do on
    each component. A provider's region must be the network's. Every DNS record is among the network's `resources`.
    """

    cloud: Cloud
    region: str
    """The cloud's own name for it."""
    _assembler: GrowingAssembler | None = None
    """What an `Instance` or a `LoadBalancer` adds itself to. A Deployment's network has none."""

    def __init__(
        self,
        name: str,
        *,
        cloud: Cloud | None = None,
        region: PerCloud[str] | None = None,
        cidr: PerCloud[str] | None = None,
        subnets: Mapping[str, Mapping[str, Any]] | None = None,
        nat: PerCloud[Nat] | None = None,
        fixed_nat_address: PerCloud[bool] | None = None,
        allow: Mapping[str, PerCloud[Ports]] | None = None,
        flow_logs: PerCloud[bool] | None = None,
        routes: Mapping[str, Mapping[str, Any]] | None = None,
        ipv6: PerCloud[bool] | None = None,
        tunnel: PerCloud[bool | Mapping[str, Any]] | None = None,
        peers: Mapping[str, Mapping[str, Any]] | None = None,
        vpn: Mapping[str, Any] | None = None,
        dns: Mapping[str, Any] | None = None,
        existing: PerCloud[pulumi.Input[str]] | None = None,
        network_watcher: PerCloud[pulumi.Input[str]] | None = None,
        rule_quota: int | None = None,
        native: Native | None = None,
        addresses: Mapping[str, PerCloud[pulumi.Input[str] | Sequence[pulumi.Input[str]]]] | None = None,
        sources: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        vars: Mapping[str, PerCloud[str]] | None = None,
        secrets: Mapping[str, pulumi.Input[str]] | None = None,
        tags: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        channel: Literal["ga", "beta"] | None = None,
        name_prefix: str | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        arguments, origin = given(locals()), call_site(f"Network({name!r})")
        with refusing():
            source = placement(opts)
            spec, report = read_spec(describe("network", origin, arguments, source))
            with report.at():
                values.name(name)
            planner = Planner(name, name, spec, source, report)
            report.raise_problems()
            self._assembler = GrowingAssembler(name, planner, spec, report)
            self._open(name, self._assembler.network, opts=opts)
            self._assembler.register()

    @property
    def id(self) -> pulumi.Output[str]:
        """The id of the VPC or virtual network."""
        return pulumi.Output.from_input(self._assembly.registrar.resolve(self._assembly.plan.id))

    @property
    def cidr(self) -> str | None:
        """Its range, or None for an existing network whose range is not stated."""
        cidr = self._assembly.plan.cidr
        return str(cidr) if cidr else None

    def subnet_ids(self, name: str) -> list[pulumi.Input[str]]:
        """Returns the ids of a subnet: one for each zone on AWS, and otherwise one."""
        plan, registrar = self._assembly.plan, self._assembly.registrar
        with _refusing_at(call_site("subnet_ids")):
            subnet = find_subnet(name, plan)
            if subnet.access == "private" and registrar.driver.network.subnets_refer_to_nat:
                _require_decided_nat(plan)
        ids: list[pulumi.Input[str]] = registrar.resolve(subnet_outputs(plan, subnet)["ids"])
        return ids

    @property
    def nat_addresses(self) -> list[pulumi.Input[str]] | None:
        """The addresses that private machines go out from. On GCP it is None without `fixed_nat_address`."""
        with _refusing_at(call_site("nat_addresses")):
            _require_decided_nat(self._assembly.plan)
        found: list[pulumi.Input[str]] | None = self._assembly.registrar.resolve(
            nat_addresses(self._assembly.plan)
        )
        return found

    @property
    def tunnel(self) -> Mapping[str, Any] | None:
        """The output `network.tunnel`, or None if there is no tunnel."""
        found: Mapping[str, Any] | None = self._assembly.registrar.resolve(
            tunnel_outputs(self._assembly.plan)
        )
        return found

    @property
    def peers(self) -> Mapping[str, Peering]:
        """This end of each peering, by the peer's name."""
        found = self._assembly.registrar.resolve(peer_outputs(self._assembly.plan))
        return {name: Peering(**outputs) for name, outputs in found.items()}

    @property
    def vpn(self) -> Mapping[str, VpnLink]:
        """This end of each link, by the link's name."""
        found = self._assembly.registrar.resolve(vpn_outputs(self._assembly.plan))
        return {name: VpnLink(**outputs) for name, outputs in found.items()}

    def _open(self, name: str, assembly: NetworkAssembly, *, opts: pulumi.ResourceOptions | None) -> None:
        super().__init__(name, assembly, opts)
        self.cloud, self.region, self._assembly = assembly.plan.cloud, assembly.plan.region.name, assembly


@contextmanager
def _refusing_at(origin: Origin) -> Iterator[None]:
    with refusing():
        try:
            yield
        except Refusal as refusal:
            raise TriptychError(origin.problem(refusal.message, refusal.remedy)) from None


def _require_decided_nat(plan: NetworkPlan) -> None:
    if plan.nat == "undecided":
        raise Refusal(
            "this depends on NAT, which arrives only with the first private machine",
            'Read it after you have made that group, or give the network `nat="single"` or `nat="none"`.',
        )
