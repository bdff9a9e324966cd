"""The steps from a data folder to the two stages. Each goes on from its checkpoint."""

import pickle
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import torch

from models.features import Featurizer
from models.reviewer import ROW_LENGTH
from models.training.batches import Batch, grouped, make_batch
from models.training.corpora import read_corpora, read_unlabelled, relabelled
from models.training.encoder import Encoder
from models.training.export import export_reviewer, export_tagger
from models.training.fillers import build_lexicon
from models.training.fit import Schedule, fit
from models.training.mixture import Diet, Mixture
from models.training.network import Network
from models.training.pretrained import pretrained_pieces, pretrained_weights
from models.training.pseudo_labels import labelled_by
from models.vocabulary import Vocabulary

TEACHER = Diet(0.4, 0.3, 4500, 1200), Schedule(2, learning_rate=1.5e-4, batch_characters=3000)
TAGGER = Diet(1, 0.7, 9000, 3500, 0.7), Schedule(9, learning_rate=2e-3, batch_characters=10_000)
REVIEWER = Diet(0.3, 0.4, 5000, 2000, 0.5), Schedule(2, learning_rate=1.2e-4, batch_characters=3000)
TEACHER_ROW_LENGTH = 64
_SAMPLE_BATCHES = 20  # for the int8 scales


class Recipe:
    def __init__(self, data: Path, work: Path, held_out: Collection[str]) -> None:
        self._data, self._work = data, work
        corpora = [relabelled(c) for c in read_corpora(data, "train") if c.name not in held_out]
        lexicon = build_lexicon(data)
        self._mixture = Mixture(data, corpora, lexicon)
        self._sample = self._mixture.epoch(0, TAGGER[0])
        embeddings = work / "embeddings.pt"  # kept, since every checkpoint depends on their order
        if not embeddings.exists():
            texts = [*(example.text for example in self._sample), *read_unlabelled(data)]
            vocabulary, table = pretrained_pieces(texts)
            vocabulary.save(work)
            torch.save(table, embeddings)
        self._embeddings = torch.load(embeddings)
        self._featurize = Featurizer(Vocabulary.load(work), lexicon)

    def make_teacher(self) -> Encoder:
        """Trains, and then labels the raw text for the two stages."""
        torch.manual_seed(0)
        teacher = Encoder(pretrained_weights(), self._embeddings, TEACHER_ROW_LENGTH)
        self._fit(teacher, *TEACHER, "teacher")
        labels = self._work / "pseudo-labels.pickle"
        if not labels.exists():
            examples = labelled_by(teacher, self._featurize, read_unlabelled(self._data))
            labels.write_bytes(pickle.dumps(list(examples)))
        self._mixture.pseudo_labelled = pickle.loads(labels.read_bytes())
        return teacher

    def make_tagger(self, out: Path) -> None:
        torch.manual_seed(0)
        network = Network(self._embeddings)
        self._fit(network, *TAGGER, "tagger")
        self._featurize.vocabulary.save(out)
        self._featurize.lexicon.save(out)
        export_tagger(network, self._sample_batches(), out / "tagger.onnx")

    def make_reviewer(self, student: Encoder, out: Path) -> None:
        """Takes the teacher, and keeps its lower layers."""
        student.keep_student_only(ROW_LENGTH)
        self._fit(student, *REVIEWER, "reviewer")
        export_reviewer(student, self._sample_batches(), out / "reviewer.onnx")

    def _fit(self, network: Network | Encoder, diet: Diet, schedule: Schedule, name: str) -> None:
        examples_of_epoch = partial(self._mixture.epoch, diet=diet)
        fit(network, self._featurize, examples_of_epoch, schedule, self._work / f"{name}.pt")

    def _sample_batches(self) -> Iterator[Batch]:
        groups = islice(grouped(self._sample, 5000), _SAMPLE_BATCHES)
        return (make_batch(group, self._featurize) for group in groups)
