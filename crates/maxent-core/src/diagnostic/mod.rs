//! Error and warning messages that refer to options without knowing how a front end spells them.
//!
//! A typed error or warning implements [`Diagnostic`]. Its [`Message`] holds text, references to
//! options and commands, and suggested fixes. A front end renders it with its own [`Syntax`];
//! `Display` renders it with [`FieldSyntax`].

pub mod format;
mod message;
mod warning;

pub use self::message::{FieldSyntax, Message, Syntax, command, option, option_value};
pub use self::warning::Warning;

/// A typed error or warning that can describe itself to the user of any front end.
///
/// An error type gets its `Display` from `#[error("{}", self.to_message())]` on the enum.
pub trait Diagnostic {
    /// Returns the cause, with its values, and any fixes.
    fn to_message(&self) -> Message;
}

/// Builds a [`Message`] from a list of parts.
///
/// A string literal is a format string that captures local variables. Any other part is an
/// expression that converts into a [`Message`], such as a `String` or [`option`].
///
/// ```
/// use maxent_core::diagnostic::{option, option_value};
/// use maxent_core::message;
///
/// let edge_count = 12;
/// let message = message![option("require"), " lists {edge_count} edges"]
///     .with_fix(message!["set ", option_value("edges", edge_count)]);
/// assert_eq!(message.to_string(), "`require` lists 12 edges; set `edges = 12`");
/// ```
#[macro_export]
macro_rules! message {
    (@append $message:expr;) => { $message };
    (@append $message:expr; $text:literal $(, $($rest:tt)*)?) => {
        $crate::message!(@append $message.append(::std::format!($text)); $($($rest)*)?)
    };
    (@append $message:expr; $part:expr $(, $($rest:tt)*)?) => {
        $crate::message!(@append $message.append($part); $($($rest)*)?)
    };
    ($($parts:tt)+) => {
        $crate::message!(@append $crate::diagnostic::Message::default(); $($parts)+)
    };
}
