//! Pair counts and correlations, and moments that have no samples.

use maxent_core::{Accuracy, BinarySamples, CorrelationRows, Growable, Silent};
use maxent_ising::{
    EstimationMethod, GrowingNetwork, IsingError, Moments, PairCorrelations, PairCountStatistics,
    ProductSubsetObjective, Terms, count_pairs, estimate_model, fit, fit_terms,
};

use crate::support::{build_band_graph, build_complete_graph, generate_pairwise_model};

fn count_statistics(samples: &BinarySamples) -> PairCountStatistics {
    PairCountStatistics::new(&count_pairs(samples), samples.samples()).unwrap()
}

/// Asserts that `query` gives the same result on the moments of samples and of their pair counts.
/// The samples include flipped, constant, duplicate and balanced complementary variables.
fn assert_counts_match_samples<Output: PartialEq + std::fmt::Debug>(
    query: impl Fn(&Moments) -> Output,
) {
    let samples = BinarySamples::from_fn(7, 210, |variable, sample| match variable {
        0 => sample % 3 == 0,
        1 => sample % 3 != 0,
        2 => sample % 2 == 0,
        3 => sample % 2 != 0,
        4 => true,
        5 => sample % 6 != 0 && sample % 5 != 0,
        _ => sample % 14 == 0,
    });
    let counts = count_statistics(&samples);
    for pseudocount in [0.0, 1.0] {
        let actual = query(&Moments::from_pair_counts(&counts, pseudocount).unwrap());
        assert_eq!(actual, query(&Moments::new(&samples, pseudocount).unwrap()));
    }
}

#[test]
fn fit_from_counts_matches_samples() {
    assert_counts_match_samples(|moments| {
        fit(moments, &build_band_graph(7, 2), &Silent).unwrap().model
    });
}

#[test]
fn correlations_from_counts_match_samples() {
    assert_counts_match_samples(|moments| {
        let mut row = [0.0; 7];
        PairCorrelations::new(moments).fill_correlations(5, &mut row);
        row
    });
}

#[test]
fn duplicates_from_counts_match_samples() {
    assert_counts_match_samples(|moments| {
        let groups = moments.find_duplicate_variables();
        assert_eq!(groups, [[0, 1], [2, 3]]);
        groups
    });
}

#[test]
fn thin_growth_from_counts_matches_samples() {
    assert_counts_match_samples(|moments| {
        let candidates = build_band_graph(7, 3);
        let empty = GrowingNetwork::new_thin(moments, &candidates[..].into(), &Silent).unwrap();
        let best_edge = empty.propose_additions(1, &|_| true)[0].edge;
        let grown = empty.refit_with_edits(&[best_edge], &[], Accuracy::Search, f64::MIN).unwrap();
        grown.to_model().unwrap()
    });
}

#[test]
fn counts_error_samples_required() {
    let samples = BinarySamples::from_fn(3, 80, |variable, sample| sample >> variable & 1 == 1);
    let counts = count_statistics(&samples);
    let moments = Moments::from_pair_counts(&counts, 1.0).unwrap();
    let edges = build_complete_graph(3);
    let terms = Terms { edges, products: vec![vec![0, 1, 2]], ..Terms::default() };
    let expected = Some(IsingError::SamplesRequired);
    assert!(!moments.has_samples());
    assert!(fit(&moments, &terms.edges, &Silent).is_ok());
    assert_eq!(fit_terms(&moments, &terms, None, &Silent).err(), expected);
    assert_eq!(
        ProductSubsetObjective::new(&moments, &[], &terms.products, &Silent).err(),
        expected
    );
    assert_eq!(GrowingNetwork::new_sampled(&moments, 0, &Silent).err(), expected);
    for method in
        [EstimationMethod::MonteCarlo { warm_start: None }, EstimationMethod::Pseudolikelihood]
    {
        assert_eq!(estimate_model(&moments, &terms.edges, method, 0, &Silent).err(), expected);
    }
}

#[test]
fn counts_error_inconsistent() {
    // An asymmetric matrix, a pair count above a single count, and a negative count of (0, 0).
    for counts in [[3, 1, 2, 3], [3, 4, 4, 5], [6, 1, 1, 6]] {
        assert_eq!(
            PairCountStatistics::new(&counts, 10).err(),
            Some(IsingError::InconsistentPairCounts { pair: [0, 1], sample_count: 10 })
        );
    }
}

#[test]
fn tiled_correlations_match_reference() {
    let model = generate_pairwise_model(600, &build_band_graph(600, 1), 3.0, 8);
    let samples = model.solve().unwrap().sample(900, 1);
    let correlations = PairCorrelations::new(&Moments::new(&samples, 0.0).unwrap());
    let compute_joint = |pair: [usize; 2]| samples.count_active(pair) as f64 / 900.0;
    let mut values = vec![0.0; 600];
    for row in [0, 300, 599] {
        correlations.fill_correlations(row, &mut values);
        for (column, &actual) in values.iter().enumerate() {
            let [row_mean, column_mean] =
                [row, column].map(|variable| compute_joint([variable; 2]));
            let expected = (compute_joint([row, column]) - row_mean * column_mean)
                / (row_mean * (1.0 - row_mean) * column_mean * (1.0 - column_mean)).sqrt();
            assert!((f64::from(actual) - expected).abs() < 1e-5);
        }
    }
}
