//! The parameters of an Ising model, and their conversion between codings.

use maxent_core::vector::dot;
use maxent_core::{
    BinarySamples, Coding, Edge, RealSamples, Variable, bits, build_adjacency_lists, check_length,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::IsingError;
use crate::limits::MAX_PARAMETER_MAGNITUDE;
use crate::logistic::logistic;
use crate::terms::Terms;

/// An Ising model: ln P(x) = Σ field·x + Σ coupling·x·x − ln Z, with each x in {0, 1} and each edge
/// counted once. A higher-order product adds its coupling times that product.
#[derive(Clone, Debug, PartialEq)]
pub struct IsingModel {
    fields: Vec<f64>,
    terms: Terms,
    /// The couplings of the edges, then those of the products.
    couplings: Vec<f64>,
}

/// The parameters of a model in a given [`Coding`].
#[derive(Clone, Debug, PartialEq)]
pub struct CodedParameters {
    /// One field per variable.
    pub fields: Vec<f64>,
    /// One coupling per edge, then one per product.
    pub couplings: Vec<f64>,
    /// The ln Z of these parameters minus the ln Z of the model in the {0, 1} coding.
    pub ln_z_shift: f64,
}

/// The change of variable x → offset + scale·x.
#[derive(Clone, Copy)]
pub(crate) struct AffineMap {
    pub offset: f64,
    pub scale: f64,
}

impl IsingModel {
    /// Creates a model from one field per variable and one coupling per edge, for x in {0, 1}.
    ///
    /// # Errors
    ///
    /// Fails if `edges` is not a valid network on `fields.len()` variables, if `couplings` and
    /// `edges` differ in length, or if a parameter is NaN or exceeds 10¹⁰⁰ in magnitude.
    pub fn new(
        fields: Vec<f64>,
        edges: Vec<Edge>,
        couplings: Vec<f64>,
    ) -> Result<Self, IsingError> {
        Self::from_coded(Coding::ZERO_ONE, fields, edges, couplings)
    }

    /// Creates a model from `fields` and `couplings` that apply to variables in `coding`.
    ///
    /// # Errors
    ///
    /// Fails under the same conditions as [`Self::new`].
    pub fn from_coded(
        coding: Coding,
        fields: Vec<f64>,
        edges: Vec<Edge>,
        couplings: Vec<f64>,
    ) -> Result<Self, IsingError> {
        Self::from_terms(coding, fields, Terms { edges, ..Terms::default() }, couplings)
    }

    /// Like [`Self::from_coded`], with one coupling per edge of `terms`, then one per product.
    ///
    /// # Errors
    ///
    /// Fails under the same conditions as [`Self::new`], or if the products or the elimination
    /// order of `terms` are invalid.
    pub fn from_terms(
        coding: Coding,
        fields: Vec<f64>,
        terms: Terms,
        couplings: Vec<f64>,
    ) -> Result<Self, IsingError> {
        check_length("couplings", terms.term_count(), couplings.len())?;
        terms.validate(fields.len())?;
        let mut model = Self { fields, terms, couplings };
        model.validate_parameters()?;
        let map = AffineMap { offset: coding.silent, scale: coding.active - coding.silent };
        model.substitute_variables(|_| map);
        model.validate_parameters()?;
        Ok(model)
    }

    /// Creates a model from validated `terms` and `multipliers`: the fields, then the couplings.
    pub(crate) fn from_multipliers(
        terms: Terms,
        mut multipliers: Vec<f64>,
    ) -> Result<Self, IsingError> {
        let couplings = multipliers.split_off(multipliers.len() - terms.term_count());
        let model = Self { fields: multipliers, terms, couplings };
        model.validate_parameters()?;
        Ok(model)
    }

    /// Converts the parameters to those for variables in `coding`.
    pub fn coded(&self, coding: Coding) -> CodedParameters {
        let range = coding.active - coding.silent;
        let map = AffineMap { offset: -coding.silent / range, scale: 1.0 / range };
        let mut model = self.clone();
        let constant = model.substitute_variables(|_| map);
        CodedParameters { fields: model.fields, couplings: model.couplings, ln_z_shift: -constant }
    }

    /// Returns the number of variables.
    pub fn variable_count(&self) -> usize {
        self.fields.len()
    }

    /// Returns one field per variable.
    pub fn fields(&self) -> &[f64] {
        &self.fields
    }

    /// Returns the edges of the network.
    pub fn edges(&self) -> &[Edge] {
        &self.terms.edges
    }

    /// Returns one coupling per edge.
    pub fn couplings(&self) -> &[f64] {
        &self.couplings[..self.terms.edges.len()]
    }

    /// Iterates over the products of more than two variables, each with its coupling.
    pub fn products(&self) -> impl Iterator<Item = (&[Variable], f64)> {
        let couplings = self.couplings[self.terms.edges.len()..].iter().copied();
        self.terms.products.iter().map(Vec::as_slice).zip(couplings)
    }

    /// Returns the edges and the products.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Computes, for each variable and sample, the probability that the variable is active given
    /// the other variables of that sample.
    ///
    /// # Errors
    ///
    /// Fails if `samples` and the model differ in variable count.
    pub fn compute_conditional_probabilities(
        &self,
        samples: &BinarySamples,
    ) -> Result<RealSamples, IsingError> {
        check_length("variables", self.variable_count(), samples.variables())?;
        let adjacency = build_adjacency_lists(self.variable_count(), self.edges(), &self.couplings);
        Ok(RealSamples::from_rows(self.variable_count(), samples.samples(), |variable, row| {
            row.fill(self.fields[variable]);
            for neighbour in &adjacency[variable] {
                bits::for_each_set_bit(samples.row(neighbour.variable), |sample| {
                    row[sample] += neighbour.weight;
                });
            }
            for (product, coupling) in self.products() {
                if !product.contains(&variable) {
                    continue;
                }
                let mut conjunction = vec![u64::MAX; samples.row(variable).len()];
                for &member in product.iter().filter(|&&member| member != variable) {
                    for (mask, word) in conjunction.iter_mut().zip(samples.row(member)) {
                        *mask &= word;
                    }
                }
                bits::for_each_set_bit(&conjunction, |sample| row[sample] += coupling);
            }
            for value in row {
                *value = logistic(*value);
            }
        }))
    }

    /// Computes the mean of ln P + ln Z over `samples`.
    ///
    /// # Errors
    ///
    /// Fails if `samples` is empty, or differs from the model in variable count.
    pub fn compute_mean_energy(&self, samples: &BinarySamples) -> Result<f64, IsingError> {
        validate_test_samples(self.variable_count(), samples)?;
        let variable_counts = (0..samples.variables())
            .into_par_iter()
            .map(|variable| samples.count_active([variable]));
        let edge_counts = self.terms.edges.par_iter().map(|edge| samples.count_active(edge.ends()));
        let product_counts =
            self.terms.products.par_iter().map(|product| samples.count_all_active(product));
        let counts: Vec<f64> = (variable_counts.chain(edge_counts).chain(product_counts))
            .map(|count| count as f64)
            .collect();
        Ok(dot(&counts, &self.to_multipliers()) / samples.samples() as f64)
    }

    /// Returns an error if the model has higher-order products.
    pub(crate) fn require_pairwise(&self) -> Result<(), IsingError> {
        match self.terms.products.len() {
            0 => Ok(()),
            product_count => Err(IsingError::NotPairwise { product_count }),
        }
    }

    /// Returns the fields, followed by the couplings.
    pub(crate) fn to_multipliers(&self) -> Vec<f64> {
        [self.fields.as_slice(), &self.couplings].concat()
    }

    /// Substitutes `get_map(variable)` for each variable, and returns the constant term that this
    /// adds to the exponent.
    pub(crate) fn substitute_variables(&mut self, get_map: impl Fn(Variable) -> AffineMap) -> f64 {
        let mut constant = 0.0;
        for (variable, field) in self.fields.iter_mut().enumerate() {
            let map = get_map(variable);
            constant += *field * map.offset;
            *field *= map.scale;
        }
        for (edge, coupling) in self.terms.edges.iter().zip(&mut self.couplings) {
            let [first, second] = edge.ends();
            let [first_map, second_map] = edge.ends().map(&get_map);
            constant += *coupling * first_map.offset * second_map.offset;
            self.fields[first] += *coupling * first_map.scale * second_map.offset;
            self.fields[second] += *coupling * second_map.scale * first_map.offset;
            *coupling *= first_map.scale * second_map.scale;
        }
        constant + self.substitute_in_products(get_map)
    }

    /// Expands each product into its sub-products, all of which are terms of a valid model.
    fn substitute_in_products(&mut self, get_map: impl Fn(Variable) -> AffineMap) -> f64 {
        if self.terms.products.is_empty() {
            return 0.0;
        }
        let term_indices: FxHashMap<Vec<Variable>, usize> =
            self.terms.iter_variable_sets().zip(0..).collect();
        let product_couplings = self.couplings.split_off(self.terms.edges.len());
        self.couplings.resize(self.terms.term_count(), 0.0);
        let mut constant = 0.0;
        for (product, coupling) in self.terms.products.iter().zip(product_couplings) {
            for subset_mask in 0..1_usize << product.len() {
                let mut sub_product = Vec::new();
                let mut coefficient = coupling;
                for (bit, &variable) in product.iter().enumerate() {
                    let map = get_map(variable);
                    if subset_mask >> bit & 1 == 1 {
                        sub_product.push(variable);
                        coefficient *= map.scale;
                    } else {
                        coefficient *= map.offset;
                    }
                }
                match sub_product[..] {
                    [] => constant += coefficient,
                    [variable] => self.fields[variable] += coefficient,
                    _ => self.couplings[term_indices[&sub_product]] += coefficient,
                }
            }
        }
        constant
    }

    fn validate_parameters(&self) -> Result<(), IsingError> {
        let is_invalid = |value: &&f64| value.is_nan() || value.abs() > MAX_PARAMETER_MAGNITUDE;
        match self.fields.iter().chain(&self.couplings).find(is_invalid) {
            Some(&value) => Err(IsingError::InvalidParameter { value }),
            None => Ok(()),
        }
    }
}

/// Checks that `samples` is non-empty and has `variable_count` variables.
pub(crate) fn validate_test_samples(
    variable_count: usize,
    samples: &BinarySamples,
) -> Result<(), IsingError> {
    check_length("variables", variable_count, samples.variables())?;
    if samples.samples() == 0 {
        return Err(IsingError::InvalidSampleCount { sample_count: 0 });
    }
    Ok(())
}
