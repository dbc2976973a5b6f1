"""Creates that go wrong on purpose, so that a test can rehearse an interrupted update."""

from collections.abc import Iterable
from threading import Event
from typing import Literal

from triptych.core.wire import Urn
from triptych.sandbox.provider.cloud import Cloud, CloudError

Stage = Literal["fail", "stall", "stalled"]
POLL_SECONDS = 0.05


class Mishap:
    """What is to befall the next create of the resource with this name in this stack."""

    def __init__(self, cloud: Cloud, stack: str, name: str) -> None:
        self._cloud = cloud
        self._note = f"the mishap of {name} in {stack}"

    @classmethod
    def of(cls, cloud: Cloud, urn: str) -> "Mishap | None":
        stack = urn.partition("::")[0].removeprefix("urn:pulumi:")
        mishap = cls(cloud, stack, Urn.of(urn).name)
        return mishap if Urn.of(urn).token in mishap._read().get("types", ()) else None

    def stage(self) -> object:
        return self._read().get("stage")

    def plan(self, stage: Stage | None, types: Iterable[str] = ()) -> None:
        with self._cloud.transaction():
            self._cloud.set_note(self._note, {"stage": stage, "types": list(types)})

    def before_create(self) -> None:
        if self.stage() == "fail":
            self.plan(None)
            raise CloudError("the cloud failed to create it, as this rehearsal asked")

    def after_create(self, engine_gone: Event) -> None:
        if self.stage() == "stall":
            self.plan("stalled")
            while self.stage() == "stalled" and not engine_gone.wait(POLL_SECONDS):
                pass

    def _read(self) -> dict[str, str]:
        with self._cloud.transaction():
            return self._cloud.note(self._note) or {}
