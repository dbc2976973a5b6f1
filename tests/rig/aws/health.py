"""The health of targets, which moto always calls good. Importing this applies the patches."""

from moto.core import DEFAULT_ACCOUNT_ID
from moto.ec2.models import ec2_backends
from moto.elbv2.exceptions import ELBClientError
from moto.elbv2.models import ELBv2Backend

from tests.rig.aws.balancers import targets
from tests.rig.aws.patching import around
from tests.rig.probes import Probes


def _running():
    instances = (each for ec2 in ec2_backends[DEFAULT_ACCOUNT_ID].values() for each in ec2.all_instances())
    return {each.id for each in instances if each.state == "running"}.intersection(targets())


PROBES = Probes(_running)


@around(ELBv2Backend, "describe_target_health")
def _describe(describe, *arguments, **options):
    if PROBES.is_denied:
        raise ELBClientError("AccessDenied", "User: moto is not authorized to perform this action")
    statuses = describe(*arguments, **options)
    for each in statuses:
        if each.status == "healthy" and not PROBES.passes(each.instance_id):
            each.status, each.reason = "unhealthy", "Target.FailedHealthChecks"
    return statuses
