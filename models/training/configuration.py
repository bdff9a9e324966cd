"""The settings of a training run, as a file in configurations/ gives them."""

import tomllib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, model_validator

BUNDLED = Path(__file__).with_name("configurations") / "bundled.toml"


class _Section(BaseModel, extra="forbid"):
    pass


class Phase(_Section):
    """One stretch of a network's training, and what each of its epochs draws."""

    epochs: int
    learning_rate: float
    batch_characters: int
    corpus_share: float = 1  # of each corpus's rows
    nameless_share: float  # of the corpora's rows without any entity
    refilled_share: float  # of the rows with a person, read again with fresh names
    generated_per_language: int
    hard_cases_per_language: int = 0  # generated from templates/hard-cases
    code_examples: int
    raw_share: float = 0  # of the passages that the teacher labelled


class Labelling(_Section):
    """How the teacher labels the raw text."""

    characters_per_file: dict[str, int]  # by language
    nameless_share: float  # of the passages in which the teacher suspects no name
    table_weight: float  # the word table's say, as an exponent on its odds


class Pretrained(_Section):
    name: str  # on Hugging Face, or a folder
    revision: str


class PretrainedEncoder(Pretrained):
    vocabulary_size: int


class Expertise(_Section):
    """A large BERT of one language: how it is fine-tuned, and its say in the labels."""

    encoder: Pretrained
    layers: int  # the lowest ones are kept
    frozen_layers: int
    fine_tuning: Phase
    passage_share: float  # of each raw file's passages, those most in doubt first
    weight: float  # of its opinion, beside the teacher's


class Base(_Section):
    """An earlier model. It is the teacher, and both stages start from its weights."""

    folder: Path
    trained_on: list[str]  # corpora and raw files


class FromScratch(_Section):
    """In a run without a base, the teacher is fine-tuned from a public encoder."""

    encoder: PretrainedEncoder
    teacher: Phase


class Configuration(_Section):
    name: str
    seed: int
    held_out: list[str]  # corpora and raw files that nothing is fitted on
    vectors: dict[str, str]  # by language, a spaCy package or folder
    labelling: Labelling
    experts: dict[str, Expertise] = {}  # by language
    tagger: list[Phase] = Field(min_length=1)  # each goes on from the one before
    reviewer: list[Phase] = Field(min_length=1)
    reviewer_layers: int  # the lowest ones are kept
    start: Base | FromScratch

    @classmethod
    def load(cls, path: Path, held_out: tuple[str, ...] = ()) -> Self:
        settings = tomllib.loads(path.read_text(encoding="utf-8"))
        settings["held_out"] = sorted({*settings.get("held_out", ()), *held_out})
        return cls(**settings)

    @model_validator(mode="after")
    def _held_out_is_unseen(self) -> Self:
        if isinstance(self.start, Base) and (seen := {*self.held_out} & {*self.start.trained_on}):
            raise ValueError(f"the base was trained on {', '.join(sorted(seen))}")
        return self
