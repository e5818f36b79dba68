"""Turn the `model` option into a sentence model."""

import os
from functools import lru_cache
from threading import Lock

from semkin.engine.errors import InputError
from semkin.engine.knowledge.models import SentenceModel, TextEncoder
from semkin.engine.messages import Option

ModelOption = str | os.PathLike[str] | TextEncoder
"""A name at Hugging Face, a folder, or an object with `encode`."""

_opening = Lock()


def sentence_model(given: ModelOption, threads: int) -> SentenceModel:
    if isinstance(given, str | os.PathLike) and given:
        with _opening:
            return _named(os.fspath(given), threads)
    if isinstance(given, str | os.PathLike) or not callable(getattr(given, "encode", None)):
        raise InputError(
            Option("model"),
            f" must be a name, a folder or an object with `encode`, not {repr(given)[:40]}.",
        )
    return SentenceModel(given, type(given).__name__)


@lru_cache(maxsize=8)
def _named(name: str, threads: int) -> SentenceModel:
    try:
        from semkin.loaders.onnx_model import open_model
    except ImportError as error:
        raise InputError(
            f"Running a model needs {error.name}. Install it with: pip install 'semkin[models]'"
        ) from None
    return open_model(name, threads)
