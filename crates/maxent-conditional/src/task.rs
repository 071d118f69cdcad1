//! A classification problem, and the fit of any set of its candidate features.

use maxent_core::Monitor;
use maxent_core::vector::add_scaled;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::candidates::Candidates;
use crate::classifier::Classifier;
use crate::design::DesignMatrix;
use crate::error::ConditionalError;
use crate::likelihood::{CONSTRAINT_TOLERANCE, Fit, FitMetrics, Likelihood};
use crate::merge::MergedFeatures;
use crate::ridge::{Ridge, check_ridge};
use crate::softmax::{SoftmaxLoss, check_labels, choose_stride};

/// The maximum number of classes in a [`Task`].
pub const MAX_CLASSES: usize = 10_000;

/// The maximum divisor of the tolerance for large-scale features. Rounding prevents a tighter fit.
const MAX_TOLERANCE_DIVISOR: f64 = 1e3;
/// The minimum number of features per parallel task when their factors are listed.
const MIN_FEATURES_PER_TASK: usize = 4096;

/// A classification problem: candidate features, class labels and a ridge penalty.
#[derive(Clone, Debug)]
pub struct Task<'a> {
    pub(crate) candidates: &'a Candidates,
    classes: Vec<String>,
    labels: Vec<u32>,
    ridge: Ridge,
}

impl<'a> Task<'a> {
    /// Creates the problem of predicting `labels` from `candidates`, with the penalty `ridge`.
    ///
    /// `classes` lists the class names, and `labels` gives each row's index into it.
    ///
    /// # Errors
    ///
    /// Fails if the ridge is negative or not finite, if there is one class or more than
    /// [`MAX_CLASSES`], if `labels` does not give a valid class for each row, or if a class has no
    /// rows.
    pub fn new(
        candidates: &'a Candidates,
        classes: Vec<String>,
        labels: Vec<u32>,
        ridge: Ridge,
    ) -> Result<Self, ConditionalError> {
        check_ridge(ridge.get_coefficient())?;
        if let [class] = &classes[..] {
            return Err(ConditionalError::SingleClass { class: class.clone() });
        }
        let class_count = classes.len();
        if class_count > MAX_CLASSES {
            let max_class_count = MAX_CLASSES;
            return Err(ConditionalError::TooManyClasses { class_count, max_class_count });
        }
        check_labels(&labels, candidates.row_count(), class_count)?;
        let task = Self { candidates, classes, labels, ridge };
        if let Some(class) = task.count_rows_by_class().iter().position(|&count| count == 0) {
            return Err(ConditionalError::EmptyClass { class: task.classes[class].clone() });
        }
        Ok(task)
    }

    /// Returns the class index of each row.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// Returns the number of rows in each class.
    pub fn count_rows_by_class(&self) -> Vec<usize> {
        let mut row_counts = vec![0; self.classes.len()];
        for &label in &self.labels {
            row_counts[label as usize] += 1;
        }
        row_counts
    }

