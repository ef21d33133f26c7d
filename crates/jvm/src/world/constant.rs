//! Folds constant expressions (15.29), following names across files.

use seamline_jvm_decl::{Constant, Primitive};
use seamline_model::facts::Value;
use seamline_model::{Key, Modifiers};

use super::{TypeScope, World};
use crate::ty::{ClassId, FieldId, Ty};

/// The longest constant that a class file can hold.
const MAX_TEXT: usize = u16::MAX as usize;

/// A value, and whether `+` adds it as an integer rather than joining it as text.
type Folded = (Value, bool);

impl World<'_> {
    /// The value of a literal, a name or a sum that is written in `class`.
    pub(crate) fn constant(&self, constant: &Constant, class: ClassId) -> Value {
        self.fold(constant, class, &mut Vec::new()).map_or_else(unknown, |(value, _)| value)
    }

    pub(crate) fn field_value(&self, field: FieldId) -> Option<Value> {
        self.field(field).constant.as_ref()?;
        self.fold_field(field, &mut Vec::new()).map(|(value, _)| value)
    }

    /// Absent where the expression reaches a cycle, which is so wherever the folding began.
    fn fold(&self, constant: &Constant, class: ClassId, open: &mut Vec<FieldId>) -> Option<Folded> {
        let text = |text: String| Some((Value::Text(text), false));
        match constant {
            Constant::String(value) => text(value.to_string()),
            Constant::Printed(value) => text(value.to_string()),
            Constant::Char(unit) => text(String::from_utf16_lossy(&[*unit])),
            Constant::Integer(value) => Some((Value::Text(value.to_string()), true)),
            Constant::Name(name) => match self.constant_field(name, class) {
                Some(field) if self.field(field).is_enum_constant => {
                    Some((Value::EnumConstant(self.field(field).name.clone()), false))
                }
                Some(field) if self.field(field).constant.is_some() => self.fold_field(field, open),
                _ => Some((Value::Unknown(name.clone()), false)),
            },
            Constant::Sum(terms) => {
                let mut terms = terms.iter().map(|term| self.fold(term, class, open));
                let first = terms.next()??;
                terms.try_fold(first, |sum, term| Some(add(sum, term?)))
            }
            Constant::Class(_) | Constant::Annotation(_) | Constant::List(_) | Constant::Other => {
                Some((unknown(), false))
            }
        }
    }

    fn fold_field(&self, field: FieldId, open: &mut Vec<FieldId>) -> Option<Folded> {
        let cell = &self[field.class].field_cells(field.index).value;
        if cell.get().is_none() {
            if open.contains(&field) {
                return None;
            }
            open.push(field);
            let constant = self.field(field).constant.as_ref();
            let folded = constant.and_then(|constant| self.fold(constant, field.class, open));
            open.pop();
            let is_char = *self.field_type(field) == Ty::Primitive(Primitive::Char);
            cell.get_or_init(|| folded.map(|folded| Box::new(if is_char { as_char(folded) } else { folded })));
        }
        cell.get()?.as_deref().cloned()
    }

    fn constant_field(&self, name: &str, class: ClassId) -> Option<FieldId> {
        if let Some((owner, name)) = name.rsplit_once('.') {
            return self.field_named(self.class_named(owner, &TypeScope::body(class))?, Key::of(name));
        }
        let key = Key::of(name);
        self.enclosing(class)
            .find_map(|class| self.field_named(class.id, key))
            .or_else(|| self.imported_field(class, key))
            .or_else(|| self.top_level_field(self[class].file()?, name))
    }

    /// The field that a static import of `class`'s file brings in.
    pub(crate) fn imported_field(&self, class: ClassId, name: Key) -> Option<FieldId> {
        let user = &self[class];
        self.static_imports(user.file()?, name).filter_map(|import| self.field_named(import.class, name)).find(
            |field| {
                let modifiers = self.field(*field).modifiers;
                let is_near =
                    self[field.class].package_key == user.package_key && !modifiers.contains(Modifiers::PRIVATE);
                modifiers.contains(Modifiers::STATIC) && (modifiers.contains(Modifiers::PUBLIC) || is_near)
            },
        )
    }
}

fn unknown() -> Value {
    Value::Unknown("?".into())
}

fn as_char(folded: Folded) -> Folded {
    match &folded {
        (Value::Text(digits), true) => {
            (digits.parse().map_or_else(|_| unknown(), |unit| Value::Text(String::from_utf16_lossy(&[unit]))), false)
        }
        _ => folded,
    }
}

fn add((left, left_is_integer): Folded, (right, right_is_integer): Folded) -> Folded {
    if let (Value::Text(left), Value::Text(right), true) = (&left, &right, left_is_integer && right_is_integer)
        && let (Ok(left), Ok(right)) = (left.parse::<i64>(), right.parse::<i64>())
    {
        return (Value::Text(left.wrapping_add(right).to_string()), true);
    }
    let pieces = |value| if let Value::Partial(parts) = value { parts } else { vec![value] };
    let mut parts = pieces(left);
    for part in pieces(right) {
        match (parts.last_mut(), part) {
            (Some(Value::Text(text)), Value::Text(more)) => text.push_str(&more),
            (_, part) => parts.push(part),
        }
    }
    let length: usize = parts.iter().map(|part| if let Value::Text(text) = part { text.len() } else { 256 }).sum();
    let value = match &parts[..] {
        _ if length > MAX_TEXT => unknown(),
        [_] => parts.swap_remove(0),
        _ => Value::Partial(parts),
    };
    (value, false)
}
