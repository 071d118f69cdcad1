//! The error type of every job.

use maxent_core::diagnostic::{Diagnostic, Message, command, option, option_value};
use maxent_core::{ShapeError, message};
use minimax_io::write::WriteError;
use minimax_io::{OutOfMemory, ReadError};
use minimax_report::RenderError;
use minimax_select::SelectionError;

use super::data::DataError;
use super::options::OptionError;
use super::storage::StorageError;

/// The reason that a job or a model operation failed.
///
/// `Display` names options as Rust fields. A front end renders [`Diagnostic::to_message`] with its
/// own syntax instead.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read.
    Read(#[from] ReadError),
    /// An output could not be written.
    Write(#[from] WriteError),
    /// A report could not be rendered.
    Render(#[from] RenderError),
    /// The job needs more memory than the process may use.
    Memory(#[from] OutOfMemory),
    /// Names, values and metadata do not form a data set.
    Shape(#[from] ShapeError),
    /// An option is invalid, alone or in combination with another.
    Option(#[from] OptionError),
    /// The data does not suit the model.
    Data(#[from] DataError),
    /// A path or a model file cannot be used.
    Storage(#[from] StorageError),
    /// A search cannot be carried out.
    Selection(#[from] SelectionError),
    /// An error that is specific to one job, family or engine. See [`Error::downcast_ref`].
    Job(JobError),
    /// The registry has no job with this name.
    UnknownJob {
        /// The requested name.
        name: String,
    },
    /// A model's family does not implement an operation.
    Unsupported {
        /// The name of the family.
        family: &'static str,
        /// The name of the job that fits it.
        job: &'static str,
        /// The name of the operation, such as `sample`.
        operation: String,
    },
    /// The monitor cancelled an operation that has no partial result.
    Interrupted,
}

/// A typed error of one job, family or engine, with its type erased.
#[derive(Debug)]
pub struct JobError {
    cause: Box<dyn std::error::Error + Send + Sync>,
    message: Message,
}

impl Error {
    /// Wraps the error of a job, family or engine whose message may name options.
    pub fn from_diagnostic(
        cause: impl Diagnostic + std::error::Error + Send + Sync + 'static,
    ) -> Self {
        Self::Job(JobError { message: cause.to_message(), cause: Box::new(cause) })
    }

    /// Wraps the error of an engine whose message names no option.
    pub fn from_engine(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Job(JobError { message: cause.to_string().into(), cause: Box::new(cause) })
    }

    /// Returns the cause of an [`Error::Job`], if it has the type `Cause`.
    pub fn downcast_ref<Cause: std::error::Error + 'static>(&self) -> Option<&Cause> {
        match self {
            Self::Job(error) => error.cause.downcast_ref(),
            _ => None,
        }
    }

    /// Returns whether the input or the options caused the error, rather than the system.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Write(_) | Self::Render(_) | Self::Interrupted)
    }
}

impl Diagnostic for Error {
    fn to_message(&self) -> Message {
        match self {
            Self::Read(error) => error.to_message(),
            Self::Write(error) => error.to_string().into(),
            Self::Render(error) => error.to_string().into(),
            Self::Memory(error) => error.to_string().into(),
            Self::Shape(error) => error.to_string().into(),
            Self::Option(error) => error.to_message(),
            Self::Data(error) => error.to_message(),
            Self::Storage(error) => error.to_message(),
            Self::Selection(error) => describe_selection_error(error),
            Self::Job(error) => error.message.clone(),
            Self::UnknownJob { name } => message!["there is no job named `{name}`"],
            Self::Unsupported { family, job, operation } => message![
                "this `{family}` model comes from ",
                command(job),
                ", and does not support `{operation}`"
            ],
            Self::Interrupted => "interrupted, so no further output was written".into(),
        }
    }
}

/// Adds the options involved to an error of `minimax-select`, which knows none.
fn describe_selection_error(error: &SelectionError) -> Message {
    let describe_limit = |setting: Message, candidate_count: usize, max_count: usize| {
        message![setting, " takes at most {max_count} candidates, but there are {candidate_count}"]
            .with_fix(message!["select fewer variables with ", option("columns")])
    };
    match *error {
        SelectionError::ConflictingEdge { .. } => error.to_string().into(),
        SelectionError::RequiredEdgesInfeasible { required_count } => message![
            "no network of this class and size was found that has all {required_count} edges of ",
            option("require")
        ]
        .with_fix("require fewer edges")
        .with_fix(message!["allow more with ", option("edges"), " or ", option("graph")]),
        SelectionError::TooManyCandidatesToCertify { candidate_count, max_count } => {
            describe_limit(option("certify"), candidate_count, max_count)
                .with_fix(message!["use ", option_value("search", "exact")])
        }
        SelectionError::TooManyCandidatesForExactSearch { candidate_count, max_count } => {
            describe_limit(option_value("search", "exact"), candidate_count, max_count)
                .with_fix(message!["use ", option_value("search", "refine")])
        }
        SelectionError::InfeasibleSubset { candidate_count } => message![
            option("certify"),
            " needs a fit of every subset of the {candidate_count} candidates, but the rank of the data is too low for some"
        ],
    }
}
