from collections.abc import Mapping
from typing import Optional

import pulumi

from pulumi_toy._utilities import Resource, input_type


@input_type
class VolumeArgs:
    @property
    @pulumi.getter
    def zone(self) -> pulumi.Input[str]:
        return pulumi.get(self, "zone")

    @property
    @pulumi.getter(name="sizeGb")
    def size_gb(self) -> pulumi.Input[int]:
        return pulumi.get(self, "size_gb")

    @property
    @pulumi.getter
    def tags(self) -> pulumi.Input[Optional[Mapping[str, str]]]:
        return pulumi.get(self, "tags")


class Volume(Resource, token="toy:compute/volume:Volume", args=VolumeArgs):
    @property
    @pulumi.getter
    def device(self) -> pulumi.Output[str]:
        return pulumi.get(self, "device")
