//! Serialisation to JSON through a trait object.

use serde::Serialize;
use serde_json::{Map, Value};

/// The object-safe form of `Serialize`. Every `Serialize` type implements it.
pub trait ToJson {
    /// Returns the value as compact JSON.
    ///
    /// # Errors
    ///
    /// Fails if its `Serialize` implementation does.
    fn to_json_bytes(&self) -> serde_json::Result<Vec<u8>>;

    /// Returns the value as a JSON object, which is empty if it serialises as anything else.
    fn to_json_object(&self) -> Map<String, Value>;
}

impl<Type: Serialize> ToJson for Type {
    fn to_json_bytes(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(self)
    }

    fn to_json_object(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(object)) => object,
            _ => Map::new(),
        }
    }
}
