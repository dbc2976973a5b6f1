"""Every field of a description, with its default and its meaning. docs/reference.md is made from these."""

from ipaddress import IPv4Network
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator

from triptych.catalog import Arch
from triptych.core.expressions import Text
from triptych.spec import files, values
from triptych.spec.connections import PeerSpec, TunnelSpec, VpnSpec
from triptych.spec.dns import DnsSpec
from triptych.spec.fields import (
    BETA,
    Address,
    Addresses,
    AnsibleGroup,
    Cidr,
    CloudName,
    FileName,
    Gigabytes,
    Identifier,
    ImageId,
    Login,
    Map,
    Model,
    Name,
    NamePrefix,
    Native,
    OneOrMore,
    Payload,
    Rules,
    SecretValue,
    Size,
    Switchable,
    by_machine,
    short_for,
)
from triptych.spec.mounts import Filesystem, Folder
from triptych.spec.organization import OrganizationSpec
from triptych.spec.rollout import RolloutSpec
from triptych.spec.scale import FIXED_NUMBER, ScaleSpec, Warmup
from triptych.spec.snapshots import SnapshotSpec

MAX_MACHINES = 10_000
SLOTS = 20
IPV6_SLOTS = 64
MAX_GENERATION = 99
Access = Literal["public", "private", "isolated"]
Nat = Literal["single", "per-zone", "none"]


_NATIVE = "Provider arguments, as `CLOUD.PART.NAME` in the SDK's Python names. They are merged last."
_Generation = Annotated[int, Field(ge=1, le=MAX_GENERATION)]
_RENAMED_FROM = "Its last name, so that nothing is replaced. Once that is deployed, this may be taken out."


class ExistingSubnetSpec(Model):
    id: Payload | None = Field(None, description="The subnet's id, on GCP and Azure.")
    zone1: Payload | None = Field(None, description="On AWS, the id of the subnet in zone 1.")
    zone2: Payload | None = Field(None, description="On AWS, the id of the subnet in zone 2.")
    zone3: Payload | None = Field(None, description="On AWS, the id of the subnet in zone 3.")
    zone4: Payload | None = Field(None, description="On AWS, the id of the subnet in zone 4.")


class SubnetSpec(Model):
    cidr: Cidr | None = Field(
        None,
        description="Required, but for `public` and `private`: they are the network's first two sixteenths.",
    )
    access: Access | None = Field(
        None,
        description="`public`, `private` (out through NAT) or `isolated` (no way out, even to cloud storage)."
        " Only `public` starts public.",
    )
    existing: Annotated[ExistingSubnetSpec, short_for("id")] | None = Field(
        None, description="A subnet of the existing network: its id, or on AWS the map below."
    )
    ipv6_slot: Annotated[int | None, BETA] = Field(
        None,
        ge=0,
        lt=IPV6_SLOTS,
        description=f"Which IPv6 range a public subnet gets, 0 to {IPV6_SLOTS - 1}. Unset, it comes from the name.",
    )


class RouteSpec(Model):
    to: Cidr = Field(description="A range outside the network, or one that holds it.")
    via: str = Field(description="A machine with `forwarding`, such as `worker-0`.")


