//! The first screen: an upper bound on the gain from Pearson's χ².
//!
//! Mutual information in nats is at most χ² per sample, and a cell that exceeds its value under
//! independence needs only half of its term. So where a target of mean p is active more often than
//! expected, the clique's cell has weight (1 + p)/2. For rare variables this halves the bound.
//!
//! For a two-variable clique, the gain is the minimum mutual information over all tables with the
//! three pair tables, so any such table gives a bound. The screen uses the one predicted by linear
//! regression on the two members, clamped to the nearest feasible triple coincidence.

use maxent_core::Variable;
use maxent_core::simd::{self, Arch};

use crate::counts::tile::{TILE_WIDTH, TileCounts};
use crate::gain::clique_table::CliqueTable;
use crate::gain::single_precision::{
    CountSmoother, FeasibleInterval, mul_add_unfused, select_max, select_min,
};
use crate::statistics::smoothing::SmoothedStatistics;

/// Clique cells below this probability are omitted. Each contributes at most 22 nats times its
/// probability.
const NEGLIGIBLE_PROBABILITY: f64 = 1e-7;
/// Gain thresholds are lowered by these margins, to cover three omitted cells and single-precision
/// rounding of up to 1e-6 nats in each of the four cells.
const RELATIVE_MARGIN: f32 = 1e-4;
const ABSOLUTE_MARGIN_NATS: f32 = 1.2e-5;
/// Keeps the regression weight of an empty cell finite.
const MIN_REGRESSION_PROBABILITY: f64 = 1e-30;

const LANE_COUNT: usize = 16;

/// The statistics of the target variables of one tile, as a structure of arrays.
#[repr(C, align(64))]
pub(super) struct TileTargets {
    pub means: [f32; TILE_WIDTH],
    pub priors: [f32; TILE_WIDTH],
    /// The weight of a cell in which the target is active more often than expected.
    discounts: [f32; TILE_WIDTH],
    /// The gain threshold times the variance, which saves the screen a division.
    scaled_thresholds: [f32; TILE_WIDTH],
}

impl TileTargets {
    /// Gathers the statistics of `members`. `gain_thresholds` is indexed by variable.
    pub fn new(
        statistics: &SmoothedStatistics,
        members: &[Variable],
        gain_thresholds: &[f64],
    ) -> Self {
        let mut targets = Self {
            means: [0.0; TILE_WIDTH],
            priors: [0.0; TILE_WIDTH],
            discounts: [0.0; TILE_WIDTH],
            scaled_thresholds: [f32::INFINITY; TILE_WIDTH],
        };
        for (slot, &variable) in members.iter().enumerate() {
            let marginal = &statistics.marginals[variable];
            let threshold = gain_thresholds[variable] as f32;
            let mean = marginal.mean as f32;
            targets.means[slot] = mean;
            targets.priors[slot] = marginal.prior as f32;
            targets.discounts[slot] = (1.0 + mean) / 2.0;
            if threshold < f32::INFINITY {
                let lowered = threshold * (1.0 - RELATIVE_MARGIN) - ABSOLUTE_MARGIN_NATS;
                targets.scaled_thresholds[slot] = select_max(lowered, -1.0) * mean * (1.0 - mean);
            }
        }
        targets
    }
}

/// A bit set of the slots of a tile that passed the screen. Bit `b` of lane `l` is slot `16·b + l`.
struct SlotSet([u32; LANE_COUNT]);

impl SlotSet {
    /// Selects the slots whose bound exceeds their threshold. Each lane accumulates a separate
    /// mask, so the loop needs no cross-lane operation.
    #[inline(always)]
    fn from_bounds(targets: &TileTargets, compute_bound: impl Fn(usize) -> f32) -> Self {
        const SIGN_BIT: u32 = 1 << 31;
        let mut masks = [0; LANE_COUNT];
        for step in 0..TILE_WIDTH / LANE_COUNT {
            for (lane, mask) in masks.iter_mut().enumerate() {
                let slot = LANE_COUNT * step + lane;
                let sign =
                    (targets.scaled_thresholds[slot] - compute_bound(slot)).to_bits() & SIGN_BIT;
                *mask = *mask >> 1 | sign;
            }
        }
        Self(masks)
    }

    /// Calls `visit` with each slot. One loop serves all lanes, because each loop exit costs a
    /// mispredicted branch.
    #[inline(always)]
    fn visit_slots(mut self, mut visit: impl FnMut(usize)) {
        let mut occupied_lanes =
            (0..LANE_COUNT).fold(0_u32, |lanes, lane| lanes | u32::from(self.0[lane] != 0) << lane);
        while occupied_lanes != 0 {
            let lane = occupied_lanes.trailing_zeros() as usize % LANE_COUNT;
            let mask = &mut self.0[lane];
            visit((mask.trailing_zeros() as usize * LANE_COUNT + lane) % TILE_WIDTH);
            *mask &= mask.wrapping_sub(1);
            occupied_lanes ^= u32::from(*mask == 0) << lane;
        }
    }
}

