"""One set of rules for descriptions, for raw provider resources and for Terraform plans.

The rules go by arguments alone: no tag and no parent exempts a resource. They read instances, spot requests, launch
templates and configurations, scaling groups and fleets, disks, and firewall rules, inline or not. They do not read
managed services, AWS's prefix lists, CloudFormation and ARM templates, or `azapi`. Machines of `aws-native`, `awscc`
and `google-native` cannot be read, and so fail `sizes` and `images`.
"""

from triptych.policy.conventions import Conventions, ConventionsFile
from triptych.policy.description import judge_plan
from triptych.policy.locate import find_conventions
from triptych.policy.violation import Violation

__all__ = ["Conventions", "ConventionsFile", "Violation", "find_conventions", "judge_plan"]
