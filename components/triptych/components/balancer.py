"""The `LoadBalancer` component."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import pulumi

from triptych.components.arguments import call_site, given
from triptych.components.instance import Instance
from triptych.components.member import Member, assembler_of, member_fields
from triptych.components.network import Native, Network, PerCloud, Ports
from triptych.engine.assemblies import BalancerAssembly
from triptych.engine.errors import refusing
from triptych.plan.outputs import balancer_outputs


class LoadBalancer(Member):
    """A layer 4 load balancer in front of a group. The group's rules for clients and probes follow from it.

        LoadBalancer("www", network=net, to=web, public=True, allow={"internet": 443})
        LoadBalancer("vault", network=net, to="vault", allow={app: 8200}, health="https:8200/v1/sys/health")

    Given by its name, the group may be made later, and so can use the balancer's `host`.
    docs/reference.md has every field and its default.

    A group's rules go to the engine when the program first waits for it: at a lookup such as `aws.get_region()`,
    or at another `Network`. So make the balancer before any such call, or before the group.

    On AWS and Azure the group's machines wait for their balancer, which therefore ignores that group in
    `depends_on`. Do not make it wait for them in another way, as through their Outputs: the update would never end.
    """

    _assembly: BalancerAssembly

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
        renamed_from: PerCloud[str] | None = None,
        native: Native | None = None,
        enabled: PerCloud[bool] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        arguments, origin = given(locals()), call_site(f"LoadBalancer({name!r})")
        with refusing():
            fields, assembler = member_fields(arguments, network, origin), assembler_of(network, origin)
            assembly = assembler.admit_balancer(name, fields)
            if assembly.group:
                opts = _not_waiting_for(assembler.groups[assembly.group.name].owner.component, opts)
            self._open(name, network, assembly, opts=opts)
            assembler.register()

    @property
    def id(self) -> pulumi.Output[str]:
        """Its id in the cloud. On GCP it is that of its address. Empty if it is disabled."""
        return self._output("id")

    @property
    def host(self) -> pulumi.Output[str]:
        """Its address. On AWS it is a DNS name, unless `private_ip` is given. Empty if it is disabled."""
        return self._output("host")

    @property
    def dns_name(self) -> pulumi.Output[str] | None:
        """Its name in the private zone. What uses it waits for the record."""
        balancer = self._assembly.plan
        return self._assembly.network.private_name(balancer.name) if balancer else None

    def _output(self, name: str) -> pulumi.Output[str]:
        balancer = self._assembly.plan
        value = balancer_outputs(balancer)[name] if balancer else ""
        return pulumi.Output.from_input(self._assembly.registrar.resolve(value))


def _not_waiting_for(
    group: pulumi.Resource, opts: pulumi.ResourceOptions | None
) -> pulumi.ResourceOptions | None:
    """Takes the balancer's own group out of `depends_on`. Its rules or interfaces wait for the balancer."""
    if not (opts and isinstance(opts.depends_on, Sequence | pulumi.Resource)):
        return opts
    awaited = opts.depends_on if isinstance(opts.depends_on, Sequence) else [opts.depends_on]
    revised = copy(opts)
    revised.depends_on = [each for each in awaited if each is not group]
    return revised
