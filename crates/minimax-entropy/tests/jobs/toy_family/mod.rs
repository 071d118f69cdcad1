//! A family that is added through the registry alone gets every shared feature.

mod log_normal;

use std::assert_matches;
use std::f64::consts::{E, LN_2, TAU};

use minimax_entropy::diagnostics::{FieldSyntax, OptionError, StorageError};
use minimax_entropy::dynamic::JobResult;
use minimax_entropy::engines::core::create_rng;
use minimax_entropy::job::{DataSource, Request};
use minimax_entropy::network::{FitError, ReportOptions};
use minimax_entropy::{
    Dataset, Edge, Error, FitOptions, Fitted, Graph, Model, RealSamples, Registry, Saved,
    SavedModel, Silent, Size, StopReason, Values, render_report_html, save_samples,
};
use rand::RngExt;
use rand_distr::StandardNormal;

use self::log_normal::{LogNormal, LogParameters};

const VARIABLE_COUNT: usize = 6;
const SAMPLE_COUNT: usize = 4000;
/// The correlation of the logarithms of neighbours in the planted chain.
const CORRELATION: f64 = 0.7;
const LOG_MEAN: f64 = 2.0;

fn create_registry() -> Registry {
    Registry::built_in().clone().with_family::<LogNormal>()
}

/// Draws samples whose logarithms are a Gaussian chain with unit variances.
fn simulate_chain(seed: u64) -> Dataset {
    let mut rng = create_rng(seed, 0);
    let mut rows = vec![[0.0; VARIABLE_COUNT]; SAMPLE_COUNT];
    for row in &mut rows {
        row[0] = rng.sample(StandardNormal);
        for variable in 1..VARIABLE_COUNT {
            let noise: f64 = rng.sample(StandardNormal);
            row[variable] =
                CORRELATION * row[variable - 1] + (1.0 - CORRELATION.powi(2)).sqrt() * noise;
        }
    }
    let samples = RealSamples::from_fn(VARIABLE_COUNT, SAMPLE_COUNT, |variable, sample| {
        (LOG_MEAN + rows[sample][variable]).exp()
    });
    Dataset::with_index_names(Values::Real(samples)).unwrap()
}

fn compute_true_information_nats() -> f64 {
    -0.5 * (VARIABLE_COUNT - 1) as f64 * (1.0 - CORRELATION.powi(2)).ln()
}

fn fit_chain(options: FitOptions) -> Result<Fitted, Error> {
    let options = FitOptions { model: Some("log-normal".into()), ..options };
    create_registry().network_job().fit(&simulate_chain(1), &options, &Silent)
}

fn fit_tree() -> Fitted {
    fit_chain(FitOptions { graph: Some(Graph::Tree), ..FitOptions::default() }).unwrap()
}

#[test]
fn selection_recovers_planted_chain() {
    let mut edges = fit_tree().model.as_view().list_edges();
    edges.sort();
    let expected: Vec<Edge> =
        (1..VARIABLE_COUNT).map(|variable| Edge::new(variable - 1, variable)).collect();
    assert_eq!(edges, expected);
}

#[test]
fn cross_validation_matches_closed_form_information() {
    let summary = fit_chain(FitOptions::default()).unwrap().summary;
    assert_eq!(summary.stop_reason, StopReason::BestSize);
    let held_out_nats = summary.held_out_information_bits.unwrap() * LN_2;
    assert!((held_out_nats - compute_true_information_nats()).abs() < 0.08, "{held_out_nats}");
}

#[test]
fn bootstrap_intervals_are_near_true_coupling() {
    let options = FitOptions { edges: Size::Edges(5), bootstrap: 40, ..FitOptions::default() };
    let bootstrap = fit_chain(options).unwrap().model.bootstrap.unwrap();
    let true_coupling = -CORRELATION / (1.0 - CORRELATION.powi(2));
    assert_eq!(bootstrap.resample_count, 40);
    assert_eq!(bootstrap.edges.len(), 5);
    for edge in bootstrap.edges {
        assert_eq!(edge.selection_frequency, 1.0);
        assert!(edge.coupling_low < edge.coupling_high);
        assert!((edge.coupling_low - true_coupling).abs() < 0.2, "{edge:?}");
        assert!((edge.coupling_high - true_coupling).abs() < 0.2, "{edge:?}");
    }
}

