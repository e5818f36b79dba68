from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, eq=False)
class Collection:
    kind: ClassVar[str] = "collection"

    def summary(self) -> dict[str, int | str]:
        return {}
