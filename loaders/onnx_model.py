"""A sentence model in ONNX form, laid out as sentence-transformers and Hugging Face lay it out."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer
from xxhash import xxh3_64

from semkin.engine.arrays.tables import Singles
from semkin.engine.errors import InputError
from semkin.engine.knowledge.models import SentenceModel
from semkin.loaders.files import one_line

_GRAPHS = "onnx/model.onnx", "model.onnx"
_WEIGHTS = [graph + ending for graph in _GRAPHS for ending in ("_data", ".data")]
_SETTINGS = ["tokenizer.json", "tokenizer_config.json", "config.json", "modules.json"]
_SETTINGS += ["sentence_bert_config.json", "1_Pooling/config.json"]
_POOLED = "sentence_embedding"
"""The output of a graph that has its pooling, and any later layers, built in."""
_USUAL_LENGTH = 512
_MOST_CHARACTERS_A_TOKEN = 100
_TOKENS_A_RUN = 2048

_POOLINGS: dict[str, Callable[[Singles], Any]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(tokens.shape[1]) + 1),
    "lasttoken": lambda tokens: tokens[:, -1],
}


def open_model(name: str, threads: int) -> SentenceModel:
    """From a folder, or else from Hugging Face."""
    folder = Path(name).expanduser()
    folder = folder if folder.is_dir() else _downloaded(name)
    if (graph := _graph_in(folder)) is None or not (folder / "tokenizer.json").is_file():
        raise InputError(
            f"The model {name!r} needs tokenizer.json, and {' or '.join(_GRAPHS)}. "
            "Name a copy in ONNX form, such as Xenova/all-MiniLM-L6-v2."
        )
    with _running(name):
        return SentenceModel(OnnxEncoder(name, folder, graph, threads), name, _checksum(folder))


def _graph_in(folder: Path) -> Path | None:
    return next((folder / graph for graph in _GRAPHS if (folder / graph).is_file()), None)


def _downloaded(name: str) -> Path:
    """Once the graph is here, the hub is not asked again, so the graph comes last."""
    with suppress(OSError, ValueError):
        folder = Path(snapshot_download(name, allow_patterns=[*_GRAPHS], local_files_only=True))
        if _graph_in(folder) and (folder / "tokenizer.json").is_file():
            return folder
    try:
        revision = Path(snapshot_download(name, allow_patterns=[*_SETTINGS, *_WEIGHTS])).name
        return Path(snapshot_download(name, allow_patterns=[*_GRAPHS], revision=revision))
    except Exception as error:  # The client's errors have no base of their own.
        raise InputError(
            f"The model {name!r} is no folder, and could not be fetched from Hugging Face: "
            f"{one_line(error)}."
        ) from None


def _checksum(folder: Path) -> str:
    digest = xxh3_64()
    for path in filter(Path.is_file, (folder / name for name in (*_SETTINGS, *_GRAPHS, *_WEIGHTS))):
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                digest.update(chunk)
    return digest.hexdigest()


@contextmanager
def _running(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime and tokenizers raise nothing narrower.
        raise InputError(f"The model {name!r} cannot be run: {one_line(error)}.") from None


def _settings(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}.") from None


def _most_tokens(folder: Path) -> int:
    if stated := _settings(folder / "sentence_bert_config.json").get("max_seq_length"):
        return int(stated)
    positions = _settings(folder / "config.json").get("max_position_embeddings", _USUAL_LENGTH)
    tokens = _settings(folder / "tokenizer_config.json").get("model_max_length", positions)
    return int(min(positions, tokens))


def _poolings(folder: Path) -> list[Callable[[Singles], Any]]:
    """Those whose results are laid end to end. A model that names none takes the mean."""
    layers = {module["type"].rpartition(".")[2] for module in _settings(folder / "modules.json")}
    if others := layers - {"Transformer", "Pooling", "Normalize"}:
        raise ValueError(f"its graph lacks its {min(others)} layer. Export it with {_POOLED}.")
    stated = _settings(folder / "1_Pooling" / "config.json")
    chosen = stated.get("pooling_mode") or [
        key for key, is_chosen in stated.items() if key.startswith("pooling_mode_") and is_chosen
    ]
    chosen = [chosen] if isinstance(chosen, str) else chosen or ["mean"]
    names = [re.sub("^pooling_mode_|_tokens?$", "", name) for name in chosen]
    if unknown := set(names) - _POOLINGS.keys():
        raise ValueError(f"its pooling, {min(unknown)}, is none of {', '.join(_POOLINGS)}.")
    return [_POOLINGS[name] for name in names]


class OnnxEncoder:
    def __init__(self, name: str, folder: Path, graph: Path, threads: int) -> None:
        options = SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._name = name
        self._session = InferenceSession(graph, options, ["CPUExecutionProvider"])
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = _POOLED if _POOLED in outputs else outputs[0]
        self._poolings = [] if self._output == _POOLED else _poolings(folder)
        self._is_lowered = _settings(folder / "sentence_bert_config.json").get("do_lower_case")
        self._most_tokens = _most_tokens(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._most_tokens)

    def encode(self, texts: list[str]) -> Singles:
        """Texts of one length run together. None is padded, so none depends on its batch."""
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        vectors: dict[int, Singles] = {}
        with _running(self._name):
            for place, text in enumerate(texts):
                ids = self._tokenizer.encode(self._readable(text)).ids or [0]
                by_length[len(ids)].append((place, ids))
            for length, group in by_length.items():
                step = max(1, _TOKENS_A_RUN // length)
                for start in range(0, len(group), step):
                    places, rows = zip(*group[start : start + step], strict=True)
                    vectors.update(zip(places, self._run(np.array(rows, np.int64)), strict=True))
        return np.stack([vectors[place] for place in range(len(texts))])

    def _readable(self, text: str) -> str:
        text = text[: self._most_tokens * _MOST_CHARACTERS_A_TOKEN].strip()
        return (text.lower() if self._is_lowered else text).encode(errors="replace").decode()

    def _run(self, ids: Any) -> Any:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.zeros_like(ids) + np.arange(ids.shape[1]),
        }
        wanted = {given.name for given in self._session.get_inputs()} & offered.keys()
        [found] = self._session.run([self._output], {name: offered[name] for name in wanted})
        return found if found.ndim == 2 else np.hstack([pool(found) for pool in self._poolings])
