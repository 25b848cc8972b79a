"""Sentences of different lengths, as rectangles of ids."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from jaxtyping import Int
from torch import Tensor

from transformer_lib.text.cleaning import END, PAD, START

EncodedPair = tuple[list[int], list[int]]


def pad(rows: Sequence[Sequence[int]]) -> Int[Tensor, "batch seq"]:
    """Fill each row on the right to the length of the longest."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[PAD] * (width - len(row))] for row in rows], dtype=torch.long)


class Batch(NamedTuple):
    """One batch for teacher forcing. `labels` is `target` moved one place to the left."""

    source: Tensor  # words, </s>
    target: Tensor  # <s>, words
    labels: Tensor  # words, </s>

    @classmethod
    def from_pairs(cls, pairs: Sequence[EncodedPair]) -> "Batch":
        return cls(
            source=pad([[*source, END] for source, _ in pairs]),
            target=pad([[START, *target] for _, target in pairs]),
            labels=pad([[*target, END] for _, target in pairs]),
        )

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def group_by_length(
    pairs: Sequence[EncodedPair], max_tokens: int, rng: random.Random
) -> list[list[EncodedPair]]:
    """Shuffled groups of similar length, each at most `max_tokens` a side once padded."""
    shuffled = rng.sample(pairs, len(pairs))  # so that equal lengths meet new partners
    groups: list[list[EncodedPair]] = []
    width = 0
    for pair in sorted(shuffled, key=lambda pair: (len(pair[1]), len(pair[0]))):
        length = max(map(len, pair)) + 1
        width = max(width, length)
        if not groups or width * (len(groups[-1]) + 1) > max_tokens:
            groups.append([])
            width = length
        groups[-1].append(pair)
    rng.shuffle(groups)
    return groups
