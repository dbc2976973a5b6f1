"""One set of rules for descriptions, for raw provider resources and for Terraform plans."""

from triptych.policy.conventions import Conventions, ConventionsFile
from triptych.policy.description import judge_plan
from triptych.policy.locate import find_conventions
from triptych.policy.violation import Violation

__all__ = ["Conventions", "ConventionsFile", "Violation", "find_conventions", "judge_plan"]
