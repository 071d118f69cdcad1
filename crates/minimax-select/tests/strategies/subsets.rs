//! Subset searches, compared with a fit of every subset.

use std::sync::atomic::{AtomicUsize, Ordering};

use maxent_core::states::{FeatureChoice, SolveOptions, StateTable};
use maxent_core::{Selectable, Silent, Subset, create_rng};
use minimax_select::subsets::{Diminishing, Prover, Searcher, SubsetEnumeration};
use proptest::prelude::*;
use rand::RngExt;

use crate::engines::CancelAfterPolls;

const FEATURE_COUNT: usize = 9;
const STATE_COUNT: usize = 40;
/// The tolerance between the information of two separate fits.
const TOLERANCE_NATS: f64 = 2e-9;

/// A table of correlated features, on which greedy search is often suboptimal, with targets.
struct Problem {
    table: StateTable<'static>,
    targets: Vec<f64>,
}

impl Problem {
    fn from_seed(seed: u64) -> Self {
        let mut rng = create_rng(seed, 0);
        let mut draw_column =
            || -> Vec<f64> { (0..STATE_COUNT).map(|_| rng.random_range(-1.0..1.0)).collect() };
        let common_column = draw_column();
        let counts: Vec<f64> = draw_column().iter().map(|value| (2.0 * value).exp()).collect();
        let columns = (0..FEATURE_COUNT).map(|_| -> Vec<f64> {
            draw_column()
                .iter()
                .zip(&common_column)
                .map(|(noise, common)| noise + 2.0 * common)
                .collect()
        });
        let table = StateTable::from_columns(STATE_COUNT, columns).unwrap();
        let targets = table.averages(&counts).unwrap();
        Self { table, targets }
    }

    fn create_engine(&self) -> impl Selectable {
        FeatureChoice::new(&self.table, &self.targets, &Silent).unwrap()
    }

    /// Returns the maximum information at each size, from a cold solve of every feasible subset.
    fn run_brute_force(&self, is_feasible: impl Fn(&[usize]) -> bool) -> Vec<f64> {
        let mut optima = vec![0.0_f64; FEATURE_COUNT + 1];
        for mask in 0..1_usize << FEATURE_COUNT {
            let features: Vec<usize> =
                (0..FEATURE_COUNT).filter(|feature| mask >> feature & 1 == 1).collect();
            if is_feasible(&features) {
                let targets: Vec<f64> =
                    features.iter().map(|&feature| self.targets[feature]).collect();
                let table = self.table.select_features(&features);
                let solution = table.solve(&targets, SolveOptions::default(), &Silent).unwrap();
                optima[features.len()] = optima[features.len()].max(solution.information_nats);
            }
        }
        optima
    }
}

/// A maximum coverage objective, which is submodular. Its integer values produce many ties, which
/// every search must break in the same way.
struct CoverageEngine {
    masks: Vec<u64>,
    fit_count: AtomicUsize,
}

impl CoverageEngine {
    /// Creates one candidate from the intersection of each pair of random masks.
    fn from_mask_pairs(mask_pairs: &[[u64; 2]]) -> Self {
        let masks = mask_pairs.iter().map(|[left, right]| left & right).collect();
        Self { masks, fit_count: AtomicUsize::new(0) }
    }
}

impl Selectable for CoverageEngine {
    type Fit = ();

    fn candidate_count(&self) -> usize {
        self.masks.len()
    }

    fn fit_subset(&self, features: &[usize], _: Option<&Subset<()>>) -> Option<Subset<()>> {
        self.fit_count.fetch_add(1, Ordering::Relaxed);
        let covered = features.iter().fold(0, |union, &feature| union | self.masks[feature]);
        Some(Subset {
            features: features.to_vec(),
            information_nats: covered.count_ones().into(),
            fit: (),
        })
    }

    fn is_submodular(&self) -> bool {
        true
    }
}

