//! The options of a fit: as the user gives them, and as they are resolved and saved.

mod given;
mod resolved;
mod validation;
mod values;

pub use self::given::{DEFAULT_WIDTH, FitOptions};
pub use self::resolved::{ResolvedOptions, Settings};
pub use self::validation::Capabilities;
pub(super) use self::validation::validate_options;
pub use self::values::{Engine, Graph, Size};