#[test]
fn score_matches_closed_form_entropy() {
    let score = fit_tree().model.score(&simulate_chain(2)).unwrap();
    let independent_nats = VARIABLE_COUNT as f64 * (LOG_MEAN + 0.5 * (TAU * E).ln());
    let entropy_nats = independent_nats - compute_true_information_nats();
    assert!((score.mean_log_likelihood_nats + entropy_nats).abs() < 0.25, "{score:?}");
}

#[test]
fn training_score_equals_entropy() {
    let fitted = fit_tree();
    let score = fitted.model.score(&simulate_chain(1)).unwrap();
    assert!((score.description_length_bits - fitted.summary.entropy_bits).abs() < 1e-8);
}

#[test]
fn saved_model_loads_through_registry() {
    let fitted = fit_tree();
    let directory = tempfile::tempdir().unwrap();
    fitted.save(directory.path()).unwrap();
    let loaded = create_registry().load_model(directory.path()).unwrap();
    let model: &Model = loaded.downcast_ref().unwrap();
    assert_eq!(*model, fitted.model);
    assert!(
        (model.downcast_parameters::<LogParameters>().unwrap().log_means[0] - LOG_MEAN).abs() < 0.1
    );
    let variables = std::fs::read_to_string(directory.path().join("variables.csv")).unwrap();
    assert!(variables.starts_with("name,mean,log_precision\n"));
}

#[test]
fn built_in_registry_rejects_saved_model() {
    let directory = tempfile::tempdir().unwrap();
    fit_tree().save(directory.path()).unwrap();
    assert_matches!(
        SavedModel::load(directory.path()),
        Err(Error::Storage(StorageError::UnknownFamily { family, .. })) if family == "log-normal"
    );
}

#[test]
fn report_has_shared_sections() {
    let model = fit_tree().model;
    let report = model
        .create_report(&simulate_chain(1), &ReportOptions::default(), &Silent, &FieldSyntax)
        .unwrap()
        .report;
    let ids: Vec<&str> = report.sections.iter().map(|section| section.id).collect();
    assert_eq!(ids, ["summary", "curve", "null", "correlations", "network", "bootstrap"]);
    let html = render_report_html(&report).unwrap();
    assert!(html.contains("A log-normal model of 6 variables"));
    assert!(html.contains("information exceeds the null"));
}

#[test]
fn by_name_api_fits_family() {
    let directory = tempfile::tempdir().unwrap();
    let paths = [directory.path().join("data.npy")];
    save_samples(&simulate_chain(1), &paths[0], &Silent).unwrap();
    let request = Request { data: DataSource::Files(&paths), ..Request::default() };
    let fit_request =
        request.clone().with_option("model", "log-normal").with_option("graph", "tree");
    let result = JobResult::run(&create_registry(), "fit", &fit_request).unwrap();
    assert_eq!(result.get_table("edges.csv").unwrap().row_count(), 5);
    assert_eq!(result.call("score", &request).unwrap().summary.values["model"], "log-normal");
}

#[test]
fn unimplemented_search_is_rejected() {
    let error =
        fit_chain(FitOptions { graph: Some(Graph::Free), ..FitOptions::default() }).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(FitError::UnsupportedSearch { graph: Graph::Free }));
}

#[test]
fn unimplemented_operation_is_rejected() {
    assert_matches!(
        fit_tree().model.sample(1, 0),
        Err(Error::Unsupported { family: "log-normal", .. })
    );
}

#[test]
fn other_familys_option_is_rejected() {
    assert_matches!(
        fit_chain(FitOptions { pseudocount: Some(1.0), ..FitOptions::default() }),
        Err(Error::Option(OptionError::NotApplicable { option, .. })) if option == "pseudocount"
    );
}
