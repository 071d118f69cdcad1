//! Checks that invalid input returns the error variant with the offending values.

use std::assert_matches;

use maxent_conditional::{
    Candidates, Classifier, ConditionalError, Input, JointFeatures, Ridge, Task,
};
use maxent_core::{Column, Frame};

fn create_frame() -> Frame {
    Frame::new(3, vec!["x".into()], vec![Column::numbers(&[1.0, 2.0, 4.0])]).unwrap()
}

fn get_task_error(labels: &[u32], ridge: Ridge) -> ConditionalError {
    let candidates = Candidates::new(&create_frame(), &[0], 1).unwrap();
    Task::new(&candidates, vec!["a".into(), "b".into()], labels.into(), ridge).unwrap_err()
}

fn create_classifier() -> Classifier {
    Classifier {
        classes: vec!["a".into(), "b".into()],
        inputs: vec![Input { column: "x".into(), category: None, origin: 0.0 }],
        features: vec![vec![0]],
        multipliers: vec![1.0],
        intercepts: vec![0.0],
    }
}

#[test]
fn candidates_reject_out_of_range_column() {
    assert_matches!(
        Candidates::new(&create_frame(), &[1], 1),
        Err(ConditionalError::ColumnOutOfRange { index: 1, column_count: 1 })
    );
}

#[test]
fn task_rejects_negative_ridge() {
    let error = get_task_error(&[0, 1, 1], Ridge::Given(-1.0));
    assert_eq!(error, ConditionalError::InvalidRidge { ridge: -1.0 });
    assert_eq!(error.to_string(), "`ridge` is -1, but must be finite and non-negative");
}

#[test]
fn task_rejects_wrong_label_count() {
    let error = get_task_error(&[0, 1], Ridge::Scaled);
    assert_eq!(error, ConditionalError::LabelCountMismatch { expected: 3, actual: 2 });
}

#[test]
fn task_rejects_out_of_range_label() {
    let error = get_task_error(&[0, 2, 1], Ridge::Scaled);
    assert_eq!(error, ConditionalError::LabelOutOfRange { row: 1, label: 2, class_count: 2 });
}

#[test]
fn task_rejects_empty_class() {
    let error = get_task_error(&[0, 0, 0], Ridge::Scaled);
    assert_eq!(error, ConditionalError::EmptyClass { class: "b".into() });
}

#[test]
fn joint_features_reject_non_finite_value() {
    assert_matches!(
        JointFeatures::new(1, 2, 1, |_, class| [(0, 1.0 / (1.0 - class as f64))]),
        Err(ConditionalError::NonFiniteFeature { row: 0, class: 1, feature: 0, .. })
    );
}

#[test]
fn classifier_rejects_out_of_range_input() {
    let classifier = Classifier { features: vec![vec![1]], ..create_classifier() };
    assert_matches!(
        classifier.validate(),
        Err(ConditionalError::InputOutOfRange { feature: 0, index: 1, input_count: 1 })
    );
}

#[test]
fn prediction_rejects_missing_column() {
    let error = create_classifier().log_probabilities(&create_frame(), &|_| None).unwrap_err();
    assert_eq!(error, ConditionalError::MissingColumn { column: "x".into() });
}
