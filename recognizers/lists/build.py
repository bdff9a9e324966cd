"""Make the word lists from a folder of open data: `python -m recognizers.lists.build DATA`."""

import gzip
import sys
from collections.abc import Iterable
from pathlib import Path

from marisa_trie import Trie

from recognizers import lists


def build(data: Path) -> None:
    def read(*names: str) -> list[str]:
        files = (data / "lists" / f"{name}.txt.gz" for name in names)
        return [
            line
            for file in files
            for line in gzip.decompress(file.read_bytes()).decode().splitlines()
        ]

    contents: dict[lists.WordList, Iterable[str]] = {
        lists.COMMON_GIVEN_NAMES: read("given-de", "given-en"),
        lists.COMMON_SURNAMES: read("surnames-de", "surnames-en", "surnames-international"),
        lists.LARGE_TOWNS: read("towns-de", "towns-world"),
        lists.TOWNS: read("towns-de", "towns-at", "towns-ch", "towns-en", "towns-world"),
    }
    for word_list, words in contents.items():
        Trie(sorted({word.casefold() for word in words})).save(str(word_list.path))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
