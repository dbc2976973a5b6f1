"""The `LoadBalancer` component."""

from collections.abc import Iterator, Mapping
from typing import Any

import pulumi

from triptych.changes.edits import check_address_moves, check_balancer_edit
from triptych.changes.records import balancer_record
from triptych.components.arguments import call_site, from_arguments
from triptych.components.instance import Instance
from triptych.components.member import Member, by_name, name_of
from triptych.components.network import Native, Network, PerCloud, Ports
from triptych.core.graph import Node
from triptych.engine.errors import refusing
from triptych.plan.model import BalancerPlan, GroupPlan, NetworkPlan
from triptych.plan.nodes import balancer_nodes
from triptych.spec.report import Report


class LoadBalancer(Member):
    """A layer 4 load balancer in front of a group. The group's rules for clients and probes follow from it.

        LoadBalancer("www", network=net, to=web, public=True, allow={"internet": 443})
        LoadBalancer("vault", network=net, to="vault", allow={app: 8200}, health="https:8200/v1/sys/health")

    Given by its name, the group may be made later, and so can use the balancer's `host`.
    docs/reference.md has every field and its default.
    """

    _KIND, _SECTION = "LoadBalancer", "loadBalancers"
    _balancer: BalancerPlan | None = None
    _group: GroupPlan | None = None

    def __init__(
        self,
        name: str,
        *,
        network: Network,
        to: Instance | str,
        allow: Mapping[Any, PerCloud[Ports]],
        public: PerCloud[bool] | None = None,
        subnet: PerCloud[str] | None = None,
        private_ip: PerCloud[str] | None = None,
        health: PerCloud[str] | None = None,
        tags: Mapping[str, PerCloud[pulumi.Input[str]]] | None = None,
        native: Native | None = None,
        enabled: PerCloud[bool] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        origin = call_site(f"LoadBalancer({name!r})")
        with refusing():
            fields = from_arguments(
                origin,
                to=name_of(to, network, origin.at("to")),
                allow=by_name(allow, network, origin),
                public=public,
                subnet=subnet,
                private_ip=private_ip,
                health=health,
                tags=tags,
                native=native,
                enabled=enabled,
            )
            self._join(name, network, fields, opts)

    @property
    def host(self) -> pulumi.Output[str]:
        """Its address. On AWS it is a DNS name, unless `private_ip` is given. Empty if it is disabled."""
        host = self._balancer.outputs()["host"] if self._balancer else ""
        return pulumi.Output.from_input(self.network._registrar.resolve(host))

    def _take_plan(self, groups: Mapping[str, GroupPlan], balancers: Mapping[str, BalancerPlan]) -> None:
        self._balancer = balancers.get(self.name)
        self._group = groups.get(self._balancer.group) if self._balancer else None

    def _partners(self, report: Report) -> list[Member]:
        group = self.network._members.get(("Instance", self._group.name)) if self._group else None
        if isinstance(group, Instance) and group._is_sent:
            report.add(
                (self._SECTION, self.name, "to"),
                f"the rules of '{group.name}' went to the engine when the program waited for a lookup or a Network",
                f'Make the load balancer straight after the group, or before it with to="{group.name}".',
            )
        return [group] if group else []

    def _check_edit(self, plan: NetworkPlan, report: Report) -> None:
        deployed = self.network._deployed
        if self._balancer and (record := deployed.record(self._KIND, self.name)):
            check_balancer_edit(record, plan, self._balancer, report)
        elif self._balancer:
            check_address_moves(deployed.address_holders, self._balancer, report)

    def _nodes(self, plan: NetworkPlan) -> Iterator[Node]:
        return balancer_nodes(plan, self._balancer, self._group) if self._balancer else iter(())

    def _finish(self, plan: NetworkPlan) -> None:
        if self._balancer:
            self._close(
                balancer_record(plan, self._balancer),
                [self._balancer.outputs()["host"]],
                self.network._registrar,
            )
        else:
            self.register_outputs({})
