"""What each cloud allows in its hierarchy.

From the AWS Organizations quotas and API model, Google's Resource Manager limits, Azure's management group
limits, and what the Terraform providers validate.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from triptych.core.driver import Cloud
from triptych.core.errors import Refusal
from triptych.core.expressions import Text
from triptych.core.graph import Node
from triptych.spec.organization import ID_PATTERN
from triptych.spec.values import payload, show

if TYPE_CHECKING:
    from triptych.plan.organization.model import OrganizationPlan


class Form(NamedTuple):
    what: str
    pattern: str
    remedy: str

    def check(self, value: Text) -> Text:
        return payload(self._check)(value)

    def _check(self, text: str) -> str:
        if not text.isprintable():
            raise Refusal(f"{show(text)} holds a line break or an invisible character", "Retype it.")
        if not re.fullmatch(self.pattern, text):
            raise Refusal(f"{show(text)} cannot be {self.what}", self.remedy)
        return text


@dataclass(frozen=True)
class OrganizationDriver:
    nodes: "Callable[[OrganizationPlan], Iterator[Node]]"


@dataclass(frozen=True)
class Rules:
    cloud: str
    unit: str
    account: str
    levels: int
    root: Form
    unit_name: Form
    account_name: Form
    needs: str
    """The key that a new account must have."""
    needed: Form
    handle: Form | None = None
    most_units: int | None = None
    most_children: int | None = None
    unique_siblings: bool = True
    move_command: str | None = None
    """Set where the providers cannot move an account that they did not create."""


SUBSCRIPTION = Form(
    "a subscription's id", r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", "Give its GUID."
)
LABEL = Form("a name", r".*", "")
AWS_TAG = Form(
    "a tag in AWS Organizations",
    r"[\w\s.:/=+@-]*",
    "Use letters, digits, spaces and + - = . _ : / @, or give a value for each cloud.",
)
RULES: dict[Cloud, Rules] = {
    "aws": Rules(
        cloud="AWS",
        unit="organizational unit",
        account="account",
        levels=5,
        most_units=2_000,
        root=Form(
            "a parent on AWS",
            r"r-[0-9a-z]{4,32}|ou-[0-9a-z]{4,32}-[0-9a-z]{8,32}",
            "Give the id of the root (r-ab12; see `aws organizations list-roots`) or of an OU (ou-ab12-cd34ef56).",
        ),
        unit_name=Form("the name of an OU", r"(?=.*\S).{1,128}", "Give a `name` of 1 to 128 characters."),
        account_name=Form(
            "the name of an AWS account", r"(?=.*\S)[ -~]{1,50}", "Give a `name` of 1 to 50 ASCII characters."
        ),
        needs="email",
        needed=Form(
            "an account's email",
            r"(?=.{6,64}$)(?=[!-~]+$)[^@]+@[^@]+\.[^@]+",
            "Give an address of at most 64 ASCII characters.",
        ),
        move_command="aws organizations move-account",
    ),
    "gcp": Rules(
        cloud="GCP",
        unit="folder",
        account="project",
        levels=10,
        most_children=300,
        root=Form(
            "a parent on GCP",
            r"(organizations|folders)/[0-9]+",
            "Write organizations/NUMBER (see `gcloud organizations list`) or folders/NUMBER.",
        ),
        unit_name=Form(
            "the name of a folder",
            r"[^\W_][\w -]{1,28}[^\W_]",  # as Resource Manager documents it for `folders.patch`
            "Give a `name` of 3 to 30 letters, digits, spaces, - and _, with a letter or digit at each end.",
        ),
        account_name=Form(
            "the name of a project",
            r"[A-Za-z0-9'\" !-]{4,30}",
            "Give a `name` of 4 to 30 ASCII letters, digits, spaces, quotes, - and !.",
        ),
        needs="billingAccount",
        needed=Form(
            "a billing account", r"[0-9A-F]{6}(-[0-9A-F]{6}){2}", "Write it as 012345-6789AB-CDEF01."
        ),
        handle=Form(
            "a project's id",
            r"(?!.*(google|ssl))[a-z][a-z0-9-]{4,28}[a-z0-9]",
            "Give a `projectId` of 6 to 30 lower-case letters, digits and inner hyphens, starting with a letter."
            " Google refuses one that holds `google` or `ssl`.",
        ),
        move_command="gcloud beta projects move",
    ),
    "azure": Rules(
        cloud="Azure",
        unit="management group",
        account="subscription",
        levels=6,
        most_units=10_000,
        unique_siblings=False,
        root=Form(
            "a parent on Azure",
            ID_PATTERN,
            "Give a management group's id alone, with no path. The root group's is the tenant's GUID.",
        ),
        unit_name=Form(
            "the name of a management group", r"(?=.*\S).{1,90}", "Give a `name` of 1 to 90 characters."
        ),
        account_name=Form(
            "the name of a subscription",
            r"(?=.*\S)[^<>;|]{1,64}",
            "Give a `name` of 1 to 64 characters, without < > ; or |.",
        ),
        needs="billingScope",
        needed=Form(
            "a billing scope",
            r"/providers/Microsoft\.Billing/billingAccounts/[^/ ]+"
            r"/(billingProfiles/[^/ ]+/invoiceSections|enrollmentAccounts|customers)/[^/ ]+",
            "Write /providers/Microsoft.Billing/billingAccounts/ID/, and then enrollmentAccounts/ID,"
            " customers/ID or billingProfiles/ID/invoiceSections/ID.",
        ),
        handle=Form(
            "a new subscription's id", r"[A-Za-z0-9_-]{1,64}", "Use at most 64 letters, digits, - and _."
        ),
    ),
}
