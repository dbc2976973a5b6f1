"""Kubernetes' names, and the objects that are not the operator's own."""

import re
from typing import Any

from triptych.core.errors import Problem
from triptych.core.expressions import digest

Manifest = dict[str, Any]

_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_MAX_NAME_LENGTH = 253
_MAX_STACK_NAME_LENGTH = 42  # The operator names a StatefulSet and a Service after each stack.
_DIGEST_LENGTH = 6


def stack_name(project: str, stack: str) -> str:
    """Returns `project-stack` if that is legal. Otherwise a hash keeps apart names that would come out alike."""
    wanted = f"{project}-{stack}"
    legal = re.sub(r"^[^a-z]+|-+$", "", re.sub(r"[^a-z0-9]+", "-", wanted.lower())) or "stack"
    if legal == wanted and len(legal) <= _MAX_STACK_NAME_LENGTH:
        return legal
    readable = legal[: _MAX_STACK_NAME_LENGTH - _DIGEST_LENGTH - 1].rstrip("-")
    return f"{readable}-{digest(f'{project}/{stack}', _DIGEST_LENGTH)}"


def name_problems(option: str, *names: str | None, dots: bool = True) -> list[Problem]:
    """Checks the names of Kubernetes objects, without quoting one, in case it is the secret itself."""
    pattern = rf"{_LABEL}(\.{_LABEL})*" if dots else _LABEL
    return [
        Problem(
            "this is not the name of a Kubernetes object",
            "Use lower-case letters, digits and inner hyphens.",
            path=option,
        )
        for name in names
        if name is not None and not (re.fullmatch(pattern, name) and len(name) <= _MAX_NAME_LENGTH)
    ]


def service_account(name: str, namespace: str) -> list[Manifest]:
    """Makes the account of a workspace, which may ask Kubernetes who is calling it, and do nothing else."""
    rbac = "rbac.authorization.k8s.io"
    return [
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": namespace}},
        {
            "apiVersion": f"{rbac}/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": f"{namespace}.{name}.auth-delegator"},
            "roleRef": {"apiGroup": rbac, "kind": "ClusterRole", "name": "system:auth-delegator"},
            "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": namespace}],
        },
    ]
