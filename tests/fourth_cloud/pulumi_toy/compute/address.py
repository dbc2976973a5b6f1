from typing import Optional

import pulumi

from pulumi_toy._utilities import Resource, input_type


@input_type
class AddressArgs:
    @property
    @pulumi.getter
    def subnet(self) -> pulumi.Input[Optional[str]]:
        return pulumi.get(self, "subnet")

    @property
    @pulumi.getter
    def ip(self) -> pulumi.Input[Optional[str]]:
        return pulumi.get(self, "ip")


class Address(Resource, token="toy:compute/address:Address", args=AddressArgs):
    @property
    @pulumi.getter
    def ip(self) -> pulumi.Output[str]:
        return pulumi.get(self, "ip")
