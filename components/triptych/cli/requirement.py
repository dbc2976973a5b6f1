"""How a new project asks for Triptych.

The name on the public index is not this project's, so a plain `triptych==VERSION` could install a stranger's
code. A local path works on one machine only.
"""

import csv
import io
import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from urllib.parse import urlencode
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_FOLDER = "third_party"
_PACKAGE = Path(__file__).parent.parent
_WHEEL = b"Wheel-Version: 1.0\nGenerator: triptych\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_OWN_COPY = """\
# The Triptych that made this project. Commit {folder}/, and everyone installs the same one.
# The public index takes no version with a `+`, so no package from there can be taken for it.
--find-links {folder}
triptych=={version}
"""


def requirement_files() -> dict[str, bytes]:
    """Returns a requirements.txt that installs this same Triptych on any machine, and whatever that needs."""
    installed = metadata.distribution("triptych")
    if url := _remote_origin(installed):
        return {"requirements.txt": f"triptych @ {url}\n".encode()}
    sources = {
        file.relative_to(_PACKAGE.parent).as_posix(): file.read_bytes()
        for file in sorted(_PACKAGE.rglob("*"))
        if file.is_file() and file.suffix != ".pyc"
    }
    build = sha256(b"".join(sources.values())).hexdigest()[:12]
    version = f"{installed.version.partition('+')[0]}+g{build}"
    return {
        "requirements.txt": _OWN_COPY.format(folder=_FOLDER, version=version).encode(),
        f"{_FOLDER}/triptych-{version}-py3-none-any.whl": _wheel(installed, version, sources),
    }


def _remote_origin(installed: metadata.Distribution) -> str | None:
    """Returns the URL that pip installed it from (PEP 610), if other machines can reach that too."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url = origin.get("url", "file:")
    if url.startswith("file:"):
        return None
    if version_control := origin.get("vcs_info"):
        url = f"{version_control['vcs']}+{url}@{version_control['commit_id']}"
    fragment = {}
    if digest := origin.get("archive_info", {}).get("hashes", {}).get("sha256"):
        fragment["sha256"] = digest
    if "subdirectory" in origin:
        fragment["subdirectory"] = origin["subdirectory"]
    return f"{url}#{urlencode(fragment, safe='/')}" if fragment else url


def _wheel(installed: metadata.Distribution, version: str, sources: Mapping[str, bytes]) -> bytes:
    """Packs the installed files again, because pip does not keep the wheel. The same files give the same bytes."""
    info = f"triptych-{version}.dist-info"
    described = installed.read_text("METADATA") or ""
    described = re.sub(r"(?m)^Version: .*", f"Version: {version}", described, count=1)
    files = {
        **sources,
        f"{info}/METADATA": described.encode(),
        f"{info}/WHEEL": _WHEEL,
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    for name in installed.metadata.get_all("License-File", []):
        files[f"{info}/licenses/{name}"] = (installed.read_text(f"licenses/{name}") or "").encode()
    record = io.StringIO()
    rows = [(name, _record_hash(content), len(content)) for name, content in files.items()]
    csv.writer(record).writerows([*rows, (f"{info}/RECORD", "", "")])
    files[f"{info}/RECORD"] = record.getvalue().encode()
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def _record_hash(content: bytes) -> str:
    return f"sha256={urlsafe_b64encode(sha256(content).digest()).decode().rstrip('=')}"
