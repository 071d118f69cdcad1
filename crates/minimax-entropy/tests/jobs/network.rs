//! The job `fit`: its options, errors, warnings and sufficient statistics.

use std::assert_matches;

use minimax_entropy::diagnostics::{DataError, OptionError};
use minimax_entropy::network::FitError;
use minimax_entropy::network::families::gauss::GaussFamilyError;
use minimax_entropy::network::families::ising::IsingFamilyError;
use minimax_entropy::select::SelectionError;
use minimax_entropy::{
    BinarySamples, Coding, Criterion, Dataset, Edge, Engine, Error, FitOptions, Fitted, Graph,
    Population, RealSamples, Registry, Search, Silent, Size, Values, fit,
};

fn simulate(variable_count: usize) -> Dataset {
    Population::random(variable_count, 1).unwrap().record(2000, 2).unwrap()
}

fn create_real_data(
    variable_count: usize,
    sample_count: usize,
    value: fn(f64, f64) -> f64,
) -> Dataset {
    let samples = RealSamples::from_fn(variable_count, sample_count, |variable, sample| {
        value(variable as f64, sample as f64)
    });
    Dataset::with_index_names(Values::Real(samples)).unwrap()
}

/// Returns data whose variable 0 is constant, and whose variables 1 and 2 are equal.
fn create_degenerate_data() -> Dataset {
    let periods = [1, 2, 2, 3];
    let samples =
        BinarySamples::from_fn(4, 120, |variable, sample| sample % periods[variable] == 1);
    Dataset::with_index_names(Values::Binary(samples, Coding::ZERO_ONE)).unwrap()
}

fn get_fit_error(data: &Dataset, options: FitOptions) -> Error {
    fit(data, &options, &Silent).unwrap_err()
}

fn get_option_error(options: FitOptions) -> OptionError {
    match get_fit_error(&simulate(6), options) {
        Error::Option(error) => error,
        error => panic!("expected an option error, got {error:?}"),
    }
}

fn list_warning_codes(fitted: &Fitted) -> Vec<&str> {
    fitted.summary.warnings.iter().map(|warning| &*warning.code).collect()
}

#[test]
fn family_is_inferred_from_values() {
    let infer_family = |data| fit(&data, &FitOptions::default(), &Silent).unwrap().summary.family;
    assert_eq!(infer_family(simulate(4)), "ising");
    assert_eq!(
        infer_family(create_real_data(3, 50, |variable, sample| (variable + sample * sample).sin())),
        "gauss"
    );
}

#[test]
fn settings_record_resolved_defaults() {
    let options = FitOptions { width: Some(3), ..FitOptions::default() };
    let settings = fit(&simulate(6), &options, &Silent).unwrap().model.settings;
    assert_eq!(settings.graph, Some(Graph::Thin));
    assert_eq!(settings.criterion, Some(Criterion::HeldOut));
    assert_eq!(settings.pseudocount, Some(16.0));
    assert_eq!(settings.time_limit, None);
}

#[test]
fn saved_options_repeat_fit() {
    let data = simulate(8);
    let options = FitOptions {
        search: Search::Refine,
        criterion: Some(Criterion::Bic),
        forbid: vec![Edge::new(0, 1)],
        pseudocount: Some(2.0),
        ..FitOptions::default()
    };
    let model = fit(&data, &options, &Silent).unwrap().model;
    assert_eq!(fit(&data, &model.to_fit_options(), &Silent).unwrap().model, model);
}

#[test]
fn option_error_size_above_class_maximum() {
    let options =
        FitOptions { graph: Some(Graph::Tree), edges: Size::Edges(6), ..FitOptions::default() };
    assert_matches!(
        get_option_error(options),
        OptionError::AboveMaximum { option: "edges", value, maximum: 5, .. } if value == "6"
    );
}

#[test]
fn option_error_size_below_required_count() {
    let require = vec![Edge::new(0, 1), Edge::new(1, 2)];
    assert_matches!(
        get_option_error(FitOptions { require, edges: Size::Edges(1), ..FitOptions::default() }),
        OptionError::OutOfRange { option: "edges", expected, .. } if expected.contains("at least 2")
    );
}

#[test]
fn option_error_width_without_thin_graph() {
    let options = FitOptions { graph: Some(Graph::Free), width: Some(3), ..FitOptions::default() };
    assert_matches!(
        get_option_error(options),
        OptionError::MissingDependency { setting, .. } if setting.name == "width"
    );
}

#[test]
fn option_error_order_with_inexact_engine() {
    let options = FitOptions { order: Some(3), engine: Some(Engine::Tap), ..FitOptions::default() };
    assert_matches!(
        get_option_error(options),
        OptionError::Conflict { setting, other, .. } if setting.name == "order" && other.value.as_deref() == Some("tap")
    );
}

#[test]
fn option_error_engine_for_gaussian() {
    let options = FitOptions {
        model: Some("gauss".into()),
        engine: Some(Engine::Tap),
        ..FitOptions::default()
    };
    assert_matches!(get_option_error(options), OptionError::NotApplicable { option, .. } if option == "engine");
}

