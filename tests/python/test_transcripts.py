"""What docs/explanations.md shows the command printing is what it prints."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = ROOT / "build" / "pannier"
TRANSCRIPTS = [
    r"(?ms)^    pannier ([^\n]*--explain)\n.*?^```text\n(.*?)^```$",
    r"(?ms)^```console\n\$ pannier ([^\n]*)\n(.*?)^```$",
]


@pytest.mark.skipif(not COMMAND.exists(), reason="the command is not built")
@pytest.mark.parametrize("pattern", TRANSCRIPTS, ids=["closest calls", "clash"])
def test_the_output_ends_as_shown(pattern):
    ((line, shown),) = re.findall(pattern, (ROOT / "docs" / "explanations.md").read_text())
    command = [COMMAND, *shlex.split(line)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.stdout.endswith(shown)
