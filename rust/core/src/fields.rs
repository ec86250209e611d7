//! Reads JSON at the door, with errors that name the field.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result, quoted};

/// The fields of an instance or of a set of parameters.
pub struct Fields(pub(crate) Map<String, Value>);

impl Fields {
    pub(crate) fn parse(what: &str, json: &str) -> Result<Self> {
        let mut value = serde_json::from_str(json)
            .map_err(|error| Error::input(format!("{what} is not valid JSON: {error}")))?;
        restore_integers(&mut value);
        let Value::Object(mut fields) = value else {
            return Err(Error::input(format!("{what} must be a JSON object")));
        };
        // Table libraries fill the keys that a row lacks with nulls.
        fields.retain(|_, value| !value.is_null());
        Ok(Self(fields))
    }

    /// Refuses any other field, so that a misspelt one isn't silently ignored.
    pub fn allow(&self, names: &[&str]) -> Result<()> {
        match self.0.keys().find(|key| !names.contains(&key.as_str())) {
            None => Ok(()),
            Some(key) => Err(Error::input(format!(
                "unknown instance field {}; the fields are {}",
                quoted(key),
                names.join(", ")
            ))),
        }
    }

    /// `expected` completes "… must be".
    pub fn optional<T: DeserializeOwned>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let read = |value| T::deserialize(value).map_err(|_| invalid(name, expected));
        self.0.get(name).map(read).transpose()
    }

    pub fn required<T: DeserializeOwned>(&self, name: &str, expected: &str) -> Result<T> {
        self.optional(name, expected)?.ok_or_else(|| {
            Error::input(format!("instance field {name} is missing; it must be {expected}"))
        })
    }
}

/// The error for an instance field that breaks a rule. `expected` completes "… must be".
pub fn invalid(name: &str, expected: &str) -> Error {
    Error::input(format!("instance field {name} must be {expected}"))
}

/// Some languages and spreadsheets write 24 as 24.0.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(restore_integers),
        Value::Object(values) => values.values_mut().for_each(restore_integers),
        Value::Number(number) if number.is_f64() => {
            let whole = |float: &f64| float.fract() == 0.0 && float.abs() < 1e15;
            if let Some(float) = number.as_f64().filter(whole) {
                *value = (float as i64).into();
            }
        }
        _ => {}
    }
}
