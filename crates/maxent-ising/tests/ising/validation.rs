//! The errors for invalid models and moments.

use std::assert_matches;

use maxent_core::{BinarySamples, Coding, Silent};
use maxent_ising::{IsingError, IsingModel, Moments, Terms};

use crate::support::{
    build_complete_graph, build_higher_order_terms, generate_model, generate_pairwise_model,
};

/// Returns the error of a model of four variables with `terms`.
fn get_terms_error(terms: Terms) -> IsingError {
    let couplings = vec![0.0; terms.term_count()];
    IsingModel::from_terms(Coding::ZERO_ONE, vec![0.0; 4], terms, couplings).unwrap_err()
}

/// Returns the error of a model with the triangle (0, 1, 2) and `products`.
fn get_products_error(products: Vec<Vec<usize>>) -> IsingError {
    get_terms_error(Terms { edges: build_complete_graph(3), products, ..Terms::default() })
}

#[test]
fn solve_error_too_wide() {
    let model = generate_pairwise_model(40, &build_complete_graph(40), 2.0, 1);
    assert_eq!(model.solve().err(), Some(IsingError::TooWide { width: 39 }));
}

#[test]
fn model_error_nan_field() {
    let result = IsingModel::new(vec![f64::NAN], vec![], vec![]);
    assert_matches!(result, Err(IsingError::InvalidParameter { .. }));
}

#[test]
fn model_error_unknown_variable() {
    let result = IsingModel::new(vec![0.0], build_complete_graph(2), vec![1.0]);
    assert_matches!(result, Err(IsingError::Network(_)));
}

#[test]
fn model_error_coupling_count() {
    let result = IsingModel::new(vec![0.0; 2], build_complete_graph(2), vec![]);
    assert_matches!(result, Err(IsingError::Length(_)));
}

#[test]
fn terms_error_invalid_product() {
    for product in [vec![0, 1, 3], vec![1, 0, 2], vec![0, 1], vec![0, 1, 9]] {
        assert_eq!(
            get_products_error(vec![product.clone()]),
            IsingError::InvalidProduct { product }
        );
    }
}

#[test]
fn terms_error_duplicate_product() {
    let product = vec![0, 1, 2];
    assert_eq!(
        get_products_error(vec![product.clone(); 2]),
        IsingError::DuplicateProduct { product }
    );
}

#[test]
fn terms_error_elimination_order() {
    let terms = Terms { elimination_order: vec![0, 1, 1, 3], ..Terms::default() };
    assert_eq!(get_terms_error(terms), IsingError::InvalidEliminationOrder { variable_count: 4 });
}

#[test]
fn sampler_error_not_pairwise() {
    let model = generate_model(6, build_higher_order_terms(), 1.0, 0);
    let error = model.create_sampler(0, &Silent).unwrap_err();
    assert_eq!(error, IsingError::NotPairwise { product_count: 6 });
}

#[test]
fn moments_error_negative_pseudocount() {
    let samples = BinarySamples::from_fn(1, 4, |_, sample| sample == 0);
    let error = Moments::new(&samples, -1.0).unwrap_err();
    assert_eq!(error, IsingError::InvalidPseudocount { pseudocount: -1.0 });
    assert_eq!(error.to_string(), "`pseudocount` is -1, but must be a number from 0 to 1e12");
}
