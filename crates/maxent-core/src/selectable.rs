//! The engine interface for subset selection among a short list of candidate features.
//!
//! The objective is the information of a set of candidates. It is 0 for the empty set, and it is
//! monotone, because an additional constraint cannot increase the maximum entropy.

/// A set of candidates with its maximum entropy model.
#[derive(Clone, Debug, PartialEq)]
pub struct Subset<Fit> {
    /// The candidate indices, in increasing order.
    pub features: Vec<usize>,
    /// The entropy of the model of the empty set minus the entropy of this model.
    pub information_nats: f64,
    /// The engine's state for this fit.
    pub fit: Fit,
}

/// An engine that computes the information of any subset of its candidates by an exact fit.
///
/// Every index list passed to these methods is increasing, and each index is less than
/// [`Selectable::candidate_count`].
pub trait Selectable: Sync {
    /// The state that is kept from a fit, to warm-start the fit of a similar subset.
    type Fit: Clone + Send + Sync;

    /// Returns the number of candidates.
    fn candidate_count(&self) -> usize;

    /// Fits `features`, optionally starting from `warm_start`, the fit of a similar subset.
    /// Returns `None` if they have no model.
    fn fit_subset(
        &self,
        features: &[usize],
        warm_start: Option<&Subset<Self::Fit>>,
    ) -> Option<Subset<Self::Fit>>;

    /// Estimates, for each feature of `subset`, the information lost by removing it, in nats.
    ///
    /// The estimates affect only the order of a search. The default refits without each feature.
    fn estimate_losses(&self, subset: &Subset<Self::Fit>) -> Vec<f64> {
        let compute_loss = |index: usize| {
            let remaining = [&subset.features[..index], &subset.features[index + 1..]].concat();
            self.fit_subset(&remaining, Some(subset))
                .map_or(0.0, |reduced| subset.information_nats - reduced.information_nats)
        };
        (0..subset.features.len()).map(compute_loss).collect()
    }

    /// Returns the `eligible` candidates that a greedy step from `subset` should refit.
    ///
    /// The default returns all of them. With fewer, the step relies on estimates and has no
    /// approximation guarantee.
    fn shortlist_candidates(
        &self,
        _subset: &Subset<Self::Fit>,
        eligible: Vec<usize>,
    ) -> Vec<usize> {
        eligible
    }

    /// Returns the candidates that a subset must contain if it contains `feature`, including
    /// transitive prerequisites.
    fn get_prerequisites(&self, _feature: usize) -> Vec<usize> {
        Vec::new()
    }

    /// Returns whether the information is provably submodular for this engine: the gain of a
    /// candidate never increases as the subset grows. This is false for maximum entropy models in
    /// general.
    fn is_submodular(&self) -> bool {
        false
    }
}
