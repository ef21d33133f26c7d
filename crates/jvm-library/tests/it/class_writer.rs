//! Writes class files without method bodies, and jars of them.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

pub(crate) const PUBLIC: u16 = 0x1;
pub(crate) const PRIVATE: u16 = 0x2;
pub(crate) const PROTECTED: u16 = 0x4;
pub(crate) const STATIC: u16 = 0x8;
pub(crate) const FINAL: u16 = 0x10;
pub(crate) const SYNTHETIC: u16 = 0x1000;

/// Each part is a list of entries, and each entry a list of 16-bit words.
#[derive(Default)]
pub(crate) struct Class {
    pool: Vec<Vec<u8>>,
    header: Vec<u16>,
    fields: Vec<Vec<u16>>,
    methods: Vec<Vec<u16>>,
    inner_classes: Vec<Vec<u16>>,
}

impl Class {
    pub(crate) fn new(name: &str) -> Self {
        Self::extending(name, "java/lang/Object")
    }

    pub(crate) fn extending(name: &str, superclass: &str) -> Self {
        let mut class = Self::default();
        class.header = vec![PUBLIC, class.named(7, name.as_bytes()), class.named(7, superclass.as_bytes()), 0];
        class
    }

    pub(crate) fn method(mut self, access: u16, name: &str, descriptor: &str, signature: Option<&str>) -> Self {
        let mut entry = vec![access, self.text(name.as_bytes()), self.text(descriptor.as_bytes())];
        match signature {
            Some(signature) => entry.extend([1, self.text(b"Signature"), 0, 2, self.text(signature.as_bytes())]),
            None => entry.push(0),
        }
        self.methods.push(entry);
        self
    }

    pub(crate) fn string_constant(mut self, name: &str, modified_utf8: &[u8]) -> Self {
        let mut entry = vec![PUBLIC | STATIC | FINAL, self.text(name.as_bytes()), self.text(b"Ljava/lang/String;")];
        entry.extend([1, self.text(b"ConstantValue"), 0, 2, self.named(8, modified_utf8)]);
        self.fields.push(entry);
        self
    }

    /// Records that `outer$name` is a member of `outer`.
    pub(crate) fn member(mut self, access: u16, outer: &str, name: &str) -> Self {
        let inner = self.named(7, format!("{outer}${name}").as_bytes());
        let entry = vec![inner, self.named(7, outer.as_bytes()), self.text(name.as_bytes()), access];
        self.inner_classes.push(entry);
        self
    }

    pub(crate) fn bytes(mut self) -> Vec<u8> {
        let list = |entries: &[Vec<u16>]| [vec![entries.len() as u16], entries.concat()].concat();
        let inner_classes = list(&self.inner_classes);
        let attribute = vec![1, self.text(b"InnerClasses"), 0, 2 * inner_classes.len() as u16];
        let start = [0xCAFE, 0xBABE, 0, 69, self.pool.len() as u16 + 1];
        let body = [self.header, list(&self.fields), list(&self.methods), attribute, inner_classes].concat();
        let encode = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
        [encode(&start), self.pool.concat(), encode(&body)].concat()
    }

    fn text(&mut self, text: &[u8]) -> u16 {
        self.constant(&[&[1], &(text.len() as u16).to_be_bytes(), text])
    }

    fn named(&mut self, tag: u8, text: &[u8]) -> u16 {
        let text = self.text(text);
        self.constant(&[&[tag], &text.to_be_bytes()])
    }

    fn constant(&mut self, parts: &[&[u8]]) -> u16 {
        self.pool.push(parts.concat());
        self.pool.len() as u16
    }
}

pub(crate) fn write_jar(path: &Path, entries: &[(&str, Vec<u8>)]) {
    let mut archive = ZipArchiveWriter::new(File::create(path).unwrap());
    for (name, content) in entries {
        let (mut entry, config) =
            archive.new_file(*name).compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(content).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
}
