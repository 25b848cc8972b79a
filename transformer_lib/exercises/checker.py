"""Running a student's answer, and saying what is wrong with it."""

import copy
import dis
import inspect
import random
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType
from typing import Any, Literal

import torch
from torch import Tensor

from transformer_lib.exercises.comparison import difference
from transformer_lib.exercises.definition import Answer, Exercise


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on one answer. It is true if the answer passed."""

    name: str
    status: Literal["passed", "failed", "not attempted"]
    diagnosis: str = ""
    example: str = ""

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __repr__(self) -> str:
        sign = {"passed": "✓", "failed": "✗", "not attempted": "○"}[self.status]
        verdict = f"{sign} {self.name}: {self.status}. {self.diagnosis}".strip()
        return f"{textwrap.fill(verdict, 88)}\n{self.example}".strip()


def run_check(exercise: Exercise, answer: Answer, seed: int = 0) -> Result:
    """Try `answer` on every case. Another `seed` gives other cases."""
    if not callable(answer):
        return Result(exercise.name, "failed", "Pass the function itself, without calling it.")
    with _seeded(seed):
        cases = list(exercise.cases())
    for case in cases:
        got = _call(answer, case)
        # The stub's error has no message. torch raises the same type for `floats & floats`.
        if isinstance(got, NotImplementedError) and not str(got):
            return Result(exercise.name, "not attempted")
        expected = _call(exercise.solution, case)
        if isinstance(got, Exception):
            fault: str | None = _crash(got)
        elif exercise.judge is not None and got is not None:
            fault = _judge(exercise.judge, got, case)
        else:
            fault = difference(got, expected, exercise.tolerance)
        if fault is None:
            continue
        if exercise.starter is not None and _same_code(answer, exercise.starter):
            return Result(exercise.name, "not attempted")
        diagnosis = _diagnose(exercise, answer, cases) or fault
        return Result(exercise.name, "failed", diagnosis, _example(exercise, case, got, expected))
    return Result(exercise.name, "passed", f"All {len(cases)} cases agree.")


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed torch and random for a moment, leaving the notebook's own sequences undisturbed."""
    before = random.getstate()
    with torch.random.fork_rng(devices=[]):
        random.seed(seed)
        torch.default_generator.manual_seed(seed)
        try:
            yield
        finally:
            random.setstate(before)


def _call(function: Answer, case: tuple) -> Any:
    """The result or the exception. The function gets a copy, which it is free to change."""
    arguments = copy.deepcopy(case)
    with _seeded(2**31):  # not the cases' seed, or an answer's random numbers would equal its input
        try:
            return function(*arguments)
        except Exception as error:
            return error


def _judge(judge: Answer, got: Any, case: tuple) -> str | None:
    verdict = _call(lambda *arguments: judge(got, *arguments), case)
    if isinstance(verdict, Exception):
        return f"The result does not have the form that the docstring asks for ({verdict})."
    return verdict


def _diagnose(exercise: Exercise, answer: Answer, cases: list[tuple]) -> str | None:
    """The known mistake that behaves just as `answer` does, on every case."""
    outcomes = [_call(answer, case) for case in cases]
    if all(isinstance(outcome, Exception) for outcome in outcomes):
        return None  # one crash looks much like another, and its own message says more

    def alike(got: Any, wrong: Any) -> bool:
        if isinstance(got, Exception) or isinstance(wrong, Exception):
            return type(got) is type(wrong)
        return difference(got, wrong, exercise.tolerance) is None

    for diagnosis, mistake in exercise.mistakes.items():
        if all(alike(got, _call(mistake, case)) for got, case in zip(outcomes, cases, strict=True)):
            return diagnosis
    return None


def _crash(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames[1:] if frame.filename == frames[1].filename]
    where = f" at `{own[-1].line}`" if own and own[-1].line else ""
    return f"The function raised {type(error).__name__}{where}: {error}"


def _same_code(a: Answer, b: Answer) -> bool:
    """Whether two functions use the same names, constants and operators, in the same order."""

    # The rest of the bytecode differs between a module and a notebook, for the very same source.
    def essence(code: CodeType) -> list:
        parts = []
        for step in dis.get_instructions(code):
            if step.opcode in dis.hasjrel or step.opname.startswith("UNARY"):  # if, not, ~, -
                parts.append(step.opname)
            elif step.argrepr:
                parts.append(step.argval)
        return [essence(part) if isinstance(part, CodeType) else part for part in parts]

    return inspect.isfunction(a) and essence(a.__code__) == essence(b.__code__)


def _example(exercise: Exercise, case: tuple, got: Any, expected: Any) -> str:
    shown = dict(zip(inspect.signature(exercise.solution).parameters, case, strict=False))
    if not isinstance(got, Exception):
        shown["your result"] = got
    if exercise.judge is None:
        shown["expected"] = expected
    return "\n".join(["A case that fails:", *(f"  {k} = {_brief(v)}" for k, v in shown.items())])


def _brief(value: Any) -> str:
    if isinstance(value, Tensor):
        if value.numel() > 24:
            return f"a tensor of shape {tuple(value.shape)}"
        value = (value.double().round(decimals=4) if value.is_floating_point() else value).tolist()
    elif isinstance(value, torch.nn.Module):
        return f"a {type(value).__name__}"
    elif isinstance(value, tuple):
        return f"({', '.join(map(_brief, value))})"
    return textwrap.shorten(repr(value), 300, placeholder=" …")
