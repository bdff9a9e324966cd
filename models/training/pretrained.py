"""Take the pieces that German and English need, with their embeddings, from a public encoder."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import regex
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open

from models.features import normal_form, spellings
from models.vocabulary import WORD_START, Vocabulary
from models.words import split_words

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOCABULARY_SIZE = 48_000
_LATIN = regex.compile(rf"{WORD_START}?(?:[\p{{Latin}}0-9]*|[\p{{P}}\p{{S}}])")


def pretrained_pieces(texts: Iterable[str]) -> tuple[Vocabulary, NDArray[np.float32]]:
    """Single characters first, then the pieces commonest in `texts`, then the likeliest."""
    tokenizer = json.loads(Path(hf_hub_download(ENCODER, "tokenizer.json")).read_bytes())
    source = [(piece, round(score, 3)) for piece, score in tokenizer["model"]["vocab"]]
    row_of = {piece: row for row, (piece, _) in enumerate(source)}
    special = [source[row_of["<s>"]], source[row_of["<unk>"]]]
    latin = [entry for entry in source if _LATIN.fullmatch(entry[0])]

    words = sorted({word for text in texts for word in split_words(text).texts})
    spelt = sorted(set(spellings(words, map(normal_form, words))))
    ids, _ = Vocabulary(special + latin).encode(spelt)
    uses = Counter((ids - len(special)).tolist())

    def need(index: int) -> tuple[bool, int, float]:
        piece, score = latin[index]
        return len(piece.removeprefix(WORD_START)) <= 1, uses[index], score

    kept = sorted(range(len(latin)), key=need, reverse=True)[: VOCABULARY_SIZE - len(special)]
    pieces = special + [latin[index] for index in kept]
    return Vocabulary(pieces), _embeddings([row_of[piece] for piece, _ in pieces])


def _embeddings(rows: list[int]) -> NDArray[np.float32]:
    with safe_open(hf_hub_download(ENCODER, "model.safetensors"), "np") as weights:
        table: NDArray[np.float32] = weights.get_tensor("embeddings.word_embeddings.weight")[rows]
    return table
