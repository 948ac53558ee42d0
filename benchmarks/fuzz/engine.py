"""Fuzzes one target, and ends the process as libFuzzer does. Its arguments are the target's name and libFuzzer's."""

import sys
import warnings

import atheris

with atheris.instrument_imports(include=["stampwise"]):
    from .targets import TARGETS

if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="PIL")
    parse, _ = TARGETS[sys.argv.pop(1)]
    atheris.Setup(sys.argv, atheris.instrument_func(parse))
    atheris.Fuzz()
