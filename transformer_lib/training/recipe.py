"""The choices behind a translator's training run."""

from dataclasses import dataclass

from transformer_lib.model.config import Config


@dataclass(frozen=True)
class Recipe:
    """A small pre-norm model, and how to train it. The defaults made the shipped translator."""

    vocab_size: int = 5000
    d_model: int = 192
    n_heads: int = 4
    d_ff: int = 768
    encoder_layers: int = 4
    decoder_layers: int = 2  # a shallow decoder translates faster, and loses little
    max_length: int = 128
    dropout: float = 0.1  # from the third pass over the data: before that, nothing is memorised
    smoothing: float = 0.1
    learning_rate: float = 4e-3
    weight_decay: float = 0.1
    warmup: float = 0.04  # share of the run
    batch_tokens: int = 1200
    batches_per_step: int = 4  # reached gradually: early on, many small steps teach more
    augment: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("encoder_layers", "decoder_layers", "batch_tokens", "batches_per_step"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1, not {getattr(self, name)}.")
        for name in ("dropout", "smoothing", "warmup"):
            if not 0 <= getattr(self, name) < 1:
                raise ValueError(f"{name} must be from 0 to below 1, not {getattr(self, name)}.")
        self.config(self.vocab_size)  # which checks the other sizes

    def config(self, vocab_size: int) -> Config:
        """The model, for a tokenizer that found `vocab_size` tokens."""
        return Config(
            vocab_size,
            d_model=self.d_model,
            n_heads=self.n_heads,
            d_ff=self.d_ff,
            encoder_layers=self.encoder_layers,
            decoder_layers=self.decoder_layers,
            dropout=self.dropout,
            max_length=self.max_length,
            norm_placement="pre",  # stable at a high learning rate, with a short warm-up
        )
