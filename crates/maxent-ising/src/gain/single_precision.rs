//! Branch-free single-precision arithmetic that both screens use.

use maxent_core::Variable;

use crate::statistics::smoothing::SmoothedStatistics;

/// Converts a target's pair count with one clique member to a smoothed joint probability.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CountSmoother {
    count_weight: f32,
    prior_weight: f32,
}

impl CountSmoother {
    pub fn new(statistics: &SmoothedStatistics, member: Variable) -> Self {
        let total_weight = statistics.total_weight();
        let prior = statistics.marginals[member].prior;
        Self {
            count_weight: (1.0 / total_weight) as f32,
            prior_weight: (statistics.pseudocount * prior / total_weight) as f32,
        }
    }

    /// Computes the probability that the member and a target with `prior` are both active.
    #[inline(always)]
    pub fn compute_joint(
        self,
        pair_count: u32,
        prior: f32,
        mul_add: impl Fn(f32, f32, f32) -> f32,
    ) -> f32 {
        // Counts fit in 31 bits, and the signed conversion is one instruction on every processor.
        mul_add(pair_count as i32 as f32, self.count_weight, prior * self.prior_weight)
    }
}

/// The range of the triple coincidence in which all eight cells are non-negative.
#[derive(Clone, Copy)]
pub(super) struct FeasibleInterval {
    pub lower_bound: f32,
    pub upper_bound: f32,
}

impl FeasibleInterval {
    /// Computes the range from the clique's `cells`, the target's `mean`, and the target's `joint`
    /// probabilities with the two members.
    #[inline(always)]
    pub fn new(cells: [f32; 4], mean: f32, joint: [f32; 2]) -> Self {
        let overlap = joint[0] + joint[1] - mean;
        let lower_bound = select_max(
            select_max(overlap, 0.0),
            select_max(joint[0] - cells[1], joint[1] - cells[2]),
        );
        let upper_bound =
            select_min(select_min(joint[0], joint[1]), select_min(cells[3], cells[0] + overlap));
        Self { lower_bound, upper_bound }
    }

    /// Clamps `value` to the interval. NaN maps to the lower bound.
    #[inline(always)]
    pub fn clamp_value(self, value: f32) -> f32 {
        select_min(select_max(value, self.lower_bound), self.upper_bound)
    }
}

/// A multiply-add in two instructions, which every processor has.
#[inline(always)]
pub(super) fn mul_add_unfused(left: f32, right: f32, addend: f32) -> f32 {
    left * right + addend
}

/// The maximum in one instruction, unlike `f32::max`. Returns `right` if `left` is NaN.
#[inline(always)]
pub(super) fn select_max(left: f32, right: f32) -> f32 {
    if left > right { left } else { right }
}

/// The minimum in one instruction, unlike `f32::min`. Returns `right` if `left` is NaN.
#[inline(always)]
pub(super) fn select_min(left: f32, right: f32) -> f32 {
    if left < right { left } else { right }
}
