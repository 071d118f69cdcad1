//! Compares fits and gains with direct reference implementations.

use std::collections::BTreeSet;

use maxent_conditional::{Candidates, Classifier, Induction, JointFeatures, Ridge, Task};
use maxent_core::dual::SolverStatus;
use maxent_core::{Column, Frame, Pursuable, Silent, create_rng};
use proptest::prelude::*;
use rand::RngExt;

const CATEGORY_COUNT: u32 = 30;

/// A table whose columns are named by their indices, with a class label for each row.
struct LabeledTable {
    frame: Frame,
    labels: Vec<u32>,
}

/// Generates two categorical columns, then a two-valued, a sparse and a dense numeric column.
fn generate_table(row_count: usize, class_count: usize, seed: u64) -> LabeledTable {
    let mut rng = create_rng(seed, 0);
    let labels: Vec<u32> = (0..row_count).map(|row| (row % class_count) as u32).collect();
    let mut generate_values = |compute_value: &dyn Fn(f64, f64) -> f64| -> Vec<f64> {
        labels.iter().map(|&label| compute_value(label.into(), rng.random())).collect()
    };
    let to_categorical = |values: Vec<f64>| {
        Column::Categories(
            (0..CATEGORY_COUNT).map(|code| format!("c{code}")).collect(),
            values.iter().map(|&value| value as u32 % CATEGORY_COUNT).collect(),
        )
    };
    let columns = vec![
        to_categorical(generate_values(&|label, noise| label + 9.0 * noise)),
        to_categorical(generate_values(&|_, noise| 3.0 * noise)),
        Column::numbers(&generate_values(&|label, noise| {
            if noise + 0.03 * label > 0.6 { 3.0 } else { -1.0 }
        })),
        Column::numbers(&generate_values(&|label, noise| {
            if noise < 0.3 { label + 20.0 * noise } else { 0.0 }
        })),
        Column::numbers(&generate_values(&|label, noise| 50.0 + label + 30.0 * noise)),
    ];
    let names = (0..columns.len()).map(|index| index.to_string()).collect();
    LabeledTable { frame: Frame::new(row_count, names, columns).unwrap(), labels }
}

fn create_task<'a>(candidates: &'a Candidates, labels: &[u32], ridge: Ridge) -> Task<'a> {
    let classes = (0..=*labels.iter().max().unwrap()).map(|class| class.to_string()).collect();
    Task::new(candidates, classes, labels.into(), ridge).unwrap()
}

/// Returns each feature's value in each row, using only the public fields of `classifier`.
fn evaluate_features(classifier: &Classifier, frame: &Frame) -> Vec<Vec<f64>> {
    let evaluate_input = |index: u32, is_conjunction: bool| -> Vec<f64> {
        let input = &classifier.inputs[index as usize];
        match &frame.columns()[input.column.parse::<usize>().unwrap()] {
            Column::Categories(names, codes) => codes
                .iter()
                .map(|&code| f64::from(Some(&names[code as usize]) == input.category.as_ref()))
                .collect(),
            column => {
                let origin = if is_conjunction { input.origin } else { 0.0 };
                let values = column.to_numbers(frame.row_count()).unwrap();
                values.iter().map(|value| value - origin).collect()
            }
        }
    };
    let multiply_columns = |left: Vec<f64>, right: Vec<f64>| {
        left.iter().zip(right).map(|(left, right)| left * right).collect()
    };
    let evaluate_feature = |factors: &Vec<u32>| {
        let columns = factors.iter().map(|&index| evaluate_input(index, factors.len() > 1));
        columns.reduce(multiply_columns).unwrap()
    };
    classifier.features.iter().map(evaluate_feature).collect()
}

