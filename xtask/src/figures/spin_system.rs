//! Every maximum entropy model of a few spins, solved by enumeration, for Figures 1 and 2.

use minimax_entropy::solve::Target;
use minimax_entropy::{Dataset, RealSamples, Silent, SolveOptions, Solved, Values, solve};
use rand::RngExt;

use crate::error::Result;
use crate::synthetic::create_rng;

/// The data description of both figures.
pub(super) const DATA_DESCRIPTION: &str = "Exact Ising models of a few spins; no data is involved";
/// The number of correlations in the models that both figures highlight.
pub(super) const HIGHLIGHTED_SIZE: usize = 3;

/// Spins of ±1 with a coupling for every pair. The pairs are in the order 12, 13, 23, 14, …
pub(super) struct SpinSystem {
    /// The product of each pair of spins, with a variable per pair and a sample per state.
    products: Dataset,
    /// The true probability of each state.
    probabilities: Vec<f64>,
}

/// The maximum entropy model of a subset of a system's correlations.
pub(super) struct SubsetModel {
    /// The indices of the constrained pairs.
    pub pair_indices: Vec<usize>,
    pub entropy_bits: f64,
    /// The divergence from the true distribution, summed directly over the states.
    pub divergence_bits: f64,
}

impl SpinSystem {
    /// Creates `spin_count` spins. `get_coupling` is called once with each pair's index, in order.
    pub fn new(spin_count: usize, mut get_coupling: impl FnMut(usize) -> f64) -> Result<Self> {
        let pairs: Vec<[usize; 2]> =
            (0..spin_count).flat_map(|j| (0..j).map(move |i| [i, j])).collect();
        let state_count = 1 << spin_count;
        let products = RealSamples::from_fn(pairs.len(), state_count, |pair_index, state| {
            let [i, j] = pairs[pair_index];
            if (state >> i ^ state >> j) & 1 == 0 { 1.0 } else { -1.0 }
        });
        let mut weights = vec![1.0; state_count];
        for pair_index in 0..pairs.len() {
            let coupling = get_coupling(pair_index);
            for (weight, product) in weights.iter_mut().zip(products.row(pair_index)) {
                *weight *= (coupling * product).exp();
            }
        }
        let total_weight: f64 = weights.iter().sum();
        let names = pairs.iter().map(|[i, j]| format!("x{}x{}", i + 1, j + 1)).collect();
        Ok(Self {
            products: Dataset::new(names, Values::Real(products))?,
            probabilities: weights.iter().map(|weight| weight / total_weight).collect(),
        })
    }

    /// Creates five spins with fixed pseudorandom couplings.
    pub fn create_five_spins() -> Result<Self> {
        let mut rng = create_rng(1);
        Self::new(5, |_| rng.random_range(-0.9..0.9))
    }

    /// The name of each pair, such as `x1x2`.
    pub fn pair_names(&self) -> &[String] {
        self.products.names()
    }

    /// Computes the entropy of the true distribution.
    pub fn compute_entropy_bits(&self) -> f64 {
        self.compute_expectation(self.probabilities.iter().map(|probability| -probability.log2()))
    }

    /// Fits every subset of the correlations. The result is indexed by the size of the subset, and
    /// each size is sorted by increasing entropy.
    pub fn fit_all_subsets(&self) -> Result<Vec<Vec<SubsetModel>>> {
        let pair_count = self.pair_names().len();
        let mut models_by_size: Vec<Vec<SubsetModel>> =
            (0..=pair_count).map(|_| Vec::new()).collect();
        for mask in 0..1_usize << pair_count {
            let pair_indices = (0..pair_count).filter(|index| mask >> index & 1 == 1).collect();
            let model = self.fit_subset(pair_indices)?;
            models_by_size[model.pair_indices.len()].push(model);
        }
        for models in &mut models_by_size {
            models.sort_by(|left, right| left.entropy_bits.total_cmp(&right.entropy_bits));
        }
        Ok(models_by_size)
    }

    fn fit_subset(&self, pair_indices: Vec<usize>) -> Result<SubsetModel> {
        let products = self.products.values().to_real();
        let create_target = |&pair_index: &usize| Target {
            name: self.pair_names()[pair_index].clone(),
            value: self.compute_expectation(products.row(pair_index).iter().copied()),
        };
        let targets = if pair_indices.is_empty() {
            // A solve needs a target, and a single correlation of 0 gives the independent model.
            vec![Target { value: 0.0, ..create_target(&0) }]
        } else {
            pair_indices.iter().map(create_target).collect()
        };
        let options = SolveOptions { targets, ..SolveOptions::default() };
        let Solved { model, summary, .. } = solve(&self.products, &options, &Silent)?;
        let log_ratios = (self.probabilities.iter().zip(&model.probabilities))
            .map(|(probability, model_probability)| (probability / model_probability).log2());
        let divergence_bits = self.compute_expectation(log_ratios);
        Ok(SubsetModel { pair_indices, entropy_bits: summary.entropy_bits, divergence_bits })
    }

    /// Averages `values`, one for each state, under the true distribution.
    fn compute_expectation(&self, values: impl Iterator<Item = f64>) -> f64 {
        self.probabilities.iter().zip(values).map(|(probability, value)| probability * value).sum()
    }
}
