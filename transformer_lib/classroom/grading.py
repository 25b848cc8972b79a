"""Marking a class. Each notebook runs in a process of its own, so none can disturb another."""

import asyncio
from collections import deque
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from typing import Literal

from nbformat import NotebookNode
from tqdm import tqdm

from transformer_lib.classroom.answers import Plan, Step, definitions, plan
from transformer_lib.classroom.assignment import Assignment, Task
from transformer_lib.classroom.kernel import Limits, fresh_kernel
from transformer_lib.classroom.problems import Problem
from transformer_lib.classroom.submissions import File

SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


@dataclass(frozen=True)
class Mark:
    task: Task
    status: Literal["passed", "failed", "not attempted"]
    diagnosis: str = ""
    detail: str = ""

    @property
    def points(self) -> int:
        return self.task.points if self.status == "passed" else 0


@dataclass
class Grade:
    """One student's result. Without `marks`, nothing that they handed in could be graded."""

    student: str
    file: str = ""
    marks: list[Mark] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def points(self) -> int:
        return sum(mark.points for mark in self.marks)


def grade_class(
    assignment: Assignment, submissions: Mapping[str, list[File]], limits: Limits, jobs: int
) -> list[Grade]:
    """One grade for each student, in the order given."""
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [
            pool.submit(_grade_student, assignment, student, files, limits)
            for student, files in submissions.items()
        ]
        for _ in tqdm(as_completed(futures), "Grading", len(futures), unit="student"):
            pass
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)  # after Ctrl-C, start nobody new


def _grade_student(
    assignment: Assignment, student: str, files: list[File], limits: Limits
) -> Grade:
    """The best of the student's notebooks. An export's dates seldom say which was the last."""
    tried = [_grade_file(assignment, student, file, limits) for file in files]
    notebooks = [grade for grade in tried if grade.marks or grade.file.lower().endswith(".ipynb")]
    if not any(grade.marks for grade in tried):
        problems = [problem for grade in notebooks or tried for problem in grade.problems]
        names = ", ".join(file.name for file in files)
        return Grade(student, names, [], problems or [Problem("no file", "The folder is empty.")])
    best = max(notebooks, key=lambda grade: (grade.points, bool(grade.marks)))
    if len(notebooks) > 1:
        scores = ", ".join(
            f"{grade.file} ({grade.points if grade.marks else grade.problems[0].cause})"
            for grade in notebooks
        )
        best.problems.append(Problem("several files", f"The best of these counts: {scores}."))
    return best


def _grade_file(assignment: Assignment, student: str, file: File, limits: Limits) -> Grade:
    try:
        work = plan(assignment, file)
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            marks, problems = runner.run(_run(assignment, work, limits))
        return Grade(student, file.name, marks, work.problems + problems)
    except Problem as problem:
        return Grade(student, file.name, [], [problem])
    except Exception as error:  # whatever it was, the rest of the class is still graded
        return Grade(student, file.name, [], [Problem("grading failed", repr(error))])


async def _run(
    assignment: Assignment, work: Plan, limits: Limits
) -> tuple[list[Mark], list[Problem]]:
    """Run every step. If one costs the kernel its life, start again without that one."""
    marks: dict[str, Mark] = {}
    faults: dict[int | str, Problem] = {}  # by cell number, or by task
    queue = deque(work.steps)

    def save_what_we_can(step: Step) -> None:
        if step.cell not in faults:
            queue.extendleft(reversed(definitions(step)))

    while any(step.task for step in queue):
        async with fresh_kernel(assignment.files) as kernel:
            if error := await kernel.run(assignment.imports, None):
                raise Problem("grading failed", f"The set-up raised {_describe(error)}")
            replay: list[Step] = []
            try:
                while queue:
                    step = queue.popleft()
                    error = await kernel.run(step.code, limits)
                    if step.task:
                        own_fault = faults.get(work.answer_cells[step.task.name])
                        marks[step.task.name] = _mark(step.task, error, own_fault)
                        continue
                    replay.append(step)
                    if error and not _is_stub(error):
                        save_what_we_can(step)
                        faults.setdefault(step.cell, _cell_fault(step, error))
            except Problem as stop:
                where = step.task.name if step.task else f"Cell {step.cell}"
                problem = Problem(stop.cause, f"{where} {stop.detail}.")
                if step.task:
                    marks[where] = Mark(step.task, "failed", f"{stop.cause.capitalize()}.")
                else:
                    save_what_we_can(step)
                faults.setdefault(step.cell or where, problem)
                queue.extendleft(reversed(replay))
    every = [marks.get(task.name, Mark(task, "not attempted")) for task in assignment.tasks]
    return every, list(faults.values())


def _mark(task: Task, error: NotebookNode | None, own_fault: Problem | None) -> Mark:
    if error is None:
        return Mark(task, "passed")
    if _is_stub(error):
        return Mark(task, "not attempted")
    if error.ename == "AssertionError":
        diagnosis, _, detail = error.evalue.partition("\n")
        return Mark(task, "failed", diagnosis[:500], detail[:3000])
    if error.ename == "NameError" and own_fault is not None:
        return Mark(task, "failed", f"{own_fault.cause.capitalize()}.", own_fault.detail)
    return Mark(task, "failed", f"The check could not finish: {_describe(error)}")


def _is_stub(error: NotebookNode) -> bool:
    """torch raises NotImplementedError too, for a wrong dtype, but always with a message."""
    return error.ename == "NotImplementedError" and not error.evalue


def _cell_fault(step: Step, error: NotebookNode) -> Problem:
    detail = f"Cell {step.cell} raised {_describe(error)}"
    return Problem("syntax error" if error.ename in SYNTAX_ERRORS else "error in a cell", detail)


def _describe(error: NotebookNode) -> str:
    return f"{error.ename}: {error.evalue[:300]}"
