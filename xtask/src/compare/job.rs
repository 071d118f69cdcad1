//! The description of one compared job.

/// A problem that `minimax` and its peers all solve.
pub(super) struct Job {
    pub name: &'static str,
    /// The real data that it needs, relative to the data directory.
    pub data_files: &'static [&'static str],
    /// What is timed for `minimax`.
    pub workload: Workload,
    pub peers: &'static [Peer],
    /// The name of the quantity that the answers measure.
    pub quantity: &'static str,
    pub agreement: Agreement,
}

/// What is timed for `minimax`, and how its answer is computed.
pub(super) enum Workload {
    /// A command whose answer is a value of its summary.
    SummaryValue { arguments: &'static str, key: &'static str },
    /// A command whose answer is the BIC of its network.
    Bic { arguments: &'static str },
    /// A pseudolikelihood fit of `hundred.npy`, whose answer is its conditional loss.
    Pseudolikelihood,
    /// The library's sampler, because the command does not report its number of updates.
    Sampler,
    /// The library's solve of a table in memory, because reading it takes longer than solving it.
    Solve { table_name: &'static str },
}

/// Another program that solves a job.
pub(super) struct Peer {
    pub name: &'static str,
    /// A script in `xtask/peers` and its arguments, separated by spaces.
    pub command_line: &'static str,
}

impl Peer {
    pub const fn new(name: &'static str, command_line: &'static str) -> Self {
        Self { name, command_line }
    }

    /// The file name of the script.
    pub fn script_name(&self) -> &'static str {
        self.command_line.split(' ').next().unwrap_or_default()
    }

    pub fn is_r_script(&self) -> bool {
        self.script_name().ends_with(".R")
    }
}

/// The required relation between the answer of `minimax` and a peer's.
#[derive(Clone, Copy)]
pub(super) enum Agreement {
    /// The problem is the same, and the answers differ by at most this relative tolerance.
    Within(f64),
    /// The peer uses another method, and its answer is a lower bound.
    AtLeast,
    /// The peer uses another method, and its answer is an upper bound.
    AtMost,
}

impl Agreement {
    pub fn is_satisfied(self, minimax_answer: f64, peer_answer: f64) -> bool {
        match self {
            Self::Within(tolerance) => {
                (minimax_answer - peer_answer).abs() <= tolerance * peer_answer.abs()
            }
            Self::AtLeast => minimax_answer >= peer_answer,
            Self::AtMost => minimax_answer <= peer_answer,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Agreement::{AtLeast, AtMost, Within};

    #[test]
    fn within_applies_relative_tolerance() {
        assert!(Within(1e-6).is_satisfied(-1.0, -1.000_000_5));
        assert!(!Within(1e-6).is_satisfied(1.0, 1.000_002));
    }

    #[test]
    fn at_least_rejects_lower_answer() {
        assert!(AtLeast.is_satisfied(2.0, 1.0));
        assert!(!AtLeast.is_satisfied(1.0, 2.0));
    }

    #[test]
    fn at_most_rejects_higher_answer() {
        assert!(AtMost.is_satisfied(1.0, 2.0));
        assert!(!AtMost.is_satisfied(2.0, 1.0));
    }

    #[test]
    fn agreement_rejects_nan() {
        for agreement in [Within(1.0), AtLeast, AtMost] {
            assert!(!agreement.is_satisfied(1.0, f64::NAN));
        }
    }
}