/// The coefficients of the χ² bound for one parent clique.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChiSquareScreen {
    pub smoothers: [CountSmoother; 2],
    pub cells: [f32; 4],
    /// The reciprocal of each cell, or 0 if it is negligible.
    weights: [f32; 4],
    /// The coefficients that predict the triple coincidence from the target's joint probabilities
    /// with the two members, and from its mean.
    regression: [f32; 3],
}

impl ChiSquareScreen {
    pub fn new(statistics: &SmoothedStatistics, clique: &CliqueTable) -> Self {
        // The regression minimises Σ (target's cell)²/(clique's cell), so empty cells dominate.
        let [neither, first, second, both] =
            clique.cells.map(|cell| 1.0 / cell.max(MIN_REGRESSION_PROBABILITY));
        let total = neither + first + second + both;
        let to_weight =
            |cell: f64| if cell < NEGLIGIBLE_PROBABILITY { 0.0 } else { (1.0 / cell) as f32 };
        let create_smoother = |member| CountSmoother::new(statistics, member);
        Self {
            smoothers: [
                create_smoother(clique.first),
                clique.second.map(create_smoother).unwrap_or_default(),
            ],
            cells: clique.cells.map(|cell| cell as f32),
            weights: clique.cells.map(to_weight),
            regression: [first + neither, second + neither, -neither]
                .map(|term| (term / total) as f32),
        }
    }

    /// Calls `visit` with each slot whose gain might exceed its threshold, given the counts of the
    /// tile against the clique's members.
    #[inline(always)]
    pub fn screen_tile(
        self,
        arch: Arch,
        targets: &TileTargets,
        first_counts: &TileCounts,
        second_counts: Option<&TileCounts>,
        mut visit: impl FnMut(usize),
    ) {
        simd::run_kernel(
            arch,
            #[inline(always)]
            || {
                let slots = match (second_counts, arch) {
                    (None, _) => self.screen_pairs(targets, first_counts),
                    // Without the instruction, a fused multiply-add is a slow library call.
                    (Some(second_counts), Arch::Scalar) => {
                        self.screen_triples(targets, [first_counts, second_counts], mul_add_unfused)
                    }
                    (Some(second_counts), _) => self.screen_triples(
                        targets,
                        [first_counts, second_counts],
                        #[inline(always)]
                        |left, right, addend| left.mul_add(right, addend),
                    ),
                };
                slots.visit_slots(&mut visit);
            },
        );
    }

    #[inline(always)]
    fn screen_pairs(self, targets: &TileTargets, counts: &TileCounts) -> SlotSet {
        SlotSet::from_bounds(
            targets,
            #[inline(always)]
            |slot| {
                let prior = targets.priors[slot];
                let joint = self.smoothers[0].compute_joint(counts.0[slot], prior, mul_add_unfused);
                let excess = joint - targets.means[slot] * self.cells[1];
                excess
                    * (excess * self.weights[0]
                        + select_min(excess * targets.discounts[slot], excess) * self.weights[1])
            },
        )
    }

    #[inline(always)]
    fn screen_triples(
        self,
        targets: &TileTargets,
        counts: [&TileCounts; 2],
        mul_add: impl Fn(f32, f32, f32) -> f32 + Copy,
    ) -> SlotSet {
        SlotSet::from_bounds(
            targets,
            #[inline(always)]
            |slot| {
                let mean = targets.means[slot];
                let prior = targets.priors[slot];
                let joint = [
                    self.smoothers[0].compute_joint(counts[0].0[slot], prior, mul_add),
                    self.smoothers[1].compute_joint(counts[1].0[slot], prior, mul_add),
                ];
                let [first_coefficient, second_coefficient, mean_coefficient] = self.regression;
                let predicted = mul_add(
                    joint[0],
                    first_coefficient,
                    mul_add(joint[1], second_coefficient, mean * mean_coefficient),
                );
                let triple = FeasibleInterval::new(self.cells, mean, joint).clamp_value(predicted);
                let add_term = |sum: f32, cell: usize, active_probability: f32| {
                    let excess = mul_add(mean, -self.cells[cell], active_probability);
                    mul_add(
                        excess * self.weights[cell],
                        select_min(excess * targets.discounts[slot], excess),
                        sum,
                    )
                };
                // The cell in which both members are silent rarely has a positive excess, so it is
                // not discounted.
                let silent_excess =
                    mul_add(mean, -self.cells[0], triple - (joint[0] + joint[1] - mean));
                let sum = add_term(silent_excess * self.weights[0] * silent_excess, 3, triple);
                add_term(add_term(sum, 1, joint[0] - triple), 2, joint[1] - triple)
            },
        )
    }
}
