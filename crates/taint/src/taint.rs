//! Which part of a value is tainted, and for which sinks.

use seamline_model::Str;

/// Below this depth, all of a part counts as tainted.
const MAX_DEPTH: usize = 4;

/// A kind of sink.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Danger {
    Sql,
    Process,
    File,
    Url,
}

impl Danger {
    pub const ALL: [Self; 4] = [Self::Sql, Self::Process, Self::File, Self::Url];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sql => "sql",
            Self::Process => "process",
            Self::File => "file",
            Self::Url => "url",
        }
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A list, an array or an `Optional` is not a part: it is tainted as its items are.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// By name, since two services each have their own class for one message.
    Field(Str),
    /// A map's value, with its key if that is a constant.
    Entry(Option<Str>),
    Keys,
    /// What a function returns.
    Result,
    /// Those of a request or a response, as opposed to its body.
    Headers,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Taint {
    /// All that lies under this path is tainted.
    path: Vec<Part>,
    /// Except these fields or keys at its end, which were overwritten. Sorted.
    spared: Vec<Str>,
    /// The dangers for which it was escaped.
    escaped: u8,
}

impl Taint {
    pub(crate) fn head(&self) -> Option<&Part> {
        self.path.first()
    }

    /// That of an object which holds this value. Absent where the way leads round in a circle of objects.
    pub(crate) fn under(&self, part: Part) -> Option<Self> {
        if self.path.iter().filter(|known| **known == part).count() > 1 {
            return None;
        }
        let mut outer = self.clone();
        outer.path.insert(0, part);
        if outer.path.len() > MAX_DEPTH {
            outer.path.pop();
            outer.spared.clear();
        }
        Some(outer)
    }

    /// That of the part which `head` names.
    pub(crate) fn inner(&self) -> Self {
        Self { path: self.path.iter().skip(1).cloned().collect(), ..self.clone() }
    }

    /// That of the value's text.
    pub(crate) fn flat(&self) -> Self {
        Self { escaped: self.escaped, ..Self::default() }
    }

    /// That of a field. A map may have been converted to the object.
    pub(crate) fn field(&self, name: &str) -> Option<Self> {
        match self.head() {
            None => self.spared.iter().all(|spared| spared != name).then(|| self.flat()),
            Some(Part::Field(known) | Part::Entry(Some(known))) => (known == name).then(|| self.inner()),
            Some(Part::Entry(None)) => Some(self.inner()),
            Some(Part::Keys | Part::Result | Part::Headers) => None,
        }
    }

    /// That of a map's value.
    pub(crate) fn entry(&self, key: Option<&str>) -> Option<Self> {
        match (self.head(), key) {
            (Some(Part::Field(name)), _) if key != Some(name) => Some(self.clone()),
            (Some(Part::Entry(_)), None) => Some(self.inner()),
            (None, None) => Some(self.flat()),
            (_, None) => None,
            (_, Some(key)) => self.field(key),
        }
    }

    /// What is left once a field or an entry has been given another value.
    pub(crate) fn without(mut self, name: &Str) -> Option<Self> {
        match self.head() {
            Some(Part::Field(known) | Part::Entry(Some(known))) if known == name => return None,
            None if let Err(at) = self.spared.binary_search(name) => self.spared.insert(at, name.clone()),
            _ => {}
        }
        Some(self)
    }

    pub(crate) fn escaped(&self, danger: Danger) -> Self {
        Self { escaped: self.escaped | danger.bit(), ..self.clone() }
    }

    pub(crate) fn unescaped(&self, danger: Danger) -> Self {
        Self { escaped: self.escaped & !danger.bit(), ..self.clone() }
    }

    pub(crate) fn threatens(&self, danger: Danger) -> bool {
        self.escaped & danger.bit() == 0
    }
}
