//! The merging of features that have identical values.
//!
//! Identical features are fitted as one parameter. Its multiplier is then divided among them in
//! proportion to their prior variances, which is the division that minimises the ridge penalty.

use crate::candidates::Candidates;
use crate::ridge::Ridge;

/// Features with fewer entries than this are sorted by entry count.
const SHORT_FEATURE_LENGTH: usize = 16;

/// The distinct features of a fit. Slot 0 is the intercept, and representative i has slot i + 1.
pub(crate) struct MergedFeatures<'a> {
    candidates: &'a Candidates,
    ridge: Ridge,
    /// One candidate for each set of identical features.
    pub representatives: Vec<usize>,
    /// The slot of each candidate that is in `representatives`.
    slots: Vec<usize>,
    /// The summed prior variance of the features in each slot.
    prior_variances: Vec<f64>,
}

impl<'a> MergedFeatures<'a> {
    /// Merges `features`, which are indices into `candidates`.
    pub fn new(candidates: &'a Candidates, features: &[usize], ridge: Ridge) -> Self {
        // Until the slots are assigned, 1 marks a representative as visited.
        let mut slots = vec![0; candidates.len()];
        let mut representatives = Vec::new();
        for &feature in features {
            let representative = candidates.representatives[feature];
            if std::mem::replace(&mut slots[representative], 1) == 0 {
                representatives.push(representative);
            }
        }
        // Adjacent short vectors of equal length make the kernel's loop exits predictable.
        representatives.sort_by_cached_key(|&candidate| {
            let entry_count = candidates.values.get_vector(candidate).indices.len();
            (entry_count < SHORT_FEATURE_LENGTH).then_some(entry_count)
        });
        for (&representative, slot) in representatives.iter().zip(1..) {
            slots[representative] = slot;
        }
        let mut prior_variances = vec![0.0; representatives.len() + 1];
        prior_variances[0] = f64::INFINITY;
        for &feature in features {
            prior_variances[slots[candidates.representatives[feature]]] +=
                ridge.compute_prior_variance(candidates.scales[feature]);
        }
        Self { candidates, ridge, representatives, slots, prior_variances }
    }

    /// Returns the ridge penalty of each slot.
    pub fn compute_penalties(&self) -> Vec<f64> {
        let coefficient = self.ridge.get_coefficient();
        self.prior_variances.iter().map(|variance| coefficient / variance).collect()
    }

    /// Returns the slot of `feature`.
    pub fn get_slot(&self, feature: usize) -> usize {
        self.slots[self.candidates.representatives[feature]]
    }

    /// Returns the factor that converts the multiplier of the slot of `feature` into the
    /// multiplier of `feature`, in the units of the data.
    pub fn compute_multiplier_factor(&self, feature: usize) -> f64 {
        let scale = self.candidates.scales[feature];
        let slot_variance = self.prior_variances[self.get_slot(feature)];
        self.ridge.compute_prior_variance(scale) / slot_variance / scale
    }
}
