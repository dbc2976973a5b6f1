"""Finds the Pulumi CLI, or installs conda-forge's build of it."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from triptych.core.errors import Problem, TriptychError
from triptych.sandbox.storage import cache_folder, locked

VERSION = "3.125.0"
# Inside a sandbox the `pulumi` on PATH is the launcher, and this names the one behind it.
ENGINE_VARIABLE = "TRIPTYCH_SANDBOX_ENGINE"


def find_engine() -> Path:
    if found := os.environ.get(ENGINE_VARIABLE) or shutil.which("pulumi"):
        return Path(found).absolute()
    prefix = cache_folder() / f"pulumi-{VERSION}"
    with locked(prefix.parent):
        if not prefix.exists():
            print(f"Installing Pulumi {VERSION} from conda-forge in {prefix}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
                _install(Path(scratch)).rename(prefix)
    return prefix / "bin" / "pulumi"


def _install(scratch: Path) -> Path:
    import asyncio

    import rattler
    from rattler.exceptions import GatewayError, InstallerError

    async def install() -> None:
        # Their only dependency is left out: it is a Python, and the program runs on the user's own.
        names = [f"pulumi-core =={VERSION}", f"pulumi-sdk-python =={VERSION}"]
        platform = rattler.Subdir.current()
        found = await rattler.Gateway(scratch / "index").query(
            ["conda-forge"], [platform], names, recursive=False
        )
        builds = {record.name.normalized: record for records in found for record in records}
        if len(builds) < len(names):
            raise _failure(f"conda-forge has no build for {platform}")
        await rattler.install(
            [*builds.values()], scratch / "prefix", scratch / "packages", show_progress=False
        )

    try:
        asyncio.run(install())
    except (GatewayError, InstallerError) as error:
        raise _failure(str(error)) from None
    return scratch / "prefix"


def _failure(reason: str) -> TriptychError:
    remedy = "Check your connection, or put your own `pulumi` on PATH."
    return TriptychError(Problem(f"cannot install Pulumi: {reason}", remedy))
