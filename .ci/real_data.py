"""Checks the default methods' accuracy on public data, and that published files read as they should."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import graphkin

ALIGNMENT_MRR = {
    "phone-email": 0.50,
    "foursquare-twitter": 0.47,
    "acm-dblp": 0.74,
    "acm-dblp+": 0.86,
    "cora": 0.86,
    "douban+": 0.90,
    "yeast": 0.84,
    "dbp15k-zh-en": 0.775,
}
DIFFUSION_F1 = {"cora": 0.875, "citeseer": 0.755, "wiki": 0.845}


def check(name: str, value: float, floor: float) -> bool:
    print(f"{name}: {value:.3f}, floor {floor}")
    return value >= floor


def alignment_mrr(folder: Path, with_features: bool) -> float:
    source, target = (
        graphkin.Graph(folder / f"{side}.tsv", features=folder / f"{side}_features.mtx" if with_features else None)
        for side in ("source", "target")
    )
    return graphkin.align(source, target, folder / "anchors.tsv").score(folder / "test.tsv")["mrr"]


def diffusion_f1(folder: Path) -> float:
    vectors = graphkin.embed(folder / "edges.tsv", features=next(folder.glob("features.mtx*")))
    return graphkin.evaluate(vectors, labels=folder / "labels.tsv")["micro_f1"]


def reads_as_expected(folder: Path, expected: dict[str, str]) -> bool:
    found = json.loads(
        subprocess.check_output([os.environ["GRAPHKIN_BIN"], "info", str(folder / expected["file"]), "--json"])
    )
    facts = {"nodes": found.get("nodes"), "pairs": found.get("edges"), "nonzeros": found.get("nonzeros")}
    print(f"{expected['file']}: {facts}")
    return all(expected[name] in ("", str(value)) for name, value in facts.items())


def main() -> None:
    data = Path(sys.argv[1])
    passed = [
        check(name, alignment_mrr(data / "align" / name.rstrip("+"), "+" in name), floor)
        for name, floor in ALIGNMENT_MRR.items()
    ]
    passed += [check(name, diffusion_f1(data / "static" / name), floor) for name, floor in DIFFUSION_F1.items()]
    with (data / "formats" / "expected.tsv").open() as table:
        passed += [reads_as_expected(data / "formats", row) for row in csv.DictReader(table, delimiter="\t")]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
