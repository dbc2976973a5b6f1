"""The one way from the rest of the package to what a cloud knows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

if TYPE_CHECKING:
    from triptych.automation.driver import DriftDriver
    from triptych.catalog.machines import CatalogDriver
    from triptych.changes.machines import EditDriver
    from triptych.core.provider import ProviderDriver
    from triptych.core.resource_types import ResourceTypes
    from triptych.cost.items import PriceDriver
    from triptych.engine.health import HealthDriver
    from triptych.engine.rolling import RollingDriver
    from triptych.handover.driver import InventoryDriver
    from triptych.plan.balancers import BalancerDriver
    from triptych.plan.boot.boot import BootDriver
    from triptych.plan.dns import DnsDriver
    from triptych.plan.groups.disk_key import DiskKeyDriver
    from triptych.plan.groups.groups import IdentityDriver
    from triptych.plan.groups.machines import MachineDriver
    from triptych.plan.groups.scale import ScaleDriver
    from triptych.plan.groups.secret_files import SecretFileDriver
    from triptych.plan.groups.snapshots import SnapshotDriver
    from triptych.plan.groups.volumes import VolumeDriver
    from triptych.plan.network.addresses import AddressDriver
    from triptych.plan.network.firewall import FirewallDriver
    from triptych.plan.network.ipv6 import Ipv6Driver
    from triptych.plan.network.network import NetworkDriver
    from triptych.plan.network.peers import PeerDriver
    from triptych.plan.network.routes import RouteDriver
    from triptych.plan.network.tunnel import TunnelDriver
    from triptych.plan.network.vpn import VpnDriver
    from triptych.plan.notes import NoteDriver
    from triptych.plan.organization.driver import OrganizationDriver
    from triptych.plan.tags import TagDriver
    from triptych.policy.driver import PolicyDriver
    from triptych.sandbox.provider.standin import Standin
    from triptych.terraform.driver import TerraformDriver

Cloud = str
"""A cloud's name, as a description gives it."""
T = TypeVar("T")

CLOUDS: dict[Cloud, str] = {name: f"triptych.clouds.{name}" for name in ("aws", "gcp", "azure")}
"""Each cloud's package, in the order in which clouds are shown."""


class _Part(Generic[T]):
    """A part of a driver. `driver.volumes` is `VOLUMES` in the cloud's `volumes.py`.

    It is imported when it is first used, so that `check` loads no stand-in and a deployment no Terraform.
    A part that may be None is so on a cloud that has no such thing.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, driver: Driver, owner: type) -> T:
        part: T = getattr(import_module(f"{CLOUDS[driver.name]}.{self._name}"), self._name.upper())
        vars(driver)[self._name] = part
        return part


@dataclass(frozen=True, kw_only=True)
class Driver:
    """All that one cloud knows. No field of it or of its parts has a default, so a new cloud must answer each.

    The parts are NamedTuples, as are the small records that `check` loads, because a frozen dataclass costs far more
    to define, and imports are most of a short command. `standin` is a subclass instead, which overrides what its
    cloud knows, and shares only the catalog's zones with planning.
    """

    name: Cloud
    title: str
    """The name as people write it."""
    plugin: str
    """The name of its Pulumi provider."""
    region_key: str
    """The stack config in which that provider takes a region."""
    native_keys: tuple[str, ...]
    """The keys under `native` that hold arguments for this cloud: its name, and any other Terraform provider's."""
    url_schemes: tuple[str, ...]
    """The schemes of the state backends and secrets providers that need its credentials."""
    credential_prefixes: tuple[str, ...]
    """The prefixes of the environment variables that may hold its credentials. A sandbox withholds them."""
    sandbox_environment: Callable[[Path], dict[str, str]]
    """The variables that keep its clients from credential files and the metadata address, given a sandbox's folder."""

    types: ClassVar[_Part[ResourceTypes]] = _Part()
    catalog: ClassVar[_Part[CatalogDriver]] = _Part()
    provider: ClassVar[_Part[ProviderDriver]] = _Part()
    network: ClassVar[_Part[NetworkDriver]] = _Part()
    firewall: ClassVar[_Part[FirewallDriver]] = _Part()
    routes: ClassVar[_Part[RouteDriver]] = _Part()
    addresses: ClassVar[_Part[AddressDriver]] = _Part()
    ipv6: ClassVar[_Part[Ipv6Driver | None]] = _Part()
    tunnel: ClassVar[_Part[TunnelDriver | None]] = _Part()
    peers: ClassVar[_Part[PeerDriver | None]] = _Part()
    vpn: ClassVar[_Part[VpnDriver | None]] = _Part()
    dns: ClassVar[_Part[DnsDriver | None]] = _Part()
    balancers: ClassVar[_Part[BalancerDriver | None]] = _Part()
    tags: ClassVar[_Part[TagDriver]] = _Part()
    machines: ClassVar[_Part[MachineDriver]] = _Part()
    scale: ClassVar[_Part[ScaleDriver | None]] = _Part()
    volumes: ClassVar[_Part[VolumeDriver]] = _Part()
    disk_key: ClassVar[_Part[DiskKeyDriver | None]] = _Part()
    snapshots: ClassVar[_Part[SnapshotDriver | None]] = _Part()
    identity: ClassVar[_Part[IdentityDriver]] = _Part()
    secret_files: ClassVar[_Part[SecretFileDriver | None]] = _Part()
    boot: ClassVar[_Part[BootDriver]] = _Part()
    organization: ClassVar[_Part[OrganizationDriver | None]] = _Part()
    edits: ClassVar[_Part[EditDriver]] = _Part()
    health: ClassVar[_Part[HealthDriver | None]] = _Part()
    rolling: ClassVar[_Part[RollingDriver | None]] = _Part()
    inventory: ClassVar[_Part[InventoryDriver | None]] = _Part()
    notes: ClassVar[_Part[NoteDriver]] = _Part()
    prices: ClassVar[_Part[PriceDriver]] = _Part()
    readers: ClassVar[_Part[PolicyDriver]] = _Part()
    drift: ClassVar[_Part[DriftDriver]] = _Part()
    terraform: ClassVar[_Part[TerraformDriver]] = _Part()
    standin: ClassVar[_Part[type[Standin]]] = _Part()

    @property
    def data(self) -> Path:
        """The folder of its data files."""
        return Path(str(import_module(CLOUDS[self.name]).__file__)).with_name("data")


@cache
def get_driver(cloud: Cloud) -> Driver:
    driver: Driver = import_module(CLOUDS[cloud]).DRIVER
    return driver


def driver_of(symbol: str) -> Driver:
    """Returns the driver for a name in a cloud's SDK, such as a node's `key.type`, which starts with the cloud's."""
    return get_driver(symbol.partition(".")[0])


def all_drivers() -> list[Driver]:
    return [get_driver(cloud) for cloud in CLOUDS]


def list_clouds(last_word: str) -> str:
    """Lists the clouds' names for a message, with `and` or `or` before the last."""
    *others, last = CLOUDS
    return f"{', '.join(others)} {last_word} {last}"
