"""Files with something wrong in them, for the tests of uploads."""

import json
import os
import re
from random import Random

# One seed keeps the suite quick. The variable asks for more.
SEEDS = range(int(os.environ.get("KNIGHTHAWKS_FUZZ", "1")))
ODD = ["0", "-1", "1", "99", "1.5", "nan", "inf", "1e400", "9" * 30, '""', '" "', '"x"', "[]", "{}", "true", '"a:b"']
ODD_NUMBERS = [0, -1, 1, 99, 10**9, 10**30]
ODD_WORDS = ["", " ", "x", "@everyone **", "x" * 3000]


def mutants(text, count, seed=8):
    """The text with a value or two replaced, or a line dropped."""
    spots = [found.span() for found in re.finditer(r'"[^"\n]*"|(?<![\w#])-?[0-9][0-9_.]*', text)]
    random = Random(seed)
    for _ in range(count):
        start, end = random.choice(spots)
        other = text[slice(*random.choice(spots))]
        if random.random() < 0.15:
            yield text[: text.rfind("\n", 0, start) + 1] + text[text.find("\n", end) + 1 :]
        else:
            yield text[:start] + random.choice([*ODD, *[other] * 12]) + text[end:]


def json_mutants(raw, count, seed):
    """Yields what was changed, and the file. Each kind of field is as likely as another, however often it occurs."""
    random = Random(seed)
    for _ in range(count):
        whole, kinds = json.loads(raw), {}
        for holder, key, path in _fields(whole):
            kinds.setdefault(key if isinstance(key, str) else path[-2:-1], []).append((holder, key, path))
        holder, key, path = random.choice(random.choice(list(kinds.values())))
        if random.random() < 0.1:
            del holder[key]
            change = "dropped"
        else:
            holder[key] = random.choice(_others(holder[key]))
            change = f"= {holder[key]!r:.40}"
        yield f"{path} {change}", json.dumps(whole).encode()


def _fields(holder, path=()):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key, (*path, key)
        if isinstance(value, dict | list):
            yield from _fields(value, (*path, key))


def _others(value):
    """They are mostly of the same type, since the decoder refuses the rest at once."""
    match value:
        case bool():
            return [not value]
        case int() | float():
            return ODD_NUMBERS
        case str():
            return ODD_WORDS
        case list():
            return [[], value * 2, value[1:]]
        case dict():
            return [{}, None, value | {"x": next(iter(value.values()), 1)}]
    return [1, "x"]
