"""The options and calls that a message mentions, as flags and commands."""

import shlex

from semkin.engine.measures import MEASURES
from semkin.engine.messages import Call, Option, in_python

SETTING_NAMES = sorted({s.name for measure in MEASURES.values() for s in measure.settings})
PYTHON_ONLY = ("texts", "items")

_FLAGS = {"relations": "--relation", "new_name": "--name", "k": "-k"}
_COMMANDS = {"remove_items": "remove", "matrix_blocks": "matrix"}


def in_flags(mention: Option | Call) -> str:
    if isinstance(mention, Call):
        words = ["semkin", _COMMANDS.get(mention.method, mention.method.replace("_", " "))]
        if isinstance(mention.argument, Option):
            words.append(in_flags(mention.argument))
        elif mention.argument is not None:
            words.append(shlex.quote(mention.argument))
        return f"`{' '.join(words)}`"
    name, value = mention
    if name in PYTHON_ONLY:
        return f"Python's {in_python(mention)}"
    if name in SETTING_NAMES:
        return f"--set {name}={'...' if value is None else str(value).lower()}"
    flag = _FLAGS.get(name, f"--{'no-' * (value is False)}{name.replace('_', '-')}")
    if value is None or isinstance(value, bool):
        return flag
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return f"{flag} {shlex.quote(text)}"
