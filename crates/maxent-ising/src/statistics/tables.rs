//! Joint tables of two and three binary variables. Bit `k` of a cell's index is variable `k`.
//!
//! Three pair tables determine the table of a triple up to one unknown, the triple coincidence.
//! Increasing it increases the four cells with an odd number of active variables, and decreases the
//! other four. Entropy is maximal where the two groups have equal products, which is a cubic
//! equation with one feasible root.

/// The cells with an odd and with an even number of active variables.
const ODD_CELLS: [usize; 4] = [1, 2, 4, 7];
const EVEN_CELLS: [usize; 4] = [0, 3, 5, 6];

const MAX_ROOT_ITERATIONS: usize = 200;
/// Convergence is quadratic, so a relative step this small reaches the root to double precision.
const ROOT_TOLERANCE: f64 = 1e-9;

/// The weight of a cell, in samples. The two parts are stored separately so that counts cancel
/// exactly, and a cell that holds only a tiny smoothing weight keeps full precision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub count: i64,
    pub smoothing: f64,
}

impl Cell {
    pub fn weight(self) -> f64 {
        self.count as f64 + self.smoothing
    }

    fn add_weight(self, addend: Self) -> f64 {
        (self.count + addend.count) as f64 + (self.smoothing + addend.smoothing)
    }

    fn subtract_weight(self, subtrahend: Self) -> f64 {
        (self.count - subtrahend.count) as f64 + (self.smoothing - subtrahend.smoothing)
    }
}

/// Converts the counts of samples in which each subset of variables is active to the counts of
/// each joint state, by Möbius inversion.
#[inline]
pub(crate) fn to_state_counts<const CELL_COUNT: usize>(
    mut counts: [i64; CELL_COUNT],
) -> [i64; CELL_COUNT] {
    for variable in 0..CELL_COUNT.ilog2() {
        for cell in (0..CELL_COUNT).filter(|cell| cell >> variable & 1 == 0) {
            counts[cell] -= counts[cell | 1 << variable];
        }
    }
    counts
}

/// Builds the table of two variables from their `means` and the probability `joint` that both are
/// active.
#[inline]
pub(crate) fn build_pair_table(means: [f64; 2], joint: f64) -> [f64; 4] {
    let [first, second] = means;
    [1.0 - first - second + joint, first - joint, second - joint, joint]
}

/// Returns the maximum entropy weights that have the same pair tables as `cells`.
pub(crate) fn remove_triple_interaction(cells: [Cell; 8]) -> [f64; 8] {
    // Measuring from the nearer endpoint of the feasible interval keeps the small cells precise.
    let mut endpoint = IntervalEndpoint::new(&cells, ODD_CELLS, EVEN_CELLS);
    if endpoint.compute_imbalance(endpoint.interval_width / 2.0).value < 0.0 {
        endpoint = IntervalEndpoint::new(&cells, EVEN_CELLS, ODD_CELLS);
    }
    let shift = endpoint.find_root();
    let mut weights = [0.0; 8];
    for index in 0..4 {
        weights[endpoint.increasing_cells[index]] = endpoint.increasing_weights[index] + shift;
        weights[endpoint.decreasing_cells[index]] = endpoint.decreasing_weights[index] - shift;
    }
    weights
}

/// The value of a function of the shift, with its derivative.
#[derive(Clone, Copy)]
pub(crate) struct ValueWithDerivative<Float> {
    pub value: Float,
    pub derivative: Float,
}

/// The table at one endpoint of the feasible interval, where one of the increasing cells is 0.
struct IntervalEndpoint {
    increasing_cells: [usize; 4],
    decreasing_cells: [usize; 4],
    increasing_weights: [f64; 4],
    decreasing_weights: [f64; 4],
    interval_width: f64,
}

