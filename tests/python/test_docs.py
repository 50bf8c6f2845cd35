"""The manual's examples run as they are written. tests/packaging/check compiles those in C."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = r"(?ms)^```{}\n(.*?)^```$"


def examples(pattern):
    found = [
        pytest.param(
            text,
            id=f"{page.stem}-{number}",
            marks=[pytest.mark.large] if re.search("torch|distributed", text) else [],
        )
        for page in PAGES
        for number, text in enumerate(re.findall(pattern, page.read_text()), 1)
    ]
    assert found
    return found


@pytest.fixture
def run(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    def output(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return output


@pytest.fixture
def command():
    if not (ROOT / "build" / "pannier").exists():
        pytest.skip("the command is not built")
    return ROOT / "build" / "pannier"


@pytest.mark.parametrize("program", examples(FENCE.format("python")))
def test_programs_print_what_their_comments_say(program, run, tmp_path):
    (tmp_path / "program.py").write_text(program)
    promised = re.findall(r"print\(.*\)  # (.*)", program)
    assert run(sys.executable, "program.py").splitlines() == promised


@pytest.mark.parametrize("line", examples(r"(?m)^    pannier ((?:solve|frontier) (?!FILE).*)"))
def test_commands_give_an_answer(line, run, command):
    printed = run(command, *shlex.split(line))
    assert ("Proven optimal" if line.startswith("solve") else "budget") in printed


def test_the_readme_shows_a_real_result(run, command):
    readme = PAGES[0].read_text()
    (line,) = re.findall(r"(?m)^    scripts/run (.*)", readme)
    assert [run(command, *shlex.split(line))] == re.findall(FENCE.format("text"), readme)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_manual_and_the_package_name_the_libraries_that_the_command_needs():
    listed = re.search(r"command_packages=\(([^)]*)", (ROOT / "scripts" / "common.sh").read_text())
    libraries = {name for name in listed[1].split() if name.startswith("lib")}
    for file in "docs/python.md", "python/pannier/__main__.py":
        assert set(re.findall(r"lib[\w.]+-dev", (ROOT / file).read_text())) == libraries
