"""Operations that go wrong on purpose, so that a test can rehearse an interrupted update."""

from collections.abc import Iterable
from threading import Event
from typing import Literal

from triptych.core.wire import Urn
from triptych.sandbox.provider.store import CloudError, Store

Stage = Literal["fail", "stall", "stalled", "reject update", "stall delete"]
POLL_SECONDS = 0.05


class InjectedFault:
    """A failure or a stall of the next create, update or deletion of the resource with this name in this stack."""

    def __init__(self, store: Store, stack: str, name: str) -> None:
        self._store = store
        self._note = f"the mishap of {name} in {stack}"  # Existing sandboxes store it under this name.

    @classmethod
    def of(cls, store: Store, urn: str) -> "InjectedFault | None":
        fault = cls(store, Urn.of(urn).stack, Urn.of(urn).name)
        return fault if Urn.of(urn).token in fault._read().get("types", ()) else None

    def stage(self) -> object:
        return self._read().get("stage")

    def set_stage(self, stage: Stage | None, types: Iterable[str] = ()) -> None:
        with self._store.transaction():
            self._store.set_note(self._note, {"stage": stage, "types": list(types)})

    def before_create(self) -> None:
        if self.stage() == "fail":
            self.set_stage(None)
            raise CloudError("the cloud failed to create it, as this rehearsal asked")

    def rejects_update(self) -> bool:
        if rejects := self.stage() == "reject update":
            self.set_stage(None)
        return rejects

    def stall(self, stage: Stage, engine_gone: Event) -> None:
        """Keeps the answer from the engine, if this is the stage that was asked for."""
        if self.stage() == stage:
            self.set_stage("stalled")
            while self.stage() == "stalled" and not engine_gone.wait(POLL_SECONDS):
                pass

    def _read(self) -> dict[str, str]:
        with self._store.transaction():
            return self._store.note(self._note) or {}
