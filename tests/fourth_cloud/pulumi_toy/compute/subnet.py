import pulumi

from pulumi_toy._utilities import Resource, input_type


@input_type
class SubnetArgs:
    @property
    @pulumi.getter
    def network(self) -> pulumi.Input[str]:
        return pulumi.get(self, "network")

    @property
    @pulumi.getter
    def cidr(self) -> pulumi.Input[str]:
        return pulumi.get(self, "cidr")


class Subnet(Resource, token="toy:compute/subnet:Subnet", args=SubnetArgs):
    pass