impl IntervalEndpoint {
    #[inline]
    fn new(cells: &[Cell; 8], increasing_cells: [usize; 4], decreasing_cells: [usize; 4]) -> Self {
        let select_min =
            |left: Cell, right: Cell| if right.subtract_weight(left) < 0.0 { right } else { left };
        let increasing = increasing_cells.map(|index| cells[index]);
        let min_cell = select_min(
            select_min(increasing[0], increasing[1]),
            select_min(increasing[2], increasing[3]),
        );
        let increasing_weights = increasing.map(|cell| cell.subtract_weight(min_cell));
        let decreasing_weights = decreasing_cells.map(|index| cells[index].add_weight(min_cell));
        let interval_width = decreasing_weights.into_iter().fold(f64::INFINITY, f64::min);
        Self {
            increasing_cells,
            decreasing_cells,
            increasing_weights,
            decreasing_weights,
            interval_width,
        }
    }

    /// Computes the product of the increasing cells minus that of the decreasing ones, at `shift`.
    #[inline]
    fn compute_imbalance(&self, shift: f64) -> ValueWithDerivative<f64> {
        let multiply_cells = |[a, b, c, d]: [f64; 4]| ValueWithDerivative {
            value: a * b * (c * d),
            derivative: (a + b) * (c * d) + a * b * (c + d),
        };
        let increasing = multiply_cells(self.increasing_weights.map(|weight| weight + shift));
        let decreasing = multiply_cells(self.decreasing_weights.map(|weight| weight - shift));
        ValueWithDerivative {
            value: increasing.value - decreasing.value,
            derivative: increasing.derivative + decreasing.derivative,
        }
    }

    /// Finds the shift with zero imbalance by Newton's method, and bisects whenever a step leaves
    /// the bracket.
    fn find_root(&self) -> f64 {
        let mut lower_bound = 0.0;
        let mut upper_bound = self.interval_width;
        let mut shift = 0.0;
        for _ in 0..MAX_ROOT_ITERATIONS {
            let imbalance = self.compute_imbalance(shift);
            if imbalance.value == 0.0 {
                break;
            }
            if imbalance.value < 0.0 {
                lower_bound = shift;
            } else {
                upper_bound = shift;
            }
            let next_shift = shift - imbalance.value / imbalance.derivative;
            if (next_shift - shift).abs() <= ROOT_TOLERANCE * shift {
                return next_shift;
            }
            let is_bracketed = lower_bound < next_shift && next_shift < upper_bound;
            shift = if is_bracketed { next_shift } else { (lower_bound + upper_bound) / 2.0 };
        }
        shift
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn generate_cells() -> impl Strategy<Value = [Cell; 8]> {
        let count = prop_oneof![Just(0), 1..4_i64, 1..1000_i64, 1..1_000_000_000_i64];
        let cell = (count, -25.0..1.0_f64)
            .prop_map(|(count, exponent)| Cell { count, smoothing: 10_f64.powf(exponent) });
        prop::array::uniform8(cell)
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn root_preserves_pair_tables(cells in generate_cells()) {
            let weights = remove_triple_interaction(cells);
            for cell in 0..8 {
                for bit in [1, 2, 4] {
                    let expected = cells[cell].add_weight(cells[cell ^ bit]);
                    let actual = weights[cell] + weights[cell ^ bit];
                    prop_assert!((actual / expected - 1.0).abs() < 1e-12);
                }
            }
        }

        #[test]
        fn root_balances_products(cells in generate_cells()) {
            let weights = remove_triple_interaction(cells);
            let sum_logs =
                |group: [usize; 4]| group.iter().map(|&cell| weights[cell].ln()).sum::<f64>();
            prop_assert!((sum_logs(ODD_CELLS) - sum_logs(EVEN_CELLS)).abs() < 1e-11, "{weights:?}");
        }
    }

    #[test]
    fn zero_width_interval_returns_input() {
        let counts = [0, 3, 1, 4, 1, 5, 9, 0];
        let weights = remove_triple_interaction(counts.map(|count| Cell { count, smoothing: 0.0 }));
        assert_eq!(weights, counts.map(|count| count as f64));
    }
}
