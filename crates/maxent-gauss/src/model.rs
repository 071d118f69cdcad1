//! A Gaussian with a sparse precision matrix K: ln P(x) = −½ (x − mean)ᵀ K (x − mean) − ln Z.

use std::f64::consts::TAU;

use faer::Mat;
use maxent_core::simd::{self, Arch};
use maxent_core::vector::add_scaled;
use maxent_core::{
    Edge, Neighbour, RealSamples, Variable, build_adjacency_lists, check_length, check_network,
    create_rng,
};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::error::GaussError;
use crate::sparse::{SparseFactor, build_sparsity_pattern};

/// The number of samples in one parallel task. When sampling, each block has a separate generator.
const BLOCK_LENGTH: usize = 256;

/// The parameters of a Gaussian. A variable whose precision is `None` is constant at its mean.
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianModel {
    pub(crate) means: Vec<f64>,
    pub(crate) precisions: Vec<Option<f64>>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) couplings: Vec<f64>,
}

impl GaussianModel {
    /// Creates a model with the given `means`. `precisions` is the diagonal of K, with `None` for a
    /// constant variable, and `couplings` is the entry of K for each of `edges`.
    ///
    /// This checks only necessary conditions for K to be positive definite. [`Self::solve`] makes
    /// the full check.
    ///
    /// # Errors
    ///
    /// - [`GaussError::Length`] if `precisions` and `means`, or `couplings` and `edges`, differ in
    ///   length.
    /// - [`GaussError::Network`] if an edge is out of range, a self-loop or a duplicate.
    /// - [`GaussError::NonFiniteMean`] if a mean is NaN or infinite.
    /// - [`GaussError::ConstantEndpoint`] if the precision of an endpoint is `None`.
    /// - [`GaussError::InvalidPrecision`] if a precision is not positive and finite.
    /// - [`GaussError::PartialCorrelationOutOfRange`] if the magnitude of a partial correlation is
    ///   not below 1.
    pub fn new(
        means: Vec<f64>,
        precisions: Vec<Option<f64>>,
        edges: Vec<Edge>,
        couplings: Vec<f64>,
    ) -> Result<Self, GaussError> {
        check_length("precisions", means.len(), precisions.len())?;
        check_length("couplings", edges.len(), couplings.len())?;
        check_network(means.len(), &edges)?;
        if let Some(variable) = means.iter().position(|mean| !mean.is_finite()) {
            return Err(GaussError::NonFiniteMean { variable, mean: means[variable] });
        }
        validate_endpoints(&edges, |variable| precisions[variable].is_none())?;
        for (variable, &precision) in precisions.iter().enumerate() {
            if let Some(precision) = precision
                && !(precision.is_finite() && precision > 0.0)
            {
                return Err(GaussError::InvalidPrecision { variable, precision });
            }
        }
        let model = Self { means, precisions, edges, couplings };
        for (&edge, partial_correlation) in model.edges.iter().zip(model.partial_correlations()) {
            if partial_correlation.is_nan() || partial_correlation.abs() >= 1.0 {
                return Err(GaussError::PartialCorrelationOutOfRange { edge, partial_correlation });
            }
        }
        Ok(model)
    }

    /// Returns the mean of each variable.
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// Returns the diagonal of K, with `None` for each constant variable.
    pub fn precisions(&self) -> &[Option<f64>] {
        &self.precisions
    }

    /// Returns the entry of K for each edge.
    pub fn couplings(&self) -> &[f64] {
        &self.couplings
    }

    /// Computes, for each edge, the correlation of its endpoints conditional on all other
    /// variables.
    pub fn partial_correlations(&self) -> Vec<f64> {
        self.edges
            .iter()
            .zip(&self.couplings)
            .map(|(edge, coupling)| {
                let [low_deviation, high_deviation] =
                    edge.ends().map(|endpoint| self.compute_conditional_deviation(endpoint));
                -coupling * (low_deviation * high_deviation)
            })
            .collect()
    }

