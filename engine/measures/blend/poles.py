"""Small English words that each pick one of a few alternatives, so that the choice is a fact."""

_AXES = {
    "sign": ("positive, negative", "plus, minus"),
    "particle": (
        "on, off",
        "in into, out",
        "up upward upwards, down downward downwards",
    ),
    "direction": (
        "over above, under below beneath",
        "inside, outside",
        "before, after",
        "for, against",
        "more, less fewer",
        "left, right",
        "north northbound, south southbound, east eastbound, west westbound",
        "forward forwards, backward backwards",
        "clockwise, anticlockwise counterclockwise",
    ),
    "day": (
        "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
        "yesterday, today, tomorrow",
    ),
    "route": ("from, to toward towards",),
}
_NUMBERED = list(enumerate([(kind, axis) for kind, axes in _AXES.items() for axis in axes], 1))

POLES = {
    word: number << 3 | pole
    for number, (_, axis) in _NUMBERED
    for pole, words in enumerate(axis.split(","))
    for word in words.split()
}
"""A word's axis, and then three bits for its place on that axis."""
SIGN_AXES, PARTICLE_AXES, DAY_AXES = (
    tuple(number for number, (own, _) in _NUMBERED if own == kind)
    for kind in ("sign", "particle", "day")
)
FROM, TO = POLES["from"], POLES["to"]
