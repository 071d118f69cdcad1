//! The information gain of attaching a variable to a parent clique (an `Anchor`) of one or two
//! variables.
//!
//! Nearly all attachments have a negligible gain, so a scan screens them with two upper bounds
//! before it computes any exact gain. The bounds change what is computed, never what is chosen.

mod chi_square;
mod clique_table;
mod decomposable;
mod entropy_bound;
mod held_out;
mod scanner;
mod single_precision;
