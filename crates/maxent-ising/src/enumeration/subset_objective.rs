//! Pairs and higher-order products of a few variables, as the candidates of a subset search.
//!
//! A product can be selected only with all of its sub-products. Otherwise the model would depend on
//! which state of each variable is coded as 1.

use faer::Mat;
use maxent_core::dual::{self, Curvature, Inference, SolverStatus};
use maxent_core::vector::{dot, max_abs};
use maxent_core::{
    BinarySamples, Monitor, NetworkError, Selectable, Subset, Variable, compute_entropy,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::enumeration::engine::{EnumerationEngine, to_mask, to_variables};
use crate::error::IsingError;
use crate::limits::MAX_ENUMERATED_VARIABLES;
use crate::statistics::moments::Moments;

/// The solver's target for the constraint error, and the largest error that counts as a fit.
const TOLERANCE: f64 = 1e-11;
const MAX_CONSTRAINT_ERROR: f64 = 100.0 * TOLERANCE;
/// A greedy step refits every candidate if their tables have at most this many states in total.
const MAX_EXHAUSTIVE_STATE_COUNT: usize = 1 << 18;
/// Otherwise it refits the candidates with the highest estimated gains, within these limits.
const SHORTLIST_STATE_COUNT: usize = 1 << 16;
const MAX_SHORTLIST_LENGTH: usize = 16;
/// A fit with a multiplier this large is near the boundary, and far from any other solution.
const MAX_WARM_START_MULTIPLIER: f64 = 18.0;
/// Lower limits that keep gain estimates finite.
const MIN_MODEL_AVERAGE: f64 = 1e-300;
const MIN_UNEXPLAINED_FRACTION: f64 = 1e-3;

/// The information of any subset of candidate products of a few variables, by an exact fit.
pub struct ProductSubsetObjective<'a> {
    moments: &'a Moments<'a>,
    /// The mask of each term: the variables, then the required products, then the candidates.
    term_masks: Vec<usize>,
    /// The target average of each term.
    targets: Vec<f64>,
    /// The term index of the first candidate.
    candidate_offset: usize,
    candidate_by_mask: FxHashMap<usize, usize>,
    required_information_nats: f64,
    monitor: &'a dyn Monitor,
}

/// The part of a fit that a [`ProductSubsetObjective`] stores for warm starts and estimates.
#[derive(Clone, Debug)]
pub struct ProductFit {
    /// The sorted term indices. They include only the variables that occur in some product.
    terms: Vec<usize>,
    curvature: Curvature,
    ln_z: f64,
}

impl<'a> ProductSubsetObjective<'a> {
    /// Creates the objective over `candidates`, for a model that already has every mean and the
    /// `required` products. Each product lists distinct, non-constant variables. Once `monitor`
    /// requests cancellation, fits return `None`.
    ///
    /// # Errors
    ///
    /// Fails if there are more than [`MAX_ENUMERATED_VARIABLES`] variables, if a variable index is
    /// out of range, or if a product has more than two variables and `moments` has no samples.
    pub fn new(
        moments: &'a Moments,
        required: &[Vec<Variable>],
        candidates: &[Vec<Variable>],
        monitor: &'a dyn Monitor,
    ) -> Result<Self, IsingError> {
        let variable_count = moments.variable_count();
        if variable_count > MAX_ENUMERATED_VARIABLES {
            return Err(IsingError::TooManyToEnumerate { variable_count });
        }
        let products = required.iter().chain(candidates);
        if let Some(&variable) =
            products.clone().flatten().find(|&&variable| variable >= variable_count)
        {
            return Err(NetworkError::UnknownVariable { variable, variable_count }.into());
        }
        let term_masks: Vec<usize> = (0..variable_count)
            .map(|variable| 1 << variable)
            .chain(products.map(|product| to_mask(product)))
            .collect();
        let targets = (term_masks.par_iter())
            .map(|&mask| moments.compute_product_mean(&to_variables(mask)))
            .collect::<Result<_, _>>()?;
        let candidate_offset = variable_count + required.len();
        let mut objective = Self {
            moments,
            targets,
            candidate_by_mask: term_masks[candidate_offset..].iter().copied().zip(0..).collect(),
            term_masks,
            candidate_offset,
            required_information_nats: 0.0,
            monitor,
        };
        objective.required_information_nats =
            objective.fit_subset(&[], None).map_or(0.0, |subset| subset.information_nats);
        Ok(objective)
    }

    /// Returns the information of the required products, which that of a subset excludes.
    pub fn required_information_nats(&self) -> f64 {
        self.required_information_nats
    }