/// Returns the class probabilities of `row` by a direct softmax.
fn compute_reference_probabilities(
    classifier: &Classifier,
    feature_values: &[Vec<f64>],
    row: usize,
) -> Vec<f64> {
    let mut weights = if classifier.classes.len() == 2 { vec![1.0] } else { Vec::new() };
    for (lane, intercept) in classifier.intercepts.iter().enumerate() {
        let terms = classifier.iter_terms().zip(feature_values);
        let score: f64 = terms.map(|(term, values)| term.multipliers[lane] * values[row]).sum();
        weights.push((intercept + score).exp());
    }
    let partition: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / partition).collect()
}

/// Checks the predictions, the stationarity and the metrics of one fit.
fn check_fit(class_count: usize, order: usize, column_count: usize, ridge: f64, seed: u64) {
    const ROW_COUNT: usize = 300;
    let LabeledTable { frame, labels } = generate_table(ROW_COUNT, class_count, seed);
    let columns: Vec<usize> = (0..column_count).collect();
    let candidates = Candidates::new(&frame, &columns, order).unwrap();
    let task = create_task(&candidates, &labels, Ridge::Given(ridge));
    let (classifier, metrics) = task.fit(None, &Silent);
    assert_eq!(metrics.status, SolverStatus::Converged);

    let feature_values = evaluate_features(&classifier, &frame);
    let reference: Vec<_> = (0..ROW_COUNT)
        .map(|row| compute_reference_probabilities(&classifier, &feature_values, row))
        .collect();
    let predicted = classifier.log_probabilities(&frame, &|name| name.parse().ok()).unwrap();
    for (row, probabilities) in reference.iter().enumerate() {
        assert_eq!(probabilities.len(), class_count);
        for (class, probability) in probabilities.iter().enumerate() {
            assert!((predicted.row(class)[row] - probability.ln()).abs() < 1e-8);
        }
    }

    for (term, values) in classifier.iter_terms().zip(&feature_values) {
        let first_class = class_count - term.multipliers.len();
        for (class, multiplier) in (first_class..).zip(term.multipliers) {
            let compute_residual =
                |row: usize| reference[row][class] - f64::from(labels[row] as usize == class);
            let derivative: f64 =
                (0..ROW_COUNT).map(|row| values[row] * compute_residual(row)).sum();
            assert!((derivative + ridge * multiplier).abs() < 1e-4, "{derivative}");
        }
    }

    let loss: f64 = (0..ROW_COUNT).map(|row| -reference[row][labels[row] as usize].ln()).sum();
    let square_norm: f64 = classifier.multipliers.iter().map(|value| value * value).sum();
    assert!((metrics.objective_nats - loss - ridge * square_norm / 2.0).abs() < 1e-7);
    let entropy: f64 = reference
        .iter()
        .map(|probabilities| maxent_core::compute_entropy(probabilities) / ROW_COUNT as f64)
        .sum();
    assert!((metrics.conditional_entropy_nats - entropy).abs() < 1e-9);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn fit_matches_reference_optimum(
        class_count in prop::sample::select(vec![2, 3, 7, 18]),
        order in 1..4_usize,
        column_count in 2..6_usize,
        ridge in 0.1..3.0,
        seed: u64,
    ) {
        check_fit(class_count, order, column_count, ridge, seed);
    }
}

#[test]
fn candidates_contain_only_observed_conjunctions() {
    let table = generate_table(60, 2, 1);
    let candidates = Candidates::new(&table.frame, &[0, 1], 2).unwrap();
    let (left_names, left_codes) = table.frame.columns()[0].to_categories(60);
    let (right_names, right_codes) = table.frame.columns()[1].to_categories(60);
    let pairs: BTreeSet<_> = left_codes.iter().zip(&right_codes).collect();
    assert_eq!(candidates.len(), left_names.len() + right_names.len() + pairs.len());
}

#[test]
fn conjunction_name_joins_factors() {
    let table = generate_table(60, 2, 1);
    let candidates = Candidates::new(&table.frame, &[0, 1], 2).unwrap();
    let task = create_task(&candidates, &table.labels, Ridge::Scaled);
    let (classifier, _) = task.fit(Some(&[candidates.len() - 1]), &Silent);
    assert!(classifier.format_feature_name(&classifier.features[0]).contains(" & 1=c"));
}

