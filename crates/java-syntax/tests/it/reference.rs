//! The declarations and calls that an independent parser, `tree-sitter-java-orchard`, finds.

use crate::tree::Landmark;

/// In source order; `None` if that parser finds an error.
pub(crate) fn landmarks(text: &str) -> Option<Vec<Landmark>> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into()).expect("the grammar fits the library");
    let tree = parser.parse(text, None).filter(|tree| !tree.root_node().has_error())?;
    let (mut found, mut pending) = (Vec::new(), vec![(tree.root_node(), "")]);
    let mut cursor = tree.walk();
    while let Some((node, parent)) = pending.pop() {
        pending.extend(node.named_children(&mut cursor).map(|child| (child, node.kind())));
        let kind = match (node.kind(), parent) {
            ("class_declaration", _) => "class",
            ("interface_declaration", _) => "interface",
            ("enum_declaration", _) => "enum",
            ("record_declaration", _) => "record",
            ("annotation_type_declaration", _) => "annotation",
            ("enum_constant", _) => "constant",
            ("method_declaration" | "annotation_type_element_declaration", _) => "method",
            ("constructor_declaration", _) => "constructor",
            ("compact_constructor_declaration", _) => "compactconstructor",
            ("variable_declarator", "field_declaration" | "constant_declaration" | "top-level variables") => "field",
            ("method_invocation", _) => "call",
            ("class_body", "object_creation_expression" | "enum_constant") => {
                found.push(("anonymous".into(), String::new(), node.start_byte() as u32));
                continue;
            }
            // That grammar reads a compact source file's fields as locals.
            ("local_variable_declaration", "program") => {
                let first_child = pending.len() - node.named_child_count();
                pending[first_child..].iter_mut().for_each(|(_, parent)| *parent = "top-level variables");
                continue;
            }
            _ => continue,
        };
        let name = node.child_by_field_name("name")?;
        found.push((kind.into(), text[name.byte_range()].into(), name.start_byte() as u32));
    }
    found.sort_by_key(|&(_, _, at)| at);
    Some(found)
}
