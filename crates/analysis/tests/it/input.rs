use seamline_analysis::{self as analysis, Edge, Graph, InvalidGraph, LooseEdge, MotifOptions, Node};

use crate::graphs::{self, CALLS, CLASS, schema};

#[test]
fn parallel_edges_are_merged_and_loops_dropped() {
    let graph = graphs::plain(2, [(1, 0), (0, 1), (1, 1), (0, 1)]);
    let call = |from, to, weight| Edge { from, to, kind: CALLS, weight };
    assert_eq!(graph.edges(), [call(0, 1, 2.0), call(1, 0, 1.0)]);
}

#[test]
fn a_bad_graph_is_refused_with_its_fault() {
    let (node, edge) = (Node { kind: CLASS, repo: 0 }, Edge { from: 0, to: 1, kind: CALLS, weight: 1.0 });
    let fault = |node, edge, loose| Graph::new(schema(), vec![node; 2], vec![edge], loose).err();
    assert_eq!(fault(node, edge, vec![]), None);
    assert_eq!(fault(node, Edge { to: 2, ..edge }, vec![]), Some(InvalidGraph::MissingNode(2)));
    assert_eq!(fault(node, edge, vec![LooseEdge { from: 7, kind: 0 }]), Some(InvalidGraph::MissingNode(7)));
    assert_eq!(fault(node, Edge { kind: 6, ..edge }, vec![]), Some(InvalidGraph::EdgeKind(6)));
    assert_eq!(fault(node, Edge { weight: 0.0, ..edge }, vec![]), Some(InvalidGraph::Weight(0.0)));
    assert_eq!(fault(Node { kind: 3, ..node }, edge, vec![]), Some(InvalidGraph::NodeKind(3)));
    assert_eq!(fault(Node { repo: u32::MAX, ..node }, edge, vec![]), Some(InvalidGraph::Repo(u32::MAX)));
}

fn everything(graph: &Graph) -> String {
    let roles = analysis::role_vectors(graph);
    let options = MotifOptions { centre_kinds: vec![0, 1, 2], min_support: 1, max_instances: 3 };
    format!(
        "{:?}",
        (
            analysis::motifs(graph, &options),
            analysis::embeddings(graph, 1),
            analysis::role_clusters(graph, &roles),
            analysis::analogies(graph, &roles, 10),
            analysis::diagrams(graph),
            [analysis::pagerank(graph), analysis::betweenness(graph, 5, 1), analysis::eigenvector(graph)],
            analysis::spectral_clusters(graph, 1),
            roles,
        )
    )
}

#[test]
fn any_graph_gives_finite_results_that_do_not_depend_on_threads() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("a pool"));
    let edgeless = [0, 1, 9].map(|nodes| graphs::plain(nodes, []));
    for graph in (0..12).map(|seed| graphs::random(seed, 40, 3)).chain(edgeless) {
        let [alone, together] = pools.each_ref().map(|pool| pool.install(|| everything(&graph)));
        assert_eq!(alone, together);
        assert!(!alone.contains("NaN") && !alone.contains("inf"), "{graph:?}");
    }
}
