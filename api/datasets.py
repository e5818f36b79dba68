"""What can be done to a dataset of any kind: load, copy, upgrade and drop it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from semkin.api.arguments import APPEND, REPLACE, paths_among, reusable
from semkin.api.dependents import breakages, collections_under
from semkin.api.session import KINDS, Info, Session, StoreName, info_of, open_store
from semkin.engine.data.collection import Collection
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Content, Dataset, check_unchanged, dataset_name
from semkin.engine.errors import ConflictError, InputError
from semkin.engine.messages import Option, some_of
from semkin.loaders.files import reading


def load(
    session: Session, loader: Callable[..., Info], sources: Sequence[Any], /, **options: Any
) -> Info:
    """The loader's report, with its readers' notes first."""
    if options.get("append") and options.get("replace"):
        raise InputError(APPEND, " keeps what is there, and ", REPLACE, " does not. Give one.")
    sources = list(map(reusable, sources))
    encoding = options.pop("encoding", None)
    with reading(paths_among(sources), encoding, options.get("sheet")) as notes:
        report = loader(session, *sources, **options)
    return report | {"notes": [*notes, *report["notes"]]}


def copy(
    session: Session, name: str, to: StoreName, new_name: str, replace: bool, force: bool
) -> Info:
    with closing(Session(open_store(to))) as target:
        target.store.datasets()  # A wrong password should be told before a long read.
        dataset = session.dataset(name)
        kind = KINDS[dataset.kind]
        opened = session.open(dataset, kind)
        there, notes = dataset_name(new_name), []
        if replace and isinstance(opened.whole, Ontology):
            notes = breakages(target, there, opened.whole)
        made = target.publish(there, kind, lambda _: opened.whole, overwrite=replace, force=force)
        return info_of(made) | ({"notes": notes} if notes else {})


def upgrade(session: Session, force: bool) -> list[Info]:
    outdated = [dataset for dataset in session.store.datasets() if dataset.is_outdated]
    outdated.sort(key=lambda dataset: dataset.kind == Collection.kind)  # They link to the rest.
    return [info_of(_stored_again(session, dataset, force)) for dataset in outdated]


def _stored_again(session: Session, dataset: Dataset, force: bool) -> Dataset:
    """In today's format and with today's terms."""
    kind = KINDS[dataset.kind]

    def whole(current: Dataset | None) -> Content:
        check_unchanged(dataset.name, current.version if current else None, dataset.version)
        return session.open(dataset, kind).whole

    return session.publish(dataset.name, kind, whole, overwrite=True, force=force)


def drop(session: Session, name: str, force: bool) -> None:
    name = dataset_name(name)
    if not force and (standing := collections_under(session, name)):
        raise ConflictError(
            f"These collections cannot be searched without {name!r}: "
            f"{some_of([dataset.name for dataset in standing])}. Drop them first, or add ",
            Option("force", True),
            ".",
        )
    if not session.store.drop(name, force=force):
        raise session.not_found(name)
    session.versions.release(name)
