//! The sufficient statistics of a Gaussian model: means, standard deviations and correlations.
//!
//! All fitting uses correlations, so results do not depend on the variables' units. A constant
//! variable has a standard deviation of 0, and a correlation of 0 with every other variable.

use std::f64::consts::{E, TAU};
use std::ops::Range;
use std::sync::OnceLock;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, Par};
use maxent_core::vector::add_scaled;
use maxent_core::{Anchor, Edge, RealSamples, Variable};
use rayon::prelude::*;

use crate::dense::AlignedMatrix;
use crate::error::GaussError;

/// A variable with a residual variance below this counts as a linear function of its predictors.
pub(crate) const SINGULAR_VARIANCE: f64 = 1e-7;
/// The non-zero standard deviations whose products neither overflow nor underflow.
const STANDARD_DEVIATION_RANGE: Range<f64> = 1e-150..1e150;

/// The numbers of rows and of samples in one matrix product. Fixed sizes bound the memory, and make
/// the sums independent of the thread count.
const STRIP_ROW_COUNT: usize = 256;
const BLOCK_SAMPLE_COUNT: usize = 2048;
/// The maximum number of partial sums when the work is divided by samples.
const MAX_PARTITION_COUNT: usize = 16;

/// The first two moments of a set of variables. Covariances are normalised by the sample count n,
/// not by n − 1.
#[derive(Clone, Debug)]
pub struct Correlations {
    /// The correlation matrix S.
    pub(crate) matrix: AlignedMatrix,
    pub(crate) means: Vec<f64>,
    pub(crate) standard_deviations: Vec<f64>,
    /// ln det S, or `None` if S is rank-deficient. It is computed on first use.
    pub(crate) ln_determinant: OnceLock<Option<f64>>,
}

/// Means and covariances, in the data's units.
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianMoments {
    /// The mean of each variable.
    pub means: Vec<f64>,
    /// The covariance matrix, in row-major order.
    pub covariances: Vec<f64>,
}

/// The regression of a standardised variable on a parent clique of at most two variables.
#[derive(Clone, Copy)]
pub(crate) struct CliqueRegression {
    /// The coefficient of each member of the clique, in ascending order, padded with zeros.
    pub coefficients: [f64; 2],
    pub residual_variance: f64,
}

impl Correlations {
    /// Computes the moments of `samples`.
    ///
    /// # Errors
    ///
    /// Returns [`GaussError::InvalidStandardDeviation`] if a variable has a non-finite value, or a
    /// non-zero standard deviation outside 1e-150 to 1e150.
    pub fn from_samples(samples: &RealSamples) -> Result<Self, GaussError> {
        let (means, standard_deviations) = (0..samples.variables())
            .into_par_iter()
            .map(|variable| samples.compute_statistics(variable))
            .map(|statistics| (statistics.mean, statistics.standard_deviation))
            .unzip();
        let mut data = Self::from_marginals(means, standard_deviations)?;
        data.matrix = data.compute_mean_products(samples);
        for variable in 0..data.variable_count() {
            data.matrix.row_mut(variable)[variable] = 1.0;
        }
        Ok(data)
    }

    /// Validates `standard_deviations`, and creates moments whose `matrix` the caller must set.
    pub(crate) fn from_marginals(
        means: Vec<f64>,
        standard_deviations: Vec<f64>,
    ) -> Result<Self, GaussError> {
        for (variable, &standard_deviation) in standard_deviations.iter().enumerate() {
            if standard_deviation != 0.0 && !STANDARD_DEVIATION_RANGE.contains(&standard_deviation)
            {
                return Err(GaussError::InvalidStandardDeviation { variable, standard_deviation });
            }
        }
        Ok(Self {
            matrix: AlignedMatrix::default(),
            means,
            standard_deviations,
            ln_determinant: OnceLock::new(),
        })
    }

    /// Returns the number of variables, including constant ones.
    pub fn variable_count(&self) -> usize {
        self.means.len()
    }

    /// Returns the means and the covariance matrix.
    pub fn to_moments(&self) -> GaussianMoments {
        let mut covariances = Vec::with_capacity(self.variable_count().pow(2));
        for (row, row_deviation) in self.standard_deviations.iter().enumerate() {
            let columns = self.matrix.row(row).iter().zip(&self.standard_deviations);
            covariances.extend(columns.map(|(correlation, column_deviation)| {
                correlation * (row_deviation * column_deviation)
            }));
        }
        GaussianMoments { means: self.means.clone(), covariances }
    }

    /// Computes the differential entropy, in nats, of the model with no edges. Constant variables
    /// are excluded.
    pub fn compute_independent_entropy_nats(&self) -> f64 {
        self.standard_deviations
            .iter()
            .filter(|&&standard_deviation| standard_deviation > 0.0)
            .map(|standard_deviation| standard_deviation.ln() + 0.5 * (TAU * E).ln())
            .sum()
    }

    /// Returns the pairs of variables whose correlation r has 1 − r² < 1e-7. An edge between
    /// perfectly correlated variables would have infinite gain.
    pub fn find_collinear_pairs(&self) -> Vec<Edge> {
        let find_lower_partners = |high: Variable| {
            (0..high)
                .filter(move |&low| self.is_collinear_pair(high, low))
                .map(move |low| Edge::new(high, low))
        };
        (0..self.variable_count()).flat_map(find_lower_partners).collect()
    }

