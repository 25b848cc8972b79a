"""A model and its tokenizer: text in, text out, and the folder that stores them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, overload

import safetensors.torch
import torch
from jaxtyping import Float
from torch import Tensor

from transformer_lib import decoding, storage
from transformer_lib.model.config import Config
from transformer_lib.model.trace import Trace, record
from transformer_lib.model.transformer import Transformer
from transformer_lib.text.batches import Batch, pad
from transformer_lib.text.cleaning import END, PAD, START, normalize
from transformer_lib.text.tokenizer import Tokenizer

FORMAT_VERSION = 1
FILES = CONFIG, TOKENIZER, WEIGHTS, METRICS = (
    "config.json",
    "tokenizer.json",
    "model.safetensors",
    "metrics.json",
)
SHIPPED = Path(__file__).parent / "pretrained" / "en-fr"
BATCH_TOKENS = 4000  # source tokens × beam in one batch: this bounds the memory used


@dataclass(frozen=True)
class Inspection:
    """One sentence's passage through the model. The token lists are labels for its axes."""

    translation: str
    source: list[str]  # what the encoder reads: words, </s>
    target: list[str]  # what the decoder reads: <s>, words
    output: list[str]  # what the decoder should predict at each of those: words, </s>
    trace: Trace

    def attention(
        self, kind: Literal["encoder", "decoder", "cross"]
    ) -> Float[Tensor, "layer head query key"]:
        """Every layer's weights, for "encoder", "decoder" or "cross" attention."""
        stack = "encoder" if kind == "encoder" else "decoder"
        part = {"encoder": "self", "decoder": "self", "cross": "cross"}[kind]
        ending = f".{part}_attention.weights"
        paths = [path for path in self.trace if path.startswith(stack) and path.endswith(ending)]
        return torch.cat([self.trace[path] for path in paths]).cpu()


