"""Which CrossGuard pack judges a project's stacks."""

import json
import sys
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from triptych.core.files import apply_changes
from triptych.policy.conventions import PACK_FOLDER, read_conventions
from triptych.policy.locate import conventions_file
from triptych.spec.reading.project import Project

MANIFEST = "PulumiPolicy.yaml"


def pack_for(project: Project | None, conventions: Path | None = None) -> Path:
    """Returns the project's own pack, or writes one for this interpreter. Broken conventions are an error."""
    file = conventions or conventions_file(project)
    read_conventions(file)
    if project and not conventions and (project.root / PACK_FOLDER / MANIFEST).is_file():
        return project.root / PACK_FOLDER
    options = {"toolchain": "pip"}
    if sys.prefix != sys.base_prefix:
        options["virtualenv"] = sys.prefix
    program = f"from triptych.policy.pack import serve\n\nserve({file and str(file.absolute())!r})\n"
    files = {
        MANIFEST: json.dumps({"runtime": {"name": "python", "options": options}}),
        "__main__.py": program,
    }
    folder = user_cache_path("triptych") / "packs" / sha256(json.dumps(files).encode()).hexdigest()[:16]
    if not all((folder / name).is_file() for name in files):
        apply_changes(folder, {folder / name: text.encode() for name, text in files.items()})
    return folder