class NetworkSpec(Model):
    cidr: Cidr = Field(IPv4Network("10.0.0.0/16"), description="The network's IPv4 range.")
    subnets: Map[dict[Name, Switchable[SubnetSpec]]] = Field(
        {}, description="Changes to `public` and `private`, and further subnets."
    )
    nat: Nat | None = Field(
        None, description="`single`, `per-zone` or `none`. Unset, it is `single` if a machine needs it."
    )
    fixed_nat_address: bool = Field(
        False,
        description="On GCP, reserve an address for NAT, as AWS and Azure always do. It serves about 2,000 machines.",
    )
    allow: Rules = Field(
        {}, description="Rules for every group, added to its own. `internet` reaches public groups only."
    )
    flow_logs: bool = Field(False, description="Log the network's traffic. AWS and Azure keep it for a year.")
    network_watcher: Payload | None = Field(
        None,
        description="On Azure, the id of the region's network watcher, for `flowLogs`. Unset, it is the default one.",
    )
    routes: Map[dict[Name, Switchable[RouteSpec]]] = Field(
        {}, description="Ranges that are reached through a machine, by name."
    )
    ipv6: Annotated[bool, BETA] = Field(
        False, description="Give public machines an IPv6 address too. `internet` then includes `::/0`."
    )
    tunnel: Annotated[Switchable[TunnelSpec], short_for("enabled"), BETA] = Field(
        None, description="SSH with no bastion, as the source `tunnel`: `true`, or the map below."
    )
    peers: Annotated[Map[dict[Name, Switchable[PeerSpec]]], BETA] = Field(
        {}, description="Networks on the same cloud, by name. Each name is a source for rules."
    )
    vpn: Annotated[Switchable[VpnSpec], BETA] = Field(None, description="Links to networks on other clouds.")
    existing: Payload | None = Field(
        None,
        description="The id of a network to use. It is never changed or deleted, and egress is up to its owner.",
    )
    rule_quota: int = Field(
        60, ge=1, le=1_000, description="On AWS, the account's quota of inbound rules for a security group."
    )
    native: Native = Field({}, description=_NATIVE)


class DiskSpec(Model):
    size: Gigabytes | None = Field(None, description="Unset, it is `30gb` or the image's minimum.")
    type: Literal["ssd", "hdd"] = Field("ssd", description="`ssd` or `hdd`.")
    iops: int | None = Field(
        None,
        gt=0,
        description="At least this many operations a second, for `ssd`. Unset, it is the cloud's baseline.",
    )


class VolumeSpec(DiskSpec):
    size: Gigabytes = Field(description="Such as `100gb` or `2tb`, which are binary units.")
    throughput: int | None = Field(
        None,
        gt=0,
        description="At least this many MiB a second, for `ssd`. Unset, it is the cloud's baseline.",
    )
    slot: int | None = Field(
        None,
        ge=0,
        lt=SLOTS,
        description=f"Where it is attached, 0 to {SLOTS - 1}. Unset, it comes from the name.",
    )
    mount: Folder | None = Field(
        None,
        description="The folder to mount it at, before user data runs. It is formatted only if it is blank.",
    )
    filesystem: Filesystem | None = Field(
        None, description="With `mount`, its file system. Unset, it is `ext4`."
    )
    from_: Annotated[Map[dict[str, Payload]], by_machine("SNAPSHOT_ID")] = Field(
        {}, alias="from", description="A snapshot's id, by machine. It counts only when the disk is made."
    )
    existing: Annotated[Map[dict[str, str]], by_machine("VOLUME_ID")] = Field(
        {}, description="The id of a volume to adopt, by machine."
    )
    generation: Annotated[Map[dict[str, _Generation]], by_machine("2")] = Field(
        {},
        description="By machine, and 1 if unset. Raise it to replace the machine and restore to another disk.",
    )
    snapshots: Annotated[Switchable[SnapshotSpec], short_for("enabled")] = Field(
        None, description="Scheduled snapshots, which outlive the volume: `true`, or the map below."
    )
    renamed_from: Name | None = Field(None, description=_RENAMED_FROM)


class ImageSpec(Model):
    id: ImageId = Field(description="A listed name or a native id.")
    cloud_init: bool | None = Field(
        None, description="Whether a native image runs cloud-init. Assumed on AWS and Azure, and not on GCP."
    )
    secure_boot: bool | None = Field(
        None,
        description="Whether a native image can boot as a Shielded VM or with Trusted Launch. Not assumed.",
    )


class GpuSpec(Model):
    type: str = Field(description="A model, such as `l4` or `a100`.")
    count: int = Field(1, ge=1, description="How many each machine has.")

    @property
    def name(self) -> str:
        """Returns the model, as the catalog spells it."""
        return self.type.strip().lower()


class ReplicaSpec(Model):
    zone: int | None = Field(None, ge=1, description="This machine's zone.")
    size: Size | None = Field(None, description="This machine's size.")
    private_ip: Address | None = Field(None, description="This machine's private address.")
    rebuild: int = Field(0, ge=0, description="Raise it to recreate only this machine.")


