//! Operations on sets of features, which are stored as sorted lists of indices.

/// Returns the sorted union of two disjoint lists.
pub(super) fn merge_features(left: &[usize], right: &[usize]) -> Vec<usize> {
    let mut union = [left, right].concat();
    union.sort_unstable();
    union
}

/// Returns `features` without `removed`.
pub(super) fn remove_feature(features: &[usize], removed: usize) -> Vec<usize> {
    features.iter().copied().filter(|&feature| feature != removed).collect()
}

/// Returns whether the sorted list `features` contains `feature`.
pub(super) fn contains_feature(features: &[usize], feature: usize) -> bool {
    features.binary_search(&feature).is_ok()
}
