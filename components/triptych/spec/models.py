"""Every field of a description, with its default and its meaning. docs/reference.md is made from these."""

from collections.abc import Callable
from ipaddress import IPv4Network
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    WrapValidator,
)
from pydantic.alias_generators import to_camel

from triptych.catalog import Arch, Cloud
from triptych.errors import Refusal
from triptych.expressions import Late, Text
from triptych.spec import files, values

MAX_MACHINES = 10_000
SLOTS = 20
NAME_PREFIX_PATTERN = r"[a-z]([a-z0-9-]{0,24}[a-z0-9])?"
NAME_PREFIX_RULE = "Use at most 26 lower-case letters, digits and inner hyphens, starting with a letter."
Access = Literal["public", "private", "isolated"]
Nat = Literal["single", "per-zone", "none"]
T = TypeVar("T")


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, alias_generator=to_camel, defer_build=True)


class _Switch(BaseModel):
    enabled: bool = True


def _unless_disabled(value: object, validate: Callable[[object], object]) -> object:
    if not isinstance(value, dict):
        return validate({} if value is None else value)
    if not _Switch.model_validate(value).enabled:
        return None
    return validate({key: field for key, field in value.items() if key != "enabled"})


def _short_for(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})


def _matching(pattern: str, remedy: str) -> PlainValidator:
    return PlainValidator(values.matching(pattern, remedy))


def _secret(value: object) -> Text | None:
    if isinstance(value, dict) and list(value) == ["secure"]:
        return None  # only the engine can decrypt it
    if not isinstance(value, str | Late):
        raise Refusal(
            "a secret must be text", "Set it with `pulumi config set --secret --path secrets.NAME`."
        )
    return value


def _not_empty(ranges: list[Text]) -> list[Text]:
    if not ranges:
        raise Refusal(
            "an empty list of addresses could be read as everyone", "Give a range, or remove the name."
        )
    return ranges


