//! The class file's binary format (JVMS 4).
//!
//! Constants and attributes are decoded only when asked for. Method bodies, which are most of a file and the part
//! that changes with new releases of Java, are thus never looked at.

use std::borrow::Cow;

use super::ClassFileError;
use crate::stub::Value;

pub(super) type Result<T> = std::result::Result<T, ClassFileError>;

fn invalid(reason: &str) -> ClassFileError {
    ClassFileError(reason.to_owned())
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| invalid("it ends too soon"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N)?);
        Ok(bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    /// A count, then as many items.
    pub(super) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }
}

enum Constant<'a> {
    Text(&'a [u8]),
    Number(Value),
    /// A class, string, module or package: the index of its text.
    Named(u16),
    Other,
}

pub(super) struct Pool<'a>(Vec<Constant<'a>>);

impl<'a> Pool<'a> {
    fn read(input: &mut Cursor<'a>) -> Result<Self> {
        let count = usize::from(input.u16()?);
        let mut constants = vec![Constant::Other];
        while constants.len() < count {
            let [tag] = input.array()?;
            constants.push(match tag {
                1 => input.u16().and_then(|length| input.take(length.into())).map(Constant::Text)?,
                3 => Constant::Number(Value::Integer(i32::from_be_bytes(input.array()?).into())),
                4 => Constant::Number(Value::Float(f32::from_be_bytes(input.array()?))),
                5 => Constant::Number(Value::Integer(i64::from_be_bytes(input.array()?))),
                6 => Constant::Number(Value::Double(f64::from_be_bytes(input.array()?))),
                7 | 8 | 19 | 20 => Constant::Named(input.u16()?),
                16 => input.take(2).map(|_| Constant::Other)?,
                15 => input.take(3).map(|_| Constant::Other)?,
                9..=12 | 17 | 18 => input.take(4).map(|_| Constant::Other)?,
                _ => return Err(ClassFileError(format!("a constant has the unknown tag {tag}"))),
            });
            // A `long` or `double` takes two places.
            if matches!(tag, 5 | 6) {
                constants.push(Constant::Other);
            }
        }
        Ok(Self(constants))
    }

    /// The text of a constant, or the name of the class, module or package that it stands for.
    pub(super) fn text(&self, index: u16) -> Result<Cow<'a, str>> {
        let index = if let Some(Constant::Named(text)) = self.0.get(usize::from(index)) { *text } else { index };
        match self.0.get(usize::from(index)) {
            Some(Constant::Text(bytes)) => Ok(str::from_utf8(bytes).map_or_else(|_| decode(bytes).into(), Cow::from)),
            _ => Err(invalid("a name is not a text constant")),
        }
    }

    /// Index 0 stands for nothing.
    pub(super) fn optional_text(&self, index: u16) -> Result<Option<Cow<'a, str>>> {
        (index != 0).then(|| self.text(index)).transpose()
    }

    pub(super) fn value(&self, index: u16) -> Result<Value> {
        match self.0.get(usize::from(index)) {
            Some(Constant::Number(number)) => Ok(number.clone()),
            _ => Ok(Value::String(self.text(index)?.into_owned())),
        }
    }

    pub(super) fn attributes(&self, input: &mut Cursor<'a>) -> Result<Attributes<'a>> {
        let attributes = input.list(|input| {
            let name = self.text(input.u16()?)?;
            let length = u32::from_be_bytes(input.array()?);
            Ok((name, Cursor(input.take(length as usize)?)))
        });
        attributes.map(Attributes)
    }

    /// What follows a field's or a method's flags. A record component has the same shape.
    pub(super) fn member(&self, access: u16, input: &mut Cursor<'a>) -> Result<Member<'a>> {
        let (name, descriptor) = (self.text(input.u16()?)?, self.text(input.u16()?)?);
        Ok(Member { access, name, descriptor, attributes: self.attributes(input)? })
    }
}

/// Modified UTF-8 (JVMS 4.4.7), which encodes each UTF-16 unit by itself.
fn decode(bytes: &[u8]) -> String {
    let units = bytes.chunk_by(|_, next| next & 0xC0 == 0x80).map(|sequence| {
        let lead = sequence[0] & (0x7F >> sequence[0].leading_ones().min(7));
        sequence[1..].iter().fold(u16::from(lead), |unit, byte| unit << 6 | u16::from(byte & 0x3F))
    });
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}

pub(super) struct Attributes<'a>(Vec<(Cow<'a, str>, Cursor<'a>)>);

impl<'a> Attributes<'a> {
    pub(super) fn get(&self, name: &str) -> Option<Cursor<'a>> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, content)| *content)
    }

    /// The items of an attribute that is a list; none if it is absent.
    pub(super) fn list<T>(&self, name: &str, item: impl FnMut(&mut Cursor<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.get(name).map_or(Ok(Vec::new()), |mut content| content.list(item))
    }
}

pub(super) struct Member<'a> {
    pub access: u16,
    pub name: Cow<'a, str>,
    pub descriptor: Cow<'a, str>,
    pub attributes: Attributes<'a>,
}

pub(super) struct ClassFile<'a> {
    pub pool: Pool<'a>,
    pub access: u16,
    pub name: Cow<'a, str>,
    pub superclass: Option<Cow<'a, str>>,
    pub interfaces: Vec<Cow<'a, str>>,
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Attributes<'a>,
}

impl<'a> ClassFile<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let input = &mut Cursor(bytes);
        // Any version will do.
        let [0xCA, 0xFE, 0xBA, 0xBE, _, _, _, _] = input.array()? else {
            return Err(invalid("it does not start with 0xCAFEBABE"));
        };
        let pool = Pool::read(input)?;
        Ok(Self {
            access: input.u16()?,
            name: pool.text(input.u16()?)?,
            superclass: pool.optional_text(input.u16()?)?,
            interfaces: input.list(|input| pool.text(input.u16()?))?,
            fields: input.list(|input| pool.member(input.u16()?, input))?,
            methods: input.list(|input| pool.member(input.u16()?, input))?,
            attributes: pool.attributes(input)?,
            pool,
        })
    }
}