#[test]
fn unregularized_fit_has_zero_duality_gap() {
    const ROW_COUNT: usize = 500;
    for class_count in [2, 3] {
        let table = generate_table(ROW_COUNT, class_count, 2);
        let candidates = Candidates::new(&table.frame, &[1, 2, 4], 1).unwrap();
        let task = create_task(&candidates, &table.labels, Ridge::Given(0.0));
        let (_, metrics) = task.fit(None, &Silent);
        let mean_objective = metrics.objective_nats / ROW_COUNT as f64;
        assert!((metrics.conditional_entropy_nats - mean_objective).abs() < 1e-9);
    }
}

#[test]
fn joint_features_match_task_fit() {
    const ROW_COUNT: usize = 500;
    for class_count in [2, 3] {
        let table = generate_table(ROW_COUNT, class_count, 2);
        let candidates = Candidates::new(&table.frame, &[1, 2, 4], 1).unwrap();
        let task = create_task(&candidates, &table.labels, Ridge::Given(0.0));
        let (classifier, metrics) = task.fit(None, &Silent);

        let feature_values = &evaluate_features(&classifier, &table.frame);
        let list_entries = |row: usize, class: usize| {
            let features = feature_values.iter().enumerate();
            features.map(move |(feature, values)| (feature * class_count + class, values[row]))
        };
        let feature_count = feature_values.len() * class_count;
        let joint =
            JointFeatures::new(ROW_COUNT, class_count, feature_count, list_entries).unwrap();
        let (multipliers, joint_metrics) = joint.fit(&table.labels, 0.0, &Silent).unwrap();
        assert!((joint_metrics.objective_nats - metrics.objective_nats).abs() < 1e-8);
        let actual = joint.compute_probabilities(&multipliers).unwrap()[1];
        let expected = compute_reference_probabilities(&classifier, feature_values, 0)[1];
        assert!((actual - expected).abs() < 1e-6);
    }
}

#[test]
fn gain_approximates_refit_improvement() {
    for class_count in [2, 7] {
        let table = generate_table(2000, class_count, 3);
        let candidates = Candidates::new(&table.frame, &[0, 2, 3, 4], 1).unwrap();
        let task = create_task(&candidates, &table.labels, Ridge::Scaled);
        let null_model = Induction::new(&task, &[]);
        for candidate in 0..candidates.len() {
            let (_, metrics) = task.fit(Some(&[candidate]), &Silent);
            let expected = null_model.metrics().objective_nats - metrics.objective_nats;
            let actual = null_model.estimate_gain(candidate);
            assert!(
                (actual - expected).abs() < 0.2 * expected + 0.01,
                "{class_count} classes: the gain is {actual}, expected {expected}"
            );
        }
    }
}

#[test]
fn held_out_labels_affect_only_held_out_loss() {
    let held_out = 0..500;
    for class_count in [2, 7] {
        let table = generate_table(2000, class_count, 3);
        let candidates = Candidates::new(&table.frame, &[0, 2, 3, 4], 1).unwrap();
        let fit_best_feature = |labels: &[u32]| {
            let task = create_task(&candidates, labels, Ridge::Scaled);
            let mut induction = Induction::new(&task, std::slice::from_ref(&held_out));
            induction.add(induction.shortlist_candidates(1)[0]);
            induction.refit(&Silent);
            induction.metrics()
        };
        let mut corrupted_labels = table.labels.clone();
        corrupted_labels[held_out.clone()].rotate_left(1);
        let original = fit_best_feature(&table.labels);
        let corrupted = fit_best_feature(&corrupted_labels);
        assert_eq!(original.objective_nats, corrupted.objective_nats);
        assert!(original.held_out_loss_nats < corrupted.held_out_loss_nats);
    }
}
