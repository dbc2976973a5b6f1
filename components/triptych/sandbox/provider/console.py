"""The base of each cloud's console, in which a person changes a machine outside Pulumi."""

from abc import ABC, abstractmethod
from typing import ClassVar

from triptych.sandbox.provider.store import Store, StoredResource
from triptych.sandbox.provider.values import Properties, with_value
from triptych.spec.values import Ports

ANYWHERE = "0.0.0.0/0"


class CloudConsole(ABC):
    MACHINE: ClassVar[str]
    VOLUME: ClassVar[str]
    """The type tokens of a machine and of a volume."""
    TYPE: ClassVar[str]
    BOOT_GB: ClassVar[str]
    VOLUME_GB: ClassVar[str]
    """The inputs that hold a machine's type, its boot disk's size, and a volume's size."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def put(self, resource: StoredResource, path: str, value: object) -> None:
        self.store.put(resource._replace(inputs=with_value(resource.inputs, path, value)))

    def tag(self, machine: StoredResource, key: str, value: str) -> None:
        self.put(machine, "tags", with_tag(machine.inputs.get("tags"), key, value))

    @abstractmethod
    def region(self, machine: StoredResource) -> str: ...

    @abstractmethod
    def allow(self, machine: StoredResource, source: str, ports: Ports) -> StoredResource:
        """Opens the machine's firewall to a range. Returns the resource that holds the rule."""

    @abstractmethod
    def detach(self, volume: StoredResource) -> None: ...


def with_tag(tags: Properties | None, key: str, value: str) -> Properties:
    """Sets a tag, or removes it if the value is empty."""
    others = {name: text for name, text in (tags or {}).items() if name != key}
    return others | {key: value} if value else others
