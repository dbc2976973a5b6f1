"""Where the provider SDKs are installed, found without importing them."""

from importlib.util import find_spec
from pathlib import Path

from triptych.wire import sdk_module


def find_sdk(package: str, venv: Path | None = None) -> Path:
    """The folder of the SDK that a program would import, in `venv` or else in this interpreter."""
    module = sdk_module(package)
    if venv and (installed := next(venv.glob(f"lib/python*/site-packages/{module}"), None)):
        return installed
    spec = find_spec(module)
    assert spec and spec.origin, "Triptych depends on all three SDKs"
    return Path(spec.origin).parent