    /// Creates a function that computes how much a fit, including the required products, adds to
    /// the mean log-likelihood of `test_samples`, in nats.
    ///
    /// # Errors
    ///
    /// Fails if `test_samples` is empty, or differs from the moments in variable count.
    pub fn create_held_out_scorer(
        &self,
        test_samples: &BinarySamples,
    ) -> Result<impl Fn(&Subset<ProductFit>) -> f64, IsingError> {
        let flipped = self.moments.bit_flip.flip_test_samples(test_samples)?;
        let compute_average = |&mask: &usize| {
            flipped.count_all_active(&to_variables(mask)) as f64 / flipped.samples() as f64
        };
        let test_averages: Vec<f64> = self.term_masks.par_iter().map(compute_average).collect();
        Ok(move |Subset { fit, .. }: &Subset<ProductFit>| {
            let averages: Vec<f64> = fit.terms.iter().map(|&term| test_averages[term]).collect();
            let compute_log_likelihood = |&variable: &Variable| {
                test_averages[variable] * self.targets[variable].ln()
                    + (1.0 - test_averages[variable]) * (-self.targets[variable]).ln_1p()
            };
            let independent_log_likelihood: f64 =
                self.get_variables(&fit.terms).iter().map(compute_log_likelihood).sum();
            dot(fit.curvature.multipliers(), &averages) - fit.ln_z - independent_log_likelihood
        })
    }

    /// Returns the prefix of the sorted `terms` that are single variables.
    fn get_variables<'terms>(&self, terms: &'terms [usize]) -> &'terms [Variable] {
        &terms[..terms.partition_point(|&term| term < self.moments.variable_count())]
    }

    /// Lists the terms of the model with the required products and `candidates`.
    fn list_terms(&self, candidates: &[usize]) -> Vec<usize> {
        let required = self.moments.variable_count()..self.candidate_offset;
        let products =
            required.chain(candidates.iter().map(|candidate| self.candidate_offset + candidate));
        let union_mask = products.clone().fold(0, |mask, term| mask | self.term_masks[term]);
        to_variables(union_mask).into_iter().chain(products).collect()
    }

    /// Returns the mask of `term` in which bit `k` is `variables[k]`.
    fn compress_mask(&self, term: usize, variables: &[Variable]) -> usize {
        (variables.iter().enumerate())
            .map(|(bit, variable)| (self.term_masks[term] >> variable & 1) << bit)
            .sum()
    }

    fn create_engine(&self, terms: &[usize]) -> EnumerationEngine {
        let variables = self.get_variables(terms);
        let masks = terms.iter().map(|&term| self.compress_mask(term, variables)).collect();
        EnumerationEngine::new(variables.len(), masks)
    }

    /// Takes the multipliers of `terms` from `warm_start`, and those that it lacks from the
    /// independent model.
    fn compute_initial_multipliers(
        &self,
        terms: &[usize],
        warm_start: Option<&ProductFit>,
    ) -> Vec<f64> {
        let mut multipliers = match warm_start {
            Some(fit) => fit.curvature.compute_warm_start(terms),
            None => vec![0.0; terms.len()],
        };
        for (field, variable) in multipliers.iter_mut().zip(self.get_variables(terms)) {
            if warm_start.is_none_or(|fit| fit.terms.binary_search(variable).is_err()) {
                *field = self.moments.compute_independent_field(*variable);
            }
        }
        multipliers
    }

    /// Estimates the gain of adding each of `candidates` to `fit`.
    ///
    /// The divergence of a candidate's target from its model average is a lower bound on its gain.
    /// Refitting the other terms raises it by about the factor by which they lower its variance.
    fn estimate_gains(&self, fit: &ProductFit, candidates: &[usize]) -> Vec<f64> {
        let candidate_terms = candidates.iter().map(|candidate| self.candidate_offset + candidate);
        let union_mask = candidate_terms.clone().fold(0, |mask, term| mask | self.term_masks[term]);
        let mut terms = [to_variables(union_mask), fit.terms.clone()].concat();
        terms.sort_unstable();
        terms.dedup();
        let mut engine = self.create_engine(&terms);
        engine.infer_averages(&self.compute_initial_multipliers(&terms, Some(fit)), &mut []);
        let candidate_masks: Vec<usize> = candidate_terms
            .map(|term| self.compress_mask(term, self.get_variables(&terms)))
            .collect();
        let cross_covariance = Mat::from_fn(terms.len(), candidates.len(), |row, column| {
            engine.get_covariance(engine.feature_masks[row], candidate_masks[column])
        });
        let curvature = Curvature::new(terms.clone(), Vec::new(), engine.build_covariance_matrix());
        let coefficients = curvature.inverse_covariance() * &cross_covariance;
        let estimate_gain = |column: usize| {
            let target = self.targets[self.candidate_offset + candidates[column]];
            let average = engine.get_average(candidate_masks[column]).max(MIN_MODEL_AVERAGE);
            let divergence = -compute_entropy(&[target, 1.0 - target])
                - target * average.ln()
                - (1.0 - target) * (-average).ln_1p();
            let explained_fraction = cross_covariance.col(column).transpose()
                * coefficients.col(column)
                / (average * (1.0 - average));
            divergence / (1.0 - explained_fraction).max(MIN_UNEXPLAINED_FRACTION)
        };
        (0..candidates.len()).map(estimate_gain).collect()
    }
}

