//! The joint table of a parent clique, and the exact gain of attaching a variable to it.

use maxent_core::{Anchor, Variable, compute_entropy};

use crate::statistics::moments::Moments;
use crate::statistics::smoothing::SmoothedStatistics;

/// A parent clique with its smoothed joint table. A single variable is represented as a pair whose
/// second member is never active.
#[derive(Clone, Copy, Debug)]
pub(super) struct CliqueTable {
    pub first: Variable,
    pub second: Option<Variable>,
    /// The number of samples in which both members are active.
    pair_count: u32,
    pub cells: [f64; 4],
    pub entropy: f64,
}

impl CliqueTable {
    pub fn new(moments: &Moments, anchor: Anchor) -> Self {
        match anchor {
            Anchor::Variable(first) => {
                let marginal = moments.marginals()[first];
                let cells = [1.0 - marginal.mean, marginal.mean, 0.0, 0.0];
                Self { first, second: None, pair_count: 0, cells, entropy: marginal.entropy }
            }
            Anchor::Edge(edge) => {
                let [first, second] = edge.ends();
                let pair_count = moments.data.count_pair(first, second);
                let cells = moments.statistics.compute_pair_table([first, second], pair_count);
                let entropy = compute_entropy(&cells);
                Self { first, second: Some(second), pair_count, cells, entropy }
            }
        }
    }

    /// Computes the exact gain of `variable` in nats, given its `pair_counts` with the two members.
    pub fn compute_gain(
        &self,
        statistics: &SmoothedStatistics,
        variable: Variable,
        pair_counts: [u32; 2],
    ) -> f64 {
        let joint_entropy = match self.second {
            None => {
                // Sorting makes the gain of a pair bit-identical in both directions.
                let pair = [variable.min(self.first), variable.max(self.first)];
                compute_entropy(&statistics.compute_pair_table(pair, pair_counts[0]))
            }
            Some(second) => compute_entropy(&statistics.compute_triple_table(
                [variable, self.first, second],
                [pair_counts[0], pair_counts[1], self.pair_count],
            )),
        };
        (statistics.marginals[variable].entropy + self.entropy - joint_entropy).max(0.0)
    }
}
