"""Changes to the sandbox's cloud that Pulumi knows nothing of."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager

from triptych.catalog import choose_type, find_region, find_type, resize_obstacle
from triptych.clouds.aws.standin.console import AwsHands
from triptych.clouds.azure.standin.console import AzureHands
from triptych.clouds.gcp.standin.console import GcpHands
from triptych.core.errors import Problem, Refusal, TriptychError, suggest
from triptych.core.wire import Urn
from triptych.sandbox.home import Sandbox
from triptych.sandbox.provider.cloud import Cloud, CloudError, Record
from triptych.sandbox.provider.core import DIALECTS
from triptych.sandbox.provider.draft import require
from triptych.sandbox.provider.hands import ANYWHERE, Hands
from triptych.sandbox.provider.mishaps import POLL_SECONDS, Mishap
from triptych.sandbox.provider.other import Other
from triptych.sandbox.provider.values import value_at
from triptych.sandbox.storage import cloud_file, locked
from triptych.spec import values
from triptych.spec.reading.project import short_stack_name

_HANDS: dict[str, type[Hands]] = {"aws": AwsHands, "gcp": GcpHands, "azure-native": AzureHands}
_MACHINES = [hands.MACHINE for hands in _HANDS.values()]
_VOLUMES = [hands.VOLUME for hands in _HANDS.values()]
_KEYS = ("size", "type", "disk", "volumes.NAME", "tags.KEY", "allow.internet", "allow.CIDR")


class Console:
    """One stack's machines, as someone finds them in the cloud's own console.

    Console(Sandbox(), "aws").set("web-0", {"size": "large", "allow.internet": "3389"})
    """

    def __init__(self, sandbox: Sandbox, stack: str) -> None:
        self._sandbox = sandbox
        self._stack = short_stack_name(stack)

    def set(self, machine: str, changes: Mapping[str, object]) -> list[str]:
        """Makes all of the changes or none, and says what each one did."""
        done = []
        with self._cloud() as cloud, cloud.transaction():
            for key, value in changes.items():
                record = self._find(cloud, machine, "machine", _MACHINES)
                with _blaming(f"{machine}: {key}"):
                    done.append(f"{machine}: {self._change(cloud, machine, record, key, str(value))}")
        return done

    def delete(self, name: str) -> str:
        """Deletes a machine or a volume by its name, or anything by its id. Returns the id."""
        with self._cloud() as cloud, cloud.transaction(), _blaming(name):
            record = cloud.get(name) or self._find(cloud, name, "machine or volume", _MACHINES + _VOLUMES)
            if record.type in _VOLUMES:
                _HANDS[_package(record)](cloud).detach(record)
            DIALECTS.get(_package(record), Other).delete(cloud, record)
        return record.id

    def fail_create(self, name: str, token: str | None = None) -> None:
        """The next create of this machine or volume fails, or that of the resource of the type `token`."""
        with self._cloud() as cloud:
            Mishap(cloud, self._stack, name).plan("fail", [token] if token else _MACHINES + _VOLUMES)

    @contextmanager
    def stall_create(self, name: str, token: str | None = None) -> Iterator[Callable[..., None]]:
        """The cloud makes it, and the engine hears nothing until the block ends.

        Yields a function that waits, for at most `seconds`, until the cloud has made it.
        """

        def wait(seconds: float = 300) -> None:
            deadline = time.monotonic() + seconds
            while mishap.stage() != "stalled":
                if time.monotonic() > deadline:
                    raise TimeoutError(f"nothing created {name} within {seconds} seconds")
                time.sleep(POLL_SECONDS)

        with self._cloud() as cloud:
            mishap = Mishap(cloud, self._stack, name)
            mishap.plan("stall", [token] if token else _MACHINES + _VOLUMES)
            try:
                yield wait
            finally:
                mishap.plan(None)

    def _change(self, cloud: Cloud, name: str, machine: Record, key: str, value: str) -> str:
        hands = _HANDS[_package(machine)](cloud)
        match key.partition("."):
            case "size" | "type", "", "":
                return _resize(hands, machine, value)
            case "disk", "", "":
                return f"its boot disk {_grow(hands, machine, hands.BOOT_GB, value)}"
            case "volumes", ".", volume if volume:
                record = self._find(cloud, f"{name}-{volume}", "volume", _VOLUMES)
                return f"its volume {volume} {_grow(hands, record, hands.VOLUME_GB, value)}"
            case "tags", ".", tag if tag:
                hands.tag(machine, tag, value)
                return f"its tag {tag} is now {value}" if value else f"its tag {tag} is gone"
            case "allow", ".", source if source:
                cidr = ANYWHERE if source == "internet" else str(values.cidr(source))
                holders = [hands.allow(machine, cidr, values.ports(each)) for each in value.split(",")]
                return f"{holders[0].id} now allows {value} from {source}"
        raise Refusal("this cannot be set", suggest(key, _KEYS))

    def _find(self, cloud: Cloud, name: str, what: str, tokens: list[str]) -> Record:
        deployed = {Urn.of(each["urn"]).name: each for each in self._state() if each["type"] in tokens}
        if name not in deployed:
            remedy = suggest(name, deployed) if deployed else f"Run `triptych up {self._stack} --sandbox`."
            raise TriptychError(Problem(f"the stack '{self._stack}' has no {what} '{name}'", remedy))
        if not (record := cloud.get(deployed[name]["id"])):
            remedy = f"`triptych reconcile {self._stack} --sandbox` makes it again."
            raise TriptychError(Problem(f"'{name}' has been deleted already", remedy))
        return record

    def _state(self) -> list[dict[str, str]]:
        if not (resources := self._sandbox.deployment(self._stack).get("resources")):
            self._sandbox.project.require_stack_file(self._stack)
        return [each for each in resources or () if not each.get("delete")]

    @contextmanager
    def _cloud(self) -> Iterator[Cloud]:
        with locked(self._sandbox.home):
            cloud = Cloud(cloud_file(self._sandbox.home))
        with closing(cloud):
            yield cloud


def _package(record: Record) -> str:
    return record.type.partition(":")[0]


def _resize(hands: Hands, machine: Record, size: str) -> str:
    old = find_type(hands.CLOUD, value_at(machine.inputs, hands.TYPE) or "")
    region = find_region(hands.CLOUD, hands.region(machine))
    new = find_type(hands.CLOUD, size) or choose_type(
        region, size, old.arch if old else None, region.zone_cycle
    )
    if old and (obstacle := resize_obstacle(hands.CLOUD, old, new)):
        raise Refusal(f"{old.name} cannot become {new.name} in place: {obstacle}", "Choose another size.")
    hands.put(machine, hands.TYPE, new.name)
    return f"its type is now {new.name}"


def _grow(hands: Hands, record: Record, path: str, size: str) -> str:
    old, new = value_at(record.inputs, path) or 0, values.gigabytes(size)
    require(new >= old, f"a disk cannot shrink from {old}gb to {new}gb")
    hands.put(record, path, new)
    return f"is now {new}gb"


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise TriptychError(Problem(refusal.message, refusal.remedy, place)) from None
    except CloudError as error:
        raise TriptychError(Problem(str(error), "", place)) from None
