"""How commands report what the conventions say."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from triptych.cli.report import path_errors, print_json, say
from triptych.core.errors import Problem, TriptychError, first_few

if TYPE_CHECKING:
    from triptych.policy import Violation

ConventionsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Instead of the project's policies/conventions.yaml.")
]
_MOST_NAMED = 3


def verdict(violations: "Sequence[Violation]", errors: Sequence[Problem] = ()) -> dict[str, object]:
    return {
        "ok": not (errors or any(violation.blocks for violation in violations)),
        "errors": [asdict(error) for error in errors],
        "violations": [asdict(violation) for violation in violations],
    }


def conventions_json(conventions: Path | None) -> dict[str, str | None]:
    """Names the conventions file in JSON, so that CI can tell a pass from an absence of rules."""
    return {"conventions": os.path.relpath(conventions) if conventions else None}


def print_conventions(conventions: Path | None, *, err: bool = False) -> None:
    name = conventions_json(conventions)["conventions"] or "no file, so only the safety rules"
    typer.echo(f"Conventions: {name}.", err=err)


def print_violations(violations: "Sequence[Violation]") -> None:
    """Prints a line for each fault with the resources that have it, and the mandatory ones last."""
    alike: dict[Violation, list[str]] = {}
    for each in sorted(violations, key=lambda violation: violation.blocks):
        fault = replace(each, message=each.message.removeprefix(f"{each.resource}: "), resource="", type="")
        alike.setdefault(fault, []).append(each.resource)
    for fault, resources in alike.items():
        message = f"{first_few(list(dict.fromkeys(resources)), _MOST_NAMED)}: {fault.message}"
        say(f"[{fault.level}] {replace(fault, message=message)}", err=True)


def split_problems(problems: Sequence[Problem]) -> "tuple[list[Violation], list[Problem]]":
    """Separates the violations from the errors."""
    from triptych.policy import Violation

    violations = [each for each in problems if isinstance(each, Violation)]
    return violations, [each for each in problems if not isinstance(each, Violation)]


def print_problems(problems: Sequence[Problem]) -> None:
    violations, errors = split_problems(problems)
    print_violations(violations)
    for each in errors:
        say(str(each), err=True)


@contextmanager
def reporting_violations(as_json: bool, advisory: "Sequence[Violation]" = ()) -> Iterator[dict[str, object]]:
    """Turns a refusal into exit status 1, with violations apart from errors. Yields more keys for its JSON."""
    more: dict[str, object] = {}
    try:
        with path_errors():
            yield more
    except TriptychError as error:
        problems = [*advisory, *error.problems]
        if as_json:
            print_json(verdict(*split_problems(problems)) | more)
        else:
            print_problems(problems)
        raise typer.Exit(1) from None
