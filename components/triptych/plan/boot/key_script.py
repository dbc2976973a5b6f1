"""The script that changes the keys of a running machine. It leaves alone every key that it does not name."""

from collections.abc import Sequence

from triptych.core.expressions import Text, join
from triptych.plan.boot.accounts import login_script
from triptych.plan.boot.login import keys_in, without_label
from triptych.spec.values import payload

# cloud-init gives a cloud's keys to its default user, which a #cloud-config may have renamed, and to root. Root's
# come with a notice that names that user (`apply_credentials` in its cc_ssh.py).
_REVOKE = r"""keys_of() {
  echo "$(getent passwd "$1" | cut -d: -f6)/.ssh/authorized_keys"
}
default=$(sed -n 's/.*Please login as the user \\"\([^\\]*\)\\".*/\1/p' "$(keys_of root)" 2> /dev/null | sort -u)
while read -r _ key; do
  for user in "$login" $default root; do
    file=$(keys_of "$user")
    if grep -qsF -- "$key" "$file"; then
      sed -i --follow-symlinks "\\,$key,d" "$file"
    fi
  done
done <<'REVOKED'
"""


def key_script(login: str, admitted: Sequence[Text], revoked: Sequence[str]) -> Text:
    """Adds keys before it removes any, so that a failure locks nobody out."""
    keys = [payload(without_label)(key) for key in admitted]
    admit = login_script(login, keys) if keys else f"#!/bin/sh\nset -e\nlogin={login}\n"
    return join(admit, _REVOKE, *(f"{key}\n" for key in revoked), "REVOKED\n")


def read_key_script(script: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the keys that a deployed script admits, and those that it revokes."""
    admitted, _, revoked = script.partition("<<'REVOKED'")
    return keys_in(admitted), keys_in(revoked)
