"""Random texts that a regex is likely to match, with each repetition often at its limits.

A lookahead is now and then written out, and other conditions are ignored. So the caller sees
whether a sample matches.
"""

import functools
import re
import string
from re import _parser

_ALSO_I_K_AND_S = "ıİ\N{KELVIN SIGN}ſ"  # to a regex that ignores case
_ALPHABET = string.printable + string.digits * 2 + "äöüßÄÖÜé–" + _ALSO_I_K_AND_S
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_UNBOUNDED, _MOST = 6, 400


def sample(regex, rng):
    return _Writer(rng).write(_parsed(regex), any_case=False)


@functools.cache
def _parsed(regex):
    return _parser.parse(regex)


@functools.cache
def _characters(items, any_case):
    def source(kind, value):
        match kind.name:
            case "NEGATE":
                return "^"
            case "LITERAL":
                return re.escape(chr(value))
            case "RANGE":
                return "-".join(re.escape(chr(limit)) for limit in value)
        escape = _CATEGORIES[value.name.rpartition("_")[2]]
        return escape.upper() if "NOT" in value.name else escape

    members = "".join(source(*item) for item in items)
    named = [value[0] if kind.name == "RANGE" else value for kind, value in items]
    literals = "".join(chr(value) for value in named if type(value) is int)
    matching = re.compile(f"[{members}]", re.IGNORECASE if any_case else 0).findall
    return matching(_ALPHABET + literals) or matching("".join(map(chr, range(0x1000))))


class _Writer:
    def __init__(self, rng):
        self.rng, self.groups = rng, {}
        self.share_of_longest = rng.choice([0, 0, 0, 0.2, 0.6, 0.95])
        self.share_in_other_case = rng.choice([0, 0.3, 1])
        self.share_of_lookaheads = rng.choice([0, 0.5])

    def write(self, nodes, any_case):
        return "".join(self._node(kind, value, any_case) for kind, value in nodes)

    def _node(self, kind, value, any_case):
        match kind.name:
            case "LITERAL":
                return self._one_of([(kind, value)], any_case)
            case "IN":
                return self._one_of(value, any_case)
            case "NOT_LITERAL":
                return self.rng.choice(_ALPHABET.replace(chr(value), ""))
            case "ANY":
                return self.rng.choice(_ALPHABET)
            case "BRANCH":
                return self.write(self.rng.choice(value[1]), any_case)
            case "ATOMIC_GROUP":
                return self.write(value, any_case)
            case "SUBPATTERN":
                group, added, removed, nodes = value
                any_case = (any_case or added & re.IGNORECASE) and not removed & re.IGNORECASE
                self.groups[group] = self.write(nodes, any_case)
                return self.groups[group]
            case "GROUPREF":
                return self.groups.get(value, "")
            case "GROUPREF_EXISTS":
                group, if_so, if_not = value
                return self.write(if_so if group in self.groups else if_not or [], any_case)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, nodes = value
                return "".join(self.write(nodes, any_case) for _ in range(self._count(least, most)))
            case "ASSERT" if value[0] > 0 and self.rng.random() < self.share_of_lookaheads:
                return self.write(value[1], any_case)
            case "AT" | "ASSERT" | "ASSERT_NOT" | "FAILURE":
                return ""
        raise NotImplementedError(kind)

    def _one_of(self, items, any_case):
        any_case = bool(any_case) and self.rng.random() < self.share_in_other_case
        return self.rng.choice(_characters(tuple(items), any_case))

    def _count(self, least, most):
        most = least + _UNBOUNDED if most == _parser.MAXREPEAT else min(most, _MOST)
        if self.rng.random() < self.share_of_longest:
            return most
        return self.rng.choice([least, self.rng.randint(least, min(most, least + 12))])
