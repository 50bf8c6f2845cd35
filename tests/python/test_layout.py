"""The layout of the C sources: openings, layers and includes. It needs no build."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "src"
PUBLIC_HEADER = ROOT / "include" / "pannier.h"

# Each folder of the library may include itself and those before it.
LAYERS = [
    "runtime",
    "model",
    "bound",
    "presolve",
    "dp",
    "tree",
    "lattice",
    "structure",
    "leaf",
    "search",
    "api",
    "scenario",
    "entry",
]
CLIENTS = [SOURCE / "cli", ROOT / "python"]
SEARCHED = [SOURCE, SOURCE / "cli", PUBLIC_HEADER.parent]

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])(.+?)[>"]', re.MULTILINE)


def sources(folder):
    files = sorted(folder.rglob("*.[ch]"))
    assert files, f"{folder} has no sources"
    return files


def name(path):
    return path.relative_to(ROOT).as_posix()


def includes(path):
    """The project's files that this one includes, in either kind of bracket."""
    for bracket, header in INCLUDE.findall(path.read_text(encoding="utf-8")):
        folders = [path.parent, *SEARCHED] if bracket == '"' else SEARCHED
        found = [folder / header for folder in folders if (folder / header).is_file()]
        assert found or bracket == "<", f"{name(path)} includes {header}, which does not exist"
        if found:
            yield found[0].resolve()


def includes_outside(folder, allowed):
    return [
        f"{name(path)} includes {name(header)}"
        for path in sources(folder)
        for header in includes(path)
        if header != PUBLIC_HEADER and not any(header.is_relative_to(place) for place in allowed)
    ]


def test_every_file_opens_with_a_comment():
    bare = [name(path) for path in sources(SOURCE) if not path.read_bytes().startswith(b"/* ")]
    assert bare == []


def test_every_folder_is_a_layer_or_the_command():
    assert {path.relative_to(SOURCE).parts[0] for path in sources(SOURCE)} == {*LAYERS, "cli"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_only_those_before_it(layer):
    allowed = [SOURCE / earlier for earlier in LAYERS[: LAYERS.index(layer) + 1]]
    assert includes_outside(SOURCE / layer, allowed) == []


@pytest.mark.parametrize("client", CLIENTS, ids=name)
def test_a_client_includes_only_the_public_header(client):
    assert includes_outside(client, [client]) == []


def test_no_files_include_each_other_in_a_circle():
    """x.c and x.h count as one file."""
    graph = graphlib.TopologicalSorter()
    for path in sources(SOURCE) + sources(ROOT / "python"):
        unit = name(path.with_suffix(""))
        graph.add(unit, *{name(header.with_suffix("")) for header in includes(path)} - {unit})
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        pytest.fail(" includes ".join(reversed(error.args[1])), pytrace=False)
