"""Running the installed `stampwise` command as a user would."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from processes import DEADLINE, alive, eventually

STAMPWISE = Path(sys.executable).with_name("stampwise")


def write_pages(folder, count, seed=0):
    """Small pages that differ from each other and have nothing on them to read."""
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    paths = [folder / f"p{number}.png" for number in range(1, count + 1)]
    for path in paths:
        Image.fromarray(random.integers(250, 256, (90, 120, 3), np.uint8)).save(path)
    return paths


@dataclass
class Running:
    process: subprocess.Popen
    log: Path

    def said(self, pattern):
        """Wait for something on standard error, and return the match."""

        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.log.read_text())
            assert match or not ended, self.log.read_text()
            return match

        return eventually(found)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def part(self, module):
        """Wait for the child that runs `module`."""

        def found():
            with suppress(psutil.NoSuchProcess):
                tethers = psutil.Process(self.process.pid).children()
                programs = [child for tether in tethers for child in tether.children()]
                return [child for child in alive(programs) if child.cmdline()[1:4] == ["-P", "-m", module]]

        return eventually(found)[0]

    def wait(self):
        return self.process.wait(DEADLINE)


@dataclass
class User:
    folder: Path
    settings: dict

    @property
    def environment(self):
        return os.environ | self.settings

    def run(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": DEADLINE, "text": True} | options
        result = subprocess.run([STAMPWISE, *arguments], cwd=self.folder, env=self.environment, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def cases(self, *options):
        result = self.run("export", *options)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    @contextmanager
    def start(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(list(self.folder.glob('*.log')))}.log"
        with (
            log.open("w") as stderr,
            subprocess.Popen(
                [STAMPWISE, *arguments], cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=stderr
            ) as process,
        ):
            try:
                yield Running(process, log)
            finally:
                process.terminate()
        assert "Traceback" not in log.read_text(), log.read_text()
