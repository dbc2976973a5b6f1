"""Changes several files at once, or none of them."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from triptych.errors import Problem, TriptychError


@contextmanager
def file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = (
            f"cannot write {error.filename2 or error.filename or 'the files'}: {str(error.strerror).lower()}"
        )
        raise TriptychError(
            Problem(message, "Nothing was changed. Choose a folder that you can write to.")
        ) from None


def apply_changes(root: Path, changes: Mapping[Path, bytes | None]) -> None:
    """Gives each file below `root` its content, or deletes it for None. A failure puts back what has moved."""
    with file_errors(), ExitStack() as undo:
        _make_folder(root, undo)
        with tempfile.TemporaryDirectory(dir=root, prefix=".triptych-") as temporary, ExitStack() as moves:
            staged = {file: Path(temporary, str(number)) for number, file in enumerate(changes)}
            for file, content in changes.items():
                if content is not None:
                    staged[file].write_bytes(content)
            for file, new in staged.items():
                if file.exists():
                    moves.callback(Path(shutil.copy2(file, new.with_suffix(".old"))).replace, file)
                else:
                    _make_folder(file.parent, moves)
                    moves.callback(file.unlink, missing_ok=True)
                new.replace(file) if new.exists() else file.unlink()
            moves.pop_all()
        undo.pop_all()
    for folder in {file.parent for file, content in changes.items() if content is None} - {root}:
        with suppress(OSError):  # it still holds something
            folder.rmdir()


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)
