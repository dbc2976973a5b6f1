"""Gives a machine the same login on every cloud, and has it run its user data exactly once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from triptych.core.driver import Cloud
from triptych.core.errors import Problem, Refusal
from triptych.core.expressions import Base64, Late, Text, join
from triptych.plan.boot.accounts import login_parts
from triptych.plan.boot.packing import Part, check_size, pack
from triptych.plan.model import Boot
from triptych.spec.formats import SCRIPT, UNKNOWN, Contents, contents_of, kind_of

# GCP's limit is on a metadata value, and user data travels there as base64.
_MAX_METADATA_BYTES = 262_144
_MAX_BYTES: dict[Cloud, int] = {"aws": 16_384, "gcp": _MAX_METADATA_BYTES // 4 * 3, "azure": 65_535}

# GCP runs a startup script at every boot. The marker holds the instance's own identity, so that
# an image made from this machine runs the script again, as it would under cloud-init.
_RUN_ONCE_HEAD = """\
#!/bin/sh
set -e
marker="/var/lib/triptych/ran-$(cat /sys/class/dmi/id/product_uuid)"
[ ! -e "$marker" ] || exit 0
mkdir -p /var/lib/triptych
script=/var/lib/triptych/user-data
install -m 700 /dev/null "$script"
base64 -d > "$script" <<'END'
"""
_RUN_ONCE_TAIL = """
END
# Like cloud-init, accept a script with Windows line endings.
if head -n 1 "$script" | grep -q "$(printf '\\r')$"; then sed -i 's/\\r$//' "$script"; fi
touch "$marker"
exec "$script"
"""


@dataclass(frozen=True, kw_only=True)
class BootDriver:
    """How a cloud hands a machine its keys and its user data."""


@dataclass(frozen=True)
class Startup:
    """What the first boots of a group's machines have in common."""

    cloud: Cloud
    cloud_init: bool
    ssh_user: str
    ssh_keys: tuple[Text, ...]
    source: Text
    """The user data as written, or a template's outline. It is empty if there is none."""
    was_gzipped: bool
    """Whether the user data came compressed, so that the cloud's limit is not on its text."""
    blame: Callable[[str, str], Problem]

    @property
    def file_suffix(self) -> str:
        if not isinstance(self.source, str) or kind_of(self.source) == SCRIPT:
            return "sh"
        return "yaml" if self.source.startswith("#cloud-config") else "txt"

    def boot(self, user_data: Text, file: str) -> Boot | None:
        """One machine's. An Output is packed when it arrives, just as plain text is now."""
        if isinstance(user_data, Late):
            self._check_image()
            later = replace(user_data, expand=lambda text: replace(self, source=text)._document(text, file))
            return Boot(later, self.cloud_init, UNKNOWN)
        if not (user_data or self._login):
            return None
        self._check_image()
        return Boot(self._document(user_data, file), self.cloud_init, str(self.source))

    @cached_property
    def _login(self) -> list[Part]:
        contents = contents_of(str(self.source)) if self.source else Contents()
        return login_parts(self.cloud, self.ssh_user, self.ssh_keys, contents)

    def _check_image(self) -> None:
        if not self.cloud_init and self.cloud != "gcp":
            raise Refusal(f"on {self.cloud}, user data and keys need cloud-init", "Use an image that has it.")

    def _document(self, user_data: Text, file: str) -> Text:
        if not self.cloud_init:
            return self._startup_script(user_data, file)
        limit = _MAX_BYTES[self.cloud]
        if not self.was_gzipped:
            check_size(user_data, limit)
        return pack(user_data, kind_of(str(self.source)), self._login, limit, file, self.blame)

    def _startup_script(self, user_data: Text, file: str) -> Text:
        """The script travels as base64, so that no byte of it can end the here-document."""
        if kind_of(str(self.source)) != SCRIPT:
            remedy = "Use a script that starts with `#!`, or an Ubuntu image. A native image can say `cloudInit: true`."
            raise Refusal("this image has no cloud-init on gcp, so it would ignore this user data", remedy)
        script = join(_RUN_ONCE_HEAD, Base64(user_data, file), _RUN_ONCE_TAIL)
        check_size(script, _MAX_METADATA_BYTES)
        return script