class Translator:
    """Translates sentences. ``Translator.load()`` is the book's English-French model."""

    def __init__(
        self, model: Transformer, tokenizer: Tokenizer, metrics: dict[str, Any] | None = None
    ) -> None:
        if len(tokenizer) != model.config.vocab_size:
            raise ValueError(
                f"The tokenizer has {len(tokenizer)} tokens, the model {model.config.vocab_size}."
            )
        self.model, self.tokenizer, self.metrics = model, tokenizer, metrics or {}

    @property
    def device(self) -> torch.device:
        return self.model.output.weight.device

    @overload
    def translate(self, text: str, beam: int = 4) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Sequence[str], beam: int = 4) -> list[str]: ...
    def translate(self, text: str | Sequence[str], beam: int = 4) -> str | list[str]:
        """Translate a sentence, or a list of them. ``beam=1`` is greedy; a blank stays blank."""
        if not 1 <= beam <= 100:
            raise ValueError(f"The beam must be from 1 to 100, not {beam}.")
        search = (
            decoding.greedy if beam == 1 else partial(decoding.beam_search, beam=beam, alpha=1.0)
        )
        lines = self._search([text] if isinstance(text, str) else text, search, beam)
        texts = [normalize(self.tokenizer.decode(ids)) for ids in lines]
        return texts[0] if isinstance(text, str) else texts

    def sample(
        self,
        text: str,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float = 1.0,
        seed: int | None = None,
    ) -> str:
        """Draw one translation at random."""
        draw = partial(
            decoding.sample, temperature=temperature, top_k=top_k, top_p=top_p, seed=seed
        )
        return normalize(self.tokenizer.decode(self._search([text], draw)[0]))

    @torch.no_grad()
    def inspect(self, text: str, translation: str | None = None) -> Inspection:
        """Record every tensor as the model reads `text` and `translation` (or its greedy one)."""
        if translation is None:
            target = self._search([text], decoding.greedy)[0]
        else:
            target = self.encode(translation)
        batch = Batch.from_pairs([(self.encode(text), target)]).to(self.device)
        with record(self.model.eval()) as trace:
            self.model(batch.source, batch.target)
        source, fed, output = ([self.tokenizer.vocabulary[i] for i in ids[0]] for ids in batch)
        return Inspection(self.tokenizer.decode(target), source, fed, output, trace)

    def encode(self, text: str) -> list[int]:
        """The ids of the cleaned text, without the end token. Over-long text is refused."""
        text, limit = normalize(text), self.model.config.max_length - 1
        # No word is 100 characters long, so a pasted book is refused without being tokenized.
        if len(text) > 100 * limit or len(ids := self.tokenizer.encode(text)) > limit:
            raise ValueError(
                f"Too long: “{text[:40]}…” is over the limit of {limit} tokens. "
                "Translate one sentence at a time."
            )
        return ids

    def _search(
        self, lines: Sequence[str], search: Callable[..., list[list[int]]], beam: int = 1
    ) -> list[list[int]]:
        sources = []
        for number, line in enumerate(lines, start=1):
            try:
                sources.append(self.encode(line))
            except ValueError as error:
                raise ValueError(f"Line {number}: {error}" if len(lines) > 1 else error) from None
        results: list[list[int]] = [[] for _ in lines]
        waiting = sorted(
            (i for i, ids in enumerate(sources) if ids), key=lambda i: -len(sources[i])
        )
        while waiting:  # longest first, so that each batch holds similar lengths
            count = max(1, BATCH_TOKENS // (beam * (len(sources[waiting[0]]) + 1)))
            group, waiting = waiting[:count], waiting[count:]
            source = pad([[*sources[i], END] for i in group]).to(self.device)
            # Each sentence has its own limit, so its result does not depend on its neighbours.
            limit = (2 * (source != PAD).sum(dim=1) + 10).clamp(
                max=self.model.config.max_length - 1
            )
            with torch.inference_mode():
                step = decoding.ModelStep(self.model.eval(), source, forbid=(PAD, START))
                found = search(step, torch.full_like(source[:, :1], START), END, limit)
            for i, ids in zip(group, found, strict=True):
                results[i] = ids
        return results

    def save(self, folder: str | Path, *, half: bool = False, overwrite: bool = False) -> None:
        """Write a model folder. `half` stores the weights in float16, at half the size."""
        folder = Path(folder)
        if not overwrite and any((folder / name).exists() for name in FILES):
            raise FileExistsError(f"{folder} already holds a model. Pass overwrite=True.")
        folder.mkdir(parents=True, exist_ok=True)
        dtype = torch.float16 if half else torch.float32
        weights = {name: p.detach().to("cpu", dtype) for name, p in self.model.named_parameters()}
        header = {"format_version": FORMAT_VERSION, "model": asdict(self.model.config)}
        storage.write_json(folder / CONFIG, header)
        self.tokenizer.save(folder / TOKENIZER)
        storage.write_atomically(folder / WEIGHTS, safetensors.torch.save(weights))
        storage.write_json(folder / METRICS, self.metrics)

    @classmethod
    def load(cls, folder: str | Path | None = None, device: str = "cpu") -> "Translator":
        """Open a model folder or, with none, the shipped English-French translator."""
        folder = SHIPPED if folder is None else Path(folder)
        if not folder.is_dir():
            raise FileNotFoundError(f"There is no model folder at {folder}.")
        header = storage.read_json(folder / CONFIG, FORMAT_VERSION)
        # Loading must not use up random numbers: a seeded notebook would change.
        with storage.damaged_as_error(folder / CONFIG), torch.random.fork_rng(devices=[]):
            model = Transformer(Config(**header["model"]))
        with storage.damaged_as_error(folder / WEIGHTS), torch.no_grad():
            weights = safetensors.torch.load((folder / WEIGHTS).read_bytes())
            for name, parameter in model.named_parameters():
                stored = weights.pop(name)
                if stored.shape != parameter.shape or not stored.isfinite().all():
                    raise ValueError(f"{name} does not fit {CONFIG}, or is not finite")
                parameter.copy_(stored)
            if weights:
                raise ValueError(f"{CONFIG} has no place for {next(iter(weights))}")
        tokenizer, metrics = Tokenizer.load(folder / TOKENIZER), storage.read_json(folder / METRICS)
        model.to(device).eval()
        with storage.damaged_as_error(folder / TOKENIZER):
            return cls(model, tokenizer, metrics)
