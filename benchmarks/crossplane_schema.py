"""Sends what `triptych crossplane` prints, and the Stacks that it composes, to an API server with the real CRDs.

    python -m benchmarks.crossplane_schema FOLDER

FOLDER holds the CRDs of XRDs and Compositions, from `cluster/crds` in github.com/crossplane/crossplane, and that of
Stacks, from `deploy/crds` in github.com/pulumi/pulumi-kubernetes-operator. With the one in `package/input` of
github.com/crossplane-contrib/function-go-templating, the function's input is checked too.
"""

import contextlib
import copy
import itertools
import os
import sys
import tempfile
from pathlib import Path

import yaml

from benchmarks.operator_schema import BACKENDS, LOGINS, SOURCES, triptych
from tests.handover.offers import EVERYTHING, of_kind, offer
from tests.rig import kubernetes
from tests.rig.crossplane import after_update, compose, crd_of, with_condition

NEEDED = {"CompositeResourceDefinition", "Composition", "Stack"}
DRY_RUN = "--dry-run=server"
MISTAKES = [
    ("CompositeResourceDefinition", lambda spec: spec.update(scope="Everywhere")),
    ("CompositeResourceDefinition", lambda spec: spec.update(claimNames={"kind": "A", "plural": "as"})),
    ("Composition", lambda spec: spec["pipeline"][0].update(functionref={})),
    ("Stack", lambda spec: spec.update(destroyOnFinalise=True)),
    ("Stack", lambda spec: spec["envRefs"].update(A={"type": "Secret", "secret": {"name": "no-key"}})),
]


def options():
    """Yields enough combinations for each option to be in one."""
    fields = [[], ["--expose", *EVERYTHING], ["--keep-on-delete", "--expose", "instances.web.count"]]
    for backend, *others in zip(BACKENDS, *map(itertools.cycle, (SOURCES, LOGINS, fields)), strict=False):
        source, login, exposed = others
        yield ["--namespace=default", *f"{backend} {source} {login}".split(), *exposed]


def objects(cluster, arguments, kinds):
    """Returns the manifests, the Stack of their sample resource, and the function's input."""
    printed = list(yaml.safe_load_all(triptych("crossplane", "prod", *arguments)))
    composition = of_kind(printed, "Composition")
    cluster.define(crd_of(of_kind(printed, "CompositeResourceDefinition")))
    resource = cluster.apply(triptych("crossplane", "prod", "--sample", *arguments))
    printed.append(compose(composition, resource)[0])
    if "GoTemplate" in kinds:
        printed.append(composition["spec"]["pipeline"][0]["input"] | {"metadata": {"name": "input"}})
    return printed


def error_of(cluster, document, *flags):
    try:
        cluster.apply(document, *flags)
    except kubernetes.RefusedError as error:
        return f"{document['kind']}: {error}"
    return None


def main(folder):
    definitions = [file.read_text() for file in sorted(Path(folder).glob("*.yaml"))]
    kinds = {yaml.load(each, yaml.CSafeLoader)["spec"]["names"]["kind"] for each in definitions}
    if missing := NEEDED - kinds:
        return f"{folder} has no CRD of: {', '.join(sorted(missing))}"
    with kubernetes.cluster() as cluster, tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        cluster.define(*definitions)
        triptych("init", "shop")
        os.chdir("shop")
        offer(Path(), **{"aws:defaultTags": {"tags": {"team": "shop"}}})
        batches = [objects(cluster, [f"--kind=Shop{i}", *each], kinds) for i, each in enumerate(options())]
        sent = list(itertools.chain(*batches))
        errors = [error_of(cluster, each, DRY_RUN) for each in sent]
        # The tests' template reads this status, so it must be one that the operator could write.
        cluster.apply(stack := of_kind(batches[0], "Stack"))
        failed = with_condition(after_update(stack, outputs={"a": {}}, failure="no"), "Stalled", "Why", "no")
        errors.append(error_of(cluster, failed, "--subresource=status"))
        caught = []
        for kind, damage in MISTAKES:
            damage((broken := copy.deepcopy(of_kind(batches[1], kind)))["spec"])
            caught.append(bool(error_of(cluster, broken, DRY_RUN)))
    errors = list(filter(None, errors))
    print(*errors, f"{len(sent)} objects of {len(batches)} APIs, {len(errors)} errors", sep="\n")
    print(f"{sum(caught)} of {len(caught)} planted mistakes caught")
    return 1 if errors or not all(caught) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
