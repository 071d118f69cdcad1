//! Candidate terms that are products of two or more variables.

use maxent_core::{Edge, Variable};

/// Returns the number of products of 2 to `product_order` of `variable_count` variables. It is a
/// float because it can overflow an integer.
pub fn count_candidates(variable_count: usize, product_order: usize) -> f64 {
    let mut binomial = variable_count as f64;
    let count_products = |order: usize| {
        binomial *= (variable_count + 1 - order) as f64 / order as f64;
        binomial.round()
    };
    (2..=product_order.min(variable_count)).map(count_products).sum()
}

/// Lists the cliques of 3 to `product_order` variables in the network of `edges`, which must be
/// sorted. The result is ordered by size, and then lexicographically.
pub fn list_products(edges: &[Edge], product_order: usize) -> Vec<Vec<Variable>> {
    let max_variable = edges.iter().map(|edge| edge.ends()[1]).max().unwrap_or(0);
    let mut products = Vec::new();
    let mut cliques: Vec<Vec<Variable>> = edges.iter().map(|edge| edge.ends().into()).collect();
    for _ in 3..=product_order.min(max_variable + 1) {
        let mut larger_cliques = Vec::new();
        for clique in &cliques {
            for variable in clique[clique.len() - 1] + 1..=max_variable {
                if clique
                    .iter()
                    .all(|&member| edges.binary_search(&Edge::new(member, variable)).is_ok())
                {
                    larger_cliques.push([clique.as_slice(), &[variable]].concat());
                }
            }
        }
        products.extend_from_slice(&larger_cliques);
        cliques = larger_cliques;
    }
    products
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn candidate_count_sums_binomials() {
        assert_eq!(count_candidates(6, 4), 15.0 + 20.0 + 15.0);
    }

    #[test]
    fn products_are_cliques() {
        let edges =
            [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]].map(|[low, high]| Edge::new(low, high));
        assert_eq!(list_products(&edges, 4), [[0, 1, 2], [1, 2, 3]]);
    }
}