/// A partition constraint: at most one of the features 2i and 2i + 1.
fn has_one_per_pair(features: &[usize]) -> bool {
    features.array_windows().all(|[left, right]| left / 2 != right / 2)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn frontier_matches_brute_force(seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let optima = problem.run_brute_force(|_| true);
        let searcher = Searcher::new(&engine, &Silent);
        let random_path = searcher.grow_random_path(FEATURE_COUNT, seed, |_| true).unwrap();
        let frontier = Prover::new(searcher).prove_frontier(&random_path, 4);
        prop_assert_eq!(frontier.len(), FEATURE_COUNT + 1);
        for (size, solution) in frontier.iter().enumerate() {
            prop_assert!(solution.is_optimal());
            prop_assert_eq!(solution.best.features.len(), size);
            prop_assert!((solution.best.information_nats - optima[size]).abs() < TOLERANCE_NATS);
        }
    }

    #[test]
    fn smallest_subset_matches_frontier(seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let searcher = Searcher::new(&engine, &Silent);
        let random_path = searcher.grow_random_path(FEATURE_COUNT, seed, |_| true).unwrap();
        let prover = Prover::new(searcher);
        let frontier = prover.prove_frontier(&random_path, 4);
        for size in [1, 3, 6] {
            let expected = &frontier[size].best;
            let target_nats = (frontier[size - 1].best.information_nats + expected.information_nats) / 2.0;
            let actual = prover.find_smallest_subset(target_nats, random_path.last.clone());
            prop_assert!(actual.is_proven);
            prop_assert_eq!(&actual.solution.best.features, &expected.features);
        }
    }

    #[test]
    fn constrained_optimum_matches_brute_force(size in 1..6_usize, seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let searcher = Searcher { is_feasible: Some(&has_one_per_pair), ..Searcher::new(&engine, &Silent) };
        let greedy_path = searcher.greedy(size, |_| true).unwrap();
        let actual = Prover::new(searcher).prove(greedy_path.last).best;
        let expected_nats = problem.run_brute_force(has_one_per_pair)[size];
        prop_assert!(has_one_per_pair(&actual.features));
        prop_assert!((actual.information_nats - expected_nats).abs() < TOLERANCE_NATS);
    }

    #[test]
    fn constrained_path_has_no_greedy_factor(size in 1..6_usize, seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let searcher = Searcher { is_feasible: Some(&has_one_per_pair), ..Searcher::new(&engine, &Silent) };
        let greedy_path = searcher.greedy(size, |_| true).unwrap();
        let enumeration = SubsetEnumeration::from_engine(&engine, &Silent).unwrap();
        prop_assert!(enumeration.compute_greedy_factor(&greedy_path, size).is_none());
    }

    #[test]
    fn cancelled_search_brackets_optimum(poll_count in 0..150_usize, seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let optimum_nats = problem.run_brute_force(|features| features.len() == 4)[4];
        let monitor = CancelAfterPolls::new(poll_count);
        let start = engine.fit_subset(&[0, 1, 2, 3], None).unwrap();
        let solution = Prover::new(Searcher::new(&engine, &monitor)).prove(start);
        prop_assert!(solution.best.information_nats <= optimum_nats + TOLERANCE_NATS);
        prop_assert!(optimum_nats <= solution.bound_nats + TOLERANCE_NATS);
    }

    #[test]
    fn greedy_meets_submodularity_ratio_bound(size in 1..6_usize, seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let enumeration = SubsetEnumeration::from_engine(&engine, &Silent).unwrap();
        let greedy_path = Searcher::new(&engine, &Silent).greedy(size, |_| true).unwrap();
        let factor = enumeration.compute_greedy_factor(&greedy_path, size).unwrap();
        prop_assert!(factor * enumeration.find_optimum_nats(size) <= greedy_path.last.information_nats);
    }

    #[test]
    fn refinement_moves_towards_optimum(size in 1..6_usize, seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let optimum_nats = problem.run_brute_force(|features| features.len() == size)[size];
        let searcher = Searcher::new(&engine, &Silent);
        let greedy_subset = searcher.greedy(size, |_| true).unwrap().last;
        let greedy_nats = greedy_subset.information_nats;
        let refined_nats = searcher.refine_subset(greedy_subset).information_nats;
        prop_assert!((greedy_nats..optimum_nats + TOLERANCE_NATS).contains(&refined_nats));
    }

    #[test]
    fn submodularity_counterexample_matches_refit(seed: u64) {
        let problem = Problem::from_seed(seed);
        let engine = problem.create_engine();
        let enumeration = SubsetEnumeration::from_engine(&engine, &Silent).unwrap();
        let violation = enumeration.check_submodularity().err().unwrap();
        let compute_information = |added: &[usize]| {
            let mut features = [&violation.given, added].concat();
            features.sort_unstable();
            engine.fit_subset(&features, None).unwrap().information_nats
        };
        let gain_nats = compute_information(&[violation.feature]) - compute_information(&[]);
        let later_gain_nats = compute_information(&[violation.feature, violation.other_feature])
            - compute_information(&[violation.other_feature]);
        prop_assert!(later_gain_nats > gain_nats);
        prop_assert!((later_gain_nats - violation.later_gain_nats).abs() < 1e-9);
        prop_assert!((gain_nats - violation.gain_nats).abs() < 1e-9);
    }

    #[test]
    fn lazy_greedy_matches_greedy_with_fewer_fits(mask_pairs: [[u64; 2]; 12]) {
        let engine = CoverageEngine::from_mask_pairs(&mask_pairs);
        let greedy_path = Searcher::new(&engine, &Silent).greedy(5, |_| true).unwrap();
        let greedy_fit_count = engine.fit_count.swap(0, Ordering::Relaxed);
        let lazy_path = Diminishing::from_declaration(&engine).unwrap().run_lazy_greedy(5, &Silent).unwrap();
        prop_assert_eq!(&lazy_path.path.features, &greedy_path.path.features);
        prop_assert!(engine.fit_count.load(Ordering::Relaxed) <= greedy_fit_count);
    }

    #[test]
    fn coverage_is_submodular(mask_pairs: [[u64; 2]; 12]) {
        let engine = CoverageEngine::from_mask_pairs(&mask_pairs);
        let enumeration = SubsetEnumeration::from_engine(&engine, &Silent).unwrap();
        prop_assert!(enumeration.check_submodularity().is_ok());
        prop_assert_eq!(enumeration.compute_submodularity_ratio(5), 1.0);
    }

    #[test]
    fn lazy_greedy_meets_approximation_factor(mask_pairs: [[u64; 2]; 12]) {
        let engine = CoverageEngine::from_mask_pairs(&mask_pairs);
        let lazy_path = Diminishing::from_declaration(&engine).unwrap().run_lazy_greedy(5, &Silent).unwrap();
        let optimum_nats = SubsetEnumeration::from_engine(&engine, &Silent).unwrap().find_optimum_nats(5);
        let factor = Diminishing::<CoverageEngine>::APPROXIMATION_FACTOR;
        prop_assert!(lazy_path.last.information_nats >= factor * optimum_nats);
    }

    #[test]
    fn optimum_is_independent_of_thread_count(mask_pairs: [[u64; 2]; 12]) {
        let engine = CoverageEngine::from_mask_pairs(&mask_pairs);
        let [sequential, parallel] = [1, 4].map(|thread_count| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            let start = engine.fit_subset(&[0, 1, 2, 3, 4], None).unwrap();
            pool.install(|| Prover::new(Searcher::new(&engine, &Silent)).prove(start).best)
        });
        let optimum_nats = SubsetEnumeration::from_engine(&engine, &Silent).unwrap().find_optimum_nats(5);
        prop_assert_eq!(&sequential, &parallel);
        prop_assert_eq!(sequential.information_nats, optimum_nats);
    }
}

#[test]
fn state_table_does_not_declare_submodularity() {
    assert!(Diminishing::from_declaration(&Problem::from_seed(0).create_engine()).is_none());
}

#[test]
fn synergistic_features_have_ratio_near_zero() {
    // Only the difference of two nearly equal features is informative.
    let make_feature = |weight: f64| move |[first, second]: &[f64; 2]| first + weight * second;
    let table = StateTable::from_closures(
        &[[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]],
        &[&make_feature(0.01), &make_feature(-0.01)],
    )
    .unwrap();
    let engine = FeatureChoice::new(&table, &[0.001, -0.001], &Silent).unwrap();
    let ratio =
        SubsetEnumeration::from_engine(&engine, &Silent).unwrap().compute_submodularity_ratio(2);
    // Each feature gains ½·0.001² alone, and both together gain about ½·0.1².
    assert!((ratio / 2e-4 - 1.0).abs() < 0.01);
}
