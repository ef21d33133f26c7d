//! The built-in table of signatures, which `cargo xtask signatures` generates.
//!
//! Stubs are sorted by name and deflated in small blocks, so a lookup inflates one block and gets the neighbours
//! in its package with it. The rows that lead to them are searched in place.

mod build;
mod merge;

use std::io::Read;
use std::sync::{Arc, LazyLock, OnceLock};

pub use build::{BuiltTable, TableBuilder};
use flate2::bufread::DeflateDecoder;
use seamline_model::Key;
use serde::{Deserialize, Serialize};

use crate::stub::Module;
use crate::{LibraryClass, declare};

/// The file, in postcard's encoding.
#[derive(Default, Serialize, Deserialize)]
struct Layout<'a> {
    /// Where each block starts in `blocks`, and where the last one ends.
    block_bounds: Vec<u32>,
    /// Encoded `Row`s, sorted by key.
    rows: &'a [u8],
    /// A `Vec<Module>`.
    modules: &'a [u8],
    /// Each is a deflated list of encoded `Stub`s.
    blocks: &'a [u8],
}

#[derive(Clone, Copy)]
pub(crate) struct Row {
    key: Key,
    block: u16,
    slot: u8,
    pub is_jdk: bool,
}

impl Row {
    const BYTES: usize = 12;

    fn encode(self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[..8].copy_from_slice(&self.key.0.to_le_bytes());
        bytes[8..10].copy_from_slice(&self.block.to_le_bytes());
        bytes[10..].copy_from_slice(&[self.slot, self.is_jdk.into()]);
        bytes
    }

    fn decode(bytes: [u8; Self::BYTES]) -> Self {
        let [key @ .., low, high, slot, is_jdk] = bytes;
        Self { key: Key(u64::from_le_bytes(key)), block: u16::from_le_bytes([low, high]), slot, is_jdk: is_jdk != 0 }
    }
}

struct Slot {
    stub: Vec<u8>,
    class: OnceLock<Option<Arc<LibraryClass>>>,
}

pub(crate) struct Table<'a> {
    layout: Layout<'a>,
    blocks: Vec<OnceLock<Option<Vec<Slot>>>>,
    modules: OnceLock<Vec<Module>>,
}

impl<'a> Table<'a> {
    pub(crate) fn builtin() -> &'static Table<'static> {
        static TABLE: LazyLock<Table> = LazyLock::new(|| Table::new(include_bytes!("../signatures.bin")));
        &TABLE
    }

    fn new(bytes: &'a [u8]) -> Self {
        let layout: Layout = postcard::from_bytes(bytes).unwrap_or_default();
        let blocks = layout.block_bounds.windows(2).map(|_| OnceLock::new()).collect();
        Self { layout, blocks, modules: OnceLock::new() }
    }

    fn rows(&self) -> &'a [[u8; Row::BYTES]] {
        self.layout.rows.as_chunks().0
    }

    pub(crate) fn row(&self, key: Key) -> Option<Row> {
        let found = self.rows().binary_search_by_key(&key, |row| Row::decode(*row).key).ok()?;
        Some(Row::decode(self.rows()[found]))
    }

    pub(crate) fn class(&self, row: Row) -> Option<Arc<LibraryClass>> {
        let block = usize::from(row.block);
        let slot = self.blocks.get(block)?.get_or_init(|| self.inflate(block)).as_ref()?.get(usize::from(row.slot))?;
        slot.class.get_or_init(|| declare::class(&postcard::from_bytes(&slot.stub).ok()?).ok().map(Arc::new)).clone()
    }

    pub(crate) fn modules(&self) -> &[Module] {
        self.modules.get_or_init(|| postcard::from_bytes(self.layout.modules).unwrap_or_default())
    }

    fn inflate(&self, block: usize) -> Option<Vec<Slot>> {
        let bounds = &self.layout.block_bounds;
        let deflated = self.layout.blocks.get(bounds[block] as usize..bounds[block + 1] as usize)?;
        let mut bytes = Vec::with_capacity(2 * build::BLOCK_BYTES);
        DeflateDecoder::new(deflated).read_to_end(&mut bytes).ok()?;
        let stubs: Vec<&[u8]> = postcard::from_bytes(&bytes).ok()?;
        Some(stubs.into_iter().map(|stub| Slot { stub: stub.to_vec(), class: OnceLock::new() }).collect())
    }
}

#[cfg(test)]
mod tests {
    use seamline_jvm_decl::MemberTypes;

    use super::merge::class_name;
    use super::*;
    use crate::stub::{Stub, split_package};

    fn has(name: &str) -> bool {
        let (package, name) = split_package(name);
        let key = seamline_jvm_decl::type_key(Key::of(&package), Key::of(&name.replace('.', "$")));
        Table::builtin().row(key).is_some()
    }

    #[test]
    fn every_class_decodes_and_has_its_supertypes_and_member_types() {
        let table = Table::builtin();
        assert!(table.rows().len() > 4000);
        for row in table.rows().iter().copied().map(Row::decode) {
            let decl = &table.class(row).unwrap().decl;
            let slots = table.blocks[usize::from(row.block)].get().unwrap().as_ref().unwrap();
            let stub: Stub = postcard::from_bytes(&slots[usize::from(row.slot)].stub).unwrap();
            assert_eq!(stub.key(), row.key);
            let MemberTypes::Binary(members) = &decl.member_types else { panic!("{} is from source", stub.name) };
            let supertypes = decl.superclass.iter().chain(&decl.interfaces).filter_map(class_name);
            for name in supertypes.chain(members.iter().map(|member| format!("{}.{member}", stub.name))) {
                assert!(has(&name), "{} needs {name}", stub.name);
            }
        }
    }
}
