//! Chooses the classes of the built-in table, and writes it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use seamline_jvm_decl::TypeRef;

use super::merge::{Classes, ancestry, class_name, merge};
use super::{Layout, Row};
use crate::class_file::{self, Content};
use crate::stub::{Module, Stub, access, split_package};
use crate::{ClassFileError, declare};

/// Larger blocks would gain little, since this is as far as deflate looks back.
pub(super) const BLOCK_BYTES: usize = 32 << 10;

/// Collects class files, the newest release of each class first.
#[derive(Default)]
pub struct TableBuilder {
    classes: Classes,
    older: Vec<Stub>,
    wanted: BTreeSet<String>,
    jdk: BTreeSet<String>,
    jdk_exports: BTreeSet<String>,
    modules: BTreeMap<String, Module>,
}

pub struct BuiltTable {
    pub bytes: Vec<u8>,
    pub class_count: usize,
    /// The classes that were wanted but left out, each with a supertype that was never added.
    pub left_out: Vec<(String, String)>,
}

impl TableBuilder {
    /// Adds a class or a `module-info` of the JDK. The table gets what the modules export.
    pub fn add_jdk(&mut self, class_file: &[u8]) -> Result<(), ClassFileError> {
        match class_file::read(class_file)? {
            Content::Class(stub) => {
                self.jdk.insert(stub.name.clone());
                self.add(stub)?;
            }
            Content::Module(module) => {
                self.jdk_exports.extend(module.exports.iter().cloned());
                self.modules.entry(module.name.clone()).or_insert(module);
            }
            Content::Unnameable => {}
        }
        Ok(())
    }

    /// Adds a library's class. Unless it `is_wanted` and public, the table gets it only if another class needs it.
    pub fn add_library(&mut self, class_file: &[u8], is_wanted: bool) -> Result<(), ClassFileError> {
        let Content::Class(stub) = class_file::read(class_file)? else { return Ok(()) };
        if is_wanted {
            self.wanted.insert(stub.name.clone());
        }
        self.add(stub)
    }

    fn add(&mut self, mut stub: Stub) -> Result<(), ClassFileError> {
        declare::class(&stub)?;
        // No project shares a package with these classes. Only a record's components are private here.
        stub.fields.retain(|field| is_api(field.access) || field.access & access::PRIVATE != 0);
        stub.methods.retain(|method| is_api(method.access));
        if self.classes.contains_key(&stub.name) {
            self.older.push(stub);
        } else {
            self.classes.insert(stub.name.clone(), stub);
        }
        Ok(())
    }

    /// The same classes, added in the same order of releases, give the same bytes.
    pub fn finish(mut self) -> io::Result<BuiltTable> {
        for older in &self.older {
            if let Some(merged) = merge(&self.classes, older) {
                self.classes.insert(merged.name.clone(), merged);
            }
        }
        let mut left_out = Vec::new();
        let chosen = self.choose(&mut left_out);
        let stubs = chosen.iter().map(|name| {
            let mut stub = self.classes[name].clone();
            stub.member_types.retain(|member| chosen.contains(&format!("{name}.{member}")));
            stub
        });
        let bytes = self.encode(stubs).map_err(io::Error::other)?;
        Ok(BuiltTable { bytes, class_count: chosen.len(), left_out })
    }

    fn is_root(&self, name: &str) -> bool {
        let is_exported = self.jdk.contains(name) && self.jdk_exports.contains(&split_package(name).0);
        (is_exported || self.wanted.contains(name)) && self.is_accessible(name)
    }

    fn is_accessible(&self, name: &str) -> bool {
        self.classes.get(name).is_some_and(|stub| is_api(stub.access))
            && name.rsplit_once('.').is_none_or(|(outer, _)| self.is_accessible(outer))
    }

    /// The wanted classes, and what each brings along: its supertypes, its enclosing class, its accessible member
    /// classes, and the inaccessible classes that it exposes.
    fn choose(&self, left_out: &mut Vec<(String, String)>) -> BTreeSet<String> {
        let mut pending: Vec<String> = self.classes.keys().filter(|name| self.is_root(name)).cloned().collect();
        let mut seen: BTreeSet<String> = pending.iter().cloned().collect();
        let mut chosen = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let Some(stub) = self.classes.get(&name) else { continue };
            let outer = name.rsplit_once('.').map(|(outer, _)| outer.to_owned());
            let mut needed = ancestry(&self.classes, &name);
            if let Some(missing) = needed.iter().find(|name| !self.classes.contains_key(*name)) {
                left_out.push((name, missing.clone()));
                continue;
            }
            let members = stub.member_types.iter().map(|member| format!("{name}.{member}"));
            needed.extend(members.filter(|name| self.classes.get(name).is_some_and(|stub| is_api(stub.access))));
            needed.extend(mentioned(stub).into_iter().filter(|name| !self.is_accessible(name)).chain(outer));
            pending.extend(needed.into_iter().filter(|name| seen.insert(name.clone())));
            chosen.insert(name);
        }
        chosen
    }

    fn encode(&self, stubs: impl Iterator<Item = Stub>) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
        let mut stubs = stubs.peekable();
        let (mut rows, mut blocks, mut block_bounds) = (Vec::new(), Vec::new(), vec![0]);
        let mut block: Vec<Vec<u8>> = Vec::new();
        while let Some(stub) = stubs.next() {
            let slot = u8::try_from(block.len())?;
            let is_jdk = self.jdk.contains(&stub.name);
            rows.push(Row { key: stub.key(), block: u16::try_from(block_bounds.len() - 1)?, slot, is_jdk });
            block.push(postcard::to_stdvec(&stub)?);
            if slot == u8::MAX || block.iter().map(Vec::len).sum::<usize>() >= BLOCK_BYTES || stubs.peek().is_none() {
                let mut encoder = DeflateEncoder::new(&mut blocks, Compression::best());
                encoder.write_all(&postcard::to_stdvec(&std::mem::take(&mut block))?)?;
                encoder.finish()?;
                block_bounds.push(u32::try_from(blocks.len())?);
            }
        }
        rows.sort_by_key(|row| row.key);
        let rows: Vec<u8> = rows.into_iter().flat_map(Row::encode).collect();
        let modules = postcard::to_stdvec(&self.modules.values().collect::<Vec<_>>())?;
        Ok(postcard::to_stdvec(&Layout { block_bounds, rows: &rows, modules: &modules, blocks: &blocks })?)
    }
}

fn is_api(flags: u16) -> bool {
    flags & (access::PUBLIC | access::PROTECTED) != 0
}

/// The classes that a caller can get hold of through a class's fields, results and supertypes.
fn mentioned(stub: &Stub) -> Vec<String> {
    let Ok(class) = declare::class(stub) else { return Vec::new() };
    let decl = &class.decl;
    let mut pending: Vec<&TypeRef> = decl.superclass.iter().chain(&decl.interfaces).collect();
    pending.extend(decl.fields.iter().map(|field| &field.ty).chain(decl.methods.iter().map(|method| &method.returns)));
    let mut names = Vec::new();
    while let Some(ty) = pending.pop() {
        match ty {
            TypeRef::Array(inner) | TypeRef::Extends(inner) | TypeRef::Super(inner) => pending.push(inner),
            TypeRef::Qualified(class) => pending.extend(class.segments.iter().flat_map(|segment| &segment.args)),
            _ => {}
        }
        names.extend(class_name(ty));
    }
    names
}
