"""Time and memory on generated graphs, by size, interface, threads and shape."""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import graphkin as gk
import numpy as np
from graphkin._core import line_chart
from harness import RELEASE, Bench, cli, load, row, run, save, social_edges, table, timed

IN_PYTHON = """
import sys, time, pandas, graphkin
paths = (f"{sys.argv[2]}/{name}.tsv" for name in ("source", "target", "anchors"))
a, b, known = (pandas.read_csv(path, sep="\\t", header=None).to_numpy() for path in paths)
start = time.perf_counter()
graphkin.align(a, b, known).matching() if sys.argv[1] == "align" else graphkin.embed(a).vectors
print("seconds", time.perf_counter() - start)
"""


def social_pair(bench: Bench, nodes: int) -> Path:
    return bench.noisy_pair(str(nodes), partial(social_edges, nodes))


def sizes(bench: Bench) -> None:
    table("method", "nodes", "command line", "on one thread", "library", "Python", "Hits@1")
    lines: dict[str, list[tuple[float, float]]] = {}
    for job, method in [("align", "Witness"), ("embed", "Diffusion")]:
        for nodes in [10**3, 10**4, 10**5, 10**6]:
            folder = social_pair(bench, nodes)
            given = (
                [*bench.pair(folder), "--truth", folder / "test.tsv", "-o", bench.out]
                if job == "align"
                else [folder / "source.tsv", "-o", bench.scratch / "out.npy"]
            )
            done, alone = cli(job, *given), cli(job, *given, "--threads=1").seconds if nodes < 10**6 else ""
            library = float(run(RELEASE / "examples" / "timing", job, folder).printed.split()[0])
            python = run(sys.executable, "-c", IN_PYTHON, job, folder).figure("seconds")
            row(method, f"{nodes:,}", done, alone, library, python, done.figure("hits@1") if job == "align" else "")
            lines.setdefault(method, []).append((np.log10(nodes), np.log10(done.seconds)))
    Path("docs/time-by-size.svg").write_text(line_chart("log10 nodes", [("log10 seconds", list(lines.items()))]))


def large(bench: Bench) -> None:
    table("work", "cost")
    folder, rng, vectors = social_pair(bench, 10**5), np.random.default_rng(0), bench.scratch / "out.npy"
    asking = ["--method=final", "--strategy=attent-l2", "--budget=100", "--oracle", folder / "test.tsv"]
    row("ATTENT-L2, 100 questions, 100,000 nodes", cli("ask", *bench.pair(folder), *asking, "-o", bench.out))
    row(
        "BRIGHT, top 50, 100,000 nodes",
        cli("align", *bench.pair(folder), "--method=bright", "--top=50", "-o", bench.out),
    )
    np.save(bench.scratch / "features.npy", rng.standard_normal((10**6, 200), dtype=np.float32))
    for method in ["diffusion", "cine"]:
        given = [
            social_pair(bench, 10**6) / "source.tsv",
            "--features",
            bench.scratch / "features.npy",
            "--method",
            method,
        ]
        row(f"{method}, 1,000,000 nodes, 200 features", cli("embed", *given, "-o", vectors))

    steps = [np.c_[social_edges(50_000, 4, step), np.full(200_000, step)] for step in range(17)]
    papers = rng.permutation(np.unique(np.sort(load(bench.data / "static" / "ca-condmat" / "edges.tsv")), axis=0))
    spans = [(int(0.005 * step * len(papers)), int((0.7 + 0.02 * step) * len(papers))) for step in range(15)]
    windows = [np.c_[papers[start:end], np.full(end - start, step)] for step, (start, end) in enumerate(spans)]
    for method, name, parts in [
        ("triad", "50,000 nodes, 16 steps of 200,000 edges", steps),
        ("rnne", "14 snapshots of ca-condmat", windows),
    ]:
        past, model = save(bench.scratch / "past.tsv", np.concatenate(parts[:-1])), bench.scratch / "model"
        row(
            f"{method}, {name}",
            cli("embed-dynamic", past, "--window=1", "--method", method, "--save", model, "-o", bench.out),
        )
        row(
            f"{method}, update with one more",
            cli("update", model, save(bench.scratch / "next.tsv", parts[-1]), "-o", bench.out),
        )
        if shutil.which(bench.torch_python):
            row(
                f"{method} in PyTorch, scaled up from a part",
                f"{run(bench.torch_python, 'benches/torch_baselines.py', method, past).figure('seconds'):.0f} s",
            )


def shapes(bench: Bench) -> None:
    rng, cells = np.random.default_rng(0), np.arange(150 * 150).reshape(150, 150)
    graphs = {
        "dense: 1,500 nodes, degree 300": np.argwhere(np.triu(rng.random((1500, 1500)) < 0.2, 1)),
        "grid: 150 x 150": np.r_[
            np.c_[cells[1:].ravel(), cells[:-1].ravel()], np.c_[cells[:, 1:].ravel(), cells[:, :-1].ravel()]
        ],
        "hubs: 20,000 nodes": social_edges(20_000, tail=0.8),
        "2,000 components of 10": rng.integers(10, size=(40_000, 2)) + 10 * rng.integers(2000, size=(40_000, 1)),
    }
    table("shape", "Witness", "Hits@1", "Diffusion", "CINE")
    for number, (name, edges) in enumerate(graphs.items()):
        folder = bench.noisy_pair(f"shape{number}", edges.copy)
        done = cli("align", *bench.pair(folder), "--truth", folder / "test.tsv", "-o", bench.out)
        row(
            name,
            done,
            done.figure("hits@1"),
            *(
                cli("embed", folder / "source.tsv", "--method", method, "-o", bench.out)
                for method in ("diffusion", "cine")
            ),
        )
    wide = gk.Graph(social_edges(5000), features=rng.standard_normal((5000, 2000)))
    for name, graph, calls in [
        ("5,000 nodes, 2,000 dense features", wide, 1),
        ("30 nodes, in a loop", gk.Graph(social_edges(30, 3)), 50),
    ]:
        jobs: list[Callable[[], object]] = [
            partial(gk.align, graph, graph, {node: node for node in graph.nodes[::10]}),
            partial(gk.embed, graph),
            partial(gk.embed, graph, method="cine"),
        ]
        costs = [f"{sum(timed(job)[0] for _ in range(calls)) / calls:.3f} s" for job in jobs]
        row(name, costs[0], "", *costs[1:])
