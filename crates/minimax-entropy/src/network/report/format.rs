//! Small statistics and phrases that the sections of a report share.

use minimax_report::Value;

/// Selects at most `max_count` evenly spaced `items`, the first and the last included.
pub(in crate::network) fn subsample_evenly<Item: Clone>(
    items: &[Item],
    max_count: usize,
) -> Vec<Item> {
    if items.len() <= max_count {
        return items.to_vec();
    }
    (0..max_count).map(|index| items[index * (items.len() - 1) / (max_count - 1)].clone()).collect()
}

/// Computes the root mean square of `values`, which is NaN if there are none.
pub(in crate::network) fn compute_rms(values: impl Iterator<Item = f64>) -> f64 {
    let mut sum_of_squares = 0.0;
    let mut count = 0.0;
    for value in values {
        sum_of_squares += value * value;
        count += 1.0;
    }
    (sum_of_squares / count).sqrt()
}

/// Says whether sampling explains `rms_error`, in standard errors, over `error_count` quantities.
pub(in crate::network) fn describe_agreement(rms_error: f64, error_count: usize) -> String {
    let conclusion = if rms_error <= 1.15 + 2.0 / (error_count as f64).sqrt() {
        "which is within sampling error"
    } else {
        "which is more than sampling error explains"
    };
    format!("{rms_error:.2} standard errors (root mean square), {conclusion}")
}

/// Wraps `number` so that it is displayed to four significant digits.
pub(super) fn format_number(number: f64) -> Value {
    Value::Number(number)
}
