//! The common form of every crate's warnings.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::message::Message;

/// A condition that the user should know about, but that does not stop a job.
///
/// Each reader, job and family lists its warnings in an enum that converts into this type, so
/// that adding one needs no edit to a shared list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Warning {
    /// A stable snake_case identifier, such as `constant_variables`. Programs match on it.
    pub code: Cow<'static, str>,
    /// The description for the user. Its wording may change between releases.
    pub message: Message,
}

impl Warning {
    /// Creates a warning with the stable identifier `code`.
    pub fn new(code: &'static str, message: impl Into<Message>) -> Self {
        Self { code: code.into(), message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(formatter)
    }
}
