//! The command line. Defaults and validation belong to the library's options; this fills them in.
//!
//! Doc comments on the fields and variants of clap's types are the help text.

mod bin;
mod classify;
mod command;
mod embed;
mod fit;
mod invocation;
mod parsers;
mod reading;
mod saved;
mod shared;
mod solve;
mod texture;

pub use self::bin::BinArguments;
pub use self::classify::ClassifyArguments;
pub use self::command::{Arguments, Command, DemoArguments, Operation};
pub use self::embed::EmbedArguments;
pub use self::fit::FitArguments;
pub use self::invocation::Invocation;
pub use self::reading::ReadArguments;
pub use self::saved::{
    ExportArguments, GeodesicArguments, PredictArguments, ReportArguments, SampleArguments,
    ScoreArguments,
};
pub use self::shared::{GlobalArguments, OutputArguments};
pub use self::solve::SolveArguments;
pub use self::texture::TextureArguments;
