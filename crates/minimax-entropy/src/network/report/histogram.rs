//! Histograms as bar charts.

use minimax_report::{Chart, Colour, Mark};

/// Creates a histogram of `values` over `range`, or over their own range if that is `None`.
pub(super) fn create_histogram(
    values: &[f64],
    range: Option<[f64; 2]>,
    x_label: &str,
    y_label: &str,
) -> Chart {
    let find_extreme =
        |select: fn(f64, f64) -> f64| values.iter().copied().reduce(select).unwrap_or(0.0);
    let [low, high] = range.unwrap_or([find_extreme(f64::min), find_extreme(f64::max)]);
    let bin_count = (values.len().isqrt() * 3 / 2).clamp(10, 50);
    // Equal values still need a visible bar.
    let bin_width = (high - low).max(0.01 * high.abs()).max(1e-9) / bin_count as f64;
    let mut counts = vec![0.0; bin_count];
    for value in values {
        counts[(((value - low) / bin_width) as usize).min(bin_count - 1)] += 1.0;
    }
    let corners = list_bar_corners(&counts, low, bin_width);
    Chart::new(x_label, y_label).with("bin corners", Mark::Bars, Colour::Blue, corners)
}

/// Lists the four corners of each of the adjoining bars with heights `counts`, from `start`.
pub(super) fn list_bar_corners(counts: &[f64], start: f64, bin_width: f64) -> Vec<[f64; 2]> {
    let list_corners = |(bin, &count): (usize, &f64)| {
        let [left, right] = [bin, bin + 1].map(|edge| start + bin_width * edge as f64);
        [[left, 0.0], [left, count], [right, count], [right, 0.0]]
    };
    counts.iter().enumerate().flat_map(list_corners).collect()
}
