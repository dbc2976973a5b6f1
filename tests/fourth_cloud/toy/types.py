"""Every type of resource that Triptych makes on the toy cloud."""

from toy import toy
from triptych.core.resource_types import ResourceType, ResourceTypes

TYPES = ResourceTypes(
    ResourceType(toy.compute.Network, "network", "toy_network", native="network"),
    ResourceType(toy.compute.Subnet, "network", "toy_subnet", native="subnet"),
    ResourceType(
        toy.compute.Firewall, "firewall", "toy_firewall", role="firewall", fields={"allow": ("rules",)}
    ),
    ResourceType(toy.compute.Address, "addresses", "toy_address"),
    ResourceType(
        toy.compute.Machine,
        "machines",
        "toy_machine",
        role="machine",
        native="instance",
        fields={"size": ("type",), "disk": ("diskGb",)},
        private_ip="privateIp",
        size_argument="type",
        first_boot=("image", "login", "ssh_keys", "user_data"),
    ),
    ResourceType(
        toy.compute.Volume,
        "volumes",
        "toy_volume",
        role="volume",
        native="volume",
        fields={"volumes": ("sizeGb",)},
    ),
    tags_path="tags",
    tag_copies=(),
    copies_are_only_stored=False,
    is_bridged=True,
)
