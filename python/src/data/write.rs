//! Takes Python data, and writes it as text that Scarpia reads, or says why it is no plain data.
//!
//! Invariants: the text is bounded in depth and in size, whatever the data shares with itself. No error quotes a value,
//! which may be a secret.

use std::fmt::Write;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyIterator, PyList, PyMapping, PyString, PyTuple};
use scarpia_ir::Value;

/// As deep as an IR may be.
const MAX_DEPTH: usize = 1024;
/// As large as an IR may be by default.
const MAX_BYTES: usize = 1 << 30;

/// What reads the text. They differ in the numbers that JSON cannot hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The compiler, as an inputs file. That is YAML, which has `.nan` and integers of 64 bits.
    Inputs,
    /// A reader of the IR's values, in which NaN and a large integer are strings.
    Values,
    /// A reader of a whole IR. A large integer there is a float that `json.load` has read without a fraction.
    Document,
}

/// A list or a map that has begun.
struct Open<'py> {
    /// Of a map, these are pairs.
    entries: Bound<'py, PyIterator>,
    is_map: bool,
    is_first: bool,
}

struct Writer<'py> {
    text: String,
    form: Form,
    open: Vec<Open<'py>>,
}

pub fn to_text(data: &Bound<'_, PyAny>, form: Form) -> PyResult<String> {
    let mut writer = Writer { text: String::new(), form, open: Vec::new() };
    writer.begin(data)?;
    while let Some(open) = writer.open.last_mut() {
        let Some(mut entry) = open.entries.next().transpose()? else {
            writer.text.push(if open.is_map { '}' } else { ']' });
            writer.open.pop();
            data.py().check_signals()?;
            continue;
        };
        if !std::mem::take(&mut open.is_first) {
            writer.text.push_str(", ");
        }
        if open.is_map {
            writer.key(&entry.get_item(0)?)?;
            entry = entry.get_item(1)?;
        }
        writer.begin(&entry)?;
        if writer.open.len() > MAX_DEPTH {
            return Err(PyValueError::new_err(format!("the data holds itself, or nests more than {MAX_DEPTH} levels")));
        }
        if writer.text.len() > MAX_BYTES {
            return Err(PyValueError::new_err(format!("the data takes more than {MAX_BYTES} bytes as JSON")));
        }
    }
    Ok(writer.text)
}

impl<'py> Writer<'py> {
    /// Writes a scalar, or opens a list or a map.
    fn begin(&mut self, data: &Bound<'py, PyAny>) -> PyResult<()> {
        if let Ok(text) = data.cast::<PyString>() {
            self.string(text.to_str()?);
        } else if data.is_none() {
            self.text.push_str("null");
        } else if let Ok(truth) = data.cast::<PyBool>() {
            self.text.push_str(if truth.is_true() { "true" } else { "false" });
        } else if data.is_instance_of::<PyInt>() {
            self.integer(data)?;
        } else if let Ok(number) = data.cast::<PyFloat>() {
            self.float(number.value());
        } else if data.is_instance_of::<PyList>() || data.is_instance_of::<PyTuple>() {
            self.text.push('[');
            self.open.push(Open { entries: data.try_iter()?, is_map: false, is_first: true });
        } else if let Ok(map) = data.cast::<PyMapping>() {
            self.text.push('{');
            self.open.push(Open { entries: map.items()?.try_iter()?, is_map: true, is_first: true });
        } else {
            return Err(PyTypeError::new_err(format!(
                "a value of type `{}` is not plain data",
                data.get_type().name()?
            )));
        }
        Ok(())
    }

    fn key(&mut self, key: &Bound<'py, PyAny>) -> PyResult<()> {
        // YAML limits the length of a key that is not announced.
        if self.form == Form::Inputs {
            self.text.push_str("? ");
        }
        if let Ok(text) = key.cast::<PyString>() {
            self.string(text.to_str()?);
        } else if key.is_instance_of::<PyInt>() && !key.is_instance_of::<PyBool>() {
            let digits = key.extract::<i64>().map_err(|_| too_large())?.to_string();
            if self.form == Form::Inputs { self.text.push_str(&digits) } else { self.string(&digits) }
        } else {
            let found = key.get_type().name()?;
            return Err(PyTypeError::new_err(format!("a key must be a string or an integer, not of type `{found}`")));
        }
        self.text.push_str(": ");
        Ok(())
    }

    fn integer(&mut self, number: &Bound<'py, PyAny>) -> PyResult<()> {
        match (number.extract::<i64>(), self.form) {
            (Ok(number), Form::Values) => self.value(&number.into()),
            (Ok(number), _) => self.text.push_str(&number.to_string()),
            (Err(_), Form::Document) => self.float(number.extract().map_err(|_| too_large())?),
            (Err(_), _) => return Err(too_large()),
        }
        Ok(())
    }

    fn float(&mut self, number: f64) {
        match serde_json::Number::from_f64(number) {
            Some(finite) => self.text.push_str(&finite.to_string()),
            None if self.form != Form::Inputs => self.value(&number.into()),
            None if number.is_nan() => self.text.push_str(".nan"),
            None => self.text.push_str(if number > 0.0 { ".inf" } else { "-.inf" }),
        }
    }

    fn value(&mut self, value: &Value) {
        self.text.push_str(&value.to_string());
    }

    /// JSON lets some characters through that YAML refuses or takes for a line break.
    fn string(&mut self, text: &str) {
        self.text.push('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => self.text.extend(['\\', c]),
                '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                    // Writing to a string cannot fail.
                    let _ = write!(self.text, "\\u{:04x}", u32::from(c));
                }
                _ => self.text.push(c),
            }
        }
        self.text.push('"');
    }
}

fn too_large() -> PyErr {
    PyValueError::new_err("an integer must fit in 64 bits")
}
