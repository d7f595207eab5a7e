import io
import os
import pickle
import re
import signal
import subprocess
import threading
from pathlib import Path

import graphkin as gk
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

ROOT = Path(__file__).parents[3]
GRAPH = nx.barabasi_albert_graph(200, 4, seed=1)
EDGES = np.array(GRAPH.edges)


def cli(*arguments):
    printed = subprocess.run(
        [os.environ["GRAPHKIN_BIN"], *map(str, arguments)], capture_output=True, check=True, text=True
    )
    return pd.read_csv(io.StringIO(printed.stdout), sep="\t")


@pytest.fixture
def edge_file(tmp_path):
    np.savetxt(tmp_path / "edges.tsv", EDGES, fmt="%d")
    return tmp_path / "edges.tsv"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    exec("\n".join(examples), {})
    assert examples


def test_every_kind_of_input_gives_the_clis_vectors(edge_file):
    expected = cli("embed", edge_file, "--dim", 8, "--seed", 3).to_numpy(np.float32)[:, 1:]
    frame, matrix = (
        pd.DataFrame({"note": "x", "Target": EDGES[:, 1], "Source": EDGES[:, 0]}),
        nx.to_scipy_sparse_array(GRAPH),
    )
    for data in [edge_file, GRAPH, EDGES, EDGES.astype(float), EDGES.tolist(), frame, matrix, matrix.toarray()]:
        assert np.array_equal(gk.embed(data, dim=8, seed=3).vectors, expected)


@pytest.mark.parametrize("method", ["witness", "final", "bright"])
def test_alignments_equal_the_clis(method, edge_file, tmp_path):
    anchors = np.c_[np.arange(0, 200, 5), np.arange(0, 200, 5)]
    np.savetxt(tmp_path / "anchors.tsv", anchors, fmt="%d")
    expected = cli(
        "align", edge_file, edge_file, "--anchors", tmp_path / "anchors.tsv", "--method", method, "--seed", 2
    )
    found = gk.align(EDGES, EDGES, anchors, method=method, seed=2).matching().to_pandas()
    assert found.equals(expected.astype({"confidence": np.float32}))


def test_ids_come_back_as_the_objects_that_went_in():
    source, target = nx.relabel_nodes(GRAPH, lambda n: (n, "x")), nx.relabel_nodes(GRAPH, lambda n: f"{n:03}")
    alignment = gk.align(source, target, {(n, "x"): f"{n:03}" for n in range(30)})
    assert {(a, b) for a, b, _ in alignment.matching()} == {((n, "x"), f"{n:03}") for n in range(200)}
    assert (
        alignment.outcome((50, "x")).target == "050" and alignment.explain((50, "x"), "050").neighbours[0][0] in source
    )
    assert gk.conservation(source, target, alignment.matching()) == {"edge_correctness": 1.0, "s3": 1.0}
    vectors = pickle.loads(pickle.dumps(gk.embed(source, dim=8, method="cine")))
    assert vectors.nearest((5, "x"), 1)[0][0] in source and vectors.communities.modularity > 0.1


def test_features_of_every_kind_agree():
    values = np.random.default_rng(0).integers(0, 3, (200, 6)).astype(float)
    kinds = [sp.csr_array(values), pd.DataFrame(values).iloc[::-1], dict(enumerate(values))]
    expected = gk.embed(EDGES, features=values, dim=8).vectors
    assert all(np.array_equal(gk.embed(EDGES, features=kind, dim=8).vectors, expected) for kind in kinds)
    named = gk.Graph(EDGES, features=pd.DataFrame({"team": [f"t{n}" for n in range(200)]}))
    assert gk.align(named, named).explain(3, 3).features == [("team=t3", 1.0)]


def test_questions_by_function_and_step_by_step(tmp_path):
    labelling = gk.Labelling(GRAPH, GRAPH, journal=tmp_path / "journal")
    assert (
        labelling.run(lambda question: question.source, budget=12, batch=5).score({n: n for n in GRAPH})["hits@1"]
        > 0.95
    )
    question = labelling.questions(1)[0]
    labelling.answer(question, gk.Answer.NONE_OF_THESE)
    assert not {target for target, _ in labelling.alignment.candidates(question.source)} & set(question.candidates)
    assert labelling.undo() == question.source
    answers = labelling.answers()
    del labelling
    assert gk.Labelling(GRAPH, GRAPH, journal=tmp_path / "journal").answers() == answers
    curves = gk.learning_curves(GRAPH, GRAPH, {n: n for n in GRAPH}, strategies=["random"], budget=10)
    assert curves["asked"].tolist() == [0, 10] and "polyline" in gk.plot_curves(curves).svg


@pytest.mark.parametrize("method", ["triad", "rnne"])
def test_models_save_pickle_and_update_as_the_cli_does(method, tmp_path):
    rows = pd.DataFrame(
        {"source": EDGES[:, 0], "target": EDGES[:, 1], "time": pd.to_datetime(np.arange(len(EDGES)) % 5, unit="D")}
    )
    past, today = rows[rows.time < "1970-01-05"], rows[rows.time >= "1970-01-05"]
    model = gk.embed_dynamic(gk.Snapshots(past, window="1d"), method=method, dim=8)
    model.save(tmp_path / "model")
    today.to_csv(tmp_path / "today.csv")
    expected = cli("update", tmp_path / "model", tmp_path / "today.csv")
    vectors = pickle.loads(pickle.dumps(model)).update(today)
    assert vectors.nodes.tolist() == expected.node.tolist()
    assert np.array_equal(vectors.vectors, expected.to_numpy(np.float32)[:, 2:])
    with pytest.raises(gk.InputError, match="seen already"):
        gk.DynamicModel.load(tmp_path / "model").update(today)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (gk.ParameterError, "dim is 0", lambda: gk.embed(EDGES, dim=0)),
        (gk.ParameterError, "one of dim, steps", lambda: gk.embed(EDGES, dims=3)),
        (gk.ParameterError, "dim cannot be -1", lambda: gk.embed(EDGES, dim=-1)),
        (gk.InputError, "weight NaN", lambda: gk.Graph([(1, 2, float("nan"))], weight=2)),
        (gk.InputError, "weight=2", lambda: gk.Graph([(1, 2, 3)])),
        (gk.InputError, "both written 1", lambda: gk.Graph([(1, "1")])),
        (gk.InputError, "missing", lambda: gk.Graph(pd.DataFrame({"source": [1, None], "target": [2, 3]}))),
        (gk.InputError, "two partners", lambda: gk.align(EDGES, EDGES, [(1, 1), (2, 1)])),
        (gk.UnknownNodeError, "nobody", lambda: gk.embed(EDGES, dim=4).nearest("nobody")),
        (gk.FileError, "nowhere.tsv", lambda: gk.Graph("nowhere.tsv")),
        (gk.TooLargeError, "GiB", lambda: gk.Graph(sp.coo_array((10**12, 10**12)))),
    ],
)
def test_bad_input_raises(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_a_long_call_lets_threads_run_and_stops_on_ctrl_c():
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        gk.embed_dynamic([GRAPH], epochs=10**9, progress=lambda *_: timer.ident or timer.start())
