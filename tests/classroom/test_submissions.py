import io
import json
import zipfile

import pytest

from transformer_lib.classroom import answers, cells
from transformer_lib.classroom.assignment import Assignment
from transformer_lib.classroom.problems import Problem
from transformer_lib.classroom.submissions import File, open_submissions

MOODLE = "{}_assignsubmission_file"


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "owners",
    [
        {"Ana Ruiz.ipynb": "Ana Ruiz", "Ana Ruiz (1).ipynb": "Ana Ruiz", "s-2.ipynb": "s-2"},
        {"all/week1_李雷.ipynb": "李雷", "all/Bo - Week1.ipynb": "Bo", "index.txt": "index"},
        {"week1.ipynb": "week1", "week1 (1).ipynb": "week1 (1)"},
        {"a/b/Ana/week1.ipynb": "Ana", "a/b/Bo/work/week1.ipynb": "Bo", "a/b/Cy/x.pdf": "Cy"},
        {"Ana/week1.ipynb": "Ana", "Bo/week1.pdf": "Bo"},
        {"Ana/Ana_week1.ipynb": "Ana", "Bo/week1.pdf": "Bo"},
        {MOODLE.format(f"Li Na_{n}") + "/week1.ipynb": f"Li Na ({n})" for n in (17, 18)},
        {MOODLE.format("Li Na_17") + "_week1.ipynb": "Li Na (17)"},
        {
            "ruizana_LATE_1234_56789_week1-1.ipynb": "ruizana (1234)",
            "ruizana_1234_56700_week1.ipynb": "ruizana (1234)",
        },
        {f"Week 1_aruiz_attempt_2026-01-05-10-00-00{x}": "aruiz" for x in (".txt", "_a.ipynb")},
        {f"week1_2026_{n}_x.ipynb": f"2026_{n}_x" for n in (1001, 1002)},
    ],
)
def test_files_go_to_their_students(tmp_path, owners, zipped):
    export = tmp_path / "export"
    first = next(iter(owners))
    for name in [*owners, ".DS_Store", f".ipynb_checkpoints/{first}"]:
        (export / name).parent.mkdir(parents=True, exist_ok=True)
        (export / name).write_text(name, encoding="utf-8")
    if zipped:
        with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
            for path in export.rglob("*"):
                archive.write(path, path.relative_to(export))
        export = tmp_path / "export.zip"
    with open_submissions(export, "week1") as students:
        found = {}
        for student, files in students.items():
            for file in files:
                with file.open() as stream:
                    found[stream.read().decode()] = student
        assert found == owners and set(students) == set(owners.values())


def test_a_zip_with_names_in_another_encoding_says_so(tmp_path):
    path = tmp_path / "export.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("XXXX.ipynb", "")
    path.write_bytes(path.read_bytes().replace(b"XXXX", "李雷".encode("gbk")))
    with pytest.raises(ValueError, match="--zip-encoding"), open_submissions(path, "week1"):
        pass
    with open_submissions(path, "week1", "gbk") as students:
        assert list(students) == ["李雷"]


def test_an_export_that_holds_nothing_is_refused(tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4")
    for name, message in (("cut.zip", "cut short"), ("absent", "no folder"), ("", "no notebooks")):
        with pytest.raises((ValueError, OSError), match=message):
            open_submissions(tmp_path / name, "week1").__enter__()


def file_of(data):
    return File("week1.ipynb", lambda: io.BytesIO(data))


def test_the_way_of_saving_changes_nothing(week1, handout):
    assignment, notebook = Assignment.load(week1), handout(week1 / "week1-solutions.ipynb")
    clean = answers.plan(assignment, file_of(bytes(notebook)))
    assert clean.problems == [] and len(clean.answer_cells) == 4
    for cell in notebook.as_colab().cells:
        cell["source"] = "".join(cell["source"]).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        data = json.dumps(notebook.content, indent=2).replace("\n", "\r\n").encode(encoding)
        assert answers.plan(assignment, file_of(data)) == clean


def test_another_edition_is_noticed(week1, handout):
    assignment = Assignment.load(week1)
    data = bytes(handout()).replace(assignment.edition.encode(), b"0a0a0a")
    causes = [problem.cause for problem in answers.plan(assignment, file_of(data)).problems]
    assert causes == ["no answers", "other edition"]


@pytest.mark.parametrize("data", [b"", b"[]", b'{"cells": [3]}', b"[" * 10**5, b"\xff\xfa\x00"])
def test_what_is_no_notebook_is_corrupt(data):
    with pytest.raises(Problem, match="corrupt file"):
        cells.read_cells(file_of(data))


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr(cells, "MAX_MEGABYTES", 1)
    with pytest.raises(Problem, match="over 1 MB"):
        cells.read_cells(file_of(b" " * (2**20 + 1)))
