//! The errors in one line of a line-oriented file.

use crate::display::{format_excerpt, format_shape};

/// What is invalid in a line of an edge list, a name list, a spike table, a libsvm file or a Matrix
/// Market file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message is its documentation")]
pub enum LineError {
    #[error("an edge list needs a header with the columns `i,j` or `source,target`")]
    EdgeListHeader,
    #[error("the data has no variable named `{}`", format_excerpt(name))]
    UnknownVariable { name: String },
    #[error("`{}` is not an index from 0 to {max_index}", format_excerpt(text))]
    InvalidIndex { text: String, max_index: usize },
    #[error("the edge connects `{}` to itself; remove the line", format_excerpt(name))]
    SelfLoop { name: String },
    #[error("`{}` is not a single label; begin each line with its class", format_excerpt(text))]
    LibsvmLabel { text: String },
    #[error(
        "`{}` is not an index and a finite value, such as 7:0.5; correct it",
        format_excerpt(text)
    )]
    LibsvmEntry { text: String },
    #[error("the index `{index}` occurs twice; remove one entry")]
    DuplicateIndex { index: u64 },
    #[error(
        "`{}` is not an entry of this {} matrix, whose indices start at 1; correct it",
        format_excerpt(text),
        format_shape(shape)
    )]
    MatrixMarketEntry { text: String, shape: [usize; 2] },
    #[error("the name is empty; fill it in")]
    EmptyName,
    #[error("the labels need a header with the columns `cluster_id` and `group`")]
    ClusterLabelHeader,
    #[error("`{}` is not a time; correct or remove the line", format_excerpt(text))]
    InvalidTime { text: String },
    #[error("`{}` is not a unit; correct or remove the line", format_excerpt(text))]
    InvalidUnit { text: String },
}
