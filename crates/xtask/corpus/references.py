"""Prints what NetworkX and GUDHI make of each graph in a JSON file."""

import json
import sys
from itertools import combinations
from pathlib import Path
from typing import Any

import gudhi  # type: ignore[import-untyped]
import networkx as nx  # type: ignore[import-untyped]

Pairs = list[tuple[float, float]]


def weighted(graph: Any, nodes: list[int], edges: list[tuple[int, int, float]]) -> Any:
    graph.add_nodes_from(nodes)
    for start, end, weight in edges:
        if start != end and start in graph and end in graph:
            before = graph.get_edge_data(start, end, {"weight": 0})["weight"]
            graph.add_edge(start, end, weight=before + weight)
    return graph


def diagram(graph: Any) -> list[Pairs]:
    most = max(degree for _, degree in graph.degree)
    times = {node: (most - degree) / most for node, degree in graph.degree}
    tree = gudhi.SimplexTree()
    for simplex in [*([node] for node in graph), *graph.edges]:
        tree.insert(simplex, max(times[node] for node in simplex))
    tree.expansion(2)
    found = tree.persistence(2, persistence_dim_max=True)
    pairs = [(size, birth, min(death, 1.0)) for size, (birth, death) in found]
    return [sorted((b, d) for at, b, d in pairs if at == h and b < d) for h in (0, 1)]


def measure(repos: list[int], edges: list[tuple[int, int, float]]) -> object:
    nodes = list(range(len(repos)))
    whole = weighted(nx.DiGraph(), nodes, edges)
    eigenvector: dict[int, float] = {}
    diagrams = []
    for repo in sorted(set(repos)):
        part = weighted(nx.Graph(), [it for it in nodes if repos[it] == repo], edges)
        eigenvector |= nx.eigenvector_centrality(part, 100_000, 1e-12, weight="weight")
        diagrams.append(diagram(part))
    scores = {
        "pagerank": nx.pagerank(whole, max_iter=1000, tol=1e-14),
        "betweenness": nx.betweenness_centrality(whole),
        "eigenvector": eigenvector,
    }
    return {name: [it[node] for node in nodes] for name, it in scores.items()} | {
        "diagrams": diagrams,
        "distances": [
            gudhi.bottleneck_distance(a[h], b[h])
            for a, b in combinations(diagrams, 2)
            for h in (0, 1)
        ],
    }


def main() -> None:
    graphs = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    json.dump([measure(it["repos"], it["edges"]) for it in graphs], sys.stdout)


if __name__ == "__main__":
    main()