    #[inline]
    pub(crate) fn has_variance(&self, variable: Variable) -> bool {
        self.standard_deviations[variable] > 0.0
    }

    pub(crate) fn count_varying_variables(&self) -> usize {
        (0..self.variable_count()).filter(|&variable| self.has_variance(variable)).count()
    }

    #[inline]
    pub(crate) fn is_collinear_pair(&self, first: Variable, second: Variable) -> bool {
        1.0 - self.matrix.row(first)[second].powi(2) < SINGULAR_VARIANCE
    }

    /// Returns whether the network with only the edge between `first` and `second` has a model.
    #[inline]
    pub(crate) fn is_feasible_pair(&self, first: Variable, second: Variable) -> bool {
        self.has_variance(first)
            && self.has_variance(second)
            && !self.is_collinear_pair(first, second)
    }

    /// Regresses `variable` on the members of `parent_clique`.
    pub(crate) fn regress_on_clique(
        &self,
        variable: Variable,
        parent_clique: Anchor,
    ) -> CliqueRegression {
        let row = self.matrix.row(variable);
        match parent_clique {
            Anchor::Variable(parent) => CliqueRegression {
                coefficients: [row[parent], 0.0],
                residual_variance: 1.0 - row[parent] * row[parent],
            },
            Anchor::Edge(edge) => {
                let [low, high] = edge.ends();
                let parent_correlation = self.matrix.row(low)[high];
                let determinant = 1.0 - parent_correlation * parent_correlation;
                let coefficients = [
                    (row[low] - parent_correlation * row[high]) / determinant,
                    (row[high] - parent_correlation * row[low]) / determinant,
                ];
                let residual_variance =
                    1.0 - coefficients[0] * row[low] - coefficients[1] * row[high];
                CliqueRegression { coefficients, residual_variance }
            }
        }
    }

    /// Computes the mean product of every pair of variables over `samples`, after standardising
    /// them with the means and standard deviations of `self`.
    pub(crate) fn compute_mean_products(&self, samples: &RealSamples) -> AlignedMatrix {
        let variable_count = self.variable_count();
        let sample_count = samples.samples();
        let scales: Vec<f64> = self
            .standard_deviations
            .iter()
            .map(|&deviation| if deviation > 0.0 { 1.0 / deviation } else { 0.0 })
            .collect();
        let standardise_block = |first_sample: usize| {
            let block_length = BLOCK_SAMPLE_COUNT.min(sample_count - first_sample);
            let mut block = Mat::zeros(block_length, variable_count);
            for (variable, (mean, scale)) in self.means.iter().zip(&scales).enumerate() {
                let values = &samples.row(variable)[first_sample..];
                for (entry, value) in block.col_as_slice_mut(variable).iter_mut().zip(values) {
                    *entry = (value - mean) * scale;
                }
            }
            block
        };
        // With only one strip of rows, the threads must divide the samples instead.
        let partition_count = if variable_count > STRIP_ROW_COUNT {
            1
        } else {
            sample_count.div_ceil(BLOCK_SAMPLE_COUNT).clamp(1, MAX_PARTITION_COUNT)
        };
        let sum_partition = |partition: usize| {
            let mut sums = AlignedMatrix::from_fn(variable_count, |_, _| 0.0);
            let block_starts = (partition * BLOCK_SAMPLE_COUNT..sample_count)
                .step_by(partition_count * BLOCK_SAMPLE_COUNT);
            for block in block_starts.map(standardise_block) {
                add_gram_matrix(&mut sums, &block, (sample_count as f64).recip());
            }
            sums
        };
        let partial_sums: Vec<_> =
            (0..partition_count).into_par_iter().map(sum_partition).collect();
        let mut partial_sums = partial_sums.into_iter();
        let mut sums = partial_sums.next().unwrap_or_default();
        for partial_sum in partial_sums {
            add_scaled(sums.as_mut_slice(), 1.0, partial_sum.as_slice());
        }
        sums.copy_upper_to_lower();
        sums
    }
}

/// Adds `weight` × `block`ᵀ`block` to the upper triangle of `sums`, in parallel over strips of
/// rows. The lower triangle is left unspecified.
fn add_gram_matrix(sums: &mut AlignedMatrix, block: &Mat<f64>, weight: f64) {
    let stride = sums.stride();
    let strips = sums.as_mut_slice().par_chunks_mut((STRIP_ROW_COUNT * stride).max(1));
    strips.with_max_len(1).enumerate().for_each(|(strip_index, strip)| {
        let first_row = strip_index * STRIP_ROW_COUNT;
        let row_count = strip.len() / stride;
        let transposed_strip = MatMut::from_column_major_slice_mut(strip, stride, row_count);
        let trailing_columns = block.get(.., first_row..);
        matmul(
            transposed_strip.get_mut(first_row..block.ncols(), ..),
            Accum::Add,
            trailing_columns.transpose(),
            trailing_columns.get(.., ..row_count),
            weight,
            Par::Seq,
        );
    });
}
