"""Each cloud's own way of deciding what passes, applied to the resources that it is sent."""

from tests.clouds.firewall.evaluators.aws import Aws
from tests.clouds.firewall.evaluators.azure import Azure
from tests.clouds.firewall.evaluators.gcp import Gcp

EVALUATORS = {"aws": Aws, "gcp": Gcp, "azure": Azure}
