"""Kubernetes' names, and the objects that are not the operator's own."""

import re
import sys
from collections.abc import Iterable
from typing import Any

import yaml

from triptych.core.errors import Problem
from triptych.core.expressions import digest

Manifest = dict[str, Any]

_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_MAX_NAME_LENGTH = 253
_MAX_STACK_NAME_LENGTH = 42  # The operator names a StatefulSet and a Service after each stack.
_DIGEST_LENGTH = 6
_NOT_TEXT_IN_GO = re.compile(r"[yYnN]|[-+]?(0o[0-7]+|[0-9_.]+[eE][-+]?[0-9]+|[0-9_]+)")
"""What PyYAML would leave bare, and Kubernetes would read as a boolean or a number."""
_RBAC = "rbac.authorization.k8s.io"


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as a block, and repeats a value rather than refer back to it."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = "|" if "\n" in text else "'" if _NOT_TEXT_IN_GO.fullmatch(text) else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def as_documents(manifests: Iterable[Manifest]) -> str:
    return yaml.dump_all(manifests, Dumper=_Dumper, sort_keys=False, width=sys.maxsize)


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
    return [
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": namespace}},
        {
            "apiVersion": f"{_RBAC}/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": f"{namespace}.{name}.auth-delegator"},
            "roleRef": {"apiGroup": _RBAC, "kind": "ClusterRole", "name": "system:auth-delegator"},
            "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": namespace}],
        },
    ]


def cluster_role(metadata: Manifest, group: str, resource: str) -> Manifest:
    """Makes a role that may read and write one kind of resource, but not its status."""
    verbs = ["get", "list", "watch", "create", "update", "patch", "delete"]
    return {
        "apiVersion": f"{_RBAC}/v1",
        "kind": "ClusterRole",
        "metadata": metadata,
        "rules": [{"apiGroups": [group], "resources": [resource], "verbs": verbs}],
    }
