"""Measure graphkin, and print the tables of docs/benchmarks.md.

Run it from the repository's root with the graphkin package, SciPy and pandas installed. A peer that is
not installed is left out.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import accuracy
import peers
import scale
from harness import Bench

SECTIONS = {
    "alignment": accuracy.alignment,
    "questions": accuracy.questions,
    "static": accuracy.static,
    "dynamic": accuracy.dynamic,
    "kernels": peers.kernels,
    "peers": peers.methods,
    "sizes": scale.sizes,
    "large": scale.large,
    "shapes": scale.shapes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with align/, static/ and dynamic/")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--torch-python", default="python3", help="an interpreter that has PyTorch")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "-q", "--release", "--bins", "--example", "timing"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](Bench(arguments.data.resolve(), Path(scratch), arguments.torch_python))


if __name__ == "__main__":
    main()
