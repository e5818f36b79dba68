from typing import Protocol


class SnippetSource(Protocol): ...


class CorpusRows(Protocol): ...
