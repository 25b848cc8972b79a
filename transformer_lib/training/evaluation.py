"""Scoring a translator."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from transformer_lib.text.batches import Batch
from transformer_lib.text.cleaning import PAD, normalize
from transformer_lib.text.pair_files import Pair
from transformer_lib.training.loss import smoothed_loss
from transformer_lib.translator import Translator


@dataclass(frozen=True)
class Scores:
    """BLEU and chrF, from 0 to 100. A signature records how sacreBLEU computed each."""

    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str
    sentences: int

    def __str__(self) -> str:
        return (
            f"BLEU = {self.bleu:.2f}  {self.bleu_signature}\n"
            f"chrF = {self.chrf:.2f}  {self.chrf_signature}\n"
            f"on {self.sentences} sentences"
        )


def score(translations: Sequence[str], references: Sequence[str]) -> Scores:
    """sacreBLEU's defaults: cased, on detokenized text, with one reference a sentence."""
    from sacrebleu.metrics import BLEU, CHRF  # slow to import, and translating does not need it

    if not references or len(translations) != len(references):
        raise ValueError("Scoring needs at least one translation, and one reference for each.")
    metrics = BLEU(), CHRF()
    bleu, chrf = (metric.corpus_score(translations, [references]).score for metric in metrics)
    bleu_signature, chrf_signature = (str(metric.get_signature()) for metric in metrics)
    return Scores(bleu, chrf, bleu_signature, chrf_signature, len(references))


def evaluate(translator: Translator, pairs: Sequence[Pair], beam: int = 4) -> Scores:
    """Translate the sources of `pairs`, and score the results against the targets."""
    translations = translator.translate([source for source, _ in pairs], beam=beam)
    return score(translations, [target for _, target in pairs])


@torch.no_grad()
def mean_loss(translator: Translator, pairs: Sequence[Pair]) -> float:
    """Cross-entropy for each target token under teacher forcing, without smoothing."""
    encode = translator.tokenizer.encode
    encoded = [(encode(normalize(source)), encode(normalize(target))) for source, target in pairs]
    encoded.sort(key=lambda pair: len(pair[1]))
    total = tokens = 0.0
    for start in range(0, len(encoded), 50):
        batch = Batch.from_pairs(encoded[start : start + 50]).to(translator.device)
        logits = translator.model.eval()(batch.source, batch.target)
        count = int((batch.labels != PAD).sum())
        total += count * smoothed_loss(logits, batch.labels, smoothing=0.0).item()
        tokens += count
    return total / tokens
