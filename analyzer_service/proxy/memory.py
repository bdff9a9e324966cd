"""What the proxy remembers of an answer, under things that the answer gave the client.

| The client sends back             | It finds                                  |
| a text, at the same point         | how the provider wrote it                 |
| a line with a value, anywhere     | where the values stand in it              |
| a handle, such as a response's id | the vault up to that answer               |
"""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any

from analyzer_service.errors import ApiError
from analyzer_service.masking.history import Restoration, Restorations
from analyzer_service.masking.vault import Entry, Vault
from analyzer_service.providers.common.api import Handle
from analyzer_service.providers.common.fields import Field
from analyzer_service.proxy.records import Records

_LINE_BREAK = re.compile(r"[\r\n]|\\n|\Z")  # also in a transcript that was pasted as JSON
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_LINE = 4  # a shorter one would be found at the end of too many others


class Memory:
    """For one request and its answer. What a provider wrote holds only under the same `setting`."""

    def __init__(self, records: Records, *setting: str) -> None:
        self._records = records
        self._point = _hashed(json.dumps(setting))  # in the conversation, so far
        self._unsaved: dict[str, Any] = {}
        self._texts: dict[str, int] = {}  # how many values each has
        self._handles: set[str] = {""}
        self._vault_name = ""

    # Texts

    def whole_texts(self, fields: Sequence[Field], turns: Sequence[Sequence[int]]) -> Restorations:
        """The last turn holds the request's settings, which are no part of the conversation."""
        names = {}
        for number in (number for turn in turns[:-1] for number in turn):
            if not (text := fields[number].text):
                continue
            if fields[number].place.role == "assistant":
                names[number] = f"text {self._point} {text}"
            else:
                self._point = _hashed(self._point + text)
        found = self._records.get(names.values())
        return {
            number: [Restoration(*one) for one in found[name]]
            for number, name in names.items()
            if name in found
        }

    def lines(self, texts: Mapping[int, str]) -> Restorations:
        """A line may stand behind any prefix. Its last word says whether to try them."""
        lines = [(number, *line) for number, text in texts.items() for line in _lines(text)]
        known = self._records.get(f"end {word}" for *_, word in lines)
        places = defaultdict(list)
        for number, start, end, word in lines:
            for tail in _tails(texts[number][start:end]) if f"end {word}" in known else ():
                places[f"line {tail}"].append((number, end))
        found = defaultdict[int, list[Restoration]](list)
        for name, values in self._records.get(places).items():
            for number, end in places[name]:
                found[number] += (
                    Restoration(max(0, end + left), min(len(texts[number]), end + right), kind)
                    for left, right, kind in values
                )
        return found

    def note_text(self, text: str, restorations: Sequence[Restoration]) -> None:
        """Of two texts that read the same, the one with more values counts."""
        if not text or self._texts.get(text, -1) >= len(restorations):
            return
        self._texts[text] = len(restorations)
        self._unsaved[f"text {self._point} {text}"] = restorations
        values = [one for one in restorations if one.value]
        lines = list(_lines(text)) if values else []
        starts, by_line = [line[0] for line in lines], defaultdict(list)
        for one in values if lines else ():
            by_line[lines[max(0, bisect_right(starts, one.start) - 1)]].append(one)
        for (start, end, word), own in by_line.items():
            if end - start >= _SHORTEST_LINE:
                *_, whole = _tails(text[start:end])
                places = [(one.start - end, one.end - end, one.entity_type) for one in own]
                self._unsaved |= {f"end {word}": True, f"line {whole}": places}

    # Vaults

    def load(self, handles: Sequence[Handle], vault: Vault, is_numbered: bool) -> str:
        """Adds the tokens that the provider has behind the handles. Returns a name for them.

        Without them, other people would get the same numbers. Other tokens only stay tokens.
        """
        lost = ApiError(400, "compaction_not_found", _LOST_SUMMARY) if is_numbered else None
        refusals = {
            f"handle {one.text}": one.refusal or (lost if one.is_sealed else None)
            for one in handles
        }
        is_needed = any(refusals.values())
        pointers = self._records.get(refusals, is_needed)
        vaults = self._records.get(pointers.values(), is_needed)
        for name, refusal in refusals.items():
            if refusal and pointers.get(name) not in vaults:
                raise refusal
        for content in vaults.values():
            entries = {token: Entry._make(entry) for token, entry in content["entries"].items()}
            vault.merge(Vault("", "", content["prefixes"], entries, {*content["literals"]}))
        summaries = [f"handle {one.text}" for one in handles if not one.refusal]
        for name in (name for name in summaries if pointers.get(name) in vaults):
            self._unsaved |= {
                name: pointers[name],
                pointers[name]: vaults[pointers[name]],
            }  # renewed
        return " ".join(vaults)

    def note_handles(self, handles: Iterable[str], vault: Vault) -> None:
        if not (new := set(handles) - self._handles):
            return
        if not self._vault_name:
            content = {
                "entries": vault.entries,
                "literals": sorted(vault.literals),
                "prefixes": vault.prefixes,
            }
            self._vault_name = f"vault {_hashed(json.dumps(content))}"  # equal ones are kept once
            self._unsaved[self._vault_name] = content
        self._handles |= new
        self._unsaved |= {f"handle {handle}": self._vault_name for handle in new}

    def save(self) -> None:
        """Before the client gets what it could send back."""
        unsaved, self._unsaved = self._unsaved, {}
        self._records.put(unsaved)


_LOST_SUMMARY = "The tokens in this compacted conversation are no longer known. Start a new one"


def _hashed(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=32).hexdigest()


def _lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Each up to its last word, and that word."""
    start = 0
    for end in _LINE_BREAK.finditer(text):
        line = text[start : end.start()]
        if last := _WORD.search(line[::-1]):
            yield start, end.start() - last.start(), last[0][::-1]
        start = end.end()


def _tails(line: str) -> Iterator[str]:
    """A hash for the line from each of its words on, the longest last."""
    tail, end = "", len(line)
    for word in reversed([*_WORD.finditer(line)]):
        tail, end = _hashed(line[word.start() : end] + tail), word.start()
        yield tail
