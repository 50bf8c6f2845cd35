"""The command on a terminal."""

import json
import os
import pty
import signal
import subprocess

import pytest


def test_progress_then_ctrl_c(root, hard, tmp_path):
    command = root / "build" / "pannier"
    if not command.exists():
        pytest.skip("the command is not built")
    values, weights, capacity = hard(3000)
    weights = [weight % 10**5 + 1 for weight in weights]
    capacity = sum(weights) // 2
    lines = [f"{v // 2**20} {w}" for v, w in zip(values, weights, strict=True)]
    (tmp_path / "f").write_text("\n".join([f"3000 {capacity}", *lines]))
    screen, terminal = pty.openpty()
    arguments = [command, "solve", tmp_path / "f", "--json", "--method", "dense", "--threads", "1"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"Ctrl-C" not in shown:
            shown += os.read(screen, 200)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    os.close(screen)
    assert (process.returncode, result["status"]) == (3, "interrupted")
    assert f"best {result['value']}  bound {result['bound']}".encode() in shown
    assert sum(weights[i] for i in result["items"]) == result["weight"] <= capacity


def test_a_long_selection_is_summarised(root, tmp_path):
    command = root / "build" / "pannier"
    if not command.exists():
        pytest.skip("the command is not built")
    (tmp_path / "f").write_text("5000 5000\n" + "2 1\n" * 5000)
    screen, terminal = pty.openpty()
    subprocess.run([command, "solve", tmp_path / "f"], stdout=terminal, check=True, timeout=60)
    shown = b""
    while b"Proven optimal" not in shown:
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"and 4980 more" in shown and b"10000" in shown and shown.count(b"\n") < 40
    assert subprocess.check_output([command, "solve", tmp_path / "f"]).count(b"\n") > 5000