    /// Computes the expectation of each variable in each of `samples`, conditional on the other
    /// variables of that sample.
    ///
    /// # Errors
    ///
    /// Returns [`GaussError::Length`] if `samples` and the model have different variable counts.
    pub fn compute_conditional_means(
        &self,
        samples: &RealSamples,
    ) -> Result<RealSamples, GaussError> {
        let predictor = ConditionalPredictor::new(self, samples)?;
        let variable_count = self.means.len();
        let sample_count = samples.samples();
        let mut values = vec![0.0; variable_count * sample_count];
        // A task processes one block of samples for all variables, so that it stays in the cache.
        let mut blocks: Vec<Vec<&mut [f64]>> =
            (0..sample_count.div_ceil(BLOCK_LENGTH)).map(|_| Vec::new()).collect();
        for row in values.chunks_mut(sample_count.max(1)) {
            for (block, output) in blocks.iter_mut().zip(row.chunks_mut(BLOCK_LENGTH)) {
                block.push(output);
            }
        }
        blocks.into_par_iter().enumerate().for_each(|(block_index, outputs)| {
            for (variable, output) in outputs.into_iter().enumerate() {
                predictor.fill_means(variable, block_index * BLOCK_LENGTH, output);
            }
        });
        Ok(RealSamples::from_vec(variable_count, sample_count, values))
    }

    /// Factorises K, which is needed for likelihoods, samples and correlations.
    ///
    /// # Errors
    ///
    /// Returns [`GaussError::NotPositiveDefinite`] if K is not positive definite.
    pub fn solve(&self) -> Result<SolvedGaussian<'_>, GaussError> {
        let variable_count = self.means.len();
        let pattern = build_sparsity_pattern(variable_count, &self.edges);
        // Scaling K to a unit diagonal makes the factorisation independent of the variables' units.
        let mut entries = vec![1.0; variable_count];
        entries.extend(self.partial_correlations().into_iter().map(|correlation| -correlation));
        let factor = SparseFactor::new(variable_count, &pattern, &entries).ok_or(
            GaussError::NotPositiveDefinite { variable_count, edge_count: self.edges.len() },
        )?;
        Ok(SolvedGaussian { model: self, factor })
    }

    /// Computes the standard deviation of `variable`, conditional on all other variables.
    fn compute_conditional_deviation(&self, variable: Variable) -> f64 {
        self.precisions[variable].map_or(0.0, |precision| 1.0 / precision.sqrt())
    }
}

/// Checks that no endpoint of `edges` satisfies `is_constant`.
pub(crate) fn validate_endpoints(
    edges: &[Edge],
    is_constant: impl Fn(Variable) -> bool,
) -> Result<(), GaussError> {
    for &edge in edges {
        if let Some(variable) = edge.ends().into_iter().find(|&endpoint| is_constant(endpoint)) {
            return Err(GaussError::ConstantEndpoint { variable, edge });
        }
    }
    Ok(())
}

/// Predicts each variable of a set of samples from its neighbours.
struct ConditionalPredictor<'a> {
    model: &'a GaussianModel,
    samples: &'a RealSamples,
    /// Each variable's neighbours, with the couplings as weights.
    adjacency_lists: Vec<Vec<Neighbour>>,
}

impl<'a> ConditionalPredictor<'a> {
    fn new(model: &'a GaussianModel, samples: &'a RealSamples) -> Result<Self, GaussError> {
        check_length("variables", model.means.len(), samples.variables())?;
        let adjacency_lists =
            build_adjacency_lists(model.means.len(), &model.edges, &model.couplings);
        Ok(Self { model, samples, adjacency_lists })
    }

    /// Fills `output` with the conditional means of `variable` in the samples from `first_sample`.
    fn fill_means(&self, variable: Variable, first_sample: usize, output: &mut [f64]) {
        output.fill(self.model.means[variable]);
        let variance = self.model.compute_conditional_deviation(variable).powi(2);
        simd::run_kernel(
            Arch::new(),
            #[inline(always)]
            || {
                for neighbour in &self.adjacency_lists[variable] {
                    let coefficient = -neighbour.weight * variance;
                    let mean = self.model.means[neighbour.variable];
                    let values = &self.samples.row(neighbour.variable)[first_sample..];
                    for (sum, value) in output.iter_mut().zip(values) {
                        *sum += coefficient * (value - mean);
                    }
                }
            },
        );
    }

    /// Computes each variable's term of (x − mean)ᵀ K (x − mean), summed over the block of samples
    /// that starts at `first_sample`.
    fn compute_quadratic_terms(&self, first_sample: usize) -> Vec<f64> {
        let block_length = BLOCK_LENGTH.min(self.samples.samples() - first_sample);
        let mut conditional_means = vec![0.0; block_length];
        // An entry of K (x − mean) is the precision times the deviation from the conditional mean.
        let compute_term = |variable: Variable| {
            self.fill_means(variable, first_sample, &mut conditional_means);
            let mean = self.model.means[variable];
            let sum: f64 = self.samples.row(variable)[first_sample..]
                .iter()
                .zip(&conditional_means)
                .map(|(value, conditional_mean)| (value - mean) * (value - conditional_mean))
                .sum();
            self.model.precisions[variable].map_or(0.0, |precision| precision * sum)
        };
        (0..self.model.means.len()).map(compute_term).collect()
    }
}

