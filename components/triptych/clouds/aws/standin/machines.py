"""Instances, their volumes and their images."""

from triptych.clouds.aws.standin.ids import ACCOUNT, arn, random_id
from triptych.clouds.aws.standin.network import join_subnet
from triptych.core.wire import dig
from triptych.sandbox.provider.cloud import Cloud
from triptych.sandbox.provider.dialect import Function, Kind
from triptych.sandbox.provider.disks import require_within, settle
from triptych.sandbox.provider.draft import Draft, hex_digits, require
from triptych.sandbox.provider.values import Properties, value_at

_MOST_SPREAD_IN_A_ZONE = 7
_AMAZON_LINUX_ACCOUNT = "137112412989"


def _launch(draft: Draft) -> None:
    if interface_id := dig(draft.inputs, "primaryNetworkInterface", "networkInterfaceId"):
        interface = draft.attach(interface_id)
        draft.computed |= {name: interface.computed.get(name) for name in ("privateIp", "availabilityZone")}
        draft.computed["subnetId"] = interface.inputs.get("subnetId")
    elif "subnetId" in draft.inputs:
        join_subnet(draft)
    if draft.inputs.get("associatePublicIpAddress"):
        draft.computed["publicIp"] = draft.public_address(draft.kept("publicIp"))
    if profile := draft.inputs.get("iamInstanceProfile"):
        require(not profile.startswith("arn:"), "iamInstanceProfile takes a name, not an ARN")
        draft.refer(arn("iam", "", f"instance-profile/{profile}"))
    if group := draft.inputs.get("placementGroup"):
        _place(draft, group)
    if market := draft.inputs.get("instanceMarketOptions"):
        _bid(draft, market.get("spotOptions", {}))
    _provision(draft, "rootBlockDevice.", "volumeType", "volumeSize")


def _provision(draft: Draft, prefix: str = "", type_input: str = "type", size_input: str = "size") -> None:
    """Holds a volume, or the one whose inputs start with `prefix`, to the limits of its type."""
    draft.refuse_shrinking(prefix + size_input)
    kind, size, iops, throughput = (
        value_at(draft.inputs, prefix + name) for name in (type_input, size_input, "iops", "throughput")
    )
    if kind == "gp3":
        iops, throughput = settle(draft, f"{prefix}iops", 3_000), settle(draft, f"{prefix}throughput", 125)
        require_within("iops", iops, 3_000, min(80_000, max(3_000, 500 * size)) if size else 80_000)
        require_within("throughput", throughput, 125, min(2_000, iops // 4))
    elif kind:
        require(not throughput, f"'throughput' must not be set when 'type' is '{kind}'")
        require(not iops or kind in ("io1", "io2"), f"'iops' must not be set when 'type' is '{kind}'")


def _place(draft: Draft, name: str) -> None:
    group = draft.refer(arn("ec2", draft.place["region"], f"placement-group/{name}"))
    zones = [each.computed.get("availabilityZone") for each in draft.cloud.users(group.id) if each.computed]
    is_full = zones.count(draft.computed.get("availabilityZone")) >= _MOST_SPREAD_IN_A_ZONE
    require(
        not (is_full and group.inputs.get("strategy") == "spread"),
        f"a spread placement group holds at most {_MOST_SPREAD_IN_A_ZONE} instances in a zone",
    )


def _bid(draft: Draft, spot: Properties) -> None:
    terminates = spot.get("instanceInterruptionBehavior", "terminate") == "terminate"
    require(
        terminates != (spot.get("spotInstanceType") == "persistent"),
        "a persistent Spot request stops or hibernates, and a one-time request terminates",
    )
    require(not draft.changes("instanceType"), "the type of a Spot Instance cannot be changed")


def _attach_volume(draft: Draft) -> None:
    volume, instance = draft.attach(draft.inputs["volumeId"]), draft.refer(draft.inputs["instanceId"])
    zones = volume.inputs.get("availabilityZone"), instance.computed.get("availabilityZone")
    require(None in zones or zones[0] == zones[1], f"{volume.id} is in {zones[0]}, and {instance.id} is not")


def _get_image(cloud: Cloud, place: dict[str, str], args: Properties) -> Properties:
    """The newest image of a name, or by its id one that an earlier lookup has found."""
    filters = {each["name"]: each["values"][0] for each in args.get("filters", [])}
    if "image-id" in filters:
        require(image := cloud.note(filters["image-id"]), "Your query returned no results")
        return dict(image)
    release = cloud.image_release()
    name = filters.get("name", "*").replace("*", str(20260101 + release))
    image_id = random_id("ami", hex_digits(f"{place['region']} {name} {release}"))
    owner = next(iter(args.get("owners", [])), "self").replace("self", ACCOUNT)
    image = {
        "id": image_id,
        "imageId": image_id,
        "name": name,
        "ownerId": owner,
        "rootDeviceName": "/dev/sda1",
    }
    if owner == "amazon":  # EC2 answers an alias with the account behind it.
        image |= {"ownerId": _AMAZON_LINUX_ACCOUNT, "imageOwnerAlias": owner}
    cloud.set_note(image_id, image | place)
    return image | place


KINDS = {
    "ebs.Volume": Kind(
        build=_provision, replaced_by="encrypted kmsKeyId snapshotId", chosen="iops throughput"
    ),
    "ec2.Instance": Kind(
        build=_launch,
        replaced_by="ami associatePublicIpAddress ebsBlockDevices ebsOptimized instanceMarketOptions"
        " networkInterfaces placementGroup primaryNetworkInterface privateIp rootBlockDevice.encrypted"
        " rootBlockDevice.kmsKeyId securityGroups subnetId",
        chosen="privateIp placementGroup",
        takes_along="ec2.VolumeAttachment lb.TargetGroupAttachment",
    ),
    "ec2.PlacementGroup": Kind(longest_name=255, replaced_by="partitionCount spreadLevel strategy"),
    "ec2.VolumeAttachment": Kind(
        build=_attach_volume, unique="instanceId deviceName", replaced_by="deviceName instanceId volumeId"
    ),
}
FUNCTIONS: dict[str, Function] = {"aws:ec2/getAmi:getAmi": _get_image}
