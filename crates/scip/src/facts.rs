//! What is kept of one document. Any change here needs a new `overlay::FORMAT`.

use seamline_model::{Extent, Modifiers, NodeId, Str, SymbolKind};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Facts {
    /// The first is the file itself.
    pub(crate) definitions: Vec<Definition>,
    /// Sorted by offset.
    pub(crate) references: Vec<Reference>,
    /// What a definition extends, implements or overrides directly.
    pub(crate) bases: Vec<(u32, Target)>,
    pub(crate) libraries: Vec<Library>,
}

impl Facts {
    /// That of each target in the project.
    pub(crate) fn documents(&self) -> impl Iterator<Item = u32> {
        let targets = self.references.iter().map(|it| &it.target).chain(self.bases.iter().map(|(_, base)| base));
        targets.filter_map(|target| if let Target::Project(address) = target { Some(address.document) } else { None })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Definition {
    pub(crate) name: Str,
    /// The offset of the name.
    pub(crate) byte: u32,
    /// Serves where no front end has a symbol here. Empty for one that is then left out, such as a local function.
    pub(crate) fqn: String,
    pub(crate) kind: SymbolKind,
    pub(crate) parent: Option<u32>,
    pub(crate) extent: Extent,
    pub(crate) signature: String,
    pub(crate) arity: u16,
    pub(crate) modifiers: Modifiers,
    /// Whether it runs when it is merely named, as a getter does.
    pub(crate) is_accessor: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reference {
    pub(crate) name: Str,
    pub(crate) byte: u32,
    pub(crate) line: u32,
    pub(crate) usage: Usage,
    pub(crate) target: Target,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Usage {
    /// With the number of arguments, if they could be counted.
    Call(Option<u16>),
    Import,
    Write,
    Read,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Target {
    Project(Address),
    /// Among `Facts::libraries`.
    Library(u32),
    /// The index does not say. With the symbols that it could be, if any are known.
    Unknown(Vec<NodeId>),
}

/// A definition, within one import.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Address {
    pub(crate) document: u32,
    pub(crate) definition: u32,
}

/// A symbol that its index does not define.
#[derive(Serialize, Deserialize)]
pub(crate) struct Library {
    pub(crate) package: Str,
    pub(crate) fqn: String,
    pub(crate) name: Str,
    pub(crate) kind: SymbolKind,
}
