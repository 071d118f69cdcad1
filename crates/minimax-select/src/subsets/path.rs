//! The result of forward selection over subsets.

use maxent_core::Subset;

use crate::path::SelectionPath;
use crate::subsets::sets::merge_features;

/// A sequence of nested subsets, with the fit of the largest.
#[derive(Clone, Debug)]
pub struct SubsetPath<Fit> {
    /// The features in the order of addition, with a point for the empty set and for each step. A
    /// step adds a feature with its missing prerequisites, and they divide its gain equally.
    pub path: SelectionPath<usize>,
    /// Whether every step added the best single feature of all candidates, as the guarantees of
    /// greedy search assume.
    pub is_exact: bool,
    /// The fit of all features of the path.
    pub last: Subset<Fit>,
}

impl<Fit> SubsetPath<Fit> {
    pub(super) fn new(empty_subset: Subset<Fit>, is_exact: bool) -> Self {
        Self { path: SelectionPath::default(), is_exact, last: empty_subset }
    }

    /// Appends the step that adds the features `added` and has the fit `subset`.
    pub(super) fn push_step(&mut self, added: &[usize], subset: Subset<Fit>) {
        self.path.push_step(added.iter().copied(), subset.information_nats, |gain_nats| {
            std::iter::repeat_n(gain_nats / added.len() as f64, added.len())
        });
        self.last = subset;
    }

    /// Returns the number of features on the path.
    pub fn feature_count(&self) -> usize {
        self.path.features.len()
    }

    /// Returns the first `size` features, or all if there are fewer, sorted by index.
    pub fn get_prefix(&self, size: usize) -> Vec<usize> {
        merge_features(&self.path.features[..size.min(self.feature_count())], &[])
    }
}
