//! Exact inference and fitting by variable elimination, for networks of small treewidth.

mod closed_form;
pub(crate) mod elimination;
mod elimination_graph;
pub(crate) mod fit;
pub(crate) mod model;
mod preconditioner;
pub(crate) mod propagation;
mod sampling;
