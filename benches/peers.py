"""graphkin beside other tools, in the same run."""

import importlib.util
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import graphkin as gk
import numpy as np
import pandas as pd
import scipy.sparse as sp
from harness import Bench, cli, load, row, table, timed
from scipy.optimize import quadratic_assignment


def adjacency(path: Path, nodes: int = 0) -> Any:
    edges = load(path)
    half = sp.csr_array((np.ones(len(edges), np.float32), edges.T), shape=(max(nodes, edges.max() + 1),) * 2)
    return half + half.T


def kernels(bench: Bench) -> None:
    folder = bench.data / "align" / "acm-dblp"
    left, right = adjacency(folder / "source.tsv"), adjacency(folder / "target.tsv")
    x = np.ones((left.shape[0], right.shape[0]), np.float32)
    scipy = min(timed(lambda: right @ np.ascontiguousarray((left @ x).T))[0] for _ in range(3))
    command = [
        "cargo",
        "bench",
        "-q",
        "--bench",
        "speed",
        "--",
        "kronecker|arithmetic|product",
        "--output-format=bencher",
        "--measurement-time=2",
        "--warm-up-time=1",
    ]
    printed = subprocess.run(
        command, env=os.environ | {"GRAPHKIN_PAIR": str(folder)}, capture_output=True, text=True, check=True
    ).stdout
    table("kernel", "seconds")
    row("Kronecker step in SciPy", scipy)
    for name, nanoseconds in re.findall(r"test (\S+) \.\.\. bench: +([\d,]+)", printed):
        row(name, f"{int(nanoseconds.replace(',', '')) / 1e9:.4f}")

    names = np.array(
        [f"user_{number:x}" for number in np.random.default_rng(0).integers(1 << 40, size=10**6)], dtype=object
    )
    ends = names[np.random.default_rng(1).integers(len(names), size=(10**7, 2))]
    bench.out.write_text("".join(map("{}\t{}\n".format, ends[:, 0], ends[:, 1])))
    row("10 million edges with text ids: graphkin info", cli("info", bench.out).seconds)
    row(
        "the same: pandas read_csv and factorize",
        timed(lambda: pd.factorize(pd.read_csv(bench.out, sep="\t", header=None).to_numpy().ravel()))[0],
    )


def cleora(edges: Path) -> gk.Embedding:
    import pycleora

    graph = pycleora.SparseMatrix.from_iterator(
        (line.replace("\t", " ") for line in edges.read_text().splitlines()), "complex::reflexive::node"
    )
    return gk.Embedding(graph.entity_ids, pycleora.embed(graph, feature_dim=128))


def node2vec(edges: Path) -> gk.Embedding:
    import fastnode2vec

    graph = fastnode2vec.Graph(
        [tuple(line.split()) for line in edges.read_text().splitlines()], directed=False, weighted=False, verbose=False
    )
    model = fastnode2vec.Node2Vec(graph, dim=128, walk_length=80, window=10, workers=2)
    model.train(epochs=10, verbose=False)
    return gk.Embedding(model.wv.index_to_key, model.wv.vectors)


def methods(bench: Bench) -> None:
    table("graph, without features", "tool", "micro-F1", "seconds")
    tools: dict[str, Any] = {"graphkin": gk.embed, "pycleora": cleora, "fastnode2vec": node2vec}
    for name in ["cora", "citeseer", "wiki", "blogcatalog"]:
        folder = bench.data / "static" / name
        for tool, embed in tools.items():
            if importlib.util.find_spec(tool) and (tool != "fastnode2vec" or name == "cora"):
                importlib.import_module(tool)
                seconds, vectors = timed(lambda: embed(folder / "edges.tsv"))  # noqa: B023
                row(name, tool, gk.evaluate(vectors, labels=folder / "labels.tsv", repeats=3)["micro_f1"], seconds)

    table("pair", "tool", "share matched rightly", "seconds")
    for name in ["yeast", "phone-email", "cora"]:
        folder, truth = bench.truth(name).parent, load(bench.truth(name))
        nodes = max(load(folder / f"{side}.tsv").max() for side in ("source", "target", "anchors", "test")) + 1
        a, b = (adjacency(folder / f"{side}.tsv", nodes).toarray() for side in ("source", "target"))
        options = {"partial_match": load(folder / "anchors.tsv"), "maximize": True}
        seconds, found = timed(lambda: quadratic_assignment(a, b, options=options))  # noqa: B023
        row(name, "SciPy's seeded graph matching", float(np.mean(found.col_ind[truth[:, 0]] == truth[:, 1])), seconds)
        done = cli("align", *bench.pair(name), "--min-confidence=0", "-o", bench.out)
        matched = pd.read_csv(bench.out, sep="\t").set_index("source").target.reindex(truth[:, 0])
        row(name, "Witness", float(np.mean(matched.to_numpy() == truth[:, 1])), done.seconds)
