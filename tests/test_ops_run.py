import json
import subprocess
import sys
from pathlib import Path

import pytest
from commands import write_pages

ROOT = Path(__file__).resolve().parent.parent


@pytest.mark.skipif(Path(sys.prefix).resolve() != ROOT / ".venv", reason="it would set up a second environment")
def test_it_passes_arguments_on_from_any_folder_and_keeps_the_test_tools(tmp_path):
    write_pages(tmp_path / "my scans", 1)
    command = [ROOT / "ops/run", "inspect", "--json", "my scans/p1.png", "absent.png"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert [json.loads(line)["width"] for line in result.stdout.splitlines()] == [120, None]
    assert (ROOT / ".venv/bin/pytest").exists()
