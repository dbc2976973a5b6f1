from collections.abc import Sequence
from typing import Optional

import pulumi

from pulumi_toy._utilities import input_type


@input_type
class FirewallRuleArgs:
    @property
    @pulumi.getter
    def sources(self) -> pulumi.Input[Sequence[str]]:
        return pulumi.get(self, "sources")

    @property
    @pulumi.getter
    def protocol(self) -> pulumi.Input[str]:
        return pulumi.get(self, "protocol")

    @property
    @pulumi.getter
    def ports(self) -> pulumi.Input[Optional[Sequence[str]]]:
        return pulumi.get(self, "ports")
