"""Take the pieces that German and English need, with their embeddings, from a public encoder."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import regex
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from models.features import normal_form, spellings
from models.vocabulary import WORD_START, Vocabulary
from models.words import split_words

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOCABULARY_SIZE = 48_000
_LATIN = regex.compile(rf"{WORD_START}?(?:[\p{{Latin}}0-9]*|[\p{{P}}\p{{S}}])")


def pretrained_pieces(texts: Iterable[str]) -> tuple[Vocabulary, Tensor]:
    """Single characters first, then the pieces commonest in `texts`, then the likeliest."""
    tokenizer = json.loads(Path(hf_hub_download(ENCODER, "tokenizer.json")).read_bytes())
    source = [(piece, round(score, 3)) for piece, score in tokenizer["model"]["vocab"]]
    row_of = {piece: row for row, (piece, _) in enumerate(source)}
    special = [source[row_of[piece]] for piece in ("<s>", "<unk>", WORD_START)]
    latin = [entry for entry in source if _LATIN.fullmatch(entry[0]) and entry not in special]

    words = sorted({word for text in texts for word in split_words(text).texts})
    spelt = sorted(set(spellings(words, map(normal_form, words))))
    ids, _ = Vocabulary(special + latin).encode(spelt)
    uses = Counter((ids - len(special)).tolist())

    def need(index: int) -> tuple[bool, int, float]:
        piece, score = latin[index]
        return len(piece.removeprefix(WORD_START)) <= 1, uses[index], score

    kept = sorted(range(len(latin)), key=need, reverse=True)[: VOCABULARY_SIZE - len(special)]
    pieces = special + [latin[index] for index in kept]
    embeddings = pretrained_weights()["embeddings.word_embeddings.weight"]
    return Vocabulary(pieces), embeddings[[row_of[piece] for piece, _ in pieces]]


def pretrained_weights() -> dict[str, Tensor]:
    return load_file(hf_hub_download(ENCODER, "model.safetensors"))
