"""How much a description may hold. The limits are far above real use: they stop a mistake that multiplies."""

from dataclasses import dataclass

from triptych.core.errors import Refusal

MIB = 2**20
MAX_FILE_BYTES = 8 * MIB
MAX_USER_DATA_BYTES = MIB // 4
MAX_DEPTH = 64
MAX_INCLUDES = 100
MAX_ORGANIZATION_FILES = 4_000
MAX_VALUES = 200_000
MAX_CHARACTERS = 32 * MIB
MAX_PROBLEMS = 200
MAX_DEFAULT_VALUES = 1_000_000
"""The values in `defaults`, times the groups that they are merged into."""


@dataclass
class SizeCounter:
    """Counts what has been read so far. An alias or a file counts each time that it is used."""

    values: int = 0
    characters: int = 0

    @property
    def is_over(self) -> bool:
        return self.values > MAX_VALUES or self.characters > MAX_CHARACTERS

    def add(self, characters: int) -> None:
        """Counts one value of that many characters."""
        self.values += 1
        self.characters += characters
        if self.is_over:
            raise Refusal(
                f"the description holds more than {MAX_VALUES:,} values or {MAX_CHARACTERS // MIB} MiB of text",
                "An alias or a file counts each time that it is used. Look for one that multiplies.",
            )
