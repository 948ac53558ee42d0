import subprocess
import sys
from pathlib import Path


def test_one_fault_of_each_kind_changes_no_result(tmp_path):
    command = [sys.executable, "-m", "benchmarks.faults", "--pages", "30", "--faults", "8", "--keep", tmp_path]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "| Cases with the undisturbed result | 10 | 10 |" in result.stdout
    assert "admitted more than once: 0" not in result.stdout
