//! The errors and warnings that every job shares.
//!
//! A job or family keeps its own error and warning enums in its directory. They convert into
//! [`Error::Job`] and [`Warning`], so adding one needs no edit here.

mod data;
mod error;
mod options;
mod storage;
mod warnings;

pub use maxent_core::diagnostic::{Diagnostic, FieldSyntax, Message, Syntax, Warning};

pub use self::data::DataError;
pub use self::error::{Error, JobError};
pub use self::options::{OptionError, OptionSetting};
pub use self::storage::StorageError;
pub use self::warnings::CommonWarning;
