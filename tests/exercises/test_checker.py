import pytest
import torch

from transformer_lib import exercises
from transformer_lib.exercises import catalog


def check(answer):
    return exercises.check(answer, "attention_weights")


def test_another_correct_approach_passes_even_if_it_changes_its_arguments():
    def in_numpy(q, k):
        q /= q.shape[1] ** 0.5
        powers = 2.718281828 ** (q.numpy() @ k.numpy().T)
        return powers / powers.sum(axis=1, keepdims=True)

    assert check(in_numpy)


def test_a_mistake_is_named_however_it_is_written():
    def by_columns(q, k):
        powers = torch.einsum("id,jd->ij", q, k).div(k.shape[1] ** 0.5).exp()
        return powers / powers.sum(0)

    assert "softmax is over queries" in check(by_columns).diagnosis


def test_the_common_accidents_are_explained():
    assert "return statement" in check(lambda q, k: None).diagnosis
    assert "shape (2,)" in check(lambda q, k: q[0]).diagnosis
    assert "NaN" in check(lambda q, k: q @ k.T * torch.nan).diagnosis
    assert "raised ZeroDivisionError" in check(lambda q, k: 1 / 0).diagnosis


def test_torchs_own_not_implemented_error_is_a_failed_attempt():
    result = check(lambda q, k: q & k)
    assert result.status == "failed" and "Float" in result.diagnosis


@pytest.mark.parametrize(
    ("name", "old", "new", "status"),
    [
        ("patient_1", "~mask", "mask", "failed"),
        ("patient_5", "if training", "if not training", "failed"),
        ("patient_5", "if training:", "if training:  # why?", "not attempted"),
    ],
)
def test_any_change_to_a_starters_code_is_an_attempt(name, old, new, status):
    namespace = {"torch": torch}
    exec(catalog.find(name).stub_code.replace(old, new), namespace)
    assert exercises.check(namespace[name]).status == status


def test_checking_leaves_the_notebooks_random_numbers_alone():
    state = torch.get_rng_state()
    check(lambda q, k: torch.rand(2, 2))
    assert torch.equal(state, torch.get_rng_state())


def test_progress_counts_the_latest_attempts(capsys):
    exercises.check(lambda weights, v: weights @ v, "5.1")
    check(lambda q, k: q)
    exercises.progress(5)
    out = capsys.readouterr().out
    assert "5.1  passed" in out and "5.2  failed" in out and "1 of 3 passed" in out
