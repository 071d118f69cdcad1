//! A conditional model with arbitrary joint features f(x, y) of a row and a class.

use std::collections::BTreeMap;

use maxent_core::Monitor;

use crate::design::DesignMatrix;
use crate::error::ConditionalError;
use crate::likelihood::{CONSTRAINT_TOLERANCE, FitMetrics, Likelihood};
use crate::ridge::check_ridge;
use crate::softmax::{SoftmaxLoss, check_labels};
use crate::sparse::{CompressedMatrix, SparseVector};

/// The maximum number of features, and of row-class pairs.
const MAX_DIMENSION: usize = i32::MAX as usize;

/// The values of joint features f(x, y) for every row and class. Each feature has one multiplier.
///
/// ```
/// use maxent_conditional::JointFeatures;
///
/// // The only feature is the face value of a die. The two observed faces have a mean of 4.5.
/// let faces = JointFeatures::new(2, 6, 1, |_, class| [(0, class as f64 + 1.0)])?;
/// let (multipliers, _) = faces.fit(&[2, 5], 0.0, &maxent_core::Silent)?;
/// assert!((multipliers[0] - 0.371_048_938).abs() < 1e-8);
/// # Ok::<(), maxent_conditional::ConditionalError>(())
/// ```
#[derive(Clone, Debug)]
pub struct JointFeatures {
    row_count: usize,
    class_count: usize,
    /// One vector per feature, indexed by `row * class_count + class`.
    values: CompressedMatrix,
}

impl JointFeatures {
    /// Evaluates `feature_count` features for `row_count` rows and `class_count` classes.
    ///
    /// `list_entries(row, class)` returns the index and value of each nonzero feature. The values
    /// of a repeated index are summed.
    ///
    /// # Errors
    ///
    /// Fails if `row_count` is 0, if `class_count` is below 2, if `row_count * class_count` or
    /// `feature_count` exceeds `i32::MAX`, or if an entry has an out-of-range index or a
    /// non-finite value.
    pub fn new<Entries: IntoIterator<Item = (usize, f64)>>(
        row_count: usize,
        class_count: usize,
        feature_count: usize,
        list_entries: impl Fn(usize, usize) -> Entries,
    ) -> Result<Self, ConditionalError> {
        if class_count < 2 {
            return Err(ConditionalError::TooFewClasses { class_count });
        }
        if row_count == 0 {
            return Err(ConditionalError::NoRows);
        }
        if row_count.saturating_mul(class_count).max(feature_count) > MAX_DIMENSION {
            return Err(ConditionalError::JointFeaturesTooLarge {
                row_count,
                class_count,
                feature_count,
                max_dimension: MAX_DIMENSION,
            });
        }
        let mut values_by_pair = CompressedMatrix::new(feature_count);
        for pair in 0..row_count * class_count {
            let row = pair / class_count;
            let class = pair % class_count;
            let mut sums = BTreeMap::<u32, f64>::new();
            for (feature, value) in list_entries(row, class) {
                if feature >= feature_count {
                    let index = feature;
                    return Err(ConditionalError::FeatureOutOfRange { index, feature_count });
                }
                if !value.is_finite() {
                    return Err(ConditionalError::NonFiniteFeature { row, class, feature, value });
                }
                *sums.entry(feature as u32).or_default() += value;
            }
            let (indices, values): (Vec<u32>, Vec<f64>) = sums.into_iter().unzip();
            values_by_pair.push_vector(SparseVector { indices: &indices, values: &values });
        }
        let values = CompressedMatrix::from_transpose(values_by_pair.iter_vectors(), feature_count);
        Ok(Self { row_count, class_count, values })
    }

    /// Returns the multipliers that minimise the summed loss plus `ridge`·½·λ², with the metrics of
    /// the fit. `labels` gives the class index of each row, and `monitor` can cancel the fit.
    ///
    /// # Errors
    ///
    /// Fails if `ridge` is negative or not finite, or if `labels` does not give a valid class for
    /// each row.
    pub fn fit(
        &self,
        labels: &[u32],
        ridge: f64,
        monitor: &dyn Monitor,
    ) -> Result<(Vec<f64>, FitMetrics), ConditionalError> {
        check_ridge(ridge)?;
        check_labels(labels, self.row_count, self.class_count)?;
        let feature_count = self.values.vector_count();
        let loss = self.create_loss(labels);
        let penalties = vec![ridge; feature_count];
        let has_intercept = false;
        let likelihood = Likelihood::new(self.create_design(), &loss, &penalties, has_intercept);
        let tolerance = CONSTRAINT_TOLERANCE / 10.0;
        let fit = likelihood.solve_dual(vec![0.0; feature_count], tolerance, monitor);
        Ok((fit.multipliers, fit.metrics))
    }

    /// Returns P(class | row) at `multipliers`, indexed by `row * class_count + class`.
    ///
    /// # Errors
    ///
    /// Fails unless there is one multiplier per feature.
    pub fn compute_probabilities(&self, multipliers: &[f64]) -> Result<Vec<f64>, ConditionalError> {
        let expected = self.values.vector_count();
        let actual = multipliers.len();
        if actual != expected {
            return Err(ConditionalError::MultiplierCountMismatch { expected, actual });
        }
        // The labels affect only the loss, which is discarded.
        let labels = vec![0; self.row_count];
        let loss = self.create_loss(&labels);
        let mut probabilities = vec![0.0; self.row_count * self.class_count];
        self.create_design().compute_scores(multipliers, &mut probabilities, |offset, scores| {
            loss.apply_softmax(offset / self.class_count, scores)
        });
        Ok(probabilities)
    }

    fn create_loss<'a>(&self, labels: &'a [u32]) -> SoftmaxLoss<'a> {
        let weights = vec![1.0; self.row_count];
        SoftmaxLoss { class_count: self.class_count, stride: self.class_count, labels, weights }
    }

    /// Returns the design matrix, which has one row per row-class pair.
    fn create_design(&self) -> DesignMatrix<'_> {
        let pair_count = self.row_count * self.class_count;
        DesignMatrix::new(self.values.iter_vectors().collect(), pair_count, 1, self.class_count)
    }
}