Name = Annotated[str, PlainValidator(values.name)]
Identifier = Annotated[
    str, _matching(r"[A-Za-z][A-Za-z0-9_-]*", "Use letters, digits, _ and -, a letter first.")
]
Login = Annotated[str, _matching(r"[a-z][a-z0-9_-]{0,31}", "Use a lower-case Linux user name.")]
NamePrefix = Annotated[str, _matching(NAME_PREFIX_PATTERN, NAME_PREFIX_RULE)]
Payload = Annotated[Text, PlainValidator(values.payload(str))]
Gigabytes = Annotated[int, PlainValidator(values.gigabytes)]
Cidr = Annotated[IPv4Network, PlainValidator(values.cidr)]
Range = Annotated[Text, PlainValidator(values.payload(lambda typed: str(values.cidr(typed))))]
OneOrMore = Annotated[list[T], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
Map = Annotated[T, BeforeValidator(lambda value: {} if value is None else value)]
Switchable = Annotated[T | None, WrapValidator(_unless_disabled)]
"""A named entry: None if it says `enabled: false`."""
Rules = Map[dict[str, OneOrMore[Annotated[values.Ports, PlainValidator(values.ports)]]]]


class SubnetSpec(Model):
    cidr: Cidr | None = Field(
        None,
        description="Required, but for `public` and `private`: they are the network's first two sixteenths.",
    )
    access: Access | None = Field(
        None,
        description="`public`, `private` (out through NAT) or `isolated` (no way out). Only `public` starts public.",
    )


class NetworkSpec(Model):
    cidr: Cidr = Field(IPv4Network("10.0.0.0/16"), description="The network's IPv4 range.")
    subnets: Map[dict[Name, Switchable[SubnetSpec]]] = Field(
        {}, description="Changes to `public` and `private`, and further subnets."
    )
    nat: Nat | None = Field(
        None, description="`single`, `per-zone` or `none`. Unset, it is `single` if a machine needs it."
    )
    allow: Rules = Field(
        {}, description="Rules for every group, added to its own. `internet` reaches public groups only."
    )
    flow_logs: bool = Field(False, description="Log the network's traffic.")


class DiskSpec(Model):
    size: Gigabytes | None = Field(None, description="Unset, it is `30gb` or the image's minimum.")
    type: Literal["ssd", "hdd"] = Field("ssd", description="`ssd` or `hdd`.")
    iops: int | None = Field(None, gt=0, description="Provisioned operations a second, for `ssd`.")


class VolumeSpec(DiskSpec):
    size: Gigabytes = Field(description="Such as `100gb` or `2tb`.")
    throughput: int | None = Field(None, gt=0, description="Provisioned MiB a second, for `ssd`.")
    slot: int | None = Field(
        None,
        ge=0,
        lt=SLOTS,
        description=f"Where it is attached, 0 to {SLOTS - 1}. Unset, it comes from the name.",
    )


class ImageSpec(Model):
    id: Payload = Field(description="A listed name or a native id.")
    cloud_init: bool | None = Field(
        None, description="Whether a native image runs cloud-init. Assumed on AWS and Azure, and not on GCP."
    )
    secure_boot: bool | None = Field(
        None,
        description="Whether a native image can boot as a Shielded VM or with Trusted Launch. Not assumed.",
    )


class GroupSpec(Model):
    count: int = Field(
        1, ge=0, le=MAX_MACHINES, description="How many machines: `NAME-0`, `NAME-1` and so on."
    )
    size: str = Field("small", description="A named size, a minimum such as `4cpu-16gb`, or a native type.")
    arch: Arch | None = Field(
        None, description="`amd64` or `arm64`. Unset, it is `amd64` or the native type's own."
    )
    image: Annotated[ImageSpec, _short_for("id")] = Field(
        "ubuntu-24.04", validate_default=True, description="A listed image, a native id, or the map below."
    )
    public: bool = Field(
        False, description="The public subnet, and a static address that outlives the machine."
    )
    subnet: Name | None = Field(None, description="Unset, it follows `public`.")
    zone: int | None = Field(
        None, ge=1, description="Pins the group. Unset, machine i is in zone (i mod 3) + 1."
    )
    allow: Rules = Field({}, description="Who may connect, as `{SOURCE: PORTS}`.")
    disk: Annotated[DiskSpec, _short_for("size")] = Field(
        {}, validate_default=True, description="The boot disk: a size, or the map below."
    )
    volumes: Map[dict[Name, Switchable[Annotated[VolumeSpec, _short_for("size")]]]] = Field(
        {}, description="Disks that outlive the machine, by name: a size, or the map below."
    )
    protect: bool | None = Field(
        None,
        description="Refuse to delete or replace. Unset covers volumes, `true` machines too, `false` nothing.",
    )
    user_data: Annotated[files.UserData | None, PlainValidator(files.user_data)] = Field(
        None, description="Text, `{file: PATH}` or `{template: PATH}`. Runs once, at first boot."
    )
    ssh_keys: OneOrMore[Annotated[tuple[Text, ...], PlainValidator(files.public_keys)]] = Field(
        [], description="Public keys, or paths to them."
    )
    ssh_user: Login = Field("ops", description="The login that the keys open. It has sudo and no password.")
    rebuild: int = Field(0, ge=0, description="Raise it to recreate the machines from the newest image.")
    tags: Map[dict[str, Payload]] = Field(
        {}, description="Added to the top-level tags, for this group's resources."
    )


class Spec(Model):
    cloud: Cloud = Field(description="`aws`, `gcp` or `azure`.")
    region: str | None = Field(
        None, description="A place or a native name. Unset, it is the provider's stack config."
    )
    include: Any = Field(None, description="A blueprint, or a list of them.")
    defaults: Map[GroupSpec] | None = Field(None, description="Fields for every group.")
    addresses: Map[dict[Name, Annotated[OneOrMore[Range], AfterValidator(_not_empty)]]] = Field(
        {}, description="Named ranges, or lists of them, for rules."
    )
    network: Map[NetworkSpec] = Field({}, validate_default=True, description="The network.")
    instances: Map[dict[Name, Switchable[GroupSpec]]] = Field({}, description="Groups of machines, by name.")
    vars: Map[dict[Identifier, str]] = Field({}, description="Inputs of user data templates.")
    secrets: Map[dict[Identifier, Annotated[Text | None, PlainValidator(_secret)]]] = Field(
        {}, repr=False, description="Secret inputs of templates: the only place for `secure:` values."
    )
    tags: Map[dict[str, Payload]] = Field({}, description="Added to everything that takes tags.")
    name_prefix: NamePrefix | None = Field(
        None, description="Starts every name in the cloud. Unset, it comes from the project and the stack."
    )
