"""Validates SSH public keys. No message quotes a line, since it may be a private key."""

import re
from base64 import b64decode

from triptych.core.errors import Refusal

KEY_LINE = re.compile(r"((?:ssh|ecdsa|sk)-[\w@.-]+)\s+([A-Za-z0-9+/]+=*)(?:\s+(.*))?")
# How many fields each type has (RFC 4253, 5656 and 8709, and OpenSSH's PROTOCOL.u2f).
_FIELD_COUNTS = {
    "ssh-ed25519": 2,
    "ssh-rsa": 3,
    "ecdsa-sha2-nistp256": 3,
    "ecdsa-sha2-nistp384": 3,
    "ecdsa-sha2-nistp521": 3,
    "sk-ssh-ed25519@openssh.com": 3,
    "sk-ecdsa-sha2-nistp256@openssh.com": 4,
}
_MAKE_ONE = "Make a new one with `ssh-keygen -t ed25519`."


def public_key(line: str, place: str = "this") -> str:
    """Returns the key on a line, in the form that every cloud reads alike."""
    match = KEY_LINE.fullmatch(line.strip())
    fields = []
    if match:
        _check_type(match[1], place)
        fields = _fields(match[2])
    if not match or fields[:1] != [match[1].encode()] or len(fields) != _FIELD_COUNTS[match[1]]:
        raise Refusal(f"{place} is not a whole Ed25519, RSA or ECDSA public key", _remedy(line))
    if match[1] == "ssh-rsa" and int.from_bytes(fields[2]).bit_length() < 2048:
        raise Refusal(f"{place} is an RSA key shorter than 2048 bits", _MAKE_ONE)
    # GCP gives some comments a meaning, so only a plain label is kept.
    label = match[3] if re.fullmatch(r"[A-Za-z0-9_@.+-]+", match[3] or "") else ""
    return f"{match[1]} {match[2]} {label}".rstrip()


def _check_type(key_type: str, place: str) -> None:
    if "-cert-" in key_type:
        remedy = "Give the key that it certifies: the .pub file without `-cert` in its name."
        raise Refusal(f"{place} is a certificate, which opens nothing as an authorized key", remedy)
    if key_type == "ssh-dss":
        raise Refusal(f"{place} is a DSA key, which OpenSSH no longer accepts", _MAKE_ONE)
    if key_type not in _FIELD_COUNTS:
        raise Refusal(f"{place} is of a key type that the images' OpenSSH does not accept", _MAKE_ONE)


def _remedy(line: str) -> str:
    if "BEGIN SSH2 PUBLIC KEY" in line:
        return "This is PuTTY's format. Convert it with `ssh-keygen -i -f FILE`."
    if "BEGIN PUBLIC KEY" in line:
        return "This is PKCS #8. Convert it with `ssh-keygen -i -m PKCS8 -f FILE`."
    if "BEGIN RSA PUBLIC KEY" in line:
        return "This is PEM. Convert it with `ssh-keygen -i -m PEM -f FILE`."
    if KEY_LINE.match(line.strip()):
        return "It is cut short or damaged. Copy the whole line of the .pub file again."
    if KEY_LINE.search(line):
        return "Start the line with the key's type: not every cloud keeps options, so none is taken."
    return "Give the one line of a .pub file, never the private key. `ssh-keygen -t ed25519` makes a pair."


def _fields(encoded: str) -> list[bytes]:
    """Splits a key into its length-prefixed fields (RFC 4253, section 6.6). A truncated key has none."""
    if len(encoded) % 4 or encoded.endswith("==="):
        return []
    rest, fields = b64decode(encoded), []
    while rest:
        end = 4 + int.from_bytes(rest[:4])
        if end > len(rest):
            return []
        fields.append(rest[4:end])
        rest = rest[end:]
    return fields
