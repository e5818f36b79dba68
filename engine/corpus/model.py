from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, eq=False)
class Corpus:
    kind: ClassVar[str] = "corpus"

    def summary(self) -> dict[str, int | str]:
        return {}
