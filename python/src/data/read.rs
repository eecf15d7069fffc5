//! Takes JSON that Scarpia has written, and gives the Python objects that `json.loads` would.
//!
//! The text is first made a flat list, without the interpreter's lock. A loop then builds the objects from that.

use std::collections::HashMap;
use std::fmt;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::errors::Error;

/// One JSON value, on its way to Python.
#[derive(Default)]
pub struct Data {
    /// A list or a map comes after all that it holds.
    items: Vec<Item>,
    /// Each distinct string, with its number. A document repeats most of its keys and names.
    strings: HashMap<String, usize>,
}

enum Item {
    Null,
    Boolean(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    String(usize),
    List { length: usize },
    Map { length: usize },
}

impl Data {
    /// It needs the stack of `work`.
    pub fn from_json(json: &[u8]) -> PyResult<Self> {
        super::parse(json).map_err(|error| Error::new_err(format!("cannot read the result: {error}")))
    }

    /// It needs the stack of `work`.
    pub fn of(value: &impl Serialize) -> PyResult<Self> {
        Self::written(|out| Ok(serde_json::to_writer(out, value)?))
    }

    /// The JSON that a function writes. It needs the stack of `work`.
    pub fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> PyResult<Self> {
        let mut json = Vec::new();
        write(&mut json).map_err(|error| Error::new_err(format!("cannot write the result: {error}")))?;
        Self::from_json(&json)
    }
}

impl<'py> IntoPyObject<'py> for Data {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let none = || py.None().into_bound(py);
        let mut strings = vec![none(); self.strings.len()];
        for (text, number) in self.strings {
            strings[number] = PyString::new(py, &text).into_any();
        }
        let mut built: Vec<Bound<'py, PyAny>> = Vec::new();
        for item in self.items {
            let object = match item {
                Item::Null => none(),
                Item::Boolean(value) => value.into_bound_py_any(py)?,
                Item::Signed(value) => value.into_bound_py_any(py)?,
                Item::Unsigned(value) => value.into_bound_py_any(py)?,
                Item::Float(value) => value.into_bound_py_any(py)?,
                Item::String(number) => strings[number].clone(),
                Item::List { length } => PyList::new(py, built.split_off(built.len() - length))?.into_any(),
                Item::Map { length } => {
                    let map = PyDict::new(py);
                    let keys_and_values = built.split_off(built.len() - 2 * length);
                    for [key, value] in keys_and_values.as_chunks::<2>().0 {
                        map.set_item(key, value)?;
                    }
                    map.into_any()
                }
            };
            built.push(object);
        }
        Ok(built.pop().unwrap_or_else(none))
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut data = Self::default();
        Append(&mut data).deserialize(deserializer)?;
        Ok(data)
    }
}

/// Adds the next value of the text to the list.
struct Append<'d>(&'d mut Data);

impl Append<'_> {
    fn item<E>(self, item: Item) -> Result<(), E> {
        self.0.items.push(item);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Append<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Append<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.item(Item::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.item(Item::Boolean(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.item(Item::Signed(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.item(Item::Unsigned(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.item(Item::Float(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        let strings = &mut self.0.strings;
        let number = strings.get(text).copied().unwrap_or(strings.len());
        if number == strings.len() {
            strings.insert(text.to_owned(), number);
        }
        self.item(Item::String(number))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut length = 0;
        while entries.next_element_seed(Append(self.0))?.is_some() {
            length += 1;
        }
        self.item(Item::List { length })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut length = 0;
        while entries.next_key_seed(Append(self.0))?.is_some() {
            entries.next_value_seed(Append(self.0))?;
            length += 1;
        }
        self.item(Item::Map { length })
    }
}
