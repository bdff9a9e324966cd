"""What the proxy remembers of an answer, under things that the answer gave the client.

| The client sends back             | It finds                                  |
| a text, at the same point         | how the provider wrote it                 |
| a value with its words, anywhere  | that it is a value                        |
| a handle, such as a response's id | the vault up to that answer               |
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import chain
from typing import Any

from analyzer_service.errors import ApiError
from analyzer_service.masking.history import Restoration, Restorations
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.api import Handle
from analyzer_service.providers.common.fields import Field
from analyzer_service.proxy.phrases import Extent, Words
from analyzer_service.proxy.records import Records
from recognizers.entity_types import FILE

_LOST_SUMMARY = "The tokens in this compacted conversation are no longer known. Start a new one"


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
            if fields[number].place.is_the_providers:
                names[number] = f"text {self._point} {text}"
            else:
                self._point = _hashed(self._point + text)
        found = self._records.get(names.values())
        return {
            number: [Restoration(*one) for one in found[name]]
            for number, name in names.items()
            if name in found
        }

    def values_in(self, texts: Mapping[int, str]) -> Restorations:
        """A value's first word says where to try the phrases."""
        words = {number: Words(text) for number, text in texts.items()}
        spellings = set().union(*(own.spellings for own in words.values()))
        known = {name[5:] for name in self._records.get(f"word {one}" for one in spellings)}
        places = defaultdict(list)
        for number, own in words.items() if known else ():
            for index in (n for n, spelling in enumerate(own.spellings) if spelling in known):
                for phrase in own.phrases_at(index):
                    places[f"phrase {phrase}"].append((number, index))
        found = defaultdict[int, list[Restoration]](list)
        for name, extent in self._records.get(places).items():
            for number, index in places[name]:
                found[number].append(words[number].value_at(index, Extent(*extent)))
        return found

    def note_text(self, text: str, restorations: Sequence[Restoration]) -> None:
        """Of two texts that read the same, the one with more values counts."""
        if not text or self._texts.get(text, -1) >= len(restorations):
            return
        self._texts[text] = len(restorations)
        self._unsaved[f"text {self._point} {text}"] = restorations
        values = [one for one in restorations if len(one.value) > 1 and one.entity_type != FILE]
        words = Words(text if values else "")
        for word, phrase, extent in chain.from_iterable(map(words.phrases_to_keep, values)):
            self._unsaved |= {f"word {word}": True, f"phrase {phrase}": extent}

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
        # An answer's vault holds those of the items before it.
        items = [f"handle {one.text}" for one in handles if one.is_an_item]
        wanted = pointers.keys() - ({*items} - {*items[-1:]})
        vaults = self._records.get(sorted(pointers[name] for name in wanted), is_needed)
        for name, refusal in refusals.items():
            if refusal and (
                name not in pointers or (name in wanted and pointers[name] not in vaults)
            ):
                raise refusal
        for table in vaults.values():
            vault.merge(Vault.with_table(table))
        for name in (f"handle {one.text}" for one in handles if not one.refusal):
            if (own := pointers.get(name, "")) in vaults:  # a summary's records are renewed
                self._unsaved |= {name: own, own: vaults[own]}
        if all(one.is_an_item for one in handles):  # the client's own turns are all in the request
            vault.is_history = False
            return ""
        return " ".join(vaults)

    def note_handles(self, handles: Iterable[str], vault: Vault) -> None:
        if not (new := set(handles) - self._handles):
            return
        if not self._vault_name:
            content = vault.table()
            self._vault_name = f"vault {_hashed(json.dumps(content))}"  # equal ones are kept once
            self._unsaved[self._vault_name] = content
        self._handles |= new
        self._unsaved |= {f"handle {handle}": self._vault_name for handle in new}

    def save(self) -> None:
        """Before the client gets what it could send back."""
        unsaved, self._unsaved = self._unsaved, {}
        self._records.put(unsaved)


def _hashed(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=32).hexdigest()
