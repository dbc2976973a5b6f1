"""What a killed run leaves: operations that the engine began, and never heard the end of."""

import re
from collections.abc import Mapping

from triptych.automation.engine import Engine
from triptych.automation.errors import SpecError
from triptych.automation.events import Recorder
from triptych.automation.state import Entry, State
from triptych.core.errors import Problem, suggest
from triptych.core.wire import Urn, dig

# GCP and Azure refuse a second resource of one name, and their providers quote the id of the first.
_TAKEN_ID = re.compile(r"(?:/subscriptions|projects)/[^\s'\"]+")


def unfinished(state: State, stack: str) -> list[str]:
    """A warning for each pending operation."""
    managed = {entry["urn"] for entry in state.entries}
    return [_warning(operation, stack, managed) for operation in state.pending]


def found_by_failure(state: State, failed: Recorder) -> dict[str, str]:
    """The ids, by label, of pending creates that turn out to have gone through."""
    pending = {entry["urn"]: entry for entry in _adoptable(state).values()}
    return {
        _label(pending[urn]): taken
        for urn, problem in failed.errors
        if urn in pending and "already exist" in problem.message
        for taken in _TAKEN_ID.findall(problem.message)
        if taken.rpartition("/")[2] in pending[urn].get("inputs", {}).values()
    }


def settle(engine: Engine, adopt: Mapping[str, str], *, forget: bool) -> None:
    """Takes pending creates into the state under their ids, and has the providers fill in the rest."""
    state = engine.state()
    adoptable = _adoptable(state)
    if unknown := [label for label in adopt if label not in adoptable]:
        nothing = "No create is pending."
        raise SpecError(
            *(
                Problem(
                    f"'{label}' is not waiting to be adopted",
                    suggest(label, adoptable) if adoptable else nothing,
                )
                for label in unknown
            )
        )
    adopted = [
        adoptable[label] | {"id": taken, "outputs": adoptable[label].get("inputs", {})}
        for label, taken in adopt.items()
    ]
    urns = [entry["urn"] for entry in adopted]
    left = [each for each in state.pending if not forget and each["resource"]["urn"] not in urns]
    engine.save(
        State(state.deployment | {"resources": [*state.entries, *adopted], "pending_operations": left})
    )
    if urns:
        read = engine.run("refresh", Recorder(), target=urns).readings
        if missing := [label for label, urn in zip(adopt, urns, strict=True) if not read[urn].found]:
            remedy = "If it exists under another id, delete it by hand before the next `up`."
            raise SpecError(
                *(Problem(f"the cloud has no {adopt[label]} for {label}", remedy) for label in missing)
            )


def _adoptable(state: State) -> dict[str, Entry]:
    managed = {entry["urn"] for entry in state.entries}
    creates = (each["resource"] for each in state.pending if each["type"] == "creating")
    return {_label(entry): entry for entry in creates if entry.get("custom") and entry["urn"] not in managed}


def _label(entry: Entry) -> str:
    """A machine, its interface and its address have one name."""
    return f"{entry['type'].rpartition(':')[2]}/{Urn.of(entry['urn']).name}"


def _warning(operation: Entry, stack: str, managed: set[str]) -> str:
    entry = operation["resource"]
    tagged = dig(entry, "inputs", "tags", "Name")
    told = f"another run, killed or still going, began {operation['type']} {_label(entry)}"
    told += f" (Name={tagged})" if isinstance(tagged, str) else ""
    if operation["type"] != "creating":
        return f"{told}. Run `triptych drift {stack}` to see whether that went through."
    forget = f"`triptych recover {stack} --forget`"
    if entry["urn"] in managed:
        return f"{told}, which has been made again. Delete the first one if the cloud has two, then run {forget}."
    if not entry["type"].startswith("aws:"):
        return f"{told}. If the cloud has it, `up` takes it in. If not, {forget} ends this warning."
    return (
        f"{told}. If the cloud has it, it may be made twice: "
        f"`triptych recover {stack} --adopt {_label(entry)}=ID` takes it in. If not, {forget} ends this warning."
    )
