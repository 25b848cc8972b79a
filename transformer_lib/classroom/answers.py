"""From a student's notebook to the code to run: their cells, with our checks in place of theirs."""

import ast
import re
from dataclasses import dataclass

from transformer_lib.classroom.assignment import Assignment, Task
from transformer_lib.classroom.cells import Cell, read_cells
from transformer_lib.classroom.handouts import check_code, check_heading, grade_id
from transformer_lib.classroom.problems import Problem
from transformer_lib.classroom.submissions import File

EDITION = re.compile(r"Edition `([0-9a-f]{6})`")
# A "!pip install" left over from Colab would change the Python that grades everyone else.
SHELL = re.compile(r"^([ \t]*)(!(?!=)|%(pip|conda|uv)\b).*", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    """Code from the student's cell of that number or, with `task`, that task's hidden tests."""

    code: str
    cell: int = 0
    task: Task | None = None


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    answer_cells: dict[str, int]  # for each task that was attempted
    problems: list[Problem]


def plan(assignment: Assignment, file: File) -> Plan:
    cells = read_cells(file)
    code = [cell for cell in cells if cell.is_code]
    sources = {cell.number: SHELL.sub(r"\1pass", cell.source) for cell in code}
    steps = {number: [Step(source, number)] for number, source in sources.items()}
    hidden: dict[int, list[Step]] = {}  # by the cell that they follow
    answer_cells, problems, recognised = {}, [], False
    for task in assignment.tasks:
        answers = [cell for cell in code if _defines(cell, task)]
        checks = [cell for cell in code if _is_check(cell, task)]
        attempts = [cell for cell in answers if not _same(cell.source, task.stub)]
        recognised |= bool(answers or checks)
        problems += _cell_problems(task, answers, attempts, checks)
        for cell in checks:  # an answer typed into a check cell still counts
            steps[cell.number] = definitions(Step(sources[cell.number], cell.number))
        for cell in answers:
            if attempts and cell not in attempts and cell.number > attempts[0].number:
                steps[cell.number] = []  # a spare copy of the stub must not replace the answer
        if attempts:
            answer_cells[task.name] = attempts[-1].number
            last = max(cell.number for cell in attempts + checks)
            hidden.setdefault(last, []).append(Step(task.hidden, task=task))
    if not recognised:
        raise Problem("wrong file", f"{file.name} holds none of {assignment.name}'s questions.")
    if not answer_cells:
        detail = "No question was attempted. Was the blank hand-out sent by mistake?"
        problems.append(Problem("no answers", detail))
    edition = EDITION.search("".join(cell.source for cell in cells))
    if edition and edition[1] != assignment.edition:
        detail = f"This is edition {edition[1]}, but was marked as edition {assignment.edition}."
        problems.append(Problem("other edition", f"{detail} The questions may differ."))
    ordered = [step for number in steps for step in steps[number] + hidden.get(number, [])]
    return Plan(ordered, answer_cells, problems)


def definitions(step: Step) -> list[Step]:
    """What can be saved from a cell that fails: its imports, functions, classes and constants."""
    try:
        statements = ast.parse(step.code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []

    def is_definition(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            return not any(isinstance(part, ast.Name) for part in ast.walk(node.value))
        return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    return [Step(ast.unparse(node), step.cell) for node in statements if is_definition(node)]


def _cell_problems(
    task: Task, answers: list[Cell], attempts: list[Cell], checks: list[Cell]
) -> list[Problem]:
    problems = []
    if not answers:
        detail = f"No code cell defines {task.name}: it was deleted, renamed or turned into text."
        problems.append(Problem("deleted cell", detail))
    if len(answers) > 1:
        used = (attempts or answers)[-1].number
        detail = f"{len(answers)} cells define {task.name}. Cell {used} was marked."
        problems.append(Problem("duplicated cell", detail))
    restored = "The original was used."
    if not checks:
        problems.append(Problem("deleted cell", f"{task.name}'s check is missing. {restored}"))
    if len(checks) > 1:
        problems.append(Problem("duplicated cell", f"{task.name}'s check is repeated. {restored}"))
    originals = check_code(task), check_code(task, hidden=True)
    if not all(any(_same(cell.source, code) for code in originals) for cell in checks):
        problems.append(Problem("edited check", f"{task.name}'s check was changed. {restored}"))
    return problems


def _defines(cell: Cell, task: Task) -> bool:
    pattern = rf"^(def +{task.name}\b|{task.name} *(:[^=\n]+)?=(?!=))"
    source = cell.source.lstrip()
    return not source.startswith("%%writefile") and bool(re.search(pattern, source, re.MULTILINE))


def _is_check(cell: Cell, task: Task) -> bool:
    return cell.grade_id == grade_id("check", task) or check_heading(task) in cell.source


def _same(a: str, b: str) -> bool:
    """Equal but for blank lines and trailing spaces, which editors change unasked."""
    return _lines(a) == _lines(b)


def _lines(source: str) -> list[str]:
    return [line.rstrip() for line in source.splitlines() if line.strip()]
