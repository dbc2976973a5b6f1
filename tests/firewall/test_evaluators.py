"""The comparison can fail: each planted fault is reported, as what it is."""

from copy import deepcopy
from functools import cache

import pytest

from tests.firewall.comparison import differences
from tests.firewall.evaluators.base import Resource
from tests.firewall.faults import FAULTS, assert_caught
from tests.firewall.pulumi_stacks import from_stack_file
from tests.firewall.specs import RICH


@cache
def rich_stack(cloud):
    return from_stack_file(RICH, cloud)


@pytest.mark.parametrize(
    ("cloud", "fault"),
    [pytest.param(cloud, fault, id=fault.__name__) for cloud, faults in FAULTS.items() for fault in faults],
)
def test_a_planted_fault_is_caught(cloud, fault):
    assert_caught(fault, rich_stack(cloud))


@pytest.mark.parametrize(
    ("cloud", "kind"), [("aws", "NetworkAcl"), ("gcp", "NetworkFirewallPolicy"), ("azure", "RouteTable")]
)
def test_a_resource_that_steers_traffic_is_never_overlooked(cloud, kind):
    stack = deepcopy(rich_stack(cloud))
    stack.resources.append(Resource(kind, "new", {}))
    with pytest.raises(NotImplementedError, match=kind):
        differences(RICH, stack)
