"""Training a translator: from a corpus to a model folder, within a budget."""

import math
import time
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from transformer_lib.model.transformer import Transformer
from transformer_lib.text.bpe import BPETokenizer
from transformer_lib.text.cleaning import PAD, normalize
from transformer_lib.text.corpora import Corpus, load_corpus
from transformer_lib.text.pair_files import Pair
from transformer_lib.text.tokenizer import Tokenizer
from transformer_lib.training import hardware, run_folder
from transformer_lib.training.evaluation import evaluate, mean_loss
from transformer_lib.training.learner import Learner
from transformer_lib.training.processes import agreed, process_group
from transformer_lib.training.recipe import Recipe
from transformer_lib.training.schedule import linear_schedule
from transformer_lib.training.stream import BatchStream
from transformer_lib.translator import Translator

SAVE_EVERY_SECONDS = 30.0
CHECK_AT = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)  # progress
CHECK_SENTENCES = 300  # enough to draw a curve, at little cost


@dataclass
class _State:
    """How far a run has come. It is saved with each checkpoint, and ends as metrics.json."""

    plan: dict[str, Any]
    step: int = 0
    seconds: float = 0.0
    tokens: int = 0
    epoch: int = 0
    index: int = 0
    log: list[dict[str, float]] = field(default_factory=list)
    checks: list[dict[str, Any]] = field(default_factory=list)

    @property
    def progress(self) -> float:
        if self.plan["steps"]:
            return self.step / self.plan["steps"]
        return self.seconds / (60 * self.plan["minutes"])


