//! The calls in compiled Kotlin, from the output of `javap -p -v`, with the compiler's own detours taken out.

use std::collections::BTreeMap;

#[derive(Default)]
struct Class {
    source_file: String,
    supertypes: Vec<String>,
    is_enum: bool,
    methods: Vec<Method>,
}

#[derive(Default)]
struct Method {
    name: String,
    descriptor: String,
    is_bridge: bool,
    is_inline: bool,
    /// The offset of each call, and its `owner.name:descriptor`.
    calls: Vec<(u32, String)>,
    /// The first offset of each line.
    lines: Vec<(u32, u32)>,
}

/// A function as its source declares it.
pub(super) struct Callee {
    /// Dotted.
    pub owner: String,
    pub name: String,
    /// Erased simple names.
    pub params: Vec<String>,
}

pub(super) struct Call<'c> {
    /// With slashes.
    pub package: &'c str,
    pub source_file: &'c str,
    pub line: u32,
    pub callee: Callee,
}

/// By binary name.
pub(super) struct Classes(BTreeMap<String, Class>);

impl Classes {
    pub(super) fn parse(listing: &str) -> Self {
        Self(listing.split("Classfile ").skip(1).filter_map(parse_class).collect())
    }

    pub(super) fn inline_functions(&self) -> impl Iterator<Item = Callee> {
        let methods = self.0.iter().flat_map(|(owner, class)| class.methods.iter().map(move |method| (owner, method)));
        methods.filter(|(_, it)| it.is_inline).filter_map(|(owner, it)| self.declared(owner, &it.name, &it.descriptor))
    }

    /// Those whose callee is a member of a named class of this jar.
    pub(super) fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.0.iter().flat_map(move |(name, class)| {
            let package = name.rsplit_once('/').map_or("", |(package, _)| package);
            let written = class.methods.iter().filter(|it| !it.is_bridge && !it.name.starts_with("access$"));
            written.flat_map(move |method| {
                method.calls.iter().filter_map(move |(offset, target)| {
                    let (_, line) = *method.lines.iter().filter(|(start, _)| start <= offset).max()?;
                    let (member, descriptor) = target.split_once(':')?;
                    let (owner, member) = member.rsplit_once('.').unwrap_or((name, member));
                    let callee = self.declared(owner, member.trim_matches('"'), descriptor)?;
                    Some(Call { package, source_file: &class.source_file, line, callee })
                })
            })
        })
    }

    /// Follows a call through `$default`, `access$` and `DefaultImpls`, and up to the class that declares it.
    fn declared(&self, owner: &str, name: &str, descriptor: &str) -> Option<Callee> {
        let (mut owner, params) = (owner, parameters(descriptor));
        let mut takes_instance = false;
        if let Some(interface) = owner.strip_suffix("$DefaultImpls") {
            (owner, takes_instance) = (interface, true);
        }
        let has_marker = params.last().is_some_and(|last| last == "DefaultConstructorMarker");
        let plain = name.strip_prefix("access$").unwrap_or(name);
        let plain = plain.strip_suffix("$default").unwrap_or(plain);
        // The masks of defaults follow the parameters, and a static detour takes the instance before them.
        let extras = if has_marker {
            1..4
        } else if name.ends_with("$default") {
            2..4
        } else {
            0..1
        };
        takes_instance |= plain != name;
        let mut lists = extras
            .filter_map(|extra| params.get(..params.len().checked_sub(extra)?))
            .flat_map(|list| list.get(1..).filter(|_| takes_instance).into_iter().chain([list]));
        let (owner, mut params) = lists.find_map(|list| Some((self.declaring(owner, plain, list)?, list.to_vec())))?;
        if owner.split('$').skip(1).any(|part| part.starts_with(|c: char| !c.is_uppercase())) {
            return None;
        }
        params.pop_if(|last| last == "Continuation");
        if plain == "<init>" && self.0[owner].is_enum {
            params.drain(..params.len().min(2));
        }
        // An `internal` member ends in its module's name, and one with a value class in a hash.
        let name = plain.get(1..)?.find(['$', '-']).map_or(plain, |at| &plain[..=at]);
        Some(Callee { owner: owner.replace(['/', '$'], "."), name: name.to_owned(), params })
    }

    fn declaring<'c>(&'c self, owner: &str, name: &str, params: &[String]) -> Option<&'c str> {
        let (owner, class) = self.0.get_key_value(owner)?;
        // A class gets a stub without lines for each body that it inherits from an interface.
        let is_stub = |method: &Method| matches!(&method.calls[..], [(_, only)] if only.contains(&format!("$DefaultImpls.{name}:")));
        let declares =
            |it: &Method| it.name == name && !it.is_bridge && !is_stub(it) && parameters(&it.descriptor) == params;
        if class.methods.iter().any(declares) {
            return Some(owner);
        }
        class.supertypes.iter().filter(|_| name != "<init>").find_map(|above| self.declaring(above, name, params))
    }
}

