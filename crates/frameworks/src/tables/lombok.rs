//! What Lombok's annotations suggest about a class. Its generated members are among the facts already.

use seamline_model::Role;

use super::{Meaning, Row, annotation};

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("lombok", &["Builder", "Data", "EqualsAndHashCode", "Getter", "Setter", "ToString", "Value"],
        &[Meaning::Role(Role::Dto)]),
    annotation("lombok", &["AllArgsConstructor", "Data", "RequiredArgsConstructor", "Value"],
        &[Meaning::GeneratesConstructor]),
];
