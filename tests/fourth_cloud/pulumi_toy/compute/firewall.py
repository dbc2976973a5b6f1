from collections.abc import Sequence

import pulumi

from pulumi_toy._utilities import Resource, input_type
from pulumi_toy.compute._inputs import FirewallRuleArgs


@input_type
class FirewallArgs:
    @property
    @pulumi.getter
    def network(self) -> pulumi.Input[str]:
        return pulumi.get(self, "network")

    @property
    @pulumi.getter
    def target(self) -> pulumi.Input[str]:
        return pulumi.get(self, "target")

    @property
    @pulumi.getter
    def rules(self) -> pulumi.Input[Sequence["FirewallRuleArgs"]]:
        return pulumi.get(self, "rules")


class Firewall(Resource, token="toy:compute/firewall:Firewall", args=FirewallArgs):
    pass
