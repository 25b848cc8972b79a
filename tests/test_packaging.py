"""An editable install sees every file. A wheel holds only those that pyproject.toml names."""

import tomllib

from packaging.requirements import Requirement

from tools.notebooks import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def test_the_wheel_gets_every_file_of_the_package():
    package = ROOT / "transformer_lib"
    patterns = SETTINGS["tool"]["setuptools"]["package-data"]["transformer_lib"]
    packed = {path for pattern in [*patterns, "**/*.py"] for path in package.glob(pattern)}
    present = {path for path in package.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc"}
    assert present - packed == set()


def test_colabs_versions_satisfy_the_library():
    lines = (ROOT / "tools" / "colab-requirements.txt").read_text(encoding="utf-8").splitlines()
    colab = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = SETTINGS["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["pretrained"]]
    shared = [needed for needed in map(Requirement, wanted) if needed.name in colab]
    assert len(shared) > 10
    assert [needed for needed in shared if colab[needed.name] not in needed.specifier] == []
