import itertools
from functools import partial

import pytest
import torch
from torch.testing import assert_close

import transformer_lib as tl
from transformer_lib import decoding
from transformer_lib.decoding import ModelStep, beam_search, greedy, sample

END = 2
SEARCHES = [greedy, partial(beam_search, beam=3), partial(sample, top_p=0.9, seed=1)]
SOURCE = torch.tensor([[3, 4, 5, 3], [5, 5, 0, 0], [4, 3, 3, 0], [4, 0, 0, 0]])
START = torch.ones(4, 1, dtype=torch.long)
LIMITS = torch.tensor([6, 9, 4, 7])


def tiny(seed, kind=tl.Transformer):
    torch.manual_seed(seed)
    model = kind(tl.Config(6, 16, 2, 32, 1, 2, tie_embeddings=False)).double().eval()
    for parameter in model.parameters():  # strong enough that the past matters
        parameter.data *= 3 if parameter.ndim == 2 else 1
    return model


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("seed", range(4))
def test_neither_the_cache_nor_the_batch_changes_a_result(search, seed):
    model = tiny(seed)
    together = search(ModelStep(model, SOURCE), START, END, LIMITS)
    assert together == search(ModelStep(model, SOURCE, cache=False), START, END, LIMITS)
    for row, limit, result in zip(SOURCE, LIMITS, together, strict=True):
        assert search(ModelStep(model, row[row != 0][None]), START[:1], END, limit) == [result]


@pytest.mark.parametrize("source", [SOURCE, SOURCE.flip(1)], ids=["right", "left"])
@pytest.mark.parametrize("tokens", [1, 8])
def test_encoding_a_padded_source_in_groups_changes_nothing(source, tokens, monkeypatch):
    model = tiny(0)
    whole = model(source, START)[:, -1]
    monkeypatch.setattr(decoding, "ENCODE_TOKENS", tokens)
    assert_close(ModelStep(model, source)(START), whole)
    assert_close(ModelStep(model, source + (source == 0), keep=source != 0)(START), whole)


def test_greedy_chooses_alike_in_single_and_double_precision():
    single, double = (ModelStep(model, SOURCE) for model in (tiny(0).float(), tiny(0)))
    assert greedy(single, START, END, LIMITS) == greedy(double, START, END, LIMITS)


@pytest.mark.parametrize("search", SEARCHES)
def test_left_padded_prompts_continue_as_they_do_alone(search):
    model, prompts = tiny(0, tl.DecoderOnly), SOURCE.flip(1)
    alone = [search(ModelStep(model), row[row != 0][None], END, 6)[0] for row in prompts]
    assert search(ModelStep(model), prompts, END, 6) == alone


@pytest.mark.parametrize("seed", range(4))
def test_beam_1_and_top_k_1_equal_greedy(seed):
    model = tiny(seed)
    searches = greedy, partial(beam_search, beam=1), partial(sample, top_k=1)
    first, *others = (search(ModelStep(model, SOURCE), START, END, LIMITS) for search in searches)
    assert others == [first, first]


@pytest.mark.parametrize("alpha", [0.0, 0.6, 3.0])
@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_equals_exhaustive_search(seed, alpha):
    model, words = tiny(seed), (1, 3, 4, 5)
    candidates = [(*c, END) for n in range(3) for c in itertools.product(words, repeat=n)]
    candidates += itertools.product(words, repeat=3)

    def score(tokens):
        logits = model(SOURCE[:1], torch.tensor([[1, *tokens[:-1]]]))[0]
        total = logits[:, 1:].log_softmax(-1)[range(len(tokens)), torch.tensor(tokens) - 1].sum()
        return total.item() / ((5 + len(tokens)) / 6) ** alpha

    step = ModelStep(model, SOURCE[:1], forbid=[0])
    found = beam_search(step, START[:1], END, 3, beam=100, alpha=alpha)
    assert found == [[token for token in max(candidates, key=score) if token != END]]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [1, 5, 1.5, 2.5]),
        ({"temperature": 0.5}, [1, 25, 2.25, 6.25]),
        ({"top_k": 2}, [0, 5, 0, 2.5]),
        ({"top_p": 0.8}, [0, 5, 1.5, 2.5]),
        ({"top_p": 0.01}, [0, 1, 0, 0]),
    ],
)
def test_samples_follow_the_filtered_distribution(options, expected):
    logits, expected = torch.tensor([0.1, 0.5, 0.15, 0.25]).log(), torch.tensor(expected).float()
    assert_close(decoding.sampling_distribution(logits, **options), expected / expected.sum())

    class Fixed:
        def __call__(self, ids):
            return logits.expand(len(ids), 4)

        def reorder(self, rows):
            pass

    draws = sample(Fixed(), torch.ones(5000, 1, dtype=torch.long), 9, 1, **options)
    shares = torch.tensor(draws).flatten().bincount(minlength=4) / 5000
    assert_close(shares, expected / expected.sum(), atol=0.025, rtol=0)
