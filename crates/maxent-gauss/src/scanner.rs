//! Finds the attachments whose gain exceeds a threshold, without a logarithm per candidate.
//!
//! A gain of −½ ln(residual variance) exceeds a threshold only if the residual variance is below
//! e^(−2·threshold). A vectorised screen tests that for all variables from the parent clique's two
//! rows of S. Only the variables that pass it have their exact gain computed.

use maxent_core::simd::{self, Arch};
use maxent_core::{Anchor, AttachmentGain, Decomposable, Scanner, Variable};
use rayon::prelude::*;

use crate::correlations::{Correlations, SINGULAR_VARIANCE};

/// The screen's allowance for rounding error in a residual variance. For a parent clique whose
/// members have correlation r, it is multiplied by 1 + 1 / (1 − r²).
const ROUNDING_TOLERANCE: f64 = 1e-12;
/// The number of variables that are screened without a branch.
const CHUNK_LENGTH: usize = 32;
/// The approximate minimum number of candidates in one parallel task.
const MIN_TASK_CANDIDATE_COUNT: usize = 50_000;

/// The [`Scanner`] of [`Correlations`].
pub(crate) struct ResidualScanner<'a> {
    data: &'a Correlations,
    targets: Vec<Variable>,
    /// The thresholds from which `max_residual_variances` was computed.
    gain_thresholds: Vec<f64>,
    /// For each variable, the residual variance above which its gain cannot exceed its threshold.
    max_residual_variances: Vec<f64>,
}

impl<'a> ResidualScanner<'a> {
    pub fn new(data: &'a Correlations, targets: &[Variable]) -> Self {
        Self {
            data,
            targets: targets.into(),
            gain_thresholds: vec![f64::INFINITY; data.variable_count()],
            max_residual_variances: vec![f64::NEG_INFINITY; data.variable_count()],
        }
    }

    /// Stores the targets' `gain_thresholds`, and removes the targets whose threshold is infinite.
    fn update_thresholds(&mut self, gain_thresholds: &[f64]) {
        for &target in &self.targets {
            let threshold = gain_thresholds[target];
            if std::mem::replace(&mut self.gain_thresholds[target], threshold) != threshold {
                self.max_residual_variances[target] = if threshold == f64::INFINITY {
                    f64::NEG_INFINITY
                } else if threshold < 0.0 {
                    f64::INFINITY
                } else {
                    (-2.0 * threshold).exp().max(SINGULAR_VARIANCE)
                };
            }
        }
        self.targets.retain(|&target| gain_thresholds[target] < f64::INFINITY);
    }

    /// Returns a superset of the variables whose gain from `parent_clique` exceeds their threshold.
    #[inline(always)]
    fn screen_variables(&self, parent_clique: Anchor) -> Vec<Variable> {
        let [low, high] = match parent_clique {
            Anchor::Variable(parent) => [parent; 2],
            Anchor::Edge(edge) => edge.ends(),
        };
        let mut parent_correlation = 0.0;
        let mut scale = 0.0;
        if low != high {
            parent_correlation = self.data.matrix.row(low)[high];
            scale = (1.0 - parent_correlation * parent_correlation).abs().recip();
        }
        let min_total_variance = 1.0 - ROUNDING_TOLERANCE * (1.0 + scale);
        // For collinear parents the residual variance is NaN, so the variable is not rejected.
        let is_rejected = |((low_entry, high_entry), max_variance): ((&f64, &f64), &f64)| {
            min_total_variance
                - low_entry * low_entry
                - scale * (high_entry - parent_correlation * low_entry).powi(2)
                > *max_variance
        };
        let [low_chunks, high_chunks] =
            [low, high].map(|parent| self.data.matrix.row(parent).chunks(CHUNK_LENGTH));
        let chunks =
            low_chunks.zip(high_chunks).zip(self.max_residual_variances.chunks(CHUNK_LENGTH));
        let mut candidates = Vec::new();
        for (chunk_index, ((low_chunk, high_chunk), max_variances)) in chunks.enumerate() {
            let iter_entries = || low_chunk.iter().zip(high_chunk).zip(max_variances);
            // Unlike `all`, a fold does not short-circuit, so it is vectorised.
            if !iter_entries().fold(true, |all_rejected, entry| all_rejected & is_rejected(entry)) {
                let entries = (chunk_index * CHUNK_LENGTH..).zip(iter_entries());
                candidates.extend(
                    entries.filter(|&(_, entry)| !is_rejected(entry)).map(|(variable, _)| variable),
                );
            }
        }
        candidates
    }
}

