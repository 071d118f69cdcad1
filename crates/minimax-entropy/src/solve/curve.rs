//! Entropy and information against the number of features.

use maxent_core::bits_from_nats;
use minimax_select::PathPoint;

use super::problem::StateFit;

/// The best subset of features that the search evaluated at one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatePoint {
    /// The size of the subset.
    pub feature_count: usize,
    /// The entropy of its model. With a prior, it is known only for the selected subset.
    pub entropy_bits: Option<f64>,
    /// The information of its model.
    pub information_bits: f64,
    /// An upper bound on the information of any subset of this size, if one is proven.
    pub information_bound_bits: Option<f64>,
}

/// Builds the curve of the search, in which the point at the selected size comes from the final
/// solution of `fit`, and has the upper bound `bound_nats`.
pub(super) fn build_curve(
    fit: &StateFit,
    bound_nats: Option<f64>,
    has_prior: bool,
) -> Vec<StatePoint> {
    let information_nats = fit.solution.information_nats;
    let selected_size = fit.order.len();
    let selected_point =
        PathPoint { bound_nats, ..PathPoint::new(selected_size, information_nats) };
    let mut points = fit.path_points.clone();
    match points.binary_search_by_key(&selected_size, |point| point.size) {
        Ok(index) => points[index] = selected_point,
        Err(index) => points.insert(index, selected_point),
    }
    let convert_point = |point: PathPoint| {
        // Without a prior, entropy and information always sum to the uniform entropy.
        let entropy_nats = fit.solution.entropy_nats + (information_nats - point.information_nats);
        let is_entropy_known = !has_prior || point.size == selected_size;
        StatePoint {
            feature_count: point.size,
            entropy_bits: is_entropy_known.then(|| bits_from_nats(entropy_nats.max(0.0))),
            information_bits: bits_from_nats(point.information_nats),
            information_bound_bits: point.bound_nats.map(bits_from_nats),
        }
    };
    points.into_iter().map(convert_point).collect()
}
