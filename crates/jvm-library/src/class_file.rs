//! Cuts a class file down to a stub, or to a module's exports.

mod format;

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use seamline_jvm_decl::CONSTRUCTOR;

use self::format::{Attributes, ClassFile, Cursor, Member, Pool, Result};
use crate::signature;
use crate::stub::{Field, Method, Module, Stub, access};

#[derive(Debug, thiserror::Error)]
#[error("not a valid class file: {0}")]
pub struct ClassFileError(pub(crate) String);

pub(crate) enum Content {
    Class(Stub),
    Module(Module),
    /// A local or anonymous class, which no source can name.
    Unnameable,
}

/// A row of the `InnerClasses` attribute (JVMS 4.7.6).
struct InnerClass<'a> {
    class: Cow<'a, str>,
    outer: Option<Cow<'a, str>>,
    simple_name: Option<Cow<'a, str>>,
    access: u16,
}

pub(crate) fn read(bytes: &[u8]) -> Result<Content> {
    let class = ClassFile::read(bytes)?;
    let pool = &class.pool;
    if let Some(content) = class.attributes.get("Module") {
        return module(pool, content).map(Content::Module);
    }
    let inner_classes = class.attributes.list("InnerClasses", |input| {
        Ok(InnerClass {
            class: pool.text(input.u16()?)?,
            outer: pool.optional_text(input.u16()?)?,
            simple_name: pool.optional_text(input.u16()?)?,
            access: input.u16()?,
        })
    })?;
    let own_entry = inner_classes.iter().find(|entry| entry.class == class.name);
    if own_entry.is_some_and(|entry| entry.outer.is_none()) {
        return Ok(Content::Unnameable);
    }

    // A member class's own flags cannot say `static`, `protected` or `private`.
    let flags = own_entry.map_or(class.access, |entry| entry.access);
    let has_outer_instance = own_entry.is_some() && flags & (access::STATIC | access::INTERFACE) == 0;
    let reader = Reader { pool, nesting: Nesting::new(&inner_classes), has_outer_instance };
    let superclass = class.superclass.as_deref().unwrap_or("java/lang/Object");
    let supertypes = [superclass].into_iter().chain(class.interfaces.iter().map(|name| &**name));
    let erased: String = supertypes.flat_map(|name| ["L", name, ";"]).collect();
    let components = class.attributes.list("Record", |input| pool.member(access::PRIVATE | access::FINAL, input))?;
    let fields = components.iter().chain(class.fields.iter().filter(|field| is_visible(field)));
    let methods = (class.methods.iter())
        .filter(|method| is_visible(method) && method.access & access::BRIDGE == 0 && method.name != "<clinit>");
    let member_types = (inner_classes.iter())
        .filter(|entry| entry.outer.as_ref() == Some(&class.name) && entry.access & HIDDEN == 0)
        .filter_map(|entry| entry.simple_name.as_deref().map(str::to_owned));
    Ok(Content::Class(Stub {
        name: reader.nesting.spell(&class.name),
        access: flags,
        is_record: class.attributes.get("Record").is_some(),
        is_sealed: class.attributes.get("PermittedSubclasses").is_some() && flags & access::ENUM == 0,
        signature: reader.signature(&class.attributes, &erased)?,
        member_types: member_types.collect(),
        fields: fields.map(|member| reader.field(member)).collect::<Result<_>>()?,
        methods: methods.map(|member| reader.method(member)).collect::<Result<_>>()?,
    }))
}

const HIDDEN: u16 = access::PRIVATE | access::SYNTHETIC;

fn is_visible(member: &Member) -> bool {
    member.access & HIDDEN == 0 && member.attributes.get("Synthetic").is_none()
}

