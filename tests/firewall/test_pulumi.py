"""On each cloud, the resources sent to the engine let through what the spec says, and nothing else."""

import pytest
from hypothesis import example, given, seed, settings

from tests.firewall.comparison import assert_agrees
from tests.firewall.evaluators import EVALUATORS
from tests.firewall.pulumi_stacks import from_python, from_stack_file
from tests.firewall.specs import RICH, specs

pytestmark = pytest.mark.parametrize("cloud", EVALUATORS)


@seed(1)  # the same specs on each cloud
@settings(max_examples=10)
@given(spec=specs())
@example(spec=RICH)
def test_a_stack_file_gets_the_firewall_it_describes(cloud, spec):
    assert_agrees(spec, from_stack_file(spec, cloud))


@seed(2)
@settings(max_examples=4)
@given(spec=specs(mutual=False))
def test_python_calls_get_the_firewall_they_describe(cloud, spec):
    assert_agrees(spec, from_python(spec, cloud))