    /// Fits the candidates whose indices are in `features`, or all candidates if it is `None`.
    ///
    /// Out-of-range indices are skipped. If `monitor` cancels the fit, the result is the current
    /// iterate, and [`FitMetrics::status`] reports the interruption.
    pub fn fit(
        &self,
        features: Option<&[usize]>,
        monitor: &dyn Monitor,
    ) -> (Classifier, FitMetrics) {
        let candidate_count = self.candidates.len();
        let features: Vec<usize> = match features {
            Some(features) => {
                features.iter().copied().filter(|&feature| feature < candidate_count).collect()
            }
            None => (0..candidate_count).collect(),
        };
        let merged = MergedFeatures::new(self.candidates, &features, self.ridge);
        let loss = self.create_loss(vec![1.0; self.labels.len()]);
        // Tighten the tolerance so that the constraints also hold in the units of the data.
        let max_scale =
            features.iter().map(|&feature| self.candidates.scales[feature]).fold(1.0, f64::max);
        let Fit { multipliers: slot_multipliers, metrics, .. } = self.solve_dual(
            &loss,
            &merged.representatives,
            &merged.compute_penalties(),
            loss.compute_null_intercepts(),
            CONSTRAINT_TOLERANCE / max_scale.min(MAX_TOLERANCE_DIVISOR),
            monitor,
        );

        let width = if loss.stride == 1 { 1 } else { loss.class_count };
        let extract_multipliers = |slot: usize, factor: f64| {
            let multipliers = &slot_multipliers[slot * loss.stride..][..width];
            // The softmax is invariant to a common shift, so centre the multipliers on 0.
            let mean =
                if width == 1 { 0.0 } else { multipliers.iter().sum::<f64>() / width as f64 };
            multipliers.iter().map(move |multiplier| factor * (multiplier - mean))
        };
        let multipliers = features.iter().flat_map(|&feature| {
            extract_multipliers(merged.get_slot(feature), merged.compute_multiplier_factor(feature))
        });
        let intercepts = extract_multipliers(0, 1.0);
        let mut classifier =
            self.build_classifier(&features, multipliers.collect(), intercepts.collect());
        let origin_offsets = classifier.compute_origin_offsets();
        add_scaled(&mut classifier.intercepts, -1.0, &origin_offsets);
        (classifier, metrics)
    }

    /// Builds the classifier of `features`, with only the inputs that they use.
    fn build_classifier(
        &self,
        features: &[usize],
        multipliers: Vec<f64>,
        intercepts: Vec<f64>,
    ) -> Classifier {
        let mut features: Vec<Vec<u32>> = features
            .par_iter()
            .with_min_len(MIN_FEATURES_PER_TASK)
            .map(|&feature| self.candidates.list_factors(feature))
            .collect();
        let mut input_indices = FxHashMap::default();
        let mut inputs = Vec::new();
        for factor in features.iter_mut().flatten() {
            *factor = *input_indices.entry(*factor).or_insert_with(|| {
                inputs.push(self.candidates.inputs[*factor as usize].clone());
                inputs.len() as u32 - 1
            });
        }
        Classifier { classes: self.classes.clone(), inputs, features, multipliers, intercepts }
    }

    /// Returns the loss of this problem with the row `weights`: 1 to fit a row, 0 to hold it out.
    pub(crate) fn create_loss(&self, weights: Vec<f64>) -> SoftmaxLoss<'_> {
        let class_count = self.classes.len();
        let stride = choose_stride(class_count);
        SoftmaxLoss { class_count, stride, labels: &self.labels, weights }
    }

    /// Fits the intercept and `features`. `penalties` and `initial_multipliers` begin with the
    /// intercept's entries, and `initial_multipliers` is padded with zeros.
    pub(crate) fn solve_dual(
        &self,
        loss: &SoftmaxLoss,
        features: &[usize],
        penalties: &[f64],
        mut initial_multipliers: Vec<f64>,
        tolerance: f64,
        monitor: &dyn Monitor,
    ) -> Fit {
        let values = &self.candidates.values;
        let columns: Vec<_> = std::iter::once(values.get_ones_vector())
            .chain(features.iter().map(|&feature| values.get_vector(feature)))
            .collect();
        initial_multipliers.resize(columns.len() * loss.stride, 0.0);
        let design = DesignMatrix::new(columns, self.labels.len(), loss.stride, loss.stride);
        let has_intercept = true;
        let likelihood = Likelihood::new(design, loss, penalties, has_intercept);
        likelihood.solve_dual(initial_multipliers, tolerance, monitor)
    }

    /// Returns the coefficient of ½·λ² for `candidate`, in units of its scale.
    pub(crate) fn compute_penalty(&self, candidate: usize) -> f64 {
        let scale = self.candidates.scales[candidate];
        self.ridge.get_coefficient() / self.ridge.compute_prior_variance(scale)
    }
}