/// JVMS 4.7.25.
fn module(pool: &Pool, mut input: Cursor) -> Result<Module> {
    let (name, _flags, _version) = (pool.text(input.u16()?)?.into_owned(), input.u16()?, input.u16()?);
    let requires = input.list(|input| {
        let (name, flags, _version) = (pool.text(input.u16()?)?, input.u16()?, input.u16()?);
        Ok((flags & access::TRANSITIVE != 0).then(|| name.into_owned()))
    })?;
    let exports = input.list(|input| {
        let (package, _flags, only_to) = (pool.text(input.u16()?)?, input.u16()?, input.list(Cursor::u16)?);
        Ok(only_to.is_empty().then(|| package.replace('/', ".")))
    })?;
    let exports = exports.into_iter().flatten().collect();
    Ok(Module { name, exports, requires_transitive: requires.into_iter().flatten().collect() })
}

struct Reader<'a> {
    pool: &'a Pool<'a>,
    nesting: Nesting<'a>,
    has_outer_instance: bool,
}

impl Reader<'_> {
    /// The generic signature if there is one.
    fn signature(&self, attributes: &Attributes, erased: &str) -> Result<String> {
        let generic = attributes.get("Signature").map(|mut input| self.pool.text(input.u16()?)).transpose()?;
        Ok(self.nesting.respell(generic.as_deref().unwrap_or(erased)))
    }

    fn field(&self, member: &Member) -> Result<Field> {
        let constant = member.attributes.get("ConstantValue").filter(|_| member.access & access::FINAL != 0);
        Ok(Field {
            name: member.name.to_string(),
            access: member.access,
            signature: self.signature(&member.attributes, &member.descriptor)?,
            value: constant.map(|mut input| self.pool.value(input.u16()?)).transpose()?,
        })
    }

    fn method(&self, member: &Member) -> Result<Method> {
        let mut text = self.signature(&member.attributes, &member.descriptor)?;
        // A descriptor lists the outer instance. Whether a signature does is up to the compiler (JVMS 4.7.9.1).
        let arity = |text| signature::method(text).map(|parsed| parsed.params.len());
        if self.has_outer_instance
            && member.name == CONSTRUCTOR
            && arity(&text) == arity(&member.descriptor)
            && let Some(outer) = signature::first_parameter(&text)
        {
            text.replace_range(outer, "");
        }
        // A signature lists what is thrown only if some of it is generic.
        if !text.contains('^') {
            for exception in member.attributes.list("Exceptions", |input| self.pool.text(input.u16()?))? {
                text.extend(["^L", &self.nesting.spell(&exception), ";"]);
            }
        }
        Ok(Method { name: member.name.to_string(), access: member.access, signature: text })
    }
}

/// The enclosing class of each member class that a class file mentions. Only this tells the member `Map$Entry`
/// from the top-level class `$Gson$Types`.
struct Nesting<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Nesting<'a> {
    fn new(entries: &'a [InnerClass]) -> Self {
        let members = entries.iter().filter_map(|entry| {
            let (inner, outer) = (&*entry.class, entry.outer.as_deref()?);
            inner.strip_prefix(outer)?.starts_with('$').then_some((inner, outer))
        });
        Self(members.collect())
    }

    /// `java/util/Map$Entry` as `java/util/Map.Entry`.
    fn spell(&self, binary_name: &str) -> String {
        let mut name = binary_name.to_owned();
        let mut class = binary_name;
        while let Some(outer) = self.0.get(class) {
            name.replace_range(outer.len()..=outer.len(), ".");
            class = outer;
        }
        name
    }

    /// A signature with each class name respelled.
    fn respell(&self, text: &str) -> String {
        const ENDS_NAME: [char; 4] = [';', '<', '.', ':'];
        if !text.contains('$') {
            return text.to_owned();
        }
        let mut respelled = String::with_capacity(text.len());
        for piece in text.split_inclusive(ENDS_NAME) {
            let tagged = piece.trim_start_matches(|c| "()[^>+-*BCDFIJSZ".contains(c));
            match tagged.strip_prefix('L').and_then(|rest| rest.strip_suffix(ENDS_NAME)) {
                Some(name) => {
                    let start = piece.len() - tagged.len() + 1;
                    respelled.extend([&piece[..start], &self.spell(name), &piece[start + name.len()..]]);
                }
                None => respelled.push_str(piece),
            }
        }
        respelled
    }
}
