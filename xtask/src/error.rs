//! The result type of every task.

/// A value, or an error that is only printed.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
