//! Complements variables so that 1 is the rarer state of each.
//!
//! All engines work on the flipped variables. Entropies do not change, counting is cheaper, and
//! the single-precision screens keep their significant digits.

use std::borrow::Cow;

use maxent_core::{BinarySamples, Variable, bits};
use rustc_hash::FxHashMap;

use crate::error::IsingError;
use crate::model::{AffineMap, IsingModel, validate_test_samples};
use crate::statistics::tables::build_pair_table;
use crate::terms::Terms;

/// The set of variables that are complemented. The map is its own inverse.
#[derive(Clone, Debug)]
pub(crate) struct BitFlip {
    is_flipped: Vec<bool>,
}

/// The result of [`BitFlip::unflip_model`].
pub(crate) struct UnflippedModel {
    /// The model of the original variables.
    pub model: IsingModel,
    /// Its ln Z minus that of the model of the flipped variables.
    pub ln_z_shift: f64,
}

impl BitFlip {
    /// Flips each variable that is active in more than half of `sample_count` samples.
    pub fn new(active_counts: impl Iterator<Item = usize>, sample_count: usize) -> Self {
        Self { is_flipped: active_counts.map(|count| 2 * count > sample_count).collect() }
    }

    pub fn is_flipped(&self, variable: Variable) -> bool {
        self.is_flipped[variable]
    }

    /// Returns the mask to XOR with a cell index of the joint table of `variables`, to convert
    /// between original and flipped states.
    pub fn get_flip_mask<const ORDER: usize>(&self, variables: [Variable; ORDER]) -> usize {
        (0..ORDER).map(|bit| usize::from(self.is_flipped(variables[bit])) << bit).sum()
    }

    /// Complements the flipped variables of `samples`. Borrows `samples` if there are none.
    pub fn flip_samples<'a>(&self, samples: &'a BinarySamples) -> Cow<'a, BinarySamples> {
        if !self.is_flipped.contains(&true) {
            return Cow::Borrowed(samples);
        }
        let fill_row = |variable: Variable, row: &mut [u64]| {
            row.copy_from_slice(samples.row(variable));
            if self.is_flipped(variable) {
                bits::invert_bits(row, samples.samples());
            }
        };
        Cow::Owned(BinarySamples::from_rows(self.is_flipped.len(), samples.samples(), fill_row))
    }

    /// Like [`Self::flip_samples`], but fails if `samples` is empty or has another variable count.
    pub fn flip_test_samples<'a>(
        &self,
        samples: &'a BinarySamples,
    ) -> Result<Cow<'a, BinarySamples>, IsingError> {
        validate_test_samples(self.is_flipped.len(), samples)?;
        Ok(self.flip_samples(samples))
    }

    /// Converts the `averages` of the flipped variables and `terms` to those of the original ones.
    pub fn unflip_moments(&self, terms: &Terms, averages: &[f64]) -> Vec<f64> {
        const BOTH_ACTIVE: usize = 0b11;
        let variable_count = self.is_flipped.len();
        let means = (0..variable_count).map(|variable| {
            if self.is_flipped(variable) { 1.0 - averages[variable] } else { averages[variable] }
        });
        let edge_means =
            terms.edges.iter().zip(&averages[variable_count..]).map(|(edge, &mean)| {
                let table = build_pair_table(edge.ends().map(|end| averages[end]), mean);
                table[BOTH_ACTIVE ^ self.get_flip_mask(edge.ends())]
            });
        let mut average_by_term = FxHashMap::default();
        if !terms.products.is_empty() {
            let variable_sets = (0..variable_count)
                .map(|variable| vec![variable])
                .chain(terms.iter_variable_sets());
            average_by_term.extend(variable_sets.zip(averages.iter().copied()));
        }
        let product_means = (terms.products.iter())
            .map(|product| self.unflip_product_mean(product, &average_by_term));
        means.chain(edge_means).chain(product_means).collect()
    }

    /// A flipped x is 1 − y, so the mean of `product` is an alternating sum over the sub-products
    /// that omit only flipped variables.
    fn unflip_product_mean(
        &self,
        product: &[Variable],
        average_by_term: &FxHashMap<Vec<Variable>, f64>,
    ) -> f64 {
        let compute_summand = |subset_mask: usize| {
            let mut sub_product = Vec::new();
            let mut sign = 1.0;
            for (bit, &variable) in product.iter().enumerate() {
                if subset_mask >> bit & 1 == 1 {
                    sub_product.push(variable);
                    if self.is_flipped(variable) {
                        sign = -sign;
                    }
                } else if !self.is_flipped(variable) {
                    return None;
                }
            }
            // The empty product has mean 1.
            Some(sign * average_by_term.get(&sub_product).copied().unwrap_or(1.0))
        };
        (0..1 << product.len()).filter_map(compute_summand).sum()
    }

    /// Converts the `multipliers` of the flipped variables and `terms` to a model of the original
    /// variables.
    pub fn unflip_model(
        &self,
        terms: Terms,
        multipliers: Vec<f64>,
    ) -> Result<UnflippedModel, IsingError> {
        const COMPLEMENT: AffineMap = AffineMap { offset: 1.0, scale: -1.0 };
        const IDENTITY: AffineMap = AffineMap { offset: 0.0, scale: 1.0 };
        let mut model = IsingModel::from_multipliers(terms, multipliers)?;
        let constant = model.substitute_variables(|variable| {
            if self.is_flipped(variable) { COMPLEMENT } else { IDENTITY }
        });
        Ok(UnflippedModel { model, ln_z_shift: -constant })
    }
}
