//! The interfaces that every job implements, and the types that pass through them.
//!
//! A [`Job`] turns a [`Request`] into a result that can be [`Saved`]. The result has a
//! [`FittedModel`], whose operations turn further requests into [`Response`]s. Front ends need no
//! other knowledge of a job.

mod definition;
mod json;
mod model;
mod options;
mod request;
mod response;
mod result;
mod source;
mod stop;
mod summary;

pub use self::definition::Job;
pub use self::json::ToJson;
pub use self::model::{FittedModel, JobInfo};
pub(crate) use self::options::resolve_time_limit;
pub use self::options::{NoOptions, OptionMap, SampleOptions, SeedOptions, list_option_names};
pub use self::request::Request;
pub use self::response::{ImageSequence, ModelReport, Output, Response};
pub(crate) use self::result::create_pending_files;
pub use self::result::{FileContent, OutputFile, Saved};
pub use self::source::{CategoricalTarget, DataSource, MemoryTable};
pub use self::stop::StopReason;
pub use self::summary::{Summary, SummaryLine, serialize_warnings};
pub use crate::storage::arrays::RowFunction;
pub use crate::storage::directory::OutputLayout;
pub use crate::storage::model_file::ModelFile;
pub use crate::storage::table::{ColumnValues, Table, TableColumn};
