"""What each command reports of one stack, for programs and for people."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from rich.text import Text

from triptych.automation import Change, Drift, DriftReport, Resource, Result
from triptych.automation.drift import lost_volumes
from triptych.cli.changes import TO_DO, change_line, drift_lines, plan_lines, result_summary, summarize
from triptych.cli.layout import terminal_width
from triptych.cli.report import counted
from triptych.core.resource_types import role_of_token

DRIFT_FOUND = 3
_MOST_KEPT = 20
_STILL_BILLED = (
    "Unless deleted by hand, they still cost money. `up` attaches them; `--delete-protected` deletes them."
)


@dataclass(frozen=True)
class Outcome:
    summary: str
    document: dict[str, Any]
    lines: Sequence[Text] = ()
    outputs: Mapping[str, Any] = field(default_factory=dict)
    status: int = 0


def of_preview(result: Result, verbose: bool) -> Outcome:
    lines = plan_lines(result, verbose, terminal_width())
    return Outcome(result_summary(result, is_done=False), _document(result), lines)


def of_update(result: Result) -> Outcome:
    return Outcome(result_summary(result, is_done=True), _document(result), outputs=result.outputs)


def of_drift(report: DriftReport) -> Outcome:
    lines = drift_lines(report.drift)
    summary = _drifted(report.drift)
    if report.pending:
        summary += f"; not yet applied: {summarize(report.pending, TO_DO)}"
        lines += [Text("Not drift, but edits that `up` has yet to apply:")]
        lines += [change_line(change, change.op) for change in report.pending]
    document = {
        "ok": True,
        "drift": list(map(asdict, report.drift)),
        "pending": list(map(_in_full, report.pending)),
        "warnings": report.warnings,
    }
    return Outcome(summary, document, lines, status=DRIFT_FOUND if report.drift else 0)


def of_reconcile(result: Result) -> Outcome:
    lines = [Text("Repaired:"), *drift_lines(result.repaired)] if result.repaired else []
    summary = result_summary(result, is_done=True)
    if empty := lost_volumes(result.repaired):
        lines += [Text(f"Made again, and empty: {', '.join(empty)}.")]
    if result.unrepaired:
        lines += [Text("These are left. Undo them by hand, or for a machine raise `rebuild`:")]
        lines += drift_lines(result.unrepaired)
        summary += f"; still {_drifted(result.unrepaired)}"
    found = {
        "repaired": list(map(asdict, result.repaired)),
        "unrepaired": list(map(asdict, result.unrepaired)),
    }
    return Outcome(summary, _document(result) | found, lines, status=DRIFT_FOUND if result.unrepaired else 0)


def of_destroy(result: Result, verbose: bool) -> Outcome:
    kept = [{"type": each.type, "name": each.name, "id": each.id} for each in result.kept]
    lines = list(map(_kept_line, result.kept if verbose else result.kept[:_MOST_KEPT]))
    if unlisted := len(kept) - len(lines):
        lines.append(Text(f"There are {unlisted:,} more, which --verbose lists."))
    summary = result_summary(result, is_done=True)
    if kept:
        summary += f"; {len(kept):,} kept"
        lines.append(Text(_STILL_BILLED))
    retained = [change for change in result.changes if change.retained]
    forgotten = [change.name for change in retained if role_of_token(change.type) != "resource_group"]
    if forgotten:
        lines.append(Text(f"Only forgotten, and still in the cloud: {', '.join(forgotten)}."))
    if len(forgotten) < len(retained):
        lines.append(Text("The resource group stays, with whatever others keep in it. An empty one is free."))
    return Outcome(summary, _document(result) | {"kept": kept}, lines)


def _document(result: Result) -> dict[str, Any]:
    return {
        "ok": True,
        **result.outline.as_json(),
        **(result.cost.as_json() if result.cost else {}),
        "changes": list(map(_brief, result.changes)),
        "destructive": [_in_full(change) for change in result.changes if change.is_destructive],
        "outputs": result.outputs,
        "violations": list(map(asdict, result.violations)),
        "warnings": result.warnings,
    }


def _in_full(change: Change) -> dict[str, object]:
    return {name: getattr(change, name) for name in ("op", "type", "name", "fields", "retained")}


def _brief(change: Change) -> dict[str, object]:
    retained = {"retained": True} if change.retained else {}
    return {"op": change.op, "type": change.type, "name": change.name, **retained}


def _drifted(drift: Sequence[Drift]) -> str:
    count = len({(each.resource, each.type) for each in drift})
    return f"drift in {counted(count, 'resource')}" if count else "no drift"


def _kept_line(resource: Resource) -> Text:
    why = "protected" if resource.protect else "holds what is protected"
    return Text.assemble(("= kept     ", "cyan"), resource.name, (f"  {resource.id}  ({why})", "dim"))
