"""DynamicTriad and RNNE as one would first write them in PyTorch, for their time alone.

Usage: torch_baselines.py triad|rnne EDGES, with rows of source, target and step. It times a few batches,
and prints the seconds that graphkin's number of epochs would take at that pace.
"""

import sys
import time
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch

BATCHES = 12


def triad(graphs: list[Any]) -> float:
    nodes, batch, rng = graphs[0].shape[0], 5000, np.random.default_rng(0)
    vectors = [torch.nn.Parameter(0.1 * torch.randn(nodes, 48)) for _ in graphs]
    theta, bias = torch.nn.Parameter(torch.zeros(48)), torch.nn.Parameter(torch.zeros(1))
    optimiser, ends = torch.optim.Adagrad([*vectors, theta, bias], lr=0.1), [graph.nonzero() for graph in graphs]
    start = time.perf_counter()
    for step in rng.integers(1, len(graphs) - 1, 10 * BATCHES):
        now, u, picked = graphs[step], vectors[step], rng.integers(graphs[step].nnz, size=batch)
        j, k, other = ends[step][0][picked], ends[step][1][picked], rng.integers(nodes, size=batch)
        i = now.indices[rng.integers(now.indptr[k], now.indptr[k + 1])]
        is_open, closes = torch.tensor((now[i, j] == 0) & (i != j)), torch.tensor(graphs[step + 1][i, j] > 0).float()
        homophily = torch.relu((u[j] - u[k]).square().sum(1) - (u[j] - u[other]).square().sum(1) + 1).mean()
        logits = (2 * u[k] - u[i] - u[j]) @ theta + bias
        closure = torch.nn.functional.binary_cross_entropy_with_logits(logits[is_open], closes[is_open])
        optimiser.zero_grad()
        (homophily + 0.1 * closure + 0.1 * (u - vectors[step - 1]).square().sum(1).mean()).backward()
        optimiser.step()
    return float((time.perf_counter() - start) / (10 * BATCHES) * 10 * sum(graph.nnz for graph in graphs) / batch)


def rnne(graphs: list[Any]) -> float:
    nodes, batch, rng = graphs[0].shape[0], 256, np.random.default_rng(0)
    walks = [sp.diags_array(1 / np.maximum(graph.sum(axis=1), 1)) @ graph for graph in graphs[:3]]
    features = [(walk + walk @ walk).astype(np.float32) for walk in walks]
    encoder, decoder = torch.nn.Linear(128 + nodes, 128), torch.nn.Linear(128, 128 + nodes)
    optimiser = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()])
    start = time.perf_counter()
    for rows in rng.integers(nodes, size=(BATCHES, batch)):
        outputs, loss = [torch.zeros(batch, 128)], torch.zeros(1)
        for graph, feature in zip(graphs, features, strict=False):
            x = torch.tensor(feature[rows].toarray())
            z = torch.cat([outputs[-1], x / x.amax(1, keepdim=True).clamp(min=1e-9)], 1)
            outputs.append(torch.tanh(encoder(z)))
            loss = loss + ((torch.sigmoid(decoder(outputs[-1])) - z) * (1 + 4 * (z > 0))).square().sum()
            loss = (
                loss
                + 0.1
                * (torch.tensor(graph[rows][:, rows].toarray()) * torch.cdist(outputs[-1], outputs[-1]).square()).sum()
            )
        optimiser.zero_grad()
        (loss + 0.1 * torch.stack(outputs[1:]).var(0).sum()).backward()
        optimiser.step()
    return float((time.perf_counter() - start) / BATCHES * nodes / batch * 4 * len(graphs))


def main() -> None:
    rows = np.loadtxt(sys.argv[2], dtype=np.int64)
    ends, shape = np.unique(rows[:, :2], return_inverse=True)[1].reshape(-1, 2), (len(np.unique(rows[:, :2])),) * 2
    halves = [
        sp.csr_array((np.ones((rows[:, 2] == step).sum()), ends[rows[:, 2] == step].T), shape=shape)
        for step in np.unique(rows[:, 2])
    ]
    print("seconds", {"triad": triad, "rnne": rnne}[sys.argv[1]]([half + half.T for half in halves]))


if __name__ == "__main__":
    main()
