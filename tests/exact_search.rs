//! Optimality proofs for small networks: `--search exact` and `--certify`.

use std::sync::LazyLock;

use maxent_core::{Coding, Dataset, Edge, RealSamples, Silent, Values, create_rng};
use minimax_entropy::{
    BinarySamples, Criterion, FitOptions, Fitted, Graph, Guarantee, Search, Size, fit,
};
use minimax_select::has_width_at_most;
use rand::RngExt;

use crate::support::assertions::assert_close;
use crate::support::directory::TestDirectory;
use crate::support::summary::get_number;

const SAMPLE_COUNT: usize = 400;
/// The number of variables of the data whose networks are all enumerated.
const VARIABLE_COUNT: usize = 5;
/// The correlations of a chain of three variables whose ends are uncorrelated.
const CHAIN_MATRIX: &str = "a,b,c\n1,0.6,0\n0.6,1,0.6\n0,0.6,1\n";

/// A network, with the information of its fit.
struct ScoredNetwork {
    edges: Vec<Edge>,
    information_bits: f64,
}

/// A data set, with a fit of each of its 2¹⁰ networks.
struct Enumeration {
    data: Dataset,
    networks: Vec<ScoredNetwork>,
}

/// The enumerations of two real and two binary data sets.
static ENUMERATIONS: LazyLock<[Enumeration; 4]> = LazyLock::new(|| {
    let sample_real = |seed| Values::Real(sample_mixtures(VARIABLE_COUNT, seed));
    let sample_binary = |seed| {
        let mixtures = sample_mixtures(VARIABLE_COUNT, seed);
        let is_active = |variable: usize, sample: usize| mixtures.row(variable)[sample] > -0.1;
        Values::Binary(
            BinarySamples::from_fn(VARIABLE_COUNT, SAMPLE_COUNT, is_active),
            Coding::ZERO_ONE,
        )
    };
    [sample_real(1), sample_real(2), sample_binary(3), sample_binary(4)].map(Enumeration::new)
});

impl Enumeration {
    fn new(values: Values) -> Self {
        let data = Dataset::with_index_names(values).unwrap();
        let pairs = list_pairs();
        let fit_subset = |subset: usize| {
            let indices = (0..pairs.len()).filter(|index| subset >> index & 1 == 1);
            let edges: Vec<Edge> = indices.map(|index| pairs[index]).collect();
            let options = FitOptions { edge_list: Some(edges.clone()), ..FitOptions::default() };
            let information_bits = fit(&data, &options, &Silent).unwrap().summary.information_bits;
            ScoredNetwork { edges, information_bits }
        };
        let networks = (0..1 << pairs.len()).map(fit_subset).collect();
        Self { data, networks }
    }

    /// Returns the maximum information, in bits, of the networks that satisfy `is_allowed`.
    fn find_max_information(&self, is_allowed: impl Fn(&[Edge]) -> bool) -> f64 {
        let allowed = self.networks.iter().filter(|network| is_allowed(&network.edges));
        allowed.map(|network| network.information_bits).fold(0.0, f64::max)
    }

    /// Runs an exact search of `graph`, with the other options from `options`.
    fn search_exactly(&self, graph: Graph, options: FitOptions) -> Fitted {
        let options = FitOptions { graph: Some(graph), search: Search::Exact, ..options };
        fit(&self.data, &options, &Silent).unwrap()
    }
}

fn list_pairs() -> Vec<Edge> {
    (0..VARIABLE_COUNT)
        .flat_map(|first| (0..first).map(move |second| Edge::new(first, second)))
        .collect()
}

/// Draws noisy mixtures of four common sources, so that every pair is correlated.
fn sample_mixtures(variable_count: usize, seed: u64) -> RealSamples {
    let draw_uniform = |series: usize, index: usize| {
        create_rng(seed, (1000 * series + index) as u64).random::<f64>() - 0.5
    };
    RealSamples::from_fn(variable_count, SAMPLE_COUNT, |variable, sample| {
        let signal: f64 = (0..4)
            .map(|source| 3.0 * draw_uniform(source, variable) * draw_uniform(10 + source, sample))
            .sum();
        signal + 0.5 * draw_uniform(20 + variable, sample)
    })
}

fn create_mixture_data(variable_count: usize) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_real_npy("data.npy", sample_mixtures(variable_count, 5));
    directory
}