/// A Gaussian with a factorised precision matrix. Densities and entropies exclude constant
/// variables.
#[derive(Clone, Debug)]
pub struct SolvedGaussian<'a> {
    model: &'a GaussianModel,
    /// The factorisation of K, scaled to a unit diagonal.
    factor: SparseFactor,
}

impl SolvedGaussian<'_> {
    /// Returns the natural logarithm of the normalising constant.
    pub fn ln_z(&self) -> f64 {
        let diagonal_term: f64 =
            self.model.precisions.iter().flatten().map(|precision| (TAU / precision).ln()).sum();
        0.5 * (diagonal_term - self.factor.compute_ln_determinant())
    }

    /// Computes the differential entropy, in nats.
    pub fn compute_entropy_nats(&self) -> f64 {
        self.ln_z() + 0.5 * self.model.precisions.iter().flatten().count() as f64
    }

    /// Computes the correlation matrix, including the pairs without an edge, as a list of rows.
    pub fn correlations(&self) -> Vec<Vec<f64>> {
        let variable_count = self.model.means.len();
        let covariance = self.factor.compute_inverse();
        let compute_correlation = |row: usize, column: usize| {
            covariance[(row.max(column), row.min(column))]
                / (covariance[(row, row)] * covariance[(column, column)]).sqrt()
        };
        (0..variable_count)
            .map(|row| (0..variable_count).map(|column| compute_correlation(row, column)).collect())
            .collect()
    }

    /// Computes the mean of ln P over `samples`, in nats.
    ///
    /// # Errors
    ///
    /// Returns [`GaussError::Length`] if `samples` and the model have different variable counts,
    /// [`GaussError::NoSamples`] if `samples` is empty, and [`GaussError::NonFiniteLogLikelihood`]
    /// if a value is not finite or the result overflows.
    pub fn compute_mean_log_likelihood(&self, samples: &RealSamples) -> Result<f64, GaussError> {
        let predictor = ConditionalPredictor::new(self.model, samples)?;
        let sample_count = samples.samples();
        if sample_count == 0 {
            return Err(GaussError::NoSamples);
        }
        let block_terms: Vec<Vec<f64>> = (0..sample_count)
            .into_par_iter()
            .step_by(BLOCK_LENGTH)
            .map(|first_sample| predictor.compute_quadratic_terms(first_sample))
            .collect();
        let mut terms = vec![0.0; samples.variables()];
        for block in &block_terms {
            add_scaled(&mut terms, 1.0, block);
        }
        let mean_log_likelihood =
            -0.5 * terms.iter().sum::<f64>() / sample_count as f64 - self.ln_z();
        if !mean_log_likelihood.is_finite() {
            let variable = terms.iter().position(|term| !term.is_finite()).unwrap_or(0);
            return Err(GaussError::NonFiniteLogLikelihood { variable, mean_log_likelihood });
        }
        Ok(mean_log_likelihood)
    }

    /// Draws `sample_count` independent samples. They depend on `seed`, but not on the thread
    /// count.
    pub fn sample(&self, sample_count: usize, seed: u64) -> RealSamples {
        let variable_count = self.model.means.len();
        let sample_block = |block_index: usize| {
            let mut rng = create_rng(seed, block_index as u64);
            let block_length = BLOCK_LENGTH.min(sample_count - BLOCK_LENGTH * block_index);
            let mut block = Mat::from_fn(block_length, variable_count, |_, _| {
                rng.sample::<f64, _>(StandardNormal)
            });
            self.factor.transform_noise(&mut block);
            block
        };
        let blocks: Vec<Mat<f64>> =
            (0..sample_count.div_ceil(BLOCK_LENGTH)).into_par_iter().map(sample_block).collect();
        RealSamples::from_rows(variable_count, sample_count, |variable, row| {
            let mean = self.model.means[variable];
            let scale = self.model.compute_conditional_deviation(variable);
            for (output, block) in row.chunks_mut(BLOCK_LENGTH).zip(&blocks) {
                for (value, scaled_value) in output.iter_mut().zip(block.col_as_slice(variable)) {
                    *value = mean + scale * scaled_value;
                }
            }
        })
    }
}
