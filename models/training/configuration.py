"""The settings of a training run, as a file such as bundled.toml gives them."""

import tomllib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, model_validator

BUNDLED = Path(__file__).with_name("bundled.toml")
_EXAMPLE_READINGS = 4  # of a user's own texts, which are few beside the others


class _Section(BaseModel, extra="forbid"):
    pass


class Phase(_Section):
    """One stretch of a network's training, and what each of its epochs draws."""

    epochs: int = 1
    learning_rates: tuple[float, float]  # at its start and at its end
    batch_characters: int
    texts: dict[str, float]  # how often the texts of each folder in texts/ are read
    corpus_share: float  # of each name corpus's rows
    nameless_share: float  # of those rows, the ones without any entity
    refilled_share: float  # of the rows with a person, read again with fresh names
    generated_per_language: int
    code_examples: int
    questions_per_language: int
    forms: int
    long_share: float = 0  # of the whole texts, joined into some as long as a block
    raw_share: float = 0  # of the passages that the teacher labelled


class Pretrained(_Section):
    name: str  # on Hugging Face, or a folder
    revision: str


class Tagger(_Section):
    phases: list[Phase] = Field(min_length=1)  # each goes on from the one before


class Transformer(Tagger):
    encoder: Pretrained
    layers: int  # the lowest ones are kept
    frozen_layers: int = 0
    row_length: int  # the pieces that it reads at a time


class Choice(_Section):
    """Which passages of the raw text a step reads."""

    characters_per_file: dict[str, int]  # by language, what the tagger looks through
    doubted_share: float  # of that, the passages that it doubts most


class Narrow(_Section):
    """How a pruned stage is trained."""

    imitation: Phase  # it learns the wide stage's logits on these texts
    label_weight: float = 0  # of their labels, beside those
    examples: Phase  # the one in which it would learn a user's own texts
    phases: list[Phase] = []  # after the imitation


class NarrowTagger(Narrow):
    width: int


class NarrowReviewer(Narrow):
    heads: int  # of each layer
    neurons: int
    row_length: int


class Narrowing(Choice):
    """The stages that ship are pruned from the wide ones."""

    tagger: NarrowTagger
    reviewer: NarrowReviewer


class Labelling(Choice):
    """How the teacher labels the raw text."""

    teacher_weight: float  # of its opinion, beside the tagger's
    private: list[str]  # raw files in which every person counts as private
    public: list[str]  # and those in which nobody does


class Configuration(_Section):
    name: str
    seed: int
    held_out: list[str]  # corpora and raw files that nothing is fitted on
    vectors: dict[str, str]  # by language, a spaCy package or folder
    vocabulary_size: int
    teacher: Transformer
    labelling: Labelling
    tagger: Tagger
    reviewer: Transformer
    narrowing: Narrowing

    @classmethod
    def load(cls, path: Path, held_out: tuple[str, ...] = ()) -> Self:
        settings = tomllib.loads(path.read_text(encoding="utf-8"))
        settings["held_out"] = sorted({*settings.get("held_out", ()), *held_out})
        return cls(**settings)

    def with_examples(self, folder: Path) -> Self:
        """Each stage gets a last phase, which also reads the marked texts in a folder."""
        extended = self.model_copy(deep=True)
        for stage in (extended.narrowing.tagger, extended.narrowing.reviewer):
            stage.phases.append(stage.examples.model_copy(deep=True))
            stage.phases[-1].texts[str(folder.resolve())] = _EXAMPLE_READINGS
        return extended

    @model_validator(mode="after")
    def _labels_come_after_their_makers(self) -> Self:
        if any(phase.raw_share for phase in (*self.teacher.phases, self.tagger.phases[0])):
            raise ValueError(
                "neither the teacher nor the tagger's first phase can have a raw_share"
            )
        return self
