//! A JSON serializer for the IR's own types, which leaves spacing, key order and number forms to a [`Layout`].

use std::fmt::Error;

use serde::ser::{self, Impossible, Serialize};

/// How JSON is laid out. Every method appends to `out`, or rearranges what its own container wrote there.
pub(super) trait Layout {
    /// What it remembers about a container that is open.
    type Open;

    /// Opens an object. `name` is that of its struct or enum, and empty for a map.
    fn object(&mut self, out: &mut Vec<u8>, name: &'static str) -> Self::Open;
    fn array(&mut self, out: &mut Vec<u8>, length: usize) -> Self::Open;
    /// Comes before each member of an object and each item of an array. `field` is empty unless it is a struct's.
    fn before(&mut self, out: &mut Vec<u8>, open: &mut Self::Open, field: &'static str);
    /// Comes after a key, which starts at `start`, unless the key is a field's.
    fn key(&mut self, _out: &[u8], _open: &mut Self::Open, _start: usize) {}
    fn colon(out: &mut Vec<u8>);
    /// Comes after each member or item, whose value starts at `start`.
    fn after(&mut self, out: &mut Vec<u8>, open: &mut Self::Open, start: usize);
    fn close(&mut self, out: &mut Vec<u8>, open: Self::Open, bracket: u8);
    /// Writes a finite float, given its ECMAScript form.
    fn float(out: &mut Vec<u8>, text: &str);
}

#[derive(Default)]
pub(super) struct Encoder<L> {
    pub out: Vec<u8>,
    pub layout: L,
}

impl<L: Layout> Encoder<L> {
    pub fn encode<T: Serialize + ?Sized>(&mut self, value: &T) {
        value.serialize(self).expect("the IR's types have only the forms of JSON");
    }

    fn object(&mut self, name: &'static str) -> Container<'_, L> {
        let open = self.layout.object(&mut self.out, name);
        Container { encoder: self, open }
    }
}

/// A string, with no more escapes than JSON demands, which is also what RFC 8785 asks for.
#[inline]
fn write_string(out: &mut Vec<u8>, text: &str) {
    let is_special = |byte: u8| byte < 0x20 || byte == b'"' || byte == b'\\';
    // With no early exit, this loop is vectorized.
    if text.bytes().fold(false, |found, byte| found | is_special(byte)) {
        serde_json::to_writer(out, text).expect("a vector takes every byte");
    } else {
        write_quoted(out, text);
    }
}

#[inline(always)]
fn write_quoted(out: &mut Vec<u8>, text: &str) {
    out.reserve(text.len() + 2);
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

macro_rules! widen {
    ($($method:ident: $type:ty => $wide:ident,)*) => {$(
        fn $method(self, value: $type) -> Result<(), Error> {
            self.$wide(value.into())
        }
    )*};
}

macro_rules! refuse {
    ($($method:ident($($type:ty),*) -> $result:ty,)*) => {$(
        fn $method(self, $(_: $type),*) -> Result<$result, Error> {
            Err(Error)
        }
    )*};
}

impl<'e, L: Layout> ser::Serializer for &'e mut Encoder<L> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Container<'e, L>;
    type SerializeMap = Container<'e, L>;
    type SerializeStruct = Container<'e, L>;
    type SerializeTuple = Impossible<(), Error>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    widen! {
        serialize_i8: i8 => serialize_i64,
        serialize_i16: i16 => serialize_i64,
        serialize_i32: i32 => serialize_i64,
        serialize_u8: u8 => serialize_i64,
        serialize_u16: u16 => serialize_i64,
        serialize_u32: u32 => serialize_i64,
        serialize_f32: f32 => serialize_f64,
    }

    refuse! {
        serialize_char(char) -> (),
        serialize_bytes(&[u8]) -> (),
        serialize_unit_struct(&'static str) -> (),
        serialize_tuple(usize) -> Self::SerializeTuple,
        serialize_tuple_struct(&'static str, usize) -> Self::SerializeTupleStruct,
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Self::SerializeTupleVariant,
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Self::SerializeStructVariant,
    }

    fn serialize_bool(self, value: bool) -> Result<(), Error> {
        self.out.extend_from_slice(if value { b"true" } else { b"false" });
        Ok(())
    }

    /// The digest takes a number as the nearest double, so that is also what is written.
    fn serialize_i64(self, value: i64) -> Result<(), Error> {
        if value.unsigned_abs() > 1 << 53 {
            self.out.extend_from_slice(ryu_js::Buffer::new().format_finite(value as f64).as_bytes());
        } else {
            self.out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
        }
        Ok(())
    }

    fn serialize_u64(self, value: u64) -> Result<(), Error> {
        self.serialize_i64(value.try_into().unwrap_or(i64::MAX))
    }

    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        let mut buffer = ryu_js::Buffer::new();
        let text = buffer.format(value);
        if value.is_finite() {
            L::float(&mut self.out, text);
        } else {
            write_quoted(&mut self.out, text);
        }
        Ok(())
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result<(), Error> {
        write_string(&mut self.out, text);
        Ok(())
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.out.extend_from_slice(b"null");
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<(), Error> {
        write_quoted(&mut self.out, variant);
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        let mut object = self.object(name);
        ser::SerializeStruct::serialize_field(&mut object, variant, value)?;
        object.close(b'}')
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Container<'e, L>, Error> {
        let open = self.layout.array(&mut self.out, length.unwrap_or(usize::MAX));
        Ok(Container { encoder: self, open })
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Container<'e, L>, Error> {
        Ok(self.object(""))
    }

    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Container<'e, L>, Error> {
        Ok(self.object(name))
    }
}

pub(super) struct Container<'e, L: Layout> {
    encoder: &'e mut Encoder<L>,
    open: L::Open,
}

impl<L: Layout> Container<'_, L> {
    #[inline(always)]
    fn before(&mut self, field: &'static str) {
        self.encoder.layout.before(&mut self.encoder.out, &mut self.open, field);
    }

    #[inline(always)]
    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let start = self.encoder.out.len();
        value.serialize(&mut *self.encoder)?;
        self.encoder.layout.after(&mut self.encoder.out, &mut self.open, start);
        Ok(())
    }

    #[inline(always)]
    fn close(self, bracket: u8) -> Result<(), Error> {
        self.encoder.layout.close(&mut self.encoder.out, self.open, bracket);
        Ok(())
    }
}

impl<L: Layout> ser::SerializeSeq for Container<'_, L> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.before("");
        self.value(value)
    }

    fn end(self) -> Result<(), Error> {
        self.close(b']')
    }
}

impl<L: Layout> ser::SerializeMap for Container<'_, L> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.before("");
        let start = self.encoder.out.len();
        key.serialize(&mut *self.encoder)?;
        self.encoder.layout.key(&self.encoder.out, &mut self.open, start);
        L::colon(&mut self.encoder.out);
        Ok(())
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.value(value)
    }

    fn end(self) -> Result<(), Error> {
        self.close(b'}')
    }
}

impl<L: Layout> ser::SerializeStruct for Container<'_, L> {
    type Ok = ();
    type Error = Error;

    /// Inlined so that all that depends on the field's name alone is worked out at compile time.
    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, field: &'static str, value: &T) -> Result<(), Error> {
        self.before(field);
        write_quoted(&mut self.encoder.out, field);
        L::colon(&mut self.encoder.out);
        self.value(value)
    }

    #[inline]
    fn end(self) -> Result<(), Error> {
        self.close(b'}')
    }
}
