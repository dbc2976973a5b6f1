from collections.abc import Mapping
from typing import Optional

import pulumi

from pulumi_toy._utilities import Resource, input_type


@input_type
class NetworkArgs:
    @property
    @pulumi.getter
    def region(self) -> pulumi.Input[str]:
        return pulumi.get(self, "region")

    @property
    @pulumi.getter
    def tags(self) -> pulumi.Input[Optional[Mapping[str, str]]]:
        return pulumi.get(self, "tags")


class Network(Resource, token="toy:compute/network:Network", args=NetworkArgs):
    pass
