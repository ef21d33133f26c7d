//! Declares what Lombok would generate. `@Delegate` and `@ExtensionMethod` need resolved types, and are left out.

mod accessors;
mod annotations;
mod builder;
mod config;
mod constructors;
mod field_names;
mod loggers;
mod modifiers;
mod naming;
mod object_methods;
mod singular;
mod super_builder;

use seamline_java_syntax::ast;
use seamline_model::Modifiers;

pub use config::LombokConfig;
use naming::Naming;

use crate::{AnnotationUse, FieldDecl, Import, MethodDecl, TypeDecl};

const DATA: &str = "lombok.Data";
const VALUE: &str = "lombok.Value";

/// Applies Lombok to a type and to its member types. `members` is the syntax that `decl` was lowered from.
pub(crate) fn expand(decl: &mut TypeDecl, members: &[ast::Member], imports: &[Import], config: &LombokConfig) {
    let applies_everywhere = config.default_private == Some(true) || config.default_final == Some(true);
    if applies_everywhere || imports.iter().any(|import| is_lombok(&import.path)) || names_lombok(decl) {
        Lombok { imports, config }.expand(decl, members, &Naming::configured(config));
    }
}

fn is_lombok(name: &str) -> bool {
    name.strip_prefix("lombok").is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether an annotation in the type is Lombok's by its qualified name.
fn names_lombok(decl: &mut TypeDecl) -> bool {
    let on_fields = decl.fields.iter().flat_map(|field| &field.annotations);
    let on_methods = decl.methods.iter().flat_map(|method| &method.annotations);
    let here = decl.annotations.iter().chain(on_fields).chain(on_methods).any(|used| is_lombok(&used.name));
    here || decl.member_types_mut().any(names_lombok)
}

/// Lombok, as one file sees it.
struct Lombok<'a> {
    imports: &'a [Import],
    config: &'a LombokConfig,
}

/// What the generators read of a type, apart from the declaration that they add to.
struct Source {
    annotations: Vec<AnnotationUse>,
    fields: Vec<Field>,
    naming: Naming,
}

/// A written field.
struct Field {
    decl: FieldDecl,
    /// `@Builder.Default` moves the initializer away from the field.
    is_initialized: bool,
    naming: Naming,
}

impl Field {
    /// Whether an annotation on the type covers this field.
    fn is_property(&self) -> bool {
        !self.decl.is_static() && !self.decl.name.starts_with('$')
    }

    fn is_final(&self) -> bool {
        self.decl.modifiers.contains(Modifiers::FINAL)
    }

    /// Whether a constructor can give it a value.
    fn is_assignable(&self) -> bool {
        self.is_property() && !(self.is_final() && self.is_initialized)
    }
}

impl Lombok<'_> {
    fn expand(&self, decl: &mut TypeDecl, members: &[ast::Member], outer: &Naming) {
        let naming = self.naming(&decl.annotations, outer);
        let nested = members.iter().filter_map(|member| match member {
            ast::Member::Type(syntax) => Some(syntax.members),
            _ => None,
        });
        for (member_type, members) in decl.member_types_mut().zip(nested) {
            self.expand(member_type, members, &naming);
        }

        self.adjust_modifiers(decl);
        let source =
            Source { annotations: decl.annotations.clone(), fields: self.fields(decl, members, &naming), naming };
        // Builders come first, since `@Data` and `@Value` yield to their constructors.
        self.add_builders(decl, &source);
        self.add_super_builder(decl, &source);
        self.add_constructors(decl, &source);
        self.add_accessors(decl, &source);
        self.add_object_methods(decl);
        self.add_field_names(decl, &source);
        self.add_logger(decl);
    }

    fn fields(&self, decl: &TypeDecl, members: &[ast::Member], naming: &Naming) -> Vec<Field> {
        let declarators = members.iter().flat_map(|member| match member {
            ast::Member::Field(variables) => variables.declarators,
            _ => &[],
        });
        let mut declarators = declarators.peekable();
        let field = |field: &FieldDecl| {
            // Record components and enum constants have no declarator.
            let declarator = declarators.next_if(|declarator| declarator.name.text == field.name);
            let has_initializer = declarator.is_some_and(|declarator| declarator.init.is_some());
            Field {
                decl: field.clone(),
                is_initialized: has_initializer && !self.has(&field.annotations, builder::DEFAULT),
                naming: self.naming(&field.annotations, naming),
            }
        };
        decl.fields.iter().map(field).collect()
    }

    /// The methods and constructors that can keep Lombok from generating its own.
    fn rivals<'d>(&self, decl: &'d TypeDecl) -> impl Iterator<Item = &'d MethodDecl> {
        decl.methods.iter().filter(|method| !self.has(&method.annotations, "lombok.experimental.Tolerate"))
    }

    /// Lombok ignores case and parameter types when it looks for a method that exists already.
    fn has_method(&self, decl: &TypeDecl, name: &str, arity: usize) -> bool {
        self.rivals(decl).any(|method| {
            let takes_any = method.modifiers.contains(Modifiers::VARARGS) && arity + 1 >= method.params.len();
            method.name.eq_ignore_ascii_case(name) && (takes_any || method.params.len() == arity)
        })
    }

    /// Adds a method unless one of that name and arity exists.
    fn offer(&self, decl: &mut TypeDecl, method: MethodDecl) {
        if !self.has_method(decl, &method.name, method.params.len()) {
            decl.offer_method(method);
        }
    }
}
