//! What holds for any input at all. The fuzz target checks this too.

use bumpalo::Bump;
use seamline_java_syntax::ast::{Member, TypeDecl};
use seamline_java_syntax::{Mode, parse};

pub(crate) fn check(text: &str) {
    assert_eq!(outline(text, Mode::Full), outline(text, Mode::Declarations), "the modes differ on:\n{text}");
}

fn outline(text: &str, mode: Mode) -> Vec<String> {
    let arena = Bump::new();
    let unit = parse(&arena, text, mode);
    let mut end = 0;
    for unread in &unit.unread {
        let range = unread.span.start as usize..unread.span.end as usize;
        assert!(end <= range.start && text.get(range.clone()).is_some(), "{unread:?} is out of place in:\n{text}");
        end = range.end;
    }
    let mut lines = vec![format!("{:?} {:?}", unit.package, unit.imports)];
    for decl in unit.types {
        outline_type(decl, &mut lines);
    }
    lines
}

fn outline_type(decl: &TypeDecl, lines: &mut Vec<String>) {
    lines.push(format!("{:?} {:?} {:?} {} {{", decl.kind, decl.name, decl.span, decl.components.len()));
    for member in decl.members {
        match member {
            Member::EnumConstant(constant) => lines.push(format!("{:?} {:?}", constant.name, constant.span)),
            Member::Field(fields) => {
                lines.extend(fields.declarators.iter().map(|field| format!("{:?} {:?}", field.name, fields.span)));
            }
            Member::Method(method) => {
                let body = method.body.map(|body| body.span);
                lines.push(format!("{:?} {:?} {} {body:?}", method.name, method.span, method.params.len()));
            }
            Member::Initializer { body, .. } => lines.push(format!("{:?}", body.span)),
            Member::Type(nested) => outline_type(nested, lines),
        }
    }
    lines.push("}".into());
}
