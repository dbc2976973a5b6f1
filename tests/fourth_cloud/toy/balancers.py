"""The toy cloud has no load balancers. The limits are wide, so that no other refusal comes before that one."""

from triptych.core.errors import Problem, Refusal, TriptychError
from triptych.plan.balancers import BalancerDriver
from triptych.spec.models import MAX_MACHINES
from triptych.spec.values import MAX_PORT

_REFUSAL = "Toy Cloud has no load balancers", "Give the group `public: true`, and list its addresses in DNS."


def _check_group(balancer, group, network):
    raise Refusal(*_REFUSAL)


def _nodes(network, balancer, group):
    """Refuses a Python program's load balancer that is made before its group."""
    raise TriptychError(Problem(*_REFUSAL))


BALANCERS = BalancerDriver(
    max_public_ports=MAX_PORT,
    max_internal_ports=MAX_PORT,
    last_port=MAX_PORT,
    ports_without_http_probes=(),
    max_machines=MAX_MACHINES,
    public_needs_subnet=False,
    longest_prefix=32,
    check_group=_check_group,
    nodes=_nodes,
)
