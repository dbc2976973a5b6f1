"""Each cloud's own way of deciding what passes, applied to the resources that it is sent."""

from tests.firewall.evaluators.aws import Aws
from tests.firewall.evaluators.azure import Azure
from tests.firewall.evaluators.gcp import Gcp

EVALUATORS = {"aws": Aws, "gcp": Gcp, "azure": Azure}
