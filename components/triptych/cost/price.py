"""A sum of money that remembers what it leaves out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Price:
    """US dollars a month. `usd` is only the known part, so it is a lower bound if anything is `unknown`."""

    usd: float = 0
    estimated: bool = False  # some of it is worked out from another region's or type's price
    unknown: tuple[str, ...] = ()

    @property
    def total(self) -> float | None:
        return None if self.unknown else round(self.usd, 2)

    def __add__(self, other: "Price") -> "Price":
        unknown = tuple(dict.fromkeys(self.unknown + other.unknown))
        return Price(self.usd + other.usd, self.estimated or other.estimated, unknown)

    def __mul__(self, count: float) -> "Price":
        return Price(self.usd * count, self.estimated, self.unknown) if count else Price()

    def __str__(self) -> str:
        if self.unknown and not self.usd:
            return "unknown"
        bound = "at least " if self.unknown else ""
        about = "~" if self.estimated else ""
        return f"{bound}{about}${self.usd:,.2f}"
