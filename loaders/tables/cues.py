"""A user's table of cue words."""

from semkin.engine.messages import Option
from semkin.engine.text.context.cues import Cue
from semkin.loaders.files import Source
from semkin.loaders.tables.reader import open_table

_HEADINGS = (["cue", "cues", "phrase"], ["effect", "status"], ["direction"], ["scope"])


def read_cues(path: Source) -> tuple[Cue, ...]:
    """With no header, the columns are in the order of `Cue`. A row after "#" is a comment."""
    with open_table(path, [name for names in _HEADINGS for name in names]) as table:
        columns = [table.find(names) for names in _HEADINGS]
        if not table.has_header:
            columns = [*range(min(len(table.columns), len(_HEADINGS)))]
        if len(columns) < 2 or None in columns[:2]:
            raise table.ask(Option("cues"), " needs the columns 'cue' and 'effect'")
        rows = (
            (["" if column is None else row.cells[column] for column in columns], row)
            for row in table
            if not row.cells[0].startswith("#")
        )
        return tuple(Cue(*cells)._replace(place=table.place(row)) for cells, row in rows)
