"""Score the exported model on a dev corpus, word by word, at the default floors."""

from collections import Counter

from models.bundled import BundledModel
from models.entities import LOCATION, PERSON
from models.training.corpora import Corpus
from models.training.gold import gold_words

_SCORED = {PERSON, LOCATION}
_FLOOR = 0.6  # the German one; the other stands for the same probability


def evaluate(model: BundledModel, corpus: Corpus) -> dict[str, float]:
    """F1, precision and recall on people and places, and the share of name words left readable."""
    counts: Counter[str] = Counter()
    for example in corpus.examples:
        found = [
            entity
            for entity in model.find(example.text)
            if entity.entity_type in _SCORED and model.score(entity, german=True) >= _FLOOR
        ]
        for start, end, label in gold_words(example):
            said = {e.entity_type for e in found if e.start <= start and end <= e.end}
            counts.update(
                hits=label in said,
                said=len(said),
                true=label in _SCORED,
                names=label == PERSON,
                leaked=label == PERSON and not said,
            )
    shares = {
        "f1": (2 * counts["hits"], counts["said"] + counts["true"]),
        "precision": (counts["hits"], counts["said"]),
        "recall": (counts["hits"], counts["true"]),
        "leak": (counts["leaked"], counts["names"]),
    }
    return {name: round(100 * part / max(1, whole), 1) for name, (part, whole) in shares.items()}
