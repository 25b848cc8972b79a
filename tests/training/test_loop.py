import itertools
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from torch.testing import assert_close

import transformer_lib as tl
from transformer_lib.cli import main
from transformer_lib.text.batches import Batch
from transformer_lib.training import loop
from transformer_lib.training.learner import Learner

SIZES = {"vocab_size": 300, "d_model": 32, "d_ff": 64, "encoder_layers": 1, "decoder_layers": 1}
TINY = tl.Recipe(**SIZES, batch_tokens=150, learning_rate=0.02, max_length=16, augment=False)
WORDS = {"red": "rouge", "cat": "chat", "big": "grand", "sea": "mer", "tea": "thé", "dog": "chien"}


@pytest.fixture
def data(tmp_path):
    sentences = itertools.product(WORDS, repeat=3)
    lines = [f"{' '.join(s)}\t{' '.join(WORDS[w] for w in s)}\n" for s in sentences]
    (tmp_path / "pairs.tsv").write_text("".join(lines), encoding="utf-8")
    return tmp_path / "pairs.tsv"


def run(data, out, **options):
    return tl.train(data, out, **{"recipe": TINY, "progress": False, "device": "cpu"} | options)


def stop_at(step, monkeypatch):
    original = loop._step

    def stopping(learner, stream, state, *rest):
        if state.step == step:
            monkeypatch.undo()
            raise KeyboardInterrupt
        return original(learner, stream, state, *rest)

    monkeypatch.setattr(loop, "_step", stopping)
    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)


def test_it_learns_to_translate_held_out_sentences(data, tmp_path):
    trained = run(data, tmp_path / "model", steps=250, watch=["big red cat"])
    loaded, corpus = tl.Translator.load(tmp_path / "model"), tl.load_corpus(data)
    assert_close(loaded.model.state_dict(), trained.model.state_dict(), atol=0, rtol=0)
    assert tl.evaluate(loaded, corpus.test + corpus.validation).chrf > 90
    assert loaded.metrics["checks"][-1]["watch"][0]["translation"] == "grand rouge chat"
    files = {"config.json", "metrics.json", "model.safetensors", "tokenizer.json"}
    assert set(os.listdir(tmp_path / "model")) == files


def test_a_resumed_run_ends_with_the_same_weights(data, tmp_path, monkeypatch):
    options = {"steps": 16, "recipe": replace(TINY, augment=True, batch_tokens=400)}
    whole = run(data, tmp_path / "whole", **options)
    assert whole.metrics["epoch"] > 2  # so dropout was on
    stop_at(13, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        run(data, tmp_path / "parts", **options)
    assert tl.Translator.load(tmp_path / "parts").metrics["step"] == 13
    with pytest.raises(FileExistsError, match="unfinished run that has steps=16"):
        run(data, tmp_path / "parts", **options | {"steps": 17})
    resumed = run(data, tmp_path / "parts", **options)
    assert_close(resumed.model.state_dict(), whole.model.state_dict(), atol=0, rtol=0)


def test_dying_in_the_middle_of_a_save_keeps_the_last_one(data, tmp_path, monkeypatch):
    syncs = itertools.count()

    def die(descriptor):
        if next(syncs) == 15:  # a save writes five files, so this is the fourth checkpoint
            os.ftruncate(descriptor, 10)
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(os, "fsync", die)
    with pytest.raises(KeyboardInterrupt):
        run(data, tmp_path / "model", steps=5)
    assert tl.Translator.load(tmp_path / "model").metrics["step"] == 2
    log = run(data, tmp_path / "model", steps=5).metrics["log"]
    assert [entry["step"] for entry in log] == [1, 2, 3, 4, 5]


def test_a_finished_model_survives_all_but_an_overwrite(data, tmp_path):
    out = tmp_path / "model"
    assert run(data, out, minutes=0.002).metrics["seconds"] >= 0.12
    before = (out / "model.safetensors").read_bytes()
    with pytest.raises(FileExistsError, match="finished model"):
        run(data, out, steps=1)
    with pytest.raises(FileNotFoundError):
        run(tmp_path / "typo.tsv", out, steps=1, overwrite=True)
    assert (out / "model.safetensors").read_bytes() == before
    assert run(data, out, steps=1, overwrite=True).metrics["step"] == 1


@pytest.mark.parametrize(
    "flag", ["batches-per-step=0", "decoder-layers=0", "warmup=400", "n-heads=5"]
)
def test_an_impossible_recipe_is_refused_by_name(flag, data, tmp_path, capsys):
    assert main(["train", f"--data={data}", f"--out={tmp_path / 'model'}", f"--{flag}"]) == 1
    assert flag.split("=")[0].replace("-", "_") in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


def test_bfloat16_follows_float32():
    batch, losses = Batch.from_pairs([([3, 4, 5], [6, 7]), ([8], [9, 3, 4])]), []
    start = tl.Transformer(TINY.config(12)).state_dict()
    for bfloat16 in (False, True):
        model = tl.Transformer(TINY.config(12))
        model.load_state_dict(start)
        learner = Learner(model, TINY, bfloat16)
        losses.append([learner.step([batch], 3e-3, 0.0) for _ in range(4)])
    assert losses[1] == pytest.approx(losses[0], rel=0.05) and losses[1][-1] < losses[1][0]


def test_two_processes_under_torchrun_learn_what_one_does(data, tmp_path, capsys):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in SIZES.items()]
    command = ["train", f"--data={data}", "--steps=4", "--batch-tokens=150", "--device=cpu", *flags]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launcher += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    subprocess.run(
        [*launcher, "-m", "transformer_lib", *command, f"--out={tmp_path / 'two'}"],
        check=True,
        timeout=600,
        env=os.environ | loopback,
    )
    assert main([*command, f"--out={tmp_path / 'one'}"]) == 0
    assert "after 4 steps" in capsys.readouterr().out
    one, two = (json.loads(Path(tmp_path, n, "metrics.json").read_bytes()) for n in ("one", "two"))
    assert two["hardware"].endswith("processes: 2") and two["tokens"] == one["tokens"]
    assert two["checks"][-1]["loss"] == pytest.approx(one["checks"][-1]["loss"], abs=0.03)
    assert two["checks"][-1]["loss"] < two["checks"][0]["loss"] - 0.1
