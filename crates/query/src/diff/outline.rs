//! The parts of a declaration that can change on their own. All that the diff knows of languages is here.

use rustc_hash::FxHashMap;
use seamline_model::{Extent, Key, Language, LineIndex, Modifiers, Node, Symbol, SymbolKind};

use super::tokens::{Token, arguments_length, hash, split, split_as, within};

pub(crate) struct Source<'t> {
    pub(super) language: Language,
    text: &'t str,
    lines: LineIndex,
    pub(super) tokens: Vec<Token<'t>>,
    /// What each simple name is imported as.
    pub(crate) imports: FxHashMap<&'t str, String>,
}

impl<'t> Source<'t> {
    pub(crate) fn new(language: Language, text: &'t str) -> Self {
        let tokens = split_as(language, text);
        let statements = tokens.split(|token| token.text == ";");
        let import = |statement: &[Token<'t>]| {
            let path = statement.iter().map(|token| token.text).skip(1).skip_while(|word| *word == "static");
            Some((statement.last().filter(|last| last.is_word())?.text, path.collect()))
        };
        let imports = statements.filter(|it| it.first().is_some_and(|first| first.text == "import")).filter_map(import);
        let imports = imports.filter(|_| language == Language::Java).collect();
        Self { language, text, lines: LineIndex::new(text), imports, tokens }
    }

    /// In Python, a statement's indentation is a part of its meaning. This gives the order of their depths, which no
    /// reformatting changes.
    pub(super) fn nesting(&self, tokens: &[Token<'_>]) -> Key {
        let (mut key, mut brackets, mut indents) = (Key::default(), 0, Vec::new());
        for token in tokens.iter().filter(|_| self.language == Language::Python) {
            let before = &self.text[..token.start as usize];
            let line = before.trim_end_matches([' ', '\t']);
            if brackets == 0 && (line.is_empty() || line.ends_with('\n')) && !line.trim_end().ends_with('\\') {
                indents.retain(|&outer| outer < before.len() - line.len());
                indents.push(before.len() - line.len());
                key = key.and(Key(indents.len() as u64));
            }
            brackets += token.nesting();
        }
        key
    }

    pub(crate) fn mentions(&self, extent: Extent, name: &str) -> bool {
        within(&self.tokens, extent).iter().any(|token| token.text == name)
    }

    /// Of the first mention, or else of the extent's start.
    pub(crate) fn line_of(&self, extent: Extent, name: &str) -> u32 {
        let first = within(&self.tokens, extent).iter().find(|token| token.text == name);
        first.map_or(extent.line, |token| self.lines.line(token.start))
    }

    /// Stands for the call whose name is at `byte`: the end of its receiver, and its arguments.
    pub(crate) fn call_at(&self, byte: u32) -> Key {
        let at = self.tokens.partition_point(|token| token.start < byte);
        let (before, after) = (&self.tokens[..at], self.tokens.get(at + 1..).unwrap_or_default());
        let receiver = before.last_chunk::<2>().filter(|[_, last]| last.text == ".");
        hash(receiver.into_iter().flatten().chain(&after[..arguments_length(after)]))
    }
}

/// Layout and comments are in no part, and neither is the symbol's name. A type's members are not in its outline.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Outline {
    pub(crate) modifiers: Modifiers,
    /// A field's type, or a method's type parameters and result.
    pub(crate) result: String,
    /// A method's parameter types, or a type's parameters, components and supertypes.
    pub(crate) header: String,
    pub(crate) throws: Vec<String>,
    /// Sorted. Each name comes with a hash of its arguments, and of the parameter that it is on.
    pub(crate) annotations: Vec<(String, Key)>,
    pub(crate) parameter_names: Key,
    /// A method's statements, a field's initializer, or a type's initializer blocks.
    pub(crate) body: Key,
    pub(crate) has_code: bool,
}

