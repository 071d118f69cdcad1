//! K-trees, whose edges are the candidates of a search with bounded treewidth.
//!
//! A K-tree grows by attaching a variable to a clique of K variables, and each of its subgraphs has
//! treewidth at most K. For binary data the gain of an attachment has no closed form, so it is
//! ranked by the R² of a linear regression, which is exact for a Gaussian.
//!
//! A variable and its K parents form a *bag*. An unattached variable may attach to any bag minus
//! its weakest predictor, and the variable with the highest R² is attached next.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};
use maxent_core::simd::{self, Arch};
use maxent_core::{CorrelationRows, Edge, Monitor, Variable, create_rng};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

/// The number of variables that the regression kernel scores at once.
const LANE_COUNT: usize = 64;
/// The minimum variable count at which correlation rows are computed in parallel.
const MIN_PARALLEL_VARIABLE_COUNT: usize = 2000;
/// The R² of a variable that has no candidate bag; any regression exceeds it.
const UNSCORED_R_SQUARED: f32 = -1.0;
/// The random stream of [`KTree::build_random`]. Stream 0 orders the edges of a random path.
const RNG_STREAM: u64 = 1;

/// A K-tree. Every subset of its edges has treewidth at most K.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KTree {
    /// The edges, sorted.
    pub edges: Vec<Edge>,
    /// All variables, in an order in which none has more than K neighbours when it is eliminated.
    pub elimination_order: Vec<Variable>,
}

/// A variable, followed by its parents.
type Bag = Vec<Variable>;

/// The best parent bag of an unattached variable.
#[derive(Clone, Copy)]
struct BestAttachment {
    /// The fraction of the variable's variance that its parents explain.
    r_squared: f32,
    bag_index: usize,
    /// The index in the bag of the member that is not a parent, if the bag is full.
    excluded_index: usize,
}

impl KTree {
    /// Returns the maximum edge count of a network of `variable_count` variables whose treewidth is
    /// at most `width`.
    pub fn max_edges(variable_count: usize, width: usize) -> usize {
        let width = width.min(variable_count.saturating_sub(1));
        width * variable_count - width * (width + 1) / 2
    }

    /// Builds a K-tree with K = `width` greedily, from the correlations in `data`.
    ///
    /// Each variable is one unit of work for `monitor`. If it cancels, the remaining variables have
    /// no edges.
    pub fn build_greedy(data: &dyn CorrelationRows, width: usize, monitor: &dyn Monitor) -> Self {
        let varying_mask = data.get_varying_mask();
        let variable_count = varying_mask.len();
        let padded_count = variable_count.next_multiple_of(LANE_COUNT);
        let min_rows_per_task =
            if variable_count < MIN_PARALLEL_VARIABLE_COUNT { usize::MAX } else { 1 };
        let unscored =
            BestAttachment { r_squared: UNSCORED_R_SQUARED, bag_index: 0, excluded_index: 0 };
        let mut unattached = list_varying_variables(&varying_mask);
        let mut attachments = vec![unscored; padded_count];
        let mut bags: Vec<Bag> = Vec::new();
        let mut rows = vec![vec![0.0; padded_count]; width.min(variable_count) + 1];
        while let Some(index) = find_best_variable(&unattached, &attachments)
            && !monitor.should_stop()
        {
            let variable = unattached.remove(index);
            let has_full_bag = bags.len() > width;
            let bag = if has_full_bag {
                let attachment = attachments[variable];
                replace_member(variable, &bags[attachment.bag_index], attachment.excluded_index)
            } else {
                extend_last_bag(variable, &bags)
            };
            rows.par_iter_mut().zip(&bag).with_min_len(min_rows_per_task).for_each(
                |(row, &member)| data.fill_correlations(member, &mut row[..variable_count]),
            );
            if !has_full_bag {
                // The new bag contains every earlier one, so it supersedes them.
                for attachment in &mut attachments {
                    attachment.r_squared = UNSCORED_R_SQUARED;
                }
            }
            let is_full = bag.len() > width;
            score_bag(
                &bag,
                bags.len(),
                &rows[..bag.len()],
                data.ridge(),
                is_full,
                &mut attachments,
            );
            bags.push(bag);
            monitor.advance_progress(1);
        }
        Self::from_bags(&bags, variable_count)
    }

    /// Builds a random K-tree with K = `width`, as a baseline.
    ///
    /// The variables that are `true` in `varying_mask` are attached in random order, each to a
    /// random clique. `seed` determines the result.
    pub fn build_random(varying_mask: &[bool], width: usize, seed: u64) -> Self {
        let mut rng = create_rng(seed, RNG_STREAM);
        let mut variables = list_varying_variables(varying_mask);
        variables.shuffle(&mut rng);
        let mut bags: Vec<Bag> = Vec::new();
        for variable in variables {
            let bag = if bags.len() > width {
                let bag_index = rng.random_range(width..bags.len());
                let excluded_index = rng.random_range(0..=width);
                replace_member(variable, &bags[bag_index], excluded_index)
            } else {
                extend_last_bag(variable, &bags)
            };
            bags.push(bag);
        }
        Self::from_bags(&bags, varying_mask.len())
    }