class GroupSpec(Model):
    count: int = Field(
        1, ge=0, le=MAX_MACHINES, description="How many machines: `NAME-0`, `NAME-1` and so on."
    )
    scale: Annotated[ScaleSpec | None, FIXED_NUMBER, BETA] = Field(
        None, description="In place of `count`, machines that the cloud heals: a number, or the map below."
    )
    warmup: Annotated[Warmup, BETA] = Field(
        "10m",
        validate_default=True,
        description="With `scale`, how long a new machine has to become healthy, from `10m` to `60m`.",
    )
    size: Size = Field("small", description="A named size, a minimum such as `4cpu-16gb`, or a native type.")
    arch: Arch | None = Field(
        None, description="`amd64` or `arm64`. Unset, it is `amd64` or the native type's own."
    )
    image: Annotated[ImageSpec, short_for("id")] = Field(
        "ubuntu-24.04", validate_default=True, description="A listed image, a native id, or the map below."
    )
    public: bool = Field(
        False, description="The public subnet, and a static address that outlives the machine."
    )
    public_ip: OneOrMore[Payload] = Field(
        [],
        description="Public addresses that you own, one for each machine. On Azure, their resource ids."
        " They are never released.",
    )
    private_ip: Address | None = Field(
        None, description="The first machine's address; the others count up. Unset, each is assigned once."
    )
    subnet: Name | None = Field(None, description="Unset, it follows `public`.")
    zone: int | None = Field(
        None, ge=1, description="Pins the group. Unset, machine i is in zone (i mod 3) + 1."
    )
    allow: Rules = Field(
        {}, description="Who may connect, as `{SOURCE: PORTS}`. An empty list cancels a rule from `defaults`."
    )
    disk: Annotated[DiskSpec, short_for("size")] = Field(
        {}, validate_default=True, description="The boot disk: a size, or the map below."
    )
    volumes: Map[dict[Name, Switchable[Annotated[VolumeSpec, short_for("size")]]]] = Field(
        {}, description="Disks that outlive the machine, by name: a size, or the map below."
    )
    disk_key: Payload | None = Field(
        None,
        description="An existing key for boot disks and volumes: its ARN, its path, or a disk encryption set's id.",
    )
    protect: bool | None = Field(
        None,
        description="Refuse to delete or replace. Unset covers volumes, `true` machines too, `false` nothing.",
    )
    user_data: Annotated[files.UserData | None, PlainValidator(files.user_data)] = Field(
        None,
        description="Text, `{file: PATH}`, `{template: PATH}` or `{verbatim: PATH or text}`. Runs once, at first boot.",
    )
    ssh_keys: OneOrMore[Annotated[tuple[Text, ...], PlainValidator(files.public_keys)]] = Field(
        [], description="Public keys, or paths to them inside the project."
    )
    ssh_user: Login = Field("ops", description="The login that the keys open. It has sudo and no password.")
    roles: OneOrMore[str] = Field([], description="Native roles, for one new identity that the group shares.")
    identity: Payload | None = Field(
        None, description="An existing instance profile, service account or managed identity."
    )
    secret_files: Annotated[Map[dict[FileName, str]], BETA] = Field(
        {}, description="The ids of existing secrets, by name. Each boot writes them to `/run/secrets/NAME`."
    )
    forwarding: bool = Field(False, description="Let the machines pass on packets that are not their own.")
    spread: bool = Field(False, description="Keep each zone's machines on separate hardware.")
    spot: Annotated[bool, BETA] = Field(
        False, description="Spare capacity. The cloud may stop a machine at any time; its disks stay."
    )
    local_ssd: Annotated[bool, BETA] = Field(
        False, description="Choose a type with local SSD. What is on it is lost when the machine stops."
    )
    gpu: Annotated[Annotated[GpuSpec, short_for("type")] | None, BETA] = Field(
        None, description="Choose a type with this GPU: a model, or the map below."
    )
    replicas: Map[dict[str, Switchable[ReplicaSpec]]] = Field(
        {}, description="Differences for single machines, by name, such as `web-1`."
    )
    rebuild: int = Field(0, ge=0, description="Raise it to recreate the machines from the newest image.")
    rollout: Map[RolloutSpec] = Field(
        {},
        validate_default=True,
        description="How an edit that stops or replaces machines goes through them.",
    )
    tags: Map[dict[str, Payload]] = Field(
        {}, description="Added to the top-level tags, for this group's resources."
    )
    ansible_groups: OneOrMore[AnsibleGroup] = Field([], description="Further groups in the inventory.")
    ignore_drift: OneOrMore[Annotated[str, PlainValidator(values.drift_field)]] = Field(
        [],
        description="Fields, such as `size` or `tags.KEY`, whose outside changes Pulumi neither reports nor undoes.",
    )
    renamed_from: Name | None = Field(None, description=_RENAMED_FROM)
    native: Native = Field({}, description=_NATIVE)

    @property
    def disks(self) -> list[DiskSpec]:
        """Lists the boot disk, and the volumes that are enabled."""
        return [self.disk, *filter(None, self.volumes.values())]

    @property
    def disabled(self) -> frozenset[str]:
        return frozenset(name for name, replica in self.replicas.items() if not replica)


