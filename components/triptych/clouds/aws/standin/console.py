"""Changes made by hand on AWS."""

from triptych.clouds.aws.standin.network import refuse_repeated_grants
from triptych.sandbox.provider.console import CloudConsole
from triptych.sandbox.provider.request import require
from triptych.sandbox.provider.store import StoredResource
from triptych.spec.values import Ports

_PROTOCOLS = {"all": "-1", "esp": "50"}


class AwsConsole(CloudConsole):
    MACHINE = "aws:ec2/instance:Instance"
    VOLUME = "aws:ebs/volume:Volume"
    TYPE = "instanceType"
    BOOT_GB = "rootBlockDevice.volumeSize"
    VOLUME_GB = "size"

    def region(self, machine: StoredResource) -> str:
        return str(machine.computed["region"])

    def allow(self, machine: StoredResource, source: str, ports: Ports) -> StoredResource:
        """Adds a rule to whichever of the machine's security groups has the most."""
        holders = [machine, *self.store.used_by(machine.id, "ec2.NetworkInterface")]
        groups = [group for each in holders for group in self.store.used_by(each.id, "ec2.SecurityGroup")]
        require(groups, "it has no security group that the sandbox made")
        group = max(
            groups, key=lambda each: len(each.inputs.get("ingress", []) + each.inputs.get("egress", []))
        )
        every_port = -1 if ports.protocol == "icmp" else 0
        rule = {
            "protocol": _PROTOCOLS.get(ports.protocol, ports.protocol),
            "fromPort": ports.first or every_port,
            "toPort": ports.last or every_port,
            "cidrBlocks": [source],
        }
        rules = [*group.inputs.get("ingress", []), rule]
        refuse_repeated_grants(rules)
        self.put(group, "ingress", rules)
        return group

    def detach(self, volume: StoredResource) -> None:
        for attachment in self.store.users(volume.id, "ec2.VolumeAttachment"):
            self.store.remove(attachment.id)