#[test]
fn exact_frontier_matches_enumeration() {
    for enumeration in ENUMERATIONS.iter() {
        let options = FitOptions { edges: Size::All, ..FitOptions::default() };
        let curve = enumeration.search_exactly(Graph::Free, options).curve;
        assert_eq!(curve.len(), 11);
        for point in curve {
            let expected =
                enumeration.find_max_information(|edges| edges.len() == point.edge_count);
            assert_close(point.information_bits, expected, 1e-8);
            assert_eq!(point.information_bound_bits, Some(point.information_bits));
        }
    }
}

#[test]
fn exact_gsp_matches_enumeration() {
    for enumeration in ENUMERATIONS.iter() {
        let options = FitOptions { edges: Size::All, ..FitOptions::default() };
        let summary = enumeration.search_exactly(Graph::Gsp, options).summary;
        assert_eq!(summary.edge_count, 7);
        assert_eq!(summary.guarantee, Guarantee::Optimal);
        let expected =
            enumeration.find_max_information(|edges| has_width_at_most(edges.iter().copied(), 2));
        assert_close(summary.information_bits, expected, 1e-8);
    }
}

#[test]
fn exact_constrained_search_matches_enumeration() {
    let required = list_pairs()[0];
    let forbidden = list_pairs()[9];
    for enumeration in ENUMERATIONS.iter() {
        let options = FitOptions {
            edges: Size::Edges(4),
            require: vec![required],
            forbid: vec![forbidden],
            ..FitOptions::default()
        };
        let summary = enumeration.search_exactly(Graph::Free, options).summary;
        let expected = enumeration.find_max_information(|edges| {
            edges.len() == 4 && edges.contains(&required) && !edges.contains(&forbidden)
        });
        assert_close(summary.information_bits, expected, 1e-8);
    }
}

#[test]
fn exact_bic_search_matches_enumeration() {
    let penalty_bits = (SAMPLE_COUNT as f64).log2() / (2.0 * SAMPLE_COUNT as f64);
    let compute_score = |information_bits: f64, edge_count: usize| {
        information_bits - edge_count as f64 * penalty_bits
    };
    for enumeration in ENUMERATIONS.iter() {
        let options = FitOptions { criterion: Some(Criterion::Bic), ..FitOptions::default() };
        let summary = enumeration.search_exactly(Graph::Free, options).summary;
        let max_score = enumeration
            .networks
            .iter()
            .map(|network| compute_score(network.information_bits, network.edges.len()))
            .fold(0.0, f64::max);
        assert_close(compute_score(summary.information_bits, summary.edge_count), max_score, 1e-8);
    }
}

#[test]
fn certify_finds_submodularity_counterexample() {
    let directory = TestDirectory::with_file("chain.csv", CHAIN_MATRIX);
    let summary = directory.run_json("fit chain.csv --covariance --edges 2 --certify");
    assert_eq!(summary["submodularity"]["gains_diminish"], false);
    let counterexample = &summary["submodularity"]["counterexample"];
    assert_eq!(counterexample["feature"], "a–c");
    assert_close(get_number(counterexample, "gain_bits"), 0.0, 1e-9);
    // The determinants of the chain's completion and of the whole matrix are 0.64² and 0.28.
    let later_gain_bits = 0.5 * (0.64_f64.powi(2) / 0.28).log2();
    assert_close(get_number(counterexample, "later_gain_bits"), later_gain_bits, 1e-9);
}

#[test]
fn certify_rejects_gsp() {
    TestDirectory::with_file("chain.csv", CHAIN_MATRIX).assert_usage_error(
        "fit chain.csv --covariance --edges 2 --certify --graph gsp",
        "--certify requires --graph free: its bound assumes a limit on size alone",
    );
}

#[test]
fn exact_search_rejects_too_many_candidates() {
    create_mixture_data(40).assert_usage_error(
        "fit data.npy --search exact",
        "at most 500 candidates, but there are 780",
    );
}

#[test]
fn timed_out_search_reports_bound() {
    let directory = create_mixture_data(24);
    let greedy_bits = directory.run_for_number("fit data.npy --edges 30", "information_bits");
    let summary = directory.run_json("fit data.npy --edges 30 --search exact --time-limit 0.05");
    assert_eq!(summary["stop_reason"], "time_limit");
    assert_eq!(summary["guarantee"], "factor");
    assert_eq!(summary["edges"], 30);
    let information_bits = get_number(&summary, "information_bits");
    let bound_bits = get_number(&summary, "information_bound_bits");
    assert!(greedy_bits <= information_bits + 1e-9, "{summary}");
    assert!(information_bits < bound_bits, "{summary}");
    assert_close(get_number(&summary, "guarantee_factor"), information_bits / bound_bits, 1e-12);
}
