"""The Composition: a Go template that makes a resource's Stack, and reports on it.

The template is in `composition.tmpl`, with `@name@` for what differs between APIs.
"""

import json
import re
from pathlib import Path

from triptych.core.errors import Problem, TriptychError
from triptych.handover.crossplane.api import Api
from triptych.handover.crossplane.definition import OUTPUTS
from triptych.handover.kubernetes import Manifest, as_documents
from triptych.handover.operator import Operator, literal, stack_resource
from triptych.spec.reading.document import read_yaml
from triptych.spec.reading.project import short_stack_name
from triptych.spec.reading.request import KEY

_TEMPLATE = Path(__file__).with_suffix(".tmpl")
_FUNCTION = "gotemplating.fn.crossplane.io"
_CONFIG_KEY = f"triptych:{KEY}"
_ROOM = 100 - 32 - len("___xr-")  # Pulumi's limit on a stack's name, less the uid and what joins the parts.
_MAX_OFFERED_LENGTH = 45
# Each stands in the Stack's YAML for an action of the template.
_ACTIONS = {
    "__uid__": "{{ $uid }}",
    "__cloud__": "{{ $spec.cloud | urlquery }}",
    "__stack__": "{{ $stack | toJson }}",
    "__request__": "{{ $request | toJson }}",
    "__ready__": '{{ eq $state "Deployed" | ternary "True" "False" | toJson }}',
    "{{": '{{ "{{" }}',  # The platform team's text stays text too.
}


def composition(api: Api, operator: Operator, account: str) -> Manifest:
    step = {
        "step": "stack",
        "functionRef": {"name": api.function},
        "input": {
            "apiVersion": f"{_FUNCTION}/v1beta1",
            "kind": "GoTemplate",
            "source": "Inline",
            "inline": {"template": _template(api, _stack(api, operator, account))},
        },
    }
    return {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": api.name},
        "spec": {"compositeTypeRef": api.type, "mode": "Pipeline", "pipeline": [step]},
    }


def _stack(api: Api, operator: Operator, account: str) -> Manifest:
    offer = api.offer
    cloud = "__cloud__" if len(offer.specs) > 1 else next(iter(offer.specs))
    spec = operator.stack_spec(offer.stack, account, cloud)
    spec |= {
        "stack": "__stack__",
        "config": {**offer.provider_config, _CONFIG_KEY: "__request__"},
        "destroyOnFinalize": api.destroys,
    }
    if api.destroys:  # Otherwise a protected volume would fail the destroy, and hold the Stack for good.
        spec["envRefs"]["PULUMI_OPTION_EXCLUDE_PROTECTED"] = literal("true")
    # Each new workspace starts with no stack file, so only the state knows how its secrets are encrypted.
    spec["envRefs"]["PULUMI_FALLBACK_TO_STATE_SECRETS_MANAGER"] = literal("true")
    if secrets_provider := read_yaml(offer.project.stack_file(offer.stack)).text("secretsprovider"):
        spec["secretsProvider"] = secrets_provider
    annotations = {f"{_FUNCTION}/composition-resource-name": "stack", f"{_FUNCTION}/ready": "__ready__"}
    return stack_resource({"name": "xr-__uid__", "annotations": annotations}, spec)


def _template(api: Api, stack: Manifest) -> str:
    length = len(short_stack_name(api.offer.stack))
    if length > _MAX_OFFERED_LENGTH:
        message = "this stack's name leaves no room for a resource's namespace, name and uid"
        raise TriptychError(Problem(message, f"Give it at most {_MAX_OFFERED_LENGTH} characters."))
    values = {
        "offered": api.offer.stack,
        "room": (_ROOM - length) // 2,
        "exposed": json.dumps({"paths": [field.path for field in api.offer.fields]}),
        "destroys": api.destroys,
        "key": _CONFIG_KEY,
    }
    parts = {name: json.dumps(value) for name, value in values.items()}  # These are Go's literals too.
    parts["outputs"] = " ".join(map(json.dumps, OUTPUTS))
    marks = "|".join(map(re.escape, _ACTIONS))
    parts["stack"] = re.sub(marks, lambda mark: _ACTIONS[mark[0]], as_documents([stack]).rstrip("\n"))
    return re.sub(r"@(\w+)@", lambda mark: parts[mark[1]], _TEMPLATE.read_text(encoding="utf-8"))