impl Outline {
    /// `inner` are the extents of a type's members, sorted.
    pub(crate) fn new(source: &Source<'_>, node: &Node, symbol: &Symbol, inner: &[Extent]) -> Self {
        let modifiers = symbol.modifiers - Modifiers::SYNTHETIC;
        let mut outline = Self { modifiers, ..Self::default() };
        if source.language != Language::Java {
            return outline.read_plainly(source, node, symbol, inner);
        }
        outline.read_signature(symbol);
        if symbol.modifiers.contains(Modifiers::SYNTHETIC) {
            return outline;
        }
        let tokens = within(&source.tokens, node.extent);
        let (head, rest) = outline.read_head(tokens, symbol);
        let body = match symbol.kind {
            SymbolKind::Method | SymbolKind::Constructor => {
                let thrown = head.iter().skip_while(|token| token.text != "throws").skip(1).copied();
                outline.throws = unqualified(&thrown.collect::<Vec<_>>()).split(", ").map(str::to_owned).collect();
                outline.throws.retain(|name| !name.is_empty());
                rest.to_vec()
            }
            SymbolKind::Field => initializer(tokens, &symbol.name).to_vec(),
            SymbolKind::EnumConstant => rest.to_vec(),
            _ => {
                let name = head.iter().position(|token| token.text == symbol.name).map_or(0, |at| at + 1);
                outline.header = unqualified(&head[name..]);
                let is_members = |token: &Token<'_>| {
                    let next = inner.partition_point(|extent| extent.end_byte <= token.start);
                    inner.get(next).is_some_and(|extent| extent.start_byte <= token.start)
                };
                rest.iter().filter(|token| !matches!(token.text, "," | ";") && !is_members(token)).copied().collect()
            }
        };
        outline.has_code = body.iter().any(|token| !matches!(token.text, "{" | "}" | ";"));
        outline.body = hash(&body);
        outline
    }

    /// Outside Java, the signature is taken as written, and all the rest is the body.
    fn read_plainly(mut self, source: &Source<'_>, node: &Node, symbol: &Symbol, inner: &[Extent]) -> Self {
        let signature = split_as(source.language, &symbol.signature);
        let name = signature.iter().position(|token| token.text == symbol.name);
        let (before, after) = name.map_or((&[][..], &signature[..]), |at| (&signature[..at], &signature[at + 1..]));
        let (parameters, result) = after.split_at(arguments_length(after));
        self.header = unqualified(parameters.get(1..parameters.len().saturating_sub(1)).unwrap_or_default());
        unqualified(&[before, result].concat()).trim_start_matches([':', '-', '>', ' ']).clone_into(&mut self.result);
        self.annotations = symbol.annotations.iter().map(|name| (name.to_string(), Key::default())).collect();
        self.annotations.sort();
        if !symbol.modifiers.contains(Modifiers::SYNTHETIC) {
            let is_own = |token: &&Token<'_>| {
                let next = inner.get(inner.partition_point(|extent| extent.end_byte <= token.start));
                token.text != symbol.name && next.is_none_or(|extent| token.start < extent.start_byte)
            };
            let body: Vec<_> = within(&source.tokens, node.extent).iter().filter(is_own).copied().collect();
            self.has_code = body.len() > signature.len() + 4;
            self.body = hash(&body).and(source.nesting(&body));
        }
        self
    }

    pub(crate) fn has_signature_of(&self, other: &Self) -> bool {
        let is_subset = |one: &[String], other: &[String]| one.iter().all(|name| other.contains(name));
        (self.modifiers, &self.result, &self.header) == (other.modifiers, &other.result, &other.header)
            && is_subset(&self.throws, &other.throws)
            && is_subset(&other.throws, &self.throws)
    }

    fn read_signature(&mut self, symbol: &Symbol) {
        let tokens = split(&symbol.signature);
        let open = tokens.iter().position(|token| token.text == "(").unwrap_or(tokens.len());
        self.result = unqualified(&tokens[..open.saturating_sub(1)]);
        let (mut types, mut names, mut depth) = (Vec::new(), Vec::new(), 0);
        for token in tokens.iter().skip(open + 1) {
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            if depth == 0 && matches!(token.text, "," | ")") {
                names.extend(types.pop());
            }
            types.extend((token.text != ")").then_some(*token));
        }
        self.header = unqualified(&types);
        self.parameter_names = hash(&names);
    }

    /// Takes the annotations. Gives the other tokens before the body, and the body.
    fn read_head<'a, 't>(&mut self, tokens: &'a [Token<'t>], symbol: &Symbol) -> (Vec<Token<'t>>, &'a [Token<'t>]) {
        let (mut head, mut rest, mut place) = (Vec::new(), tokens, 0);
        while let [first, after @ ..] = rest {
            match first.text {
                "@" if after.first().is_some_and(|name| name.text != "interface") => {
                    let dots = after.iter().skip(1).step_by(2).take_while(|token| token.text == ".").count();
                    let (name, after) = after.split_at((2 * dots + 1).min(after.len()));
                    let (arguments, after) = after.split_at(arguments_length(after));
                    // A record's components are fields, and have their annotations.
                    if place == 0 || symbol.kind != SymbolKind::Record {
                        self.annotations.push((unqualified(name), hash(arguments).and(Key(place))));
                    }
                    rest = after;
                    continue;
                }
                "{" | ";" | "=" | "default" if first.text != "default" || place > 0 => break,
                "(" if symbol.kind == SymbolKind::EnumConstant => break,
                "(" => place += 1,
                "," if place > 0 => place += 1,
                _ => {}
            }
            head.push(*first);
            rest = after;
        }
        self.annotations.sort();
        (head, rest)
    }
}

/// One declaration may hold several fields: `int a = 1, b = 2;`.
fn initializer<'a, 't>(tokens: &'a [Token<'t>], name: &str) -> &'a [Token<'t>] {
    let text = |at: usize| tokens.get(at).map_or(";", |token| token.text);
    let (mut start, mut depth) = (None, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += token.nesting();
        let ends = token.text == ";" || (token.text == "," && matches!(text(at + 2), "=" | ";"));
        match start {
            _ if depth > 0 => {}
            None if token.text == name && matches!(text(at + 1), "=" | "[") => start = Some(at + 1),
            Some(start) if ends => return &tokens[start..at],
            _ => {}
        }
    }
    start.map_or(&[], |start| &tokens[start..])
}

/// Types in one spelling, without their packages.
fn unqualified(tokens: &[Token<'_>]) -> String {
    let mut kept: Vec<Token<'_>> = Vec::new();
    for token in tokens {
        if token.is_word() && kept.last_chunk().is_some_and(|[outer, dot]| outer.is_word() && dot.text == ".") {
            kept.truncate(kept.len() - 2);
        }
        kept.push(*token);
    }
    let mut text = String::new();
    for (at, token) in kept.iter().enumerate() {
        let follows = |last: &Token<'_>| last.text == "," || (token.is_word() && !matches!(last.text, "<" | "("));
        text.extend([if kept[..at].last().is_some_and(follows) { " " } else { "" }, token.text]);
    }
    text
}
