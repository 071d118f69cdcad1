//! The mean-field theories that the forward and inverse approximations support.

/// A mean-field theory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theory {
    /// First order in the couplings: each variable interacts with the means of the others.
    Naive,
    /// The second order of Thouless, Anderson and Palmer, which adds the Onsager reaction term.
    Tap,
    /// Treats each edge exactly, as if the network had no cycles.
    Bethe,
}
