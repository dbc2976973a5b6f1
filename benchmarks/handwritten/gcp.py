"""What a careful engineer writes by hand for the groups in groups.json on GCP: the resources that Triptych makes."""

import json
from pathlib import Path

import pulumi
import pulumi_gcp as gcp

REGION = "europe-west3"
TYPES = {"small": "e2-small", "large": "e2-standard-2", "4cpu-16gb": "e2-standard-4"}

groups = json.loads(Path("groups.json").read_text())
network = gcp.compute.Network("main", auto_create_subnetworks=False)
public, private = (
    gcp.compute.Subnetwork(
        name, region=REGION, network=network.id, ip_cidr_range=cidr, private_ip_google_access=True
    )
    for name, cidr in (("public", "10.0.0.0/20"), ("private", "10.0.16.0/20"))
)
router = gcp.compute.Router("main", region=REGION, network=network.id)
nat = gcp.compute.RouterNat(
    "main",
    region=REGION,
    router=router.name,
    nat_ip_allocate_option="AUTO_ONLY",
    source_subnetwork_ip_ranges_to_nat="LIST_OF_SUBNETWORKS",
    subnetworks=[{"name": private.id, "source_ip_ranges_to_nats": ["ALL_IP_RANGES"]}],
)

machines = {}
for group, fields in groups.items():
    for source, ports in fields.get("allow", {}).items():
        gcp.compute.Firewall(
            f"{group}-from-{source}",
            network=network.id,
            allows=[{"protocol": "tcp", "ports": list(map(str, ports))}],
            source_tags=[source],
            target_tags=[group],
        )
    subnet = public if fields.get("public") else private
    metadata = {"block-project-ssh-keys": "true", "enable-oslogin": "false"}
    if "userData" in fields:
        metadata["user-data"] = fields["userData"]
    for index in range(fields["count"]):
        name, zone = f"{group}-{index}", f"{REGION}-{'abc'[index % 3]}"
        address = gcp.compute.Address(name, region=REGION, address_type="INTERNAL", subnetwork=subnet.id)
        interface = {"subnetwork": subnet.id, "network_ip": address.address}
        if fields.get("public"):
            outside = gcp.compute.Address(f"{name}-public", region=REGION, address_type="EXTERNAL")
            interface["access_configs"] = [{"nat_ip": outside.address}]
        disks = {
            label: gcp.compute.Disk(
                f"{name}-{label}",
                zone=zone,
                size=int(size.removesuffix("gb")),
                type="pd-balanced",
                opts=pulumi.ResourceOptions(protect=True),
            )
            for label, size in fields.get("volumes", {}).items()
        }
        machine = gcp.compute.Instance(
            name,
            zone=zone,
            machine_type=TYPES[fields.get("size", "small")],
            allow_stopping_for_update=True,
            tags=[group],
            boot_disk={
                "initialize_params": {
                    "image": "ubuntu-os-cloud/ubuntu-2404-lts-amd64",
                    "size": 30,
                    "type": "pd-balanced",
                }
            },
            attached_disks=[{"device_name": label, "source": disk.id} for label, disk in disks.items()]
            or None,
            network_interfaces=[interface],
            shielded_instance_config={"enable_secure_boot": True},
            metadata=metadata,
            opts=pulumi.ResourceOptions(depends_on=[nat]),
        )
        machines[name] = {"id": machine.id, "privateIp": address.address}
pulumi.export("machines", machines)
