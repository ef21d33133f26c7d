//! Builds the declarations that no source text spells out, and adds them to a type.

use std::sync::Arc;

use seamline_model::{Extent, Modifiers, SymbolKind};

use crate::{CONSTRUCTOR, FieldDecl, MemberTypes, MethodDecl, ParamDecl, Primitive, TypeDecl, TypeRef};

pub(crate) const ACCESS: Modifiers = Modifiers::PUBLIC.union(Modifiers::PROTECTED).union(Modifiers::PRIVATE);

impl TypeDecl {
    /// A type without members, with the supertype that its kind implies.
    pub(crate) fn empty(name: &str, kind: SymbolKind, modifiers: Modifiers, extent: Extent) -> Self {
        let superclass = match kind {
            SymbolKind::Enum => Some(TypeRef::qualified("java.lang", "Enum", [TypeRef::named(name, [])])),
            SymbolKind::Record => Some(TypeRef::java_lang("Record")),
            _ => None,
        };
        let interfaces = match kind {
            SymbolKind::Annotation => vec![TypeRef::qualified("java.lang.annotation", "Annotation", [])],
            _ => Vec::new(),
        };
        Self {
            name: name.into(),
            kind,
            modifiers,
            type_params: Vec::new(),
            superclass,
            interfaces,
            fields: Vec::new(),
            methods: Vec::new(),
            member_types: MemberTypes::Source(Vec::new()),
            annotations: Vec::new(),
            extent,
            kotlin: None,
        }
    }

    pub(crate) fn own_type(&self) -> TypeRef {
        TypeRef::applied(&self.name, &self.type_params)
    }

    /// Adds a generated method, unless the type has one with that signature.
    pub(crate) fn offer_method(&mut self, method: MethodDecl) {
        if !self.methods.iter().any(|existing| existing.has_signature_of(&method)) {
            // Doubling would leave most classes, which gain one constructor, with twice the room that they need.
            self.methods.reserve_exact(1);
            self.methods.push(method);
        }
    }

    /// Adds a generated field, unless the type has one of that name.
    pub(crate) fn offer_field(&mut self, field: FieldDecl) {
        if !self.fields.iter().any(|existing| existing.name == field.name) {
            self.fields.push(field);
        }
    }

    /// Lets `fill` add to the member type that is named like `fresh`, which is added if there is none.
    pub(crate) fn merge_member_type(&mut self, fresh: Self, fill: impl FnOnce(&mut Self)) {
        let MemberTypes::Source(types) = &mut self.member_types else { return };
        let index = types.iter().position(|member| member.name == fresh.name).unwrap_or_else(|| {
            types.push(Arc::new(Self { modifiers: fresh.modifiers | Modifiers::SYNTHETIC, ..fresh }));
            types.len() - 1
        });
        fill(Arc::make_mut(&mut types[index]));
    }

    /// Nothing shares a member type while it is being lowered, so none is copied.
    pub(crate) fn member_types_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let types = match &mut self.member_types {
            MemberTypes::Source(types) => types.as_mut_slice(),
            MemberTypes::Binary(_) => &mut [],
        };
        types.iter_mut().map(Arc::make_mut)
    }
}

impl MethodDecl {
    pub(crate) fn generated(name: &str, modifiers: Modifiers, returns: TypeRef, origin: Extent) -> Self {
        Self {
            name: name.into(),
            modifiers: modifiers | Modifiers::SYNTHETIC,
            type_params: Vec::new(),
            params: Vec::new(),
            returns,
            throws: Vec::new(),
            annotations: Vec::new(),
            default: None,
            extent: origin,
            kotlin: None,
        }
    }

    pub(crate) fn generated_constructor(modifiers: Modifiers, params: Vec<ParamDecl>, origin: Extent) -> Self {
        Self { params, ..Self::generated(CONSTRUCTOR, modifiers, TypeRef::Void, origin) }
    }

    pub(crate) fn generated_to_string(origin: Extent) -> Self {
        Self::generated("toString", Modifiers::PUBLIC, TypeRef::java_lang("String"), origin)
    }

    pub(crate) fn generated_equals_and_hash_code(origin: Extent) -> [Self; 2] {
        let equals = Self::generated("equals", Modifiers::PUBLIC, TypeRef::BOOLEAN, origin);
        let hash_code = Self::generated("hashCode", Modifiers::PUBLIC, TypeRef::Primitive(Primitive::Int), origin);
        [equals.taking("o", TypeRef::java_lang("Object")), hash_code]
    }

    pub(crate) fn taking(mut self, name: &str, ty: TypeRef) -> Self {
        self.params.push(ParamDecl { name: name.into(), ty, annotations: Vec::new() });
        self
    }

    pub(crate) fn is_constructor(&self) -> bool {
        self.name == CONSTRUCTOR
    }

    fn has_signature_of(&self, other: &Self) -> bool {
        self.name == other.name
            && self.params.len() == other.params.len()
            && self.params.iter().zip(&other.params).all(|(ours, theirs)| ours.ty.erases_like(&theirs.ty))
    }
}

impl FieldDecl {
    pub(crate) fn generated(name: &str, modifiers: Modifiers, ty: TypeRef, origin: Extent) -> Self {
        Self {
            name: name.into(),
            is_enum_constant: false,
            modifiers: modifiers | Modifiers::SYNTHETIC,
            ty,
            constant: None,
            annotations: Vec::new(),
            extent: origin,
        }
    }

    pub(crate) fn is_static(&self) -> bool {
        self.modifiers.contains(Modifiers::STATIC)
    }
}
