//! Exact message passing on a junction tree: an upward sweep eliminates the variables, and a
//! downward sweep gives the joint table of every clique.
//!
//! Eliminating a variable leaves ln(e^E₀ + e^E₁) as an effective energy of its parents, and the
//! constant that remains at the end is ln Z. Differentiating both sweeps gives the response of
//! every average to a change in the multipliers, which is the covariance of the features.

use std::sync::{Arc, Mutex, OnceLock};

use maxent_core::dual::Inference;

use crate::exact::elimination::{Clique, EliminationPlan};
use crate::exact::preconditioner::CliquePreconditioner;
use crate::kernels::zeta_transform::{sum_over_subsets, sum_over_supersets};

/// The clique tables of a model. The two cells of each parent state are adjacent.
#[derive(Clone, Debug)]
pub(crate) struct JunctionTree {
    pub plan: EliminationPlan,
    /// P(variable | parents), for every cell.
    pub conditionals: Vec<f64>,
    /// P(parents), for every pair of cells.
    parent_marginals: Vec<f64>,
    preconditioner: OnceLock<CliquePreconditioner>,
    /// Reusable tables. Allocating new ones would spend a fifth of the time on page faults.
    buffer_pool: Arc<Mutex<Vec<Vec<f64>>>>,
}

/// The result of [`JunctionTree::sweep_up`].
struct UpwardSweep {
    tables: Vec<f64>,
    /// The constant that remains after all variables are eliminated.
    constant: f64,
}

impl JunctionTree {
    pub fn new(plan: EliminationPlan) -> Self {
        Self {
            plan: plan.with_projections(),
            conditionals: Vec::new(),
            parent_marginals: Vec::new(),
            preconditioner: OnceLock::new(),
            buffer_pool: Arc::default(),
        }
    }

    /// Eliminates the variables from the energies of `multipliers`. `reduce_pair` takes the index
    /// of a pair of cells and their energies, which it may overwrite, and returns their message.
    fn sweep_up(
        &self,
        multipliers: &[f64],
        reduce_pair: impl Fn(usize, &mut [f64; 2]) -> f64,
    ) -> UpwardSweep {
        let mut energies =
            self.buffer_pool.lock().ok().and_then(|mut pool| pool.pop()).unwrap_or_default();
        energies.clear();
        energies.resize(self.plan.cell_count(), 0.0);
        let mut constant = 0.0;
        let mut message = Vec::new();
        for clique in &self.plan.cliques {
            // The message buffer first holds the variable's local field in each parent state.
            message.clear();
            message.resize(clique.cell_range.len() / 2, 0.0);
            for feature in self.plan.iter_features(clique) {
                message[feature.parent_mask] +=
                    multipliers.get(feature.feature_index).unwrap_or(&0.0);
            }
            sum_over_subsets(&mut message);
            let pairs = energies[clique.cell_range.clone()].as_chunks_mut::<2>().0;
            let pair_indices = clique.cell_range.start / 2..;
            for ((index, pair), value) in pair_indices.zip(pairs).zip(&mut message) {
                pair[1] += *value;
                *value = reduce_pair(index, pair);
            }
            // Passing on only differences keeps the energies small in a network of any size.
            let baseline = message[0];
            constant += baseline;
            if let Some(next) = clique.next {
                let next_energies = energies[self.plan.cliques[next].cell_range.clone()].iter_mut();
                for (energy, &state) in next_energies.zip(self.plan.get_projection(clique)) {
                    *energy += message[state as usize] - baseline;
                }
            }
        }
        UpwardSweep { tables: energies, constant }
    }

    /// Rewrites each table from that of its next clique, and returns each feature's sum over its
    /// table. `fill_pair` takes the index of a pair of cells, the marginal of their parent state,
    /// and the pair. A clique without parents gets `root_marginal`.
    fn sweep_down(
        &self,
        mut tables: Vec<f64>,
        root_marginal: f64,
        mut fill_pair: impl FnMut(usize, f64, &mut [f64; 2]),
    ) -> Vec<f64> {
        let mut sums = vec![0.0; self.plan.feature_locations.len()];
        let mut scratch = Vec::new();
        for clique in self.plan.cliques.iter().rev() {
            scratch.clear();
            scratch.resize(clique.cell_range.len() / 2, 0.0);
            match clique.next {
                None => scratch[0] = root_marginal,
                Some(next) => {
                    let next_table = tables[self.plan.cliques[next].cell_range.clone()].iter();
                    for (value, &state) in next_table.zip(self.plan.get_projection(clique)) {
                        scratch[state as usize] += value;
                    }
                }
            }
            let pairs = tables[clique.cell_range.clone()].as_chunks_mut::<2>().0;
            let pair_indices = clique.cell_range.start / 2..;
            for ((index, pair), value) in pair_indices.zip(pairs).zip(&mut scratch) {
                fill_pair(index, *value, pair);
                *value = pair[1];
            }
            sum_over_supersets(&mut scratch);
            for feature in self.plan.iter_features(clique) {
                sums[feature.feature_index] = scratch[feature.parent_mask];
            }
        }
        if let Ok(mut pool) = self.buffer_pool.lock() {
            pool.push(tables);
        }
        sums
    }
}

impl Inference for JunctionTree {
    fn infer_averages(&mut self, multipliers: &[f64], averages: &mut [f64]) -> f64 {
        let UpwardSweep { tables, constant: ln_z } = self.sweep_up(multipliers, |_, pair| {
            let mode = usize::from(pair[1] > pair[0]);
            let max_energy = pair[mode];
            let odds = (pair[1 - mode] - max_energy).exp();
            pair[mode] = 1.0 / (1.0 + odds);
            pair[1 - mode] = odds / (1.0 + odds);
            max_energy + odds.ln_1p()
        });
        self.conditionals.clone_from(&tables);
        let mut parent_marginals = std::mem::take(&mut self.parent_marginals);
        parent_marginals.resize(tables.len() / 2, 0.0);
        let sums = self.sweep_down(tables, 1.0, |index, marginal, pair| {
            parent_marginals[index] = marginal;
            *pair = pair.map(|conditional| conditional * marginal);
        });
        self.parent_marginals = parent_marginals;
        self.preconditioner = OnceLock::new();
        averages.copy_from_slice(&sums);
        ln_z
    }

    fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64> {
        let conditionals = self.conditionals.as_chunks::<2>().0;
        let upward = self.sweep_up(direction, |index, pair| {
            let [silent, active] = conditionals[index];
            let mean = silent * pair[0] + active * pair[1];
            pair[1] = silent * active * (pair[1] - pair[0]);
            mean
        });
        self.sweep_down(upward.tables, 0.0, |index, marginal_change, pair| {
            let [silent, active] = conditionals[index];
            let shift = self.parent_marginals[index] * pair[1];
            *pair = [silent * marginal_change - shift, active * marginal_change + shift];
        })
    }

    fn apply_preconditioner(&self, residual: &[f64], damping: f64) -> Vec<f64> {
        let compute_joint_table = |clique: &Clique| {
            (clique.cell_range.clone())
                .map(|cell| self.conditionals[cell] * self.parent_marginals[cell / 2])
                .collect()
        };
        // Built outside the lock: a pool thread must not hold it while it waits for others.
        let preconditioner = self.preconditioner.get().unwrap_or_else(|| {
            let preconditioner =
                CliquePreconditioner::new(&self.plan, compute_joint_table, damping);
            self.preconditioner.get_or_init(|| preconditioner)
        });
        preconditioner.multiply_vector(residual)
    }
}
