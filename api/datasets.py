"""The facade's care of datasets of any kind."""

from semkin.api.session import Session, StoreName, restarting
from semkin.engine.data.collection import Collection
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Content, Dataset, dataset_name

Info = dict[str, int | str]

_KINDS: dict[str, type[Content]] = {
    "ontology": Ontology,
    "corpus": Corpus,
    "collection": Collection,
}


def info_of(dataset: Dataset) -> Info:
    named: Info = {"name": dataset.name, "kind": dataset.kind}
    return named | dataset.summary | {"version": dataset.version, "format": dataset.format}


class Datasets(Session):
    def datasets(self) -> list[Info]:
        """The `info` of each dataset in the store."""
        return [info_of(dataset) for dataset in self.store.datasets()]

    def info(self, name: str) -> Info:
        """A dataset's kind, counts and version."""
        return info_of(self._dataset(name))

    def drop(self, name: str) -> None:
        """Remove a dataset for good."""
        name = dataset_name(name)
        if self.store.find(name, fresh=True) is None:
            raise self._not_found(name)
        self.store.drop(name)
        self._release(name)

    @restarting
    def copy(
        self, /, name: str, to: StoreName, *, new_name: str | None = None, replace: bool = False
    ) -> Info:
        """Copy a dataset to another store, or under another name, without its source files."""
        with Session(to) as target:
            target.store.datasets()  # A wrong password should be told before a long read.
            dataset = self._dataset(name)
            kind = _KINDS[dataset.kind]
            content = self._open(dataset, kind)
            return info_of(
                target._load(new_name or name, kind, lambda _: content.whole, overwrite=replace)
            )