#[test]
fn fit_error_unknown_family() {
    let error = get_fit_error(
        &simulate(4),
        FitOptions { model: Some("potts".into()), ..FitOptions::default() },
    );
    assert_matches!(
        error.downcast_ref(),
        Some(FitError::UnknownFamily { known_names, .. }) if *known_names == ["ising", "gauss"]
    );
}

#[test]
fn fit_error_required_edge_is_forbidden() {
    let edges = vec![Edge::new(1, 2)];
    let options = FitOptions { require: edges.clone(), forbid: edges, ..FitOptions::default() };
    assert_matches!(
        get_fit_error(&simulate(4), options).downcast_ref(),
        Some(FitError::ConflictingEdge { endpoint_names }) if *endpoint_names == ["1", "2"]
    );
}

#[test]
fn fit_error_required_edge_at_constant() {
    let options = FitOptions { require: vec![Edge::new(0, 3)], ..FitOptions::default() };
    assert_matches!(
        get_fit_error(&create_degenerate_data(), options).downcast_ref(),
        Some(FitError::ConstantEndpoint { name }) if name == "0"
    );
}

#[test]
fn fit_error_dominant_group() {
    let mut data = simulate(4);
    data.metadata.groups = (0..2000).map(|sample| (sample < 1900).to_string()).collect();
    assert_matches!(
        get_fit_error(&data, FitOptions::default()).downcast_ref(),
        Some(FitError::DominantGroup { group_size: 1900, sample_count: 2000 })
    );
}

#[test]
fn selection_error_required_cycle_in_tree() {
    let require = vec![Edge::new(0, 1), Edge::new(1, 2), Edge::new(0, 2)];
    let options = FitOptions { graph: Some(Graph::Tree), require, ..FitOptions::default() };
    assert_matches!(
        get_fit_error(&simulate(6), options),
        Error::Selection(SelectionError::RequiredEdgesInfeasible { required_count: 3 })
    );
}

#[test]
fn ising_error_too_many_variables_for_products() {
    assert_matches!(
        get_fit_error(&simulate(26), FitOptions { order: Some(3), ..FitOptions::default() })
            .downcast_ref(),
        Some(IsingFamilyError::TooManyVariables { variable_count: 26, max_count: 25, .. })
    );
}

#[test]
fn ising_rejects_continuous_data() {
    let data = create_real_data(3, 10, |variable, sample| variable * sample);
    let options = FitOptions { model: Some("ising".into()), ..FitOptions::default() };
    assert_matches!(get_fit_error(&data, options), Error::Data(DataError::NotBinary));
}

#[test]
fn gauss_error_symmetric_samples() {
    let data = create_real_data(4, 4, |row, column| 0.5_f64.powf((row - column).abs()));
    assert_matches!(
        get_fit_error(&data, FitOptions::default()).downcast_ref(),
        Some(GaussFamilyError::SymmetricSamples { size: 4 })
    );
}

#[test]
fn degenerate_variables_have_warning_codes() {
    let fitted = fit(&create_degenerate_data(), &FitOptions::default(), &Silent).unwrap();
    assert_eq!(list_warning_codes(&fitted), ["constant_variables", "duplicate_variables"]);
}

#[test]
fn groups_in_metadata_drive_bootstrap() {
    let mut data = simulate(5);
    data.metadata.groups = (0..2000).map(|sample| (sample / 250).to_string()).collect();
    let fitted =
        fit(&data, &FitOptions { bootstrap: 3, ..FitOptions::default() }, &Silent).unwrap();
    assert_eq!(list_warning_codes(&fitted), ["narrow_intervals"]);
    assert_eq!(fitted.model.bootstrap.unwrap().group_count, Some(8));
}

#[test]
fn score_rejects_missing_variables() {
    let model = fit(&simulate(6), &FitOptions::default(), &Silent).unwrap().model;
    assert_matches!(
        model.score(&simulate(4)),
        Err(Error::Data(DataError::MissingVariables { missing_count: 2, .. }))
    );
}

#[test]
fn merged_sums_match_fit_of_samples() {
    let data = simulate(12);
    let job = Registry::built_in().network_job();
    for family in ["ising", "gauss"] {
        let options = FitOptions {
            model: Some(family.into()),
            graph: Some(Graph::Gsp),
            criterion: Some(Criterion::Mdl),
            ..FitOptions::default()
        };
        let [first, second] = [0..700, 700..2000]
            .map(|rows| job.compute_sums(&data.select_rows(&[rows]).unwrap(), &options).unwrap());
        let sums = first.merge(second).unwrap();
        let actual = job.fit_sums(&sums, data.names(), &options, &Silent).unwrap();
        let expected = fit(&data, &options, &Silent).unwrap();
        assert_eq!(actual.model.as_view().list_edges(), expected.model.as_view().list_edges());
        assert!((actual.summary.entropy_bits - expected.summary.entropy_bits).abs() < 1e-9);
        assert!((actual.model.variables[3].mean - expected.model.variables[3].mean).abs() < 1e-12);
    }
}

#[test]
fn sums_reject_cross_validation() {
    let data = simulate(4);
    let job = Registry::built_in().network_job();
    let options = FitOptions::default();
    let sums = job.compute_sums(&data, &options).unwrap();
    let error = job.fit_sums(&sums, data.names(), &options, &Silent).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(FitError::NoSamplesToHoldOut));
}
