"""What a person can do to a machine in a cloud's console, and how each cloud keeps it."""

from abc import ABC, abstractmethod
from typing import ClassVar

from triptych.sandbox.provider.cloud import Cloud, Record
from triptych.sandbox.provider.values import Properties, with_value
from triptych.spec.values import Ports

ANYWHERE = "0.0.0.0/0"


class Hands(ABC):
    CLOUD: ClassVar[str]
    MACHINE: ClassVar[str]
    VOLUME: ClassVar[str]
    """Type tokens."""
    TYPE: ClassVar[str]
    BOOT_GB: ClassVar[str]
    VOLUME_GB: ClassVar[str]
    """Dotted paths of inputs."""

    def __init__(self, cloud: Cloud) -> None:
        self.cloud = cloud

    def put(self, record: Record, path: str, value: object) -> None:
        self.cloud.put(record._replace(inputs=with_value(record.inputs, path, value)))

    def tag(self, machine: Record, key: str, value: str) -> None:
        self.put(machine, "tags", tagged(machine.inputs.get("tags"), key, value))

    @abstractmethod
    def region(self, machine: Record) -> str: ...

    @abstractmethod
    def allow(self, machine: Record, source: str, ports: Ports) -> Record:
        """Opens the machine's firewall to a range. Returns what holds the rule."""

    @abstractmethod
    def detach(self, volume: Record) -> None: ...


def tagged(tags: Properties | None, key: str, value: str) -> Properties:
    """An empty value removes the tag."""
    others = {name: text for name, text in (tags or {}).items() if name != key}
    return others | {key: value} if value else others
