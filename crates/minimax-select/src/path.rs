//! Selection paths: features in order, with the information at each size.

use maxent_core::bits_from_nats;

/// The metrics of the selection of one size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathPoint {
    /// The number of features.
    pub size: usize,
    /// The entropy reduction relative to the model with no features.
    pub information_nats: f64,
    /// The cross-validated information, if it was measured.
    pub held_out_nats: Option<f64>,
    /// An upper bound on the information of any feasible selection of this size, if one is proven.
    pub bound_nats: Option<f64>,
}

impl PathPoint {
    /// The point of the model with no features.
    pub const EMPTY: Self = Self::new(0, 0.0);

    /// Creates the point of `size` features with `information_nats`, and no other metric.
    pub const fn new(size: usize, information_nats: f64) -> Self {
        Self { size, information_nats, held_out_nats: None, bound_nats: None }
    }

    /// Sets `held_out_nats` from `held_out_curve`; see [`get_held_out_nats`].
    pub(crate) fn with_held_out(self, held_out_curve: Option<&[f64]>) -> Self {
        Self { held_out_nats: get_held_out_nats(held_out_curve, self.size), ..self }
    }
}

/// Returns the value at `size` of a curve that is indexed by size and is constant past its end.
pub(crate) fn get_held_out_nats(held_out_curve: Option<&[f64]>, size: usize) -> Option<f64> {
    let curve = held_out_curve?;
    curve.get(size).or(curve.last()).copied()
}

/// A sequence of features with their gains, and the metrics at each evaluated size.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectionPath<Feature, Point = PathPoint> {
    /// The features in the order of addition.
    pub features: Vec<Feature>,
    /// Each feature's gain, in the unit of `Point`: nats for [`PathPoint`]. Features that were
    /// added in one step divide its gain. Empty if the features have no order.
    pub gains: Vec<f64>,
    /// The points in increasing order of size, from 0. They may extend past `features.len()`.
    pub points: Vec<Point>,
}

impl<Feature> Default for SelectionPath<Feature> {
    /// Returns the path with no features, whose only point is [`PathPoint::EMPTY`].
    fn default() -> Self {
        Self { features: Vec::new(), gains: Vec::new(), points: vec![PathPoint::EMPTY] }
    }
}

impl<Feature, Point> SelectionPath<Feature, Point> {
    /// Keeps the first `size` features and gains, and all points.
    pub(crate) fn truncate_features(&mut self, size: usize) {
        self.features.truncate(size);
        self.gains.truncate(size);
    }
}

impl<Feature> SelectionPath<Feature> {
    /// Appends one step, which adds `features` and reaches `information_nats`.
    ///
    /// The information is clamped so that the path is non-decreasing despite the solver's
    /// tolerance. `split_gain` divides the step's gain into one term per feature.
    pub(crate) fn push_step<Gains: IntoIterator<Item = f64>>(
        &mut self,
        features: impl IntoIterator<Item = Feature>,
        information_nats: f64,
        split_gain: impl FnOnce(f64) -> Gains,
    ) {
        let previous_nats = self.points.last().map_or(0.0, |point| point.information_nats);
        let information_nats = information_nats.max(previous_nats);
        self.features.extend(features);
        self.gains.extend(split_gain(information_nats - previous_nats));
        self.points.push(PathPoint::new(self.features.len(), information_nats));
    }
}

/// Converts a search's `gains_nats` to bits, scaled so that they sum to `information_nats`, the
/// information of the final fit. Gains whose sum is not positive are not scaled.
pub fn scale_gains_to_bits(gains_nats: &[f64], information_nats: f64) -> Vec<f64> {
    let total_nats: f64 = gains_nats.iter().sum();
    let scale = if total_nats > 0.0 { information_nats / total_nats } else { 1.0 };
    gains_nats.iter().map(|gain| bits_from_nats(gain * scale)).collect()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::LN_2;

    use super::*;

    #[test]
    fn scaled_gains_sum_to_information() {
        let gains_bits = scale_gains_to_bits(&[3.0, 1.0], 2.0 * LN_2);
        assert!((gains_bits[0] - 1.5).abs() < 1e-15);
        assert!((gains_bits[1] - 0.5).abs() < 1e-15);
    }

    #[test]
    fn held_out_curve_is_constant_past_end() {
        assert_eq!(get_held_out_nats(Some(&[0.0, 2.0]), 5), Some(2.0));
    }
}