    /// Returns whether `edge` is in the K-tree.
    pub fn contains_edge(&self, edge: Edge) -> bool {
        self.edges.binary_search(&edge).is_ok()
    }

    fn from_bags(bags: &[Bag], variable_count: usize) -> Self {
        let mut edges: Vec<Edge> = bags
            .iter()
            .flat_map(|bag| bag[1..].iter().map(|&parent| Edge::new(bag[0], parent)))
            .collect();
        edges.sort_unstable();
        let mut is_attached = vec![false; variable_count];
        for bag in bags {
            is_attached[bag[0]] = true;
        }
        let elimination_order = (0..variable_count)
            .filter(|&variable| !is_attached[variable])
            .chain(bags.iter().rev().map(|bag| bag[0]))
            .collect();
        Self { edges, elimination_order }
    }
}

fn list_varying_variables(varying_mask: &[bool]) -> Vec<Variable> {
    (0..varying_mask.len()).filter(|&variable| varying_mask[variable]).collect()
}

/// Returns the index in `unattached` of the variable with the highest R². The first wins a tie.
fn find_best_variable(unattached: &[Variable], attachments: &[BestAttachment]) -> Option<usize> {
    let get_r_squared = |index: usize| attachments[unattached[index]].r_squared;
    (0..unattached.len())
        .rev()
        .max_by(|&left, &right| get_r_squared(left).total_cmp(&get_r_squared(right)))
}

/// Returns the bag of `variable` whose parents are all earlier variables. This builds the initial
/// clique of K + 1 variables.
fn extend_last_bag(variable: Variable, bags: &[Bag]) -> Bag {
    std::iter::once(variable).chain(bags.last().into_iter().flatten().copied()).collect()
}

/// Returns the bag of `variable` whose parents are `bag` without the member at `excluded_index`.
fn replace_member(variable: Variable, bag: &[Variable], excluded_index: usize) -> Bag {
    [&[variable], &bag[..excluded_index], &bag[excluded_index + 1..]].concat()
}

/// Regresses every variable on `bag`, and updates the `attachments` whose R² it improves.
///
/// `rows` holds the correlations of the bag's members. If `is_full`, the R² excludes the weakest
/// predictor. A bag whose correlation matrix is not positive definite is skipped.
fn score_bag(
    bag: &[Variable],
    bag_index: usize,
    rows: &[Vec<f32>],
    ridge: f32,
    is_full: bool,
    attachments: &mut [BestAttachment],
) {
    let bag_correlations = Mat::from_fn(bag.len(), bag.len(), |row, column| {
        f64::from(rows[row][bag[column]] + if row == column { ridge } else { 0.0 })
    });
    let Ok(inverse) = bag_correlations.llt(Side::Lower).map(|factor| factor.inverse()) else {
        return;
    };
    let inverse: Vec<Vec<f32>> = (0..bag.len())
        .map(|column| inverse.col_as_slice(column).iter().map(|&entry| entry as f32).collect())
        .collect();
    simd::run_kernel(
        Arch::new(),
        #[inline(always)]
        || {
            for (chunk_index, attachments) in attachments.chunks_mut(LANE_COUNT).enumerate() {
                let mut r_squared = [0.0; LANE_COUNT];
                let mut min_loss = [f32::MAX; LANE_COUNT];
                let mut weakest_index = [0_u32; LANE_COUNT];
                for (member_index, (weights, member_row)) in inverse.iter().zip(rows).enumerate() {
                    let mut coefficients = [0.0; LANE_COUNT];
                    for (weight, row) in weights.iter().zip(rows) {
                        let correlations = &row.as_chunks::<LANE_COUNT>().0[chunk_index];
                        for (coefficient, correlation) in coefficients.iter_mut().zip(correlations)
                        {
                            *coefficient += weight * correlation;
                        }
                    }
                    let correlations = &member_row.as_chunks::<LANE_COUNT>().0[chunk_index];
                    let scale = 1.0 / weights[member_index];
                    for lane in 0..LANE_COUNT {
                        // The decrease in R² if this predictor is removed.
                        let loss = coefficients[lane] * coefficients[lane] * scale;
                        r_squared[lane] += coefficients[lane] * correlations[lane];
                        weakest_index[lane] = if loss < min_loss[lane] {
                            member_index as u32
                        } else {
                            weakest_index[lane]
                        };
                        min_loss[lane] = if loss < min_loss[lane] { loss } else { min_loss[lane] };
                    }
                }
                for (lane, attachment) in attachments.iter_mut().enumerate() {
                    let r_squared = r_squared[lane] - if is_full { min_loss[lane] } else { 0.0 };
                    if r_squared > attachment.r_squared {
                        let excluded_index = weakest_index[lane] as usize;
                        *attachment = BestAttachment { r_squared, bag_index, excluded_index };
                    }
                }
            }
        },
    );
}
