"""Take the pieces that German and English need, with their embeddings, from a public encoder."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import regex
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from models.features import normal_form, spellings
from models.training.configuration import Pretrained
from models.vocabulary import WORD_START, Vocabulary
from models.words import split_words

_LATIN = regex.compile(rf"{WORD_START}?(?:[\p{{Latin}}0-9]*|[\p{{P}}\p{{S}}])")


def chosen_vocabulary(encoder: Pretrained, texts: Iterable[str], size: int) -> Vocabulary:
    """Single characters first, then the pieces commonest in `texts`, then the likeliest."""
    source = _pieces(encoder)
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

    kept = sorted(range(len(latin)), key=need, reverse=True)[: size - len(special)]
    return Vocabulary(special + [latin[index] for index in kept])


@dataclass(frozen=True)
class Weights:
    """A BERT's or a RoBERTa's weights, with only the embeddings of our vocabulary."""

    embeddings: Tensor
    positions: Tensor
    head_width: int
    by_name: dict[str, Tensor]

    @classmethod
    def load(cls, encoder: Pretrained, vocabulary: Vocabulary) -> Self:
        settings = json.loads(_file(encoder, "config.json").read_bytes())
        stored = load_file(_file(encoder, "model.safetensors"))
        weights = {name.removeprefix("roberta."): weight for name, weight in stored.items()}
        row_of = {piece: row for row, (piece, _) in enumerate(_pieces(encoder))}
        rows = [row_of[piece] for piece, _ in vocabulary.pieces]
        first = 0 if settings["model_type"] == "bert" else settings["pad_token_id"] + 1
        first_segment = weights["embeddings.token_type_embeddings.weight"][0]
        return cls(
            weights.pop("embeddings.word_embeddings.weight")[rows],
            weights["embeddings.position_embeddings.weight"][first:] + first_segment,
            settings["hidden_size"] // settings["num_attention_heads"],
            weights,
        )


def _pieces(encoder: Pretrained) -> list[tuple[str, float]]:
    tokenizer = json.loads(_file(encoder, "tokenizer.json").read_bytes())
    return [(piece, round(score, 3)) for piece, score in tokenizer["model"]["vocab"]]


def _file(encoder: Pretrained, name: str) -> Path:
    if Path(encoder.name).is_dir():
        return Path(encoder.name, name)
    return Path(hf_hub_download(encoder.name, name, revision=encoder.revision))
