import re
import subprocess
import sys

from benchmarks.page import with_tables
from benchmarks.sites import ROOT


def test_one_fault_of_each_kind_changes_no_result(tmp_path):
    command = [sys.executable, "-m", "benchmarks.faults", "--pages", "30", "--faults", "8", "--keep", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "| Cases with the undisturbed result | 10 | 10 |" in result.stdout
    assert re.search(r"admitted more than once \| \d+ \| [1-9]", result.stdout)
    assert with_tables((ROOT / "docs/benchmarks.md").read_text(encoding="utf-8"), "benchmarks.faults", result.stdout)