class BalancerSpec(Model):
    to: Name = Field(description="The group that answers.")
    allow: Rules = Field(description="Who may connect, as `{SOURCE: PORTS}`. Its ports are the listeners.")
    public: bool = Field(False, description="Face the internet.")
    subnet: Name | None = Field(
        None, description="Unset, it is the one that holds `privateIp`, or else follows `public`."
    )
    private_ip: Address | None = Field(None, description="The address of an internal one.")
    health: str | None = Field(
        None, description="`tcp:80`, `http:80/path` or `https:8200/health`. Unset, TCP on the only port."
    )
    tags: Map[dict[str, Payload]] = Field({}, description="Added to the top-level tags.")
    renamed_from: Name | None = Field(None, description=_RENAMED_FROM)
    native: Native = Field({}, description=_NATIVE)


class Spec(Model):
    cloud: CloudName = Field(description="`aws`, `gcp` or `azure`.")
    region: str | None = Field(
        None, description="A place or a native name. Unset, it is the provider's stack config."
    )
    include: Any = Field(
        None,
        description="A blueprint, or a list of them. A top-level key that starts with `x-` may hold YAML anchors.",
    )
    defaults: Map[GroupSpec] | None = Field(None, description="Fields for every group.")
    addresses: Map[dict[Name, Addresses]] = Field(
        {}, description="Named ranges, or lists of them, for rules."
    )
    sources: Map[dict[Name, Payload]] = Field(
        {}, description="Named outside groups, for rules: each a security group's id or a network tag."
    )
    network: Map[NetworkSpec] = Field({}, validate_default=True, description="The network.")
    instances: Map[dict[Name, Switchable[GroupSpec]]] = Field({}, description="Groups of machines, by name.")
    load_balancers: Map[dict[Name, Switchable[BalancerSpec]]] = Field(
        {}, description="Layer 4 load balancers, by name."
    )
    dns: Annotated[Switchable[DnsSpec], BETA] = Field(None, description="Private and public names.")
    organization: Switchable[OrganizationSpec] = Field(
        None, description="A tree of units and accounts, inline or as `{file: PATH}`."
    )
    vars: Map[dict[Identifier, str]] = Field({}, description="Inputs of user data templates.")
    secrets: Map[dict[Identifier, SecretValue]] = Field(
        {}, repr=False, description="Secret inputs of templates: the only place for `secure:` values."
    )
    tags: Map[dict[str, Payload]] = Field({}, description="Added to everything that takes tags.")
    channel: Literal["ga", "beta"] = Field("ga", description="`beta` unlocks the fields marked beta.")
    name_prefix: NamePrefix | None = Field(
        None, description="Starts every name in the cloud. Unset, it comes from the project and the stack."
    )
