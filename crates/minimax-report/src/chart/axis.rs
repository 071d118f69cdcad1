//! An axis of a chart: its scale, limits and tick labels.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use kuva::render::layout::TickFormat;

/// The values that are plotted on a logarithmic axis. The upper bound keeps the padded limit
/// finite: with an infinite limit, the plotting library's tick generation hangs.
const LOG_VALUE_RANGE: RangeInclusive<f64> = 1e-9..=1e290;
/// The padding at each end of a logarithmic axis, as a fraction of the data's logarithmic range.
const LOG_PADDING_FRACTION: f64 = 0.04;
/// The minimum ratio between a limit of a logarithmic axis and the nearest value.
const MIN_LOG_PADDING_FACTOR: f64 = 1.2;
/// The padding at each end of a histogram's x axis, as a fraction of the data's range.
const BAR_PADDING_FRACTION: f64 = 0.03;
/// A tick within this distance of an integer counts as that integer.
const INTEGER_TOLERANCE: f64 = 1e-9;
/// A tick of smaller magnitude is rounding error, and is labelled 0.
const ZERO_TOLERANCE: f64 = 1e-12;
/// The tick magnitudes that are formatted in fixed-point notation.
const FIXED_POINT_RANGE: Range<f64> = 1e-3..1e6;

/// The label and the scale of an axis.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Axis {
    pub label: String,
    pub is_logarithmic: bool,
}

/// A closed interval. It is empty if `min` exceeds `max`.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub min: f64,
    pub max: f64,
}

impl Interval {
    /// Returns the smallest interval that contains `values`.
    pub fn from_values(values: impl Iterator<Item = f64>) -> Self {
        let empty = Self { min: f64::INFINITY, max: f64::NEG_INFINITY };
        values.fold(empty, |Self { min, max }, value| Self {
            min: min.min(value),
            max: max.max(value),
        })
    }
}

impl Axis {
    /// Creates a linear axis.
    pub fn new(label: &str) -> Self {
        Self { label: label.into(), is_logarithmic: false }
    }

    /// Returns whether `value` has a position on this axis.
    pub fn is_plottable(&self, value: f64) -> bool {
        if self.is_logarithmic { LOG_VALUE_RANGE.contains(&value) } else { value.is_finite() }
    }

    /// Returns the limits for data that spans `data_range`, or `None` for automatic limits.
    /// `has_bars` is whether this is the x axis of a histogram.
    pub fn compute_limits(&self, data_range: Interval, has_bars: bool) -> Option<Interval> {
        let Interval { min, max } = data_range;
        if self.is_logarithmic && min <= max {
            // Automatic limits are powers of 10, which waste space and clip the markers on them.
            let padding_factor = (max / min).powf(LOG_PADDING_FRACTION).max(MIN_LOG_PADDING_FACTOR);
            Some(Interval { min: min / padding_factor, max: max * padding_factor })
        } else if has_bars {
            let padding = BAR_PADDING_FRACTION * (max - min);
            Some(Interval { min: min - padding, max: max + padding })
        } else {
            None
        }
    }
}

/// Creates the tick format of a numeric axis. If `values` are counts, only integers are labelled.
pub(super) fn create_numeric_tick_format(values: impl Iterator<Item = f64> + Clone) -> TickFormat {
    let has_fractional_part =
        |fractional_part: f64| values.clone().all(|value| value.rem_euclid(1.0) == fractional_part);
    // The bars of a histogram of counts have their corners at half-integers.
    let is_count_axis = has_fractional_part(0.0) || has_fractional_part(0.5);
    TickFormat::Custom(Arc::new(move |value| {
        if is_count_axis && (value - value.round()).abs() > INTEGER_TOLERANCE {
            String::new()
        } else {
            format_tick(value)
        }
    }))
}

/// Creates a tick format that labels the ticks 0, 1, 2, … with `names`, and no other tick.
pub(super) fn create_category_tick_format(names: Vec<String>) -> TickFormat {
    TickFormat::Custom(Arc::new(move |value| {
        let is_index = value > -0.5 && (value - value.round()).abs() < INTEGER_TOLERANCE;
        if is_index && let Some(name) = names.get(value.round() as usize) {
            name.clone()
        } else {
            String::new()
        }
    }))
}

/// Formats `value` with at most six significant digits and no trailing zeros.
fn format_tick(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    let text = if rounded.abs() < ZERO_TOLERANCE {
        "0".into()
    } else if FIXED_POINT_RANGE.contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tick_label_omits_rounding_error() {
        assert_eq!(format_tick(0.1 + 0.2), "0.3");
        assert_eq!(format_tick(-5e-17), "0");
    }

    #[test]
    fn extreme_tick_label_uses_scientific_notation() {
        assert_eq!(format_tick(-2.5e-4), "−2.5e−4");
        assert_eq!(format_tick(1e6), "1e6");
    }
}
