//! The libraries that implement an interface marked `@Mapper`.

use seamline_model::Role;

use super::{LIFECYCLE, Meaning, Row, annotation, supertype};

const MAPPER: &[Meaning] = &[Meaning::Role(Role::Mapper)];

pub(super) const ROWS: &[Row] = &[
    annotation("org.mapstruct", &["Mapper"], MAPPER),
    annotation("org.mapstruct", &["AfterMapping", "BeforeMapping"], &[LIFECYCLE]),
    annotation("org.apache.ibatis.annotations", &["Mapper"], MAPPER),
    supertype("com.baomidou.mybatisplus.core.mapper", &["BaseMapper"], MAPPER),
];
