//! Models with higher-order products, and the subset objective.

use maxent_core::{Coding, Selectable, Silent, compute_entropy};
use maxent_ising::{IsingModel, Moments, ProductSubsetObjective, fit, fit_terms};
use proptest::prelude::*;

use crate::support::{
    Distribution, build_band_graph, build_higher_order_terms, compute_constraint_error,
    compute_max_difference, generate_model, generate_pairwise_model, get_state_index,
};

fn generate_higher_order_model(seed: u64) -> IsingModel {
    generate_model(6, build_higher_order_terms(), 1.5, seed)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(30))]

    #[test]
    fn forward_solution_matches_enumeration(seed: u64) {
        let model = generate_higher_order_model(seed);
        let exact_model = model.solve().unwrap();
        let Distribution { probabilities, ln_z } = Distribution::from_model(&model);
        prop_assert!((exact_model.ln_z() - ln_z).abs() < 1e-12);
        prop_assert!((exact_model.entropy_nats() - compute_entropy(&probabilities)).abs() < 1e-12);
    }

    #[test]
    fn spin_coding_preserves_distribution(seed: u64) {
        let model = generate_higher_order_model(seed);
        let expected = Distribution::from_model(&model);
        let coded = model.coded(Coding::SPINS);
        let terms = model.terms();
        let actual =
            Distribution::from_parameters(&coded.fields, terms, &coded.couplings, Coding::SPINS);
        let error = compute_max_difference(&actual.probabilities, &expected.probabilities);
        prop_assert!(error < 1e-13);
        prop_assert!((actual.ln_z - expected.ln_z - coded.ln_z_shift).abs() < 1e-11);
    }

    #[test]
    fn conditional_probability_matches_enumeration(seed: u64) {
        let model = generate_higher_order_model(seed);
        let samples = model.solve().unwrap().sample(3000, seed);
        let probabilities = Distribution::from_model(&model).probabilities;
        let state = get_state_index(&samples, 7);
        let expected = 1.0 / (1.0 + probabilities[state & !4] / probabilities[state | 4]);
        let actual = model.compute_conditional_probabilities(&samples).unwrap().row(2)[7];
        prop_assert!((actual - expected).abs() < 1e-12);
    }

    #[test]
    fn fit_meets_constraints(seed: u64) {
        let model = generate_higher_order_model(seed);
        let samples = model.solve().unwrap().sample(3000, seed);
        let moments = Moments::new(&samples, 0.0).unwrap();
        let fitted = fit_terms(&moments, model.terms(), None, &Silent).unwrap();
        prop_assert!(compute_constraint_error(&fitted.model, &samples) < 1e-8);
        prop_assert!(fitted.max_constraint_error < 1e-8);
        let expected = compute_entropy(&Distribution::from_model(&fitted.model).probabilities);
        prop_assert!((fitted.entropy.nats() - expected).abs() < 1e-7);
    }

    /// `fit` uses elimination at this size, and the subset objective always enumerates.
    #[test]
    fn junction_tree_matches_subset_objective(width in 3..6_usize, seed: u64) {
        let model = generate_pairwise_model(17, &build_band_graph(17, width), 1.5, seed);
        let samples = model.solve().unwrap().sample(2000, seed);
        let moments = Moments::new(&samples, 1.0).unwrap();
        let fitted = fit(&moments, model.edges(), &Silent).unwrap();
        prop_assert!(fitted.max_constraint_error < 1e-8);
        let candidates: Vec<_> = model.terms().iter_variable_sets().collect();
        let objective = ProductSubsetObjective::new(&moments, &[], &candidates, &Silent).unwrap();
        let features: Vec<usize> = (0..candidates.len()).collect();
        let expected = objective.fit_subset(&features, None).unwrap().information_nats;
        let actual = moments.independent_entropy_nats() - fitted.entropy.nats();
        prop_assert!((actual - expected).abs() < 1e-8);
    }
}
