//! The structure of a message, and its rendering.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a front end spells options and commands.
pub trait Syntax: Sync {
    /// Formats the option with the snake_case `name`, set to `value` if one is given.
    ///
    /// Returns `None` if the caller cannot pass that option.
    fn format_option(&self, name: &str, value: Option<&str>) -> Option<String>;

    /// Formats the command `name`, such as `bin` or `report`.
    ///
    /// Returns `None` if the front end has no equivalent.
    fn format_command(&self, name: &str) -> Option<String>;
}

/// The [`Syntax`] of the Rust API, where an option is a field of an options struct.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldSyntax;

impl Syntax for FieldSyntax {
    fn format_option(&self, name: &str, value: Option<&str>) -> Option<String> {
        Some(match value {
            Some(value) => format!("`{name} = {value}`"),
            None => format!("`{name}`"),
        })
    }

    fn format_command(&self, name: &str) -> Option<String> {
        Some(format!("`{name}`"))
    }
}

/// A cause and its alternative fixes. Build one with [`message!`](crate::message).
///
/// It renders as `cause; first fix, or second fix`. Text is never parsed, so a name from a user's
/// file cannot be mistaken for an option.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Message {
    segments: Vec<Segment>,
    fixes: Vec<Vec<Segment>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Segment {
    Text(String),
    Option { name: String, value: Option<String> },
    Command(String),
}

/// Returns a reference to the option with the snake_case `name`.
pub fn option(name: &str) -> Message {
    Message::from_segment(Segment::Option { name: name.into(), value: None })
}

/// Returns a reference to the option with the snake_case `name`, set to `value`.
pub fn option_value(name: &str, value: impl fmt::Display) -> Message {
    Message::from_segment(Segment::Option { name: name.into(), value: Some(value.to_string()) })
}

/// Returns a reference to the command `name`, such as `bin` or `report`.
pub fn command(name: &str) -> Message {
    Message::from_segment(Segment::Command(name.into()))
}

impl Message {
    fn from_segment(segment: Segment) -> Self {
        Self { segments: vec![segment], fixes: Vec::new() }
    }

    /// Appends the cause of `other` to this cause, and its fixes to these fixes.
    #[must_use]
    pub fn append(mut self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.segments.extend(other.segments);
        self.fixes.extend(other.fixes);
        self
    }

    /// Adds an alternative fix, in the imperative. A front end that lacks an option or command
    /// named in `fix` omits it, so each alternative needs its own call.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<Self>) -> Self {
        let fix = fix.into();
        self.fixes.push(fix.segments);
        self.fixes.extend(fix.fixes);
        self
    }

    /// Renders the cause and the fixes that are available in `syntax`.
    ///
    /// In the cause, an option or command that `syntax` lacks is written as plain words.
    pub fn render(&self, syntax: &dyn Syntax) -> String {
        let cause: String = self
            .segments
            .iter()
            .map(|segment| segment.render(syntax).unwrap_or_else(|| segment.to_plain_words()))
            .collect();
        let fixes: Vec<String> = self
            .fixes
            .iter()
            .filter_map(|fix| fix.iter().map(|segment| segment.render(syntax)).collect())
            .collect();
        if fixes.is_empty() { cause } else { format!("{cause}; {}", fixes.join(", or ")) }
    }
}

impl Segment {
    fn render(&self, syntax: &dyn Syntax) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Option { name, value } => syntax.format_option(name, value.as_deref()),
            Self::Command(name) => syntax.format_command(name),
        }
    }

    fn to_plain_words(&self) -> String {
        match self {
            Self::Text(text) | Self::Command(text) => text.clone(),
            Self::Option { name, value: None } => name.replace('_', " "),
            Self::Option { name, value: Some(value) } => {
                format!("{} {value}", name.replace('_', " "))
            }
        }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::from_segment(Segment::Text(text))
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(&FieldSyntax))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message;

    /// A front end whose only option is `missing`.
    struct SingleOptionSyntax;

    impl Syntax for SingleOptionSyntax {
        fn format_option(&self, name: &str, value: Option<&str>) -> Option<String> {
            (name == "missing").then(|| format!("<{name}:{}>", value.unwrap_or("")))
        }

        fn format_command(&self, _name: &str) -> Option<String> {
            None
        }
    }

    #[test]
    fn render_omits_unavailable_fixes() {
        let message = Message::from("a value is missing")
            .with_fix("fill it in")
            .with_fix(message!["set ", option_value("drop", "x")])
            .with_fix(message!["run ", command("bin")])
            .with_fix(message!["set ", option_value("missing", "drop")]);
        assert_eq!(
            message.render(&SingleOptionSyntax),
            "a value is missing; fill it in, or set <missing:drop>"
        );
    }

    #[test]
    fn render_writes_unavailable_option_in_cause_as_words() {
        let message = message![option("time_limit"), " is negative"];
        assert_eq!(message.render(&SingleOptionSyntax), "time limit is negative");
    }

    #[test]
    fn append_keeps_fixes_of_nested_message() {
        let inner = Message::from("the file is empty").with_fix("save it again");
        let line = 3;
        assert_eq!(
            message!["line {line}: ", inner].to_string(),
            "line 3: the file is empty; save it again"
        );
    }
}
