from collections.abc import Mapping, Sequence
from typing import Optional

import pulumi

from pulumi_toy._utilities import Resource, input_type


@input_type
class MachineArgs:
    @property
    @pulumi.getter
    def zone(self) -> pulumi.Input[str]:
        return pulumi.get(self, "zone")

    @property
    @pulumi.getter
    def type(self) -> pulumi.Input[str]:
        return pulumi.get(self, "type")

    @property
    @pulumi.getter
    def image(self) -> pulumi.Input[str]:
        return pulumi.get(self, "image")

    @property
    @pulumi.getter(name="diskGb")
    def disk_gb(self) -> pulumi.Input[int]:
        return pulumi.get(self, "disk_gb")

    @property
    @pulumi.getter
    def volumes(self) -> pulumi.Input[Optional[Sequence[str]]]:
        return pulumi.get(self, "volumes")

    @property
    @pulumi.getter(name="privateIp")
    def private_ip(self) -> pulumi.Input[str]:
        return pulumi.get(self, "private_ip")

    @property
    @pulumi.getter(name="publicIp")
    def public_ip(self) -> pulumi.Input[Optional[str]]:
        return pulumi.get(self, "public_ip")

    @property
    @pulumi.getter
    def nat(self) -> pulumi.Input[bool]:
        return pulumi.get(self, "nat")

    @property
    @pulumi.getter
    def labels(self) -> pulumi.Input[Sequence[str]]:
        return pulumi.get(self, "labels")

    @property
    @pulumi.getter
    def login(self) -> pulumi.Input[str]:
        return pulumi.get(self, "login")

    @property
    @pulumi.getter(name="sshKeys")
    def ssh_keys(self) -> pulumi.Input[Optional[Sequence[str]]]:
        return pulumi.get(self, "ssh_keys")

    @property
    @pulumi.getter(name="userData")
    def user_data(self) -> pulumi.Input[Optional[str]]:
        return pulumi.get(self, "user_data")

    @property
    @pulumi.getter
    def tags(self) -> pulumi.Input[Optional[Mapping[str, str]]]:
        return pulumi.get(self, "tags")


class Machine(Resource, token="toy:compute/machine:Machine", args=MachineArgs):
    @property
    @pulumi.getter
    def type(self) -> pulumi.Output[str]:
        return pulumi.get(self, "type")
