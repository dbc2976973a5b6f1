"""A stack as an API of Crossplane v2. Crossplane makes a Stack for each resource, and the operator deploys it."""

from collections.abc import Iterator

from triptych.core.errors import first_few
from triptych.handover import Handover
from triptych.handover.crossplane.admission import admission_policy
from triptych.handover.crossplane.api import Api
from triptych.handover.crossplane.composition import composition
from triptych.handover.crossplane.definition import definition
from triptych.handover.kubernetes import cluster_role, service_account
from triptych.handover.operator import Operator, Options

_FOR_CROSSPLANE = {"rbac.crossplane.io/aggregate-to-crossplane": "true"}


def make_api(api: Api, options: Options) -> Handover:
    operator = Operator(api.offer.project, [api.offer.stack], options)
    account = options.service_account or api.name
    manifests = [
        cluster_role({"name": f"{api.name}:stacks", "labels": _FOR_CROSSPLANE}, "pulumi.com", "stacks"),
        cluster_role({"name": api.author_role}, api.group, api.plural),
    ]
    # The account is no part of the Composition, since a Stack needs it to destroy after its resource has gone.
    if not options.service_account:
        for namespace in api.namespaces:
            manifests += service_account(account, namespace)
    manifests += [*admission_policy(api), definition(api), composition(api, operator, account)]
    return Handover(manifests, [*operator.warnings(), *api.offer.warnings(), *_warnings(api)])


def _warnings(api: Api) -> Iterator[str]:
    if protected := api.offer.protected_groups:
        yield f"`protect: true` is set on {first_few(protected, 3)}, so deleting a resource destroys nothing."