impl Scanner for ResidualScanner<'_> {
    fn scan_anchors(
        &mut self,
        parent_cliques: &[Anchor],
        gain_thresholds: &[f64],
    ) -> Vec<Vec<AttachmentGain>> {
        self.update_thresholds(gain_thresholds);
        let scan_clique = |&parent_clique: &Anchor| {
            let candidates = simd::run_kernel(
                Arch::new(),
                #[inline(always)]
                || self.screen_variables(parent_clique),
            );
            candidates
                .into_iter()
                .filter(|&variable| parent_clique.members().all(|parent| parent != variable))
                .map(|variable| AttachmentGain {
                    variable,
                    gain_nats: self.data.gain(variable, parent_clique),
                })
                .filter(|gain| gain.gain_nats > self.gain_thresholds[gain.variable])
                .collect()
        };
        let min_task_length = MIN_TASK_CANDIDATE_COUNT / (1 + self.gain_thresholds.len());
        parent_cliques.par_iter().with_min_len(min_task_length).map(scan_clique).collect()
    }
}

#[cfg(test)]
mod tests {
    use maxent_core::{Edge, RealSamples, create_rng};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    const VARIABLE_COUNT: usize = 40;

    /// Creates data in which variables 36 and 37 duplicate 0 and 1, and 38 and 39 are 2 and 3 plus
    /// a small amount of noise.
    fn create_collinear_data(sample_count: usize, seed: u64) -> Correlations {
        let draw_uniform = |variable: usize, sample: usize| {
            create_rng(seed, (100 * variable + sample) as u64).random::<f64>()
        };
        let samples = RealSamples::from_fn(VARIABLE_COUNT, sample_count, |variable, sample| {
            let noise = if variable > 37 { 1e-3 * draw_uniform(variable, sample) } else { 0.0 };
            draw_uniform(variable % 36, sample) + noise
        });
        Correlations::from_samples(&samples).unwrap()
    }

    proptest! {
        #[test]
        fn scan_matches_exhaustive_evaluation(sample_count in 2..12_usize, seed: u64) {
            let data = create_collinear_data(sample_count, seed);
            let mut rng = create_rng(seed, u64::MAX);
            let targets: Vec<Variable> = (2..VARIABLE_COUNT).collect();
            let mut scanner = data.create_scanner(&targets);
            let pairs = [Edge::new(0, 36), Edge::new(2, 38), Edge::new(5, 9)].map(Anchor::Edge);
            for clique in pairs.into_iter().chain([Anchor::Variable(3)]) {
                let offsets = [-1e-15, 0.0, -0.3, 0.2];
                let thresholds: Vec<f64> = (0..VARIABLE_COUNT)
                    .map(|variable| data.gain(variable, clique) + offsets[rng.random_range(0..4)])
                    .collect();
                let expected: Vec<AttachmentGain> = targets
                    .iter()
                    .filter(|&&variable| clique.members().all(|parent| parent != variable))
                    .map(|&variable| AttachmentGain {
                        variable,
                        gain_nats: data.gain(variable, clique),
                    })
                    .filter(|gain| gain.gain_nats > thresholds[gain.variable])
                    .collect();
                prop_assert_eq!(&scanner.scan_anchors(&[clique], &thresholds)[0], &expected);
            }
        }
    }
}
