//! The gain of an edge of a tree or GSP network on held-out samples.

use maxent_core::{BinarySamples, Edge, Variable};

use crate::statistics::moments::Moments;
use crate::statistics::tables::to_state_counts;

/// The bits of a cell index: the two endpoints of the edge, and the apex.
const FIRST_BIT: usize = 1;
const SECOND_BIT: usize = 2;
const APEX_BIT: usize = 4;

impl Moments<'_> {
    /// Computes how much `edge` adds to the mean log-likelihood of `test_samples`, in nats.
    ///
    /// If `apex` is `None`, the edge joins two components of a chordal network. Otherwise it closes
    /// a triangle with `apex`. Without smoothing, the result is infinite or NaN if `test_samples`
    /// has a state that the training data lacks.
    ///
    /// # Panics
    ///
    /// Panics if a variable is out of range for these moments or for `test_samples`.
    pub fn compute_held_out_gain(
        &self,
        edge: Edge,
        apex: Option<Variable>,
        test_samples: &BinarySamples,
    ) -> f64 {
        let [first, second] = edge.ends();
        let mut joint_counts = [0; 8];
        joint_counts[..4].copy_from_slice(&[
            test_samples.samples(),
            test_samples.count_active([first]),
            test_samples.count_active([second]),
            test_samples.count_active([first, second]),
        ]);
        let mut table = [0.0; 8];
        let flip_mask;
        if let Some(apex) = apex {
            let triple = [first, second, apex];
            joint_counts[4..].copy_from_slice(&[
                test_samples.count_active([apex]),
                test_samples.count_active([first, apex]),
                test_samples.count_active([second, apex]),
                test_samples.count_active(triple),
            ]);
            let pair_counts = self.data.count_triangle_pairs(triple);
            table = self.statistics.compute_triple_table(triple, pair_counts);
            flip_mask = self.bit_flip.get_flip_mask(triple);
        } else {
            table[..4].copy_from_slice(&self.compute_pair_table([first, second]));
            flip_mask = self.bit_flip.get_flip_mask([first, second]);
        }
        let state_counts = to_state_counts(joint_counts.map(|count| count as i64));
        let compute_state_gain = |state: usize| {
            let cell = state ^ flip_mask;
            let first_marginal = table[cell] + table[cell ^ SECOND_BIT];
            let second_marginal = table[cell] + table[cell ^ FIRST_BIT];
            let apex_marginal: f64 = table[cell & APEX_BIT..][..4].iter().sum();
            state_counts[state] as f64
                * (table[cell] * apex_marginal / (first_marginal * second_marginal)).ln()
        };
        let observed_states = (0..8).filter(|&state| state_counts[state] > 0);
        observed_states.map(compute_state_gain).sum::<f64>() / test_samples.samples() as f64
    }
}