impl Selectable for ProductSubsetObjective<'_> {
    type Fit = ProductFit;

    fn candidate_count(&self) -> usize {
        self.term_masks.len() - self.candidate_offset
    }

    fn fit_subset(
        &self,
        features: &[usize],
        warm_start: Option<&Subset<ProductFit>>,
    ) -> Option<Subset<ProductFit>> {
        let terms = self.list_terms(features);
        let targets: Vec<f64> = terms.iter().map(|&term| self.targets[term]).collect();
        let is_usable = |fit: &&ProductFit| {
            let is_subset = fit.terms.iter().all(|term| terms.binary_search(term).is_ok());
            is_subset || max_abs(fit.curvature.multipliers()) < MAX_WARM_START_MULTIPLIER
        };
        let warm_start = warm_start.map(|subset| &subset.fit).filter(is_usable);
        let mut engine = self.create_engine(&terms);
        let start = self.compute_initial_multipliers(&terms, warm_start);
        let solution = dual::solve(&mut engine, &targets, start, TOLERANCE, self.monitor);
        if solution.status == SolverStatus::Interrupted
            || solution.max_constraint_error > MAX_CONSTRAINT_ERROR
        {
            return if warm_start.is_some() { self.fit_subset(features, None) } else { None };
        }
        let independent_entropy: f64 = (self.get_variables(&terms).iter())
            .map(|&variable| self.moments.marginals()[variable].entropy)
            .sum();
        let information_nats =
            (independent_entropy - solution.entropy_nats - self.required_information_nats).max(0.0);
        let curvature =
            Curvature::new(terms.clone(), solution.multipliers, engine.build_covariance_matrix());
        Some(Subset {
            features: features.to_vec(),
            information_nats,
            fit: ProductFit { terms, curvature, ln_z: solution.ln_z },
        })
    }

    fn estimate_losses(&self, subset: &Subset<ProductFit>) -> Vec<f64> {
        let terms: Vec<usize> =
            subset.features.iter().map(|feature| self.candidate_offset + feature).collect();
        subset.fit.curvature.estimate_losses(&terms)
    }

    fn shortlist_candidates(
        &self,
        subset: &Subset<ProductFit>,
        candidates: Vec<usize>,
    ) -> Vec<usize> {
        // The second term is the cost, in states, of the factorisation in each Newton step.
        let state_count = (1 << self.moments.variable_count()) + subset.fit.terms.len().pow(2) / 8;
        if candidates.len() * state_count <= MAX_EXHAUSTIVE_STATE_COUNT {
            return candidates;
        }
        let mut gains_per_term = self.estimate_gains(&subset.fit, &candidates);
        for (gain, &candidate) in gains_per_term.iter_mut().zip(&candidates) {
            let missing_count = (self.get_prerequisites(candidate).iter())
                .filter(|prerequisite| subset.features.binary_search(prerequisite).is_err())
                .count();
            *gain /= (1 + missing_count) as f64;
        }
        let mut ranking: Vec<usize> = (0..candidates.len()).collect();
        ranking.sort_by(|&left, &right| gains_per_term[right].total_cmp(&gains_per_term[left]));
        ranking.truncate((SHORTLIST_STATE_COUNT / state_count).clamp(1, MAX_SHORTLIST_LENGTH));
        ranking.into_iter().map(|index| candidates[index]).collect()
    }

    fn get_prerequisites(&self, feature: usize) -> Vec<usize> {
        let mask = self.term_masks[self.candidate_offset + feature];
        let submasks = std::iter::successors(Some(mask), |&submask| {
            (submask > 0).then(|| (submask - 1) & mask)
        });
        let mut prerequisites: Vec<usize> = (submasks.skip(1))
            .filter_map(|submask| self.candidate_by_mask.get(&submask).copied())
            .collect();
        prerequisites.sort_unstable();
        prerequisites
    }
}
