//! Lazy greedy search, which is valid only for a submodular objective.

use maxent_core::{Monitor, Selectable, Subset};

use crate::subsets::path::SubsetPath;
use crate::subsets::searcher::Searcher;

/// A witness that an engine's information is submodular: its gains diminish.
pub struct Diminishing<'a, Engine> {
    pub(super) engine: &'a Engine,
}

/// The best candidate that the current step has refitted.
struct Incumbent<Fit> {
    feature: usize,
    subset: Subset<Fit>,
}

impl<'a, Engine: Selectable> Diminishing<'a, Engine> {
    /// The fraction of the optimal information that greedy search is guaranteed to reach, 1 − 1/e.
    pub const APPROXIMATION_FACTOR: f64 = 1.0 - 1.0 / std::f64::consts::E;

    /// Returns the witness if `engine` declares [`Selectable::is_submodular`].
    pub fn from_declaration(engine: &'a Engine) -> Option<Self> {
        engine.is_submodular().then_some(Self { engine })
    }

    /// Computes the greedy path of up to `max_size` features with far fewer fits.
    ///
    /// A feature's last computed gain is an upper bound on its current gain, so it is refitted only
    /// when that bound is the maximum. Each feature is one unit of work for `monitor`. Returns
    /// `None` if the empty set has no fit.
    pub fn run_lazy_greedy(
        &self,
        max_size: usize,
        monitor: &dyn Monitor,
    ) -> Option<SubsetPath<Engine::Fit>> {
        let searcher = Searcher::new(self.engine, monitor);
        let mut path = SubsetPath::new(self.engine.fit_subset(&[], None)?, true);
        // −∞ marks a feature that is selected or has no fit.
        let mut gain_bounds = vec![f64::INFINITY; self.engine.candidate_count()];
        let mut incumbent: Option<Incumbent<Engine::Fit>> = None;
        while path.feature_count() < max_size
            && !monitor.should_stop()
            && let Some(feature) = find_max_bound(&gain_bounds)
        {
            if let Some(selected) = incumbent.take_if(|incumbent| incumbent.feature == feature) {
                gain_bounds[feature] = f64::NEG_INFINITY;
                path.push_step(&[feature], selected.subset);
                monitor.advance_progress(1);
            } else if let Some(subset) = searcher.extend_subset(&path.last, &[feature]) {
                gain_bounds[feature] = subset.information_nats - path.last.information_nats;
                // The lower index wins a tie.
                let is_better = incumbent.as_ref().is_none_or(|incumbent| {
                    (gain_bounds[feature], incumbent.feature)
                        > (gain_bounds[incumbent.feature], feature)
                });
                if is_better {
                    incumbent = Some(Incumbent { feature, subset });
                }
            } else {
                gain_bounds[feature] = f64::NEG_INFINITY;
            }
        }
        Some(path)
    }
}

/// Returns the lowest index of the maximum of `gain_bounds`, or `None` if all are −∞.
fn find_max_bound(gain_bounds: &[f64]) -> Option<usize> {
    (0..gain_bounds.len())
        .rev()
        .filter(|&feature| gain_bounds[feature] > f64::NEG_INFINITY)
        .max_by(|&left, &right| gain_bounds[left].total_cmp(&gain_bounds[right]))
}
