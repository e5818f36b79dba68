"""What each column of a table was used for, and so which options had a say."""

from semkin.engine.messages import Message, Option
from semkin.loaders.ontologies.common.reading import Reading
from semkin.loaders.ontologies.tabular.columns import Columns
from semkin.loaders.tables.reader import Table

_OPTIONS = {"ids": "id", "labels": "label", "parents": "parent", "children": "child"}
_OPTIONS |= {"synonyms": "synonyms", "definitions": "definition", "paths": "path", "codes": "code"}


class Account:
    def __init__(self, table: Table, reading: Reading) -> None:
        self._table, self.reading = table, reading
        self.roles: dict[int, str] = {}
        self._code: int | None = None
        self._ways = Message(
            Option("label"), ", ", Option("synonyms"), " or ", Option("definition")
        )

    def keyed(self, columns: Columns, key: int, code: int | None) -> None:
        """Whether the codes are used is known only once every table is read."""
        self._code = code
        self.reading.options.add("flat")
        self._use(columns.parent, "parents")
        self._use(columns.children, "children")
        self._use(None if columns.parent is None else columns.relation, "relations")
        if key != columns.label:
            self._use(key, "children" if key == columns.child else "ids")
        if columns.child in (key, columns.label):
            self.reading.options.add("child")

    def nested(self, columns: Columns, key: int | None) -> None:
        self.reading.options.add("repeated_names")
        self._use(key, "ids")
        if key is not None and key == columns.code:
            self.reading.options.add("code")
        if columns.path is not None:
            self._use(columns.path, "paths")
        elif not columns.levels:
            self._use(columns.depth, "depths")
        else:
            self.reading.options.add("levels")
            self._ways = Message(Option("levels"), ", ", self._ways)
            for number, level in enumerate(columns.levels, 1):
                self._use(level.code, f"codes of level {number}")
                self._use(level.name, f"level {number}")
                if level.is_guessed:
                    doubt = f"{self._name(level.name)} is taken for a level. If it is none, give "
                    self._table.guessed(doubt, Option("levels"), ".")

    def close(self, is_coded: bool, has_used_codes: bool) -> None:
        reading, roles = self.reading, self.roles
        reading.options.update(_OPTIONS[role] for role in roles.values() if role in _OPTIONS)
        if self._code is not None and (is_coded or has_used_codes):
            reading.options.add("code")
            role = "codes that give the hierarchy" if is_coded else "codes"
            roles[self._code] = f"{roles[self._code]} and {role}" if self._code in roles else role
        self._table.roles = roles
        for column, heading in enumerate(self._table.columns):
            if column in roles:
                reading.used[f"{self._name(column)} as {roles[column]}"] = 0
            elif heading or self._table.cells(column):
                reading.left[self._name(column)] = 0
                reading.advice = Message(" To use a column, name it with ", self._ways, ".")

    def _use(self, column: int | None, role: str) -> None:
        if column is not None:
            self.roles[column] = role

    def _name(self, column: int) -> str:
        heading = self._table.columns[column]
        is_named = self._table.has_header and heading and self._table.columns.count(heading) == 1
        return repr(heading[:40]) if is_named else f"column {column + 1}"
