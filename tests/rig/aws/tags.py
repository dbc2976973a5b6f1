"""Makes moto refuse the tags that botocore's models of ELB and IAM refuse. Importing this applies the patches."""

import unicodedata

from moto.core.exceptions import ServiceException
from moto.elbv2.models import ELBv2Backend
from moto.iam.models import IAMBackend

from tests.rig.aws.patching import around


def _check(tags):
    for tag in tags or ():
        others = set("".join(tag.values())) - set("_.:/=+-@")
        if not all(unicodedata.category(char).startswith(("L", "Z", "N")) for char in others):
            raise ServiceException("ValidationError", f"the tag {tag} does not match the pattern")


@around(ELBv2Backend, "create_load_balancer")
def _create_load_balancer(create, backend, **request):
    _check(request.get("tags"))
    return create(backend, **request)


@around(ELBv2Backend, "add_tags")
def _add_tags(add, backend, resource_arns, tags):
    _check(tags)
    return add(backend, resource_arns, tags)


@around(IAMBackend, "_tag_verification")
def _verify(verify, backend, tags):
    _check(tags)
    return verify(backend, tags)
