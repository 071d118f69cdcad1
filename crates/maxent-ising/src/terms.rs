//! The interaction terms of a model: edges, and optional higher-order products.

use maxent_core::{Edge, Variable, check_network};
use rustc_hash::FxHashSet;

use crate::error::IsingError;
use crate::limits::MAX_ENUMERATED_VARIABLES;

/// The terms of a model, excluding its fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// The coupled pairs.
    pub edges: Vec<Edge>,
    /// Products of three or more variables, each in increasing order. Every sub-product must also
    /// be a term, so that the model is the same in any coding.
    pub products: Vec<Vec<Variable>>,
    /// A permutation of the variables that is known to be a good elimination order, or empty.
    pub elimination_order: Vec<Variable>,
}

impl From<&[Edge]> for Terms {
    fn from(edges: &[Edge]) -> Self {
        Self { edges: edges.to_vec(), ..Self::default() }
    }
}

impl Terms {
    /// Returns the number of edges and products.
    pub fn term_count(&self) -> usize {
        self.edges.len() + self.products.len()
    }

    /// Iterates over the variables of each term: the edges, then the products.
    pub fn iter_variable_sets(&self) -> impl Iterator<Item = Vec<Variable>> {
        self.edges.iter().map(|edge| edge.ends().into()).chain(self.products.iter().cloned())
    }

    /// Validates the edges, the elimination order and the products for `variable_count` variables.
    pub(crate) fn validate(&self, variable_count: usize) -> Result<(), IsingError> {
        check_network(variable_count, &self.edges)?;
        let mut sorted_order = self.elimination_order.clone();
        sorted_order.sort_unstable();
        if !sorted_order.is_empty() && !sorted_order.into_iter().eq(0..variable_count) {
            return Err(IsingError::InvalidEliminationOrder { variable_count });
        }
        if self.products.is_empty() {
            return Ok(());
        }
        if variable_count > MAX_ENUMERATED_VARIABLES {
            return Err(IsingError::TooManyToEnumerate { variable_count });
        }
        self.validate_products()
    }

    /// Checks that the products are distinct and closed under removing a variable. The edges are
    /// sorted and in range, so by induction the products are too.
    fn validate_products(&self) -> Result<(), IsingError> {
        let variable_sets: FxHashSet<Vec<Variable>> = self.iter_variable_sets().collect();
        let mut visited = FxHashSet::default();
        for product in &self.products {
            let has_sub_product = |omitted: usize| {
                variable_sets.contains(&[&product[..omitted], &product[omitted + 1..]].concat())
            };
            if product.len() <= 2 || !(0..product.len()).all(has_sub_product) {
                return Err(IsingError::InvalidProduct { product: product.clone() });
            }
            if !visited.insert(product) {
                return Err(IsingError::DuplicateProduct { product: product.clone() });
            }
        }
        Ok(())
    }
}
