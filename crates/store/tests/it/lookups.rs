//! What a snapshot finds, before and after updates.

use seamline_model::{Edge, EdgeKind, Gap, GapKind, Generation, Key, Mentions, NodeId, Role, Symbol, SymbolKind};
use seamline_store::{Direction, Result, Select, Snapshot};

use crate::fixture::{Index, class, class_id, run_id, symbol};

fn callers(snapshot: &Snapshot, class: &str) -> Result<String> {
    let edges = snapshot.edges(run_id(class), Direction::In, &[EdgeKind::Calls])?;
    Ok(edges.iter().map(|edge| format!("{}:{}", edge.holder().entry().path, edge.line)).collect::<Vec<_>>().join(" "))
}

#[test]
fn edges_come_in_path_order_whatever_the_order_of_writing() -> Result<()> {
    let index = Index::of(&[class("C", &["B"]), class("B", &["B", "A"]), class("A", &["B", "C", "B"])])?;
    let snapshot = index.store.snapshot()?;
    assert_eq!(callers(&snapshot, "B")?, "A:1 A:3 B:1 C:1");
    let callees = snapshot.edges(run_id("B"), Direction::Out, &[EdgeKind::Calls])?;
    assert_eq!(callees.iter().map(|edge| edge.to).collect::<Vec<_>>(), [run_id("B"), run_id("A")]);
    Ok(())
}

#[test]
fn declares_edges_follow_from_parents_and_are_counted() -> Result<()> {
    let snapshot = Index::of(&[class("A", &["A"])])?.store.snapshot()?;
    let edges = snapshot.edges(run_id("A"), Direction::In, &[EdgeKind::Declares])?;
    assert_eq!(edges.iter().map(|edge| edge.from).collect::<Vec<_>>(), [class_id("A")]);
    let counts = snapshot.counts()?;
    assert_eq!((counts.files, counts.symbols, counts.edges, counts.calls), (1, 2, 2, 1));
    Ok(())
}

#[test]
fn an_edge_is_found_from_a_start_in_another_file() -> Result<()> {
    let mut user = class("B", &[]);
    user.seams.edges.push(Edge::plain(EdgeKind::Annotates, class_id("A"), class_id("B"), 1));
    let snapshot = Index::of(&[class("A", &[]), user])?.store.snapshot()?;
    assert_eq!(snapshot.edges(class_id("A"), Direction::Out, &[EdgeKind::Annotates])?[0].to, class_id("B"));
    Ok(())
}

#[test]
fn an_update_patches_every_lookup_and_leaves_older_snapshots_alone() -> Result<()> {
    let mut broken = class("C", &["A"]);
    let reason = "expected `;`".into();
    broken.code.gaps.push(Gap { kind: GapKind::Syntax, line: 1, end_line: 1, reason, mentions: Mentions::Anything });
    let index = Index::of(&[class("A", &[]), class("B", &["A"]), broken])?;
    let before = index.store.snapshot()?;
    // The new file takes the removed one's place in the table.
    assert_eq!(index.amend(&["C"], &[class("B", &["B"]), class("D", &["B", "A"])])?, Generation(2));
    let after = index.store.snapshot()?;
    assert_eq!((callers(&before, "A")?, before.gaps()?.len()), ("B:1 C:1".into(), 1));
    assert_eq!((callers(&after, "A")?, after.gaps()?.len()), ("D:2".into(), 0));
    assert!(after.node(class_id("C"))?.is_none());
    assert_eq!(after.names()?, ["A", "B", "D", "run"]);
    assert_eq!(after.users(Key::of("B"), &[])?.len(), 2);
    assert_eq!(after.users(Key::of("B"), &[Key::of("A"), Key::of("Z")])?[0].path, "D");
    Ok(())
}

#[test]
fn writing_the_same_again_makes_no_generation() -> Result<()> {
    let index = Index::of(&[class("A", &["A"])])?;
    let mut touched = class("A", &["A"]);
    touched.stamp.modified = 7;
    assert_eq!(index.amend(&["absent"], &[touched])?, Generation(1));
    assert_eq!(index.store.snapshot()?.stamps("A")?[0].1.modified, 7);
    Ok(())
}

#[test]
fn the_smallest_path_gives_a_library_symbol() -> Result<()> {
    let id = NodeId::library("List");
    let user = |name, kind| {
        let mut file = class(name, &[]);
        file.code.library_nodes.push(symbol(id, "List", Symbol::new(kind, "List")));
        file
    };
    let index = Index::of(&[user("B", SymbolKind::Class), user("A", SymbolKind::Interface), class("list", &[])])?;
    let snapshot = index.store.snapshot()?;
    let node = snapshot.node(id)?.unwrap();
    assert_eq!((node.symbol().unwrap().kind, node.file()), (SymbolKind::Interface, None));
    let named = snapshot.nodes(Select::Name("LIST"))?;
    assert_eq!(named.iter().map(|node| node.id).collect::<Vec<_>>(), [class_id("list"), id]);
    assert_eq!(named[0].file().unwrap().path, "list");
    Ok(())
}

#[test]
fn nodes_are_selected_by_their_attributes() -> Result<()> {
    let mut service = class("A", &[]);
    let symbol = service.code.nodes[0].symbol_mut().unwrap();
    (symbol.role, symbol.annotations) = (Role::Service, vec!["Service".into()]);
    let snapshot = Index::of(&[service, class("B", &[])])?.store.snapshot()?;
    let fqns = |select| Ok(snapshot.nodes(select)?.iter().map(|node| node.fqn.clone()).collect());
    let check = |found: Result<Vec<String>>, expected: &[&str]| assert_eq!(found.unwrap(), expected);
    check(fqns(Select::Role(Role::Service)), &["A"]);
    check(fqns(Select::Annotation("Service")), &["A"]);
    check(fqns(Select::SymbolKind(SymbolKind::Method)), &["A#run()", "B#run()"]);
    assert!(snapshot.files_with(Select::Role(Role::Entity))?.is_empty());
    Ok(())
}
