"""Regexes that callers and operators write: bounded in size when compiled, in time when run."""

import time
from dataclasses import dataclass

import regex

DEFAULT_FLAGS = int(regex.IGNORECASE | regex.MULTILINE | regex.DOTALL)
# Others, such as DEBUG and REVERSE, change more than what matches.
SAFE_FLAGS = DEFAULT_FLAGS | int(regex.VERBOSE | regex.ASCII | regex.UNICODE | regex.V0 | regex.V1)
MAX_SIZE = 200_000

_TOKEN = regex.compile(r"\\.|\{\s*(?P<least>\d+)[\s\d,]*\}|.", regex.DOTALL)


class BadRegexError(ValueError):
    """The message names the fault and never quotes the regex."""


def compile_regex(source: str, flags: int) -> regex.Pattern[str]:
    try:
        if _unrolled_size(source) > MAX_SIZE:
            raise BadRegexError("is too long, or has too many counted repeats")
        return regex.compile(source, flags & SAFE_FLAGS, cache_pattern=False)
    except regex.error as error:
        position = getattr(error, "pos", None)
        place = "" if position is None else f" at position {position}"
        raise BadRegexError(f"does not compile{place}") from None
    except BadRegexError:
        raise
    except Exception:  # the parser also raises KeyError, RecursionError and others
        raise BadRegexError("does not compile") from None


@dataclass
class RegexBudget:
    """The time that all user regexes of one request share."""

    seconds: float = 60

    def spans(self, pattern: regex.Pattern[str], text: str) -> list[tuple[int, int]]:
        """Raises TimeoutError once the time is spent. Other threads run meanwhile."""
        if self.seconds <= 0:
            raise TimeoutError
        began = time.thread_time()
        try:
            found = pattern.finditer(text, timeout=self.seconds, concurrent=True)
            return [match.span() for match in found if match.end() > match.start()]
        finally:
            self.seconds -= time.thread_time() - began


def _unrolled_size(source: str) -> int:
    """The compiler writes out counted repeats, so a short `((a{999}){999}){999}` fills memory."""
    groups, last = [0], 0
    for token in _TOKEN.finditer(source):
        if token["least"]:
            repeated = last * max(1, int(token["least"]))
            groups[-1] += repeated - last
            last = repeated
        elif token[0] == "(":
            groups.append(0)
        else:
            last = groups.pop() if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
        if groups[-1] > MAX_SIZE:
            break
    return sum(groups)
