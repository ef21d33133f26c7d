//! The annotations that declare a `log` field.

use seamline_model::Modifiers;

use super::Lombok;
use crate::{FieldDecl, Segment, TypeDecl, TypeRef};

/// The annotation, and the package and name of its logger's type.
const LOGGERS: &[(&str, &str, &str)] = &[
    ("lombok.extern.slf4j.Slf4j", "org.slf4j", "Logger"),
    ("lombok.extern.slf4j.XSlf4j", "org.slf4j.ext", "XLogger"),
    ("lombok.extern.java.Log", "java.util.logging", "Logger"),
    ("lombok.extern.log4j.Log4j", "org.apache.log4j", "Logger"),
    ("lombok.extern.log4j.Log4j2", "org.apache.logging.log4j", "Logger"),
    ("lombok.extern.apachecommons.CommonsLog", "org.apache.commons.logging", "Log"),
    ("lombok.extern.jbosslog.JBossLog", "org.jboss.logging", "Logger"),
    ("lombok.extern.flogger.Flogger", "com.google.common.flogger", "FluentLogger"),
];

impl Lombok<'_> {
    pub(super) fn add_logger(&self, decl: &mut TypeDecl) {
        let known = LOGGERS.iter().find(|(annotation, ..)| self.has(&decl.annotations, annotation));
        let known = known.map(|(_, package, name)| TypeRef::qualified(package, name, []));
        let Some(ty) = known.or_else(|| self.custom_logger(decl)) else { return };
        let mut modifiers = Modifiers::PRIVATE | Modifiers::FINAL;
        modifiers.set(Modifiers::STATIC, self.config.log_field_is_static != Some(false));
        let name = self.config.log_field_name.as_deref().unwrap_or("log");
        decl.offer_field(FieldDecl::generated(name, modifiers, ty, decl.extent));
    }

    /// The setting reads `a.Logger a.Factory.create(TYPE)`, or `a.Logger.create(TYPE)` where one type is both.
    fn custom_logger(&self, decl: &TypeDecl) -> Option<TypeRef> {
        self.find(&decl.annotations, "lombok.CustomLog")?;
        let (factory, _) = self.config.custom_log.as_ref()?.split_once('(')?;
        let (name, _) = factory.split_once(' ').or_else(|| factory.rsplit_once('.'))?;
        Some(TypeRef::Named(name.split('.').map(|part| Segment { name: part.into(), args: Box::new([]) }).collect()))
    }
}
