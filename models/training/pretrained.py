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
from models.training.configuration import Pretrained, PretrainedEncoder
from models.vocabulary import WORD_START, Vocabulary
from models.words import split_words

_LATIN = regex.compile(rf"{WORD_START}?(?:[\p{{Latin}}0-9]*|[\p{{P}}\p{{S}}])")


def pretrained_pieces(
    encoder: PretrainedEncoder, texts: Iterable[str]
) -> tuple[list[tuple[str, float]], Tensor]:
    """Single characters first, then the pieces commonest in `texts`, then the likeliest."""
    tokenizer = json.loads(pretrained_file(encoder, "tokenizer.json").read_bytes())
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

    kept = sorted(range(len(latin)), key=need, reverse=True)[
        : encoder.vocabulary_size - len(special)
    ]
    pieces = special + [latin[index] for index in kept]
    embeddings = pretrained_weights(encoder)["embeddings.word_embeddings.weight"]
    return pieces, embeddings[[row_of[piece] for piece, _ in pieces]]


def pretrained_weights(encoder: Pretrained) -> dict[str, Tensor]:
    weights = load_file(pretrained_file(encoder, "model.safetensors"))
    return {name.removeprefix("bert."): weight for name, weight in weights.items()}


def pretrained_file(encoder: Pretrained, name: str) -> Path:
    if Path(encoder.name).is_dir():
        return Path(encoder.name, name)
    return Path(hf_hub_download(encoder.name, name, revision=encoder.revision))
