//! Which of a test's collaborators are real, and which are stand-ins.

use rustc_hash::FxHashSet;
use seamline_model::{EdgeKind, EntryPoint, Node, NodeId};
use seamline_store::{Stored, StoredFile};

use super::classes::has_annotation;
use crate::graph::simple_name;

const REAL: &[&str] =
    &["Autowired", "Inject", "InjectMocks", "InjectSpy", "MockitoSpyBean", "Resource", "Spy", "SpyBean", "TestSubject"];
const MOCKED: &[&str] = &["InjectMock", "Mock", "MockBean", "MockitoBean"];
const MOCK_FACTORIES: &[&str] = &["createMock", "createNiceMock", "createStrictMock", "mock", "niceMock"];

/// Whether a framework hands this field, constructor or setter the real thing.
pub(super) fn is_injected(member: &Node) -> bool {
    has_annotation(member, REAL) || member.symbol().is_some_and(|it| it.entry_point == Some(EntryPoint::Injection))
}

/// The types that these files mock, and neither construct nor have injected.
pub(super) fn only_mocked<'f>(files: impl Iterator<Item = &'f StoredFile>) -> FxHashSet<NodeId> {
    let (mut mocked, mut real) = (FxHashSet::default(), FxHashSet::default());
    for file in files {
        let factories = file.library_nodes().filter(|node| MOCK_FACTORIES.contains(&simple_name(node)));
        let factories: Vec<_> = factories.map(|node| node.id).collect();
        let mocking = file.edges().filter(|edge| edge.kind == EdgeKind::Calls && factories.contains(&edge.to));
        let lines: FxHashSet<_> = mocking.map(|call| call.line).collect();
        for edge in file.edges() {
            let is_on =
                |annotations| file.node(edge.from).is_some_and(|it: Stored<Node>| has_annotation(&it, annotations));
            match edge.kind {
                EdgeKind::TypeOf if is_on(MOCKED) => mocked.insert(edge.to),
                EdgeKind::References if lines.contains(&edge.line) => mocked.insert(edge.to),
                EdgeKind::TypeOf if is_on(REAL) => real.insert(edge.to),
                EdgeKind::Constructs => real.insert(edge.to),
                _ => false,
            };
        }
    }
    &mocked - &real
}
