import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_pictures_of_the_docs_can_be_made_again(tmp_path):
    subprocess.run([sys.executable, "-m", "docs.screenshots", tmp_path], cwd=ROOT, check=True)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in (ROOT / "docs/images").iterdir()}