fn parse_class(text: &str) -> Option<(String, Class)> {
    let after = |key: &str| text.lines().find_map(|line| line.trim_start().strip_prefix(key));
    let name = after("this_class:")?.split("// ").nth(1)?.trim_matches('"').to_owned();
    let header = text.lines().find(|line| {
        !line.starts_with(' ') && (line.contains("class ") || line.contains("interface ")) && !line.contains(".class")
    })?;
    let mut depth = 0;
    let outside_angles = header.chars().filter(|c| {
        depth += i32::from(*c == '<') - i32::from(*c == '>');
        depth == 0 && *c != '>'
    });
    let words = outside_angles.collect::<String>().replace('.', "/");
    let mut class = Class {
        source_file: after("SourceFile: ")?.trim_matches('"').to_owned(),
        supertypes: words
            .split([' ', ','])
            .filter(|word| word.contains('/') && *word != name)
            .map(str::to_owned)
            .collect(),
        is_enum: header.contains("extends java.lang.Enum"),
        methods: Vec::new(),
    };
    let mut member = "";
    for line in text.split_once("\n{\n")?.1.lines().take_while(|line| *line != "}") {
        let trimmed = line.trim_start();
        if line.len() - trimmed.len() == 2 {
            member = trimmed;
        } else if let Some(descriptor) = trimmed.strip_prefix("descriptor: ") {
            let written = member.split('(').next()?.rsplit(' ').next()?;
            let name = if written.replace('.', "/") == name { "<init>" } else { written }.to_owned();
            class.methods.push(Method { name, descriptor: descriptor.to_owned(), ..Method::default() });
        } else if let Some(method) = class.methods.last_mut() {
            read_method_line(method, trimmed);
        }
    }
    class.methods.retain(|method| method.descriptor.starts_with('('));
    Some((name, class))
}

fn read_method_line(method: &mut Method, line: &str) -> Option<()> {
    method.is_bridge |= line.starts_with("flags:") && line.contains("ACC_BRIDGE");
    let marked = line.split_whitespace().find_map(|word| word.strip_prefix("$i$f$"));
    method.is_inline |= marked.is_some_and(|name| name == method.name);
    let (left, right) = line.split_once(": ")?;
    if let Some(number) = left.strip_prefix("line ") {
        method.lines.push((right.parse().ok()?, number.parse().ok()?));
    } else if right.starts_with("invoke") {
        method.calls.push((left.parse().ok()?, right.split_once("Method ")?.1.to_owned()));
    }
    Some(())
}

/// `["int", "String[]"]` for `(I[Ljava/lang/String;)V`.
fn parameters(descriptor: &str) -> Vec<String> {
    const PRIMITIVES: [&str; 8] = ["Zboolean", "Bbyte", "Sshort", "Cchar", "Iint", "Jlong", "Ffloat", "Ddouble"];
    let mut rest = descriptor.trim_start_matches('(').split(')').next().unwrap_or_default();
    let mut params = Vec::new();
    while !rest.is_empty() {
        let element = rest.trim_start_matches('[');
        let brackets = "[]".repeat(rest.len() - element.len());
        let (name, after) = match PRIMITIVES.iter().find(|it| element.starts_with(&it[..1])) {
            Some(primitive) => (&primitive[1..], &element[1..]),
            None => element.split_once(';').unwrap_or((element, "")),
        };
        params.push(format!("{}{brackets}", name.rsplit(['/', '$']).next().unwrap_or(name)));
        rest = after;
    }
    params
}
