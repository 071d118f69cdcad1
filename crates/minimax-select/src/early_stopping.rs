//! The early-stopping rule of a greedy path over edges.

/// A path continues past its best size by that size divided by this, plus the variable count.
const OVERSHOOT_DIVISOR: usize = 4;

/// Tracks the best score along a path, and decides when the path is far enough past it.
///
/// Gains do not always diminish, so the path continues past the best size by a quarter of that
/// size, plus one edge per variable.
#[derive(Clone, Debug)]
pub struct EarlyStopping {
    variable_count: usize,
    best_size: usize,
    best_score: f64,
}

impl EarlyStopping {
    /// Creates the rule for a network of `variable_count` variables.
    pub fn new(variable_count: usize) -> Self {
        Self { variable_count, best_size: 0, best_score: f64::NEG_INFINITY }
    }

    /// Records the `score` at `size`, where higher is better, and returns whether to take another
    /// step. The earlier size wins a tie.
    pub fn should_continue(&mut self, size: usize, score: f64) -> bool {
        if score > self.best_score {
            self.best_size = size;
            self.best_score = score;
        }
        size <= self.best_size + self.best_size / OVERSHOOT_DIVISOR + self.variable_count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_stops_after_overshoot() {
        let mut early_stopping = EarlyStopping::new(3);
        let final_size =
            (1..).find(|&size| !early_stopping.should_continue(size, size.min(8) as f64));
        assert_eq!(final_size, Some(8 + 2 + 3 + 1));
    }
}