def train(
    data: str | Path | Corpus,
    out: str | Path,
    minutes: float = 5.0,
    *,
    steps: int | None = None,
    recipe: Recipe | None = None,
    watch: Sequence[str] = (),
    device: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Translator:
    """Train a translator into the folder `out`, or resume the same run there.

    The budget is `minutes` or, for a run that can be repeated exactly, `steps`. At each
    validation the sentences in `watch` are translated, and kept with their cross-attention.
    """
    if not 0 < (minutes if steps is None else steps) < math.inf:
        raise ValueError("The budget (minutes or steps) must be above 0.")
    folder, recipe, where = Path(out), recipe or Recipe(), hardware.choose_device(device)
    resume = run_folder.check_folder(folder, overwrite)
    corpus = data if isinstance(data, Corpus) else load_corpus(data)
    tokenizer, pairs, validation = _prepare(corpus, recipe)
    plan = {"data": corpus.name, "data_checksum": corpus.checksum}
    plan |= {"minutes": None if steps else minutes, "steps": steps, **asdict(recipe)}

    with process_group(where) as (rank, processes):
        torch.manual_seed(recipe.seed)
        translator = Translator(Transformer(recipe.config(len(tokenizer))).to(where), tokenizer)
        translator.translate(watch)  # refuse an over-long sentence now, not mid-run
        learner, state = Learner(translator.model, recipe), _State(plan)
        if resume:
            tensors, saved = run_folder.load_checkpoint(folder, plan)
            learner.restore(tensors)
            state = _State(**saved)
        stream = BatchStream(pairs, tokenizer, recipe)
        stream.seek(state.epoch, state.index)
        sample = validation[:: max(1, math.ceil(len(validation) / CHECK_SENTENCES))]

        def save() -> None:
            if rank == 0:
                run_folder.save_checkpoint(folder, learner.state(), asdict(state))
                translator.metrics = asdict(state) | {"finished": False}
                translator.save(folder, half=True, overwrite=True)

        save()
        bar = tqdm(
            total=100,
            initial=min(100, int(100 * state.progress)),
            disable=not progress or rank > 0,
            bar_format="{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}",
        )
        began, saved_at = time.monotonic() - state.seconds, state.seconds
        with bar:
            while (before := state.progress) < 1:
                loss = _step(learner, stream, state, recipe, rank, processes)
                state.seconds = agreed(time.monotonic() - began, where)
                if rank == 0 and any(before < mark <= state.progress for mark in CHECK_AT):
                    state.checks.append(_check(translator, state, sample, watch))
                if state.seconds - saved_at >= SAVE_EVERY_SECONDS:
                    save()
                    saved_at = state.seconds
                bar.set_postfix_str(f"step {state.step}, loss {loss:.2f}", refresh=False)
                bar.update(min(100, 100 * state.progress) - bar.n)
        save()
        for parameter in translator.model.eval().parameters():  # score the weights as stored
            parameter.data.copy_(parameter.data.half())
        if rank == 0:
            scores = asdict(evaluate(translator, validation, beam=1)) if validation else None
            machine = f"{hardware.describe(where)}, processes: {processes}"
            translator.metrics |= {"finished": True, "validation": scores, "hardware": machine}
            run_folder.finish(folder, translator.metrics)
    return translator


def _prepare(corpus: Corpus, recipe: Recipe) -> tuple[Tokenizer, list[Pair], list[Pair]]:
    """A tokenizer from the training pairs, then the training and validation pairs that fit."""
    pairs = [(normalize(source), normalize(target)) for source, target in corpus.train]
    tokenizer = BPETokenizer.train((side for pair in pairs for side in pair), recipe.vocab_size)

    def fits(pair: Pair) -> bool:  # a token is at least one byte, so most pairs need no encoding
        limit = recipe.max_length
        return all(
            len(side.encode()) + 1 < limit or len(tokenizer.encode(normalize(side))) < limit
            for side in pair
        )

    kept, validation = list(filter(fits, pairs)), list(filter(fits, corpus.validation))
    if not kept:
        raise ValueError(f"{corpus.name} has no training pair under {recipe.max_length} tokens.")
    if skipped := len(pairs) + len(corpus.validation) - len(kept) - len(validation):
        warnings.warn(f"Left out {skipped} pairs of {recipe.max_length}+ tokens.", stacklevel=3)
    return tokenizer, kept, validation


def _step(
    learner: Learner, stream: BatchStream, state: _State, recipe: Recipe, rank: int, processes: int
) -> float:
    torch.manual_seed(hash((recipe.seed, state.step, rank)))  # a resumed run drops the same units
    count = min(recipe.batches_per_step, 2 + state.step // 500)
    batches = [next(stream) for _ in range(math.ceil(count / processes) * processes)]
    rate = recipe.learning_rate * linear_schedule(max(state.progress, 1e-3), recipe.warmup)
    loss = learner.step(batches[rank::processes], rate, recipe.dropout * (stream.epoch >= 2))
    if not math.isfinite(loss):
        raise FloatingPointError(f"The loss is {loss} at step {state.step}. Lower learning_rate.")
    state.step, state.epoch, state.index = state.step + 1, stream.epoch, stream.index
    state.tokens += sum(int((batch.labels != PAD).sum()) for batch in batches)
    if state.step <= 20 or state.step % 10 == 0:
        entry = {"step": state.step, "seconds": state.seconds, "epoch": state.epoch}
        entry |= {"loss": loss, "learning_rate": rate}
        state.log.append({name: round(value, 6) for name, value in entry.items()})
    return loss


def _check(
    translator: Translator, state: _State, pairs: list[Pair], watch: Sequence[str]
) -> dict[str, Any]:
    """Validation scores, and what the model now makes of the watched sentences."""
    check: dict[str, Any] = {"step": state.step, "seconds": round(state.seconds, 1), "watch": []}
    if pairs:
        check["loss"] = round(mean_loss(translator, pairs), 4)
        check["bleu"] = round(evaluate(translator, pairs, beam=1).bleu, 2)
    for text in watch:
        seen = translator.inspect(text)
        weights = seen.attention("cross")[-1].double().round(decimals=3)  # the last layer
        check["watch"].append(
            {
                "text": text,
                "translation": seen.translation,
                "source": seen.source,
                "output": seen.output,
                "cross_attention": weights.tolist(),
            }
        )
    return check
