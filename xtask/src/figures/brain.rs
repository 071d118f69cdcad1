//! Figure 3: Gaussian models of the correlations between brain regions.

use minimax_entropy::drawing::{
    Chart, Colour, CorrelationHeatmaps, Mark, MatrixSource, NetworkDiagram, Plate, WeightedEdge,
};
use minimax_entropy::job::{FittedModel, Output, Request};
use minimax_entropy::network::families::gauss::GaussParameters;
use minimax_entropy::{Dataset, FitOptions, Fitted, Search, Silent, Size, fit};

use super::reproduction::{Finding, NOT_STATED, Reproduction};
use crate::error::Result;
use crate::sources::{DataSources, LoadedData};

/// The network sizes of the entropy curve, as percentages of all pairs.
const CURVE_PERCENTS: [f64; 13] =
    [0.0, 1.0, 2.0, 3.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0, 50.0, 75.0, 100.0];
/// The size of the drawn network.
const DIAGRAM_PERCENT: f64 = 3.0;
/// The size of the networks whose predictions are compared.
const PREDICTION_PERCENT: f64 = 10.0;
/// The number of random networks that are averaged.
const RANDOM_NETWORK_COUNT: u64 = 10;

/// The correlations that a network predicts.
struct Prediction {
    /// The rows of the correlation matrix.
    rows: Vec<Vec<f64>>,
    /// The RMS error over the pairs that are not edges.
    rms_error: f64,
}

pub(super) fn reproduce_figure(sources: &DataSources) -> Result<Reproduction> {
    let LoadedData { data: matrix, description } = sources.load_brain_correlations()?;
    let region_names: Vec<String> =
        (1..=matrix.variable_count()).map(|number| number.to_string()).collect();
    let entropy_chart = create_entropy_chart(&matrix)?;
    let diagram = create_network_diagram(&matrix, region_names.clone())?;

    let measured = matrix.values().to_real();
    let greedy = predict_correlations(&matrix, Search::Greedy)?;
    let random = predict_correlations(&matrix, Search::Random)?;
    let heatmaps = CorrelationHeatmaps::new(
        region_names,
        &[
            MatrixSource {
                title: "(c) measured",
                get_row: &|region| measured.row(region).to_vec(),
            },
            MatrixSource {
                title: "(d) from the greedy network",
                get_row: &|region| greedy.rows[region].clone(),
            },
            MatrixSource {
                title: "(d) from a random network",
                get_row: &|region| random.rows[region].clone(),
            },
        ],
    );

    let compute_fraction =
        |search| compute_information_fraction(&matrix, PREDICTION_PERCENT, search);
    Ok(Reproduction {
        title: "Gaussian models of human brain activity",
        data_description: description,
        plate: Plate::default()
            .with("a", "the greedy network, grown to 3% of the pairs", diagram)
            .with("b", "entropy against size", entropy_chart)
            .start_row()
            .with("c, d", "correlations, and those predicted from 10% of them", heatmaps),
        caption: "Normalised entropy is 1 for independent regions and 0 for the Gaussian with all \
            covariances.",
        differences: "The paper has the covariances of 100 subjects of the Human Connectome \
            Project. The public matrix is from the same project, but holds a group's mean \
            correlations, and is not the paper's matrix. The paper's (a) is a schematic.",
        findings: vec![
            Finding::new(
                "fraction of the information at 10%: greedy",
                compute_fraction(Search::Greedy)?,
                "over 0.9",
            ),
            Finding::new("the same: refined", compute_fraction(Search::Refine)?, NOT_STATED),
            Finding::new("the same: random", compute_fraction(Search::Random)?, "much smaller"),
            Finding::new(
                "RMS error of the other correlations: greedy",
                greedy.rms_error,
                "most are predicted",
            ),
            Finding::new("the same: random", random.rms_error, "many are missed"),
        ],
    })
}

fn count_pairs(matrix: &Dataset) -> usize {
    matrix.variable_count() * (matrix.variable_count() - 1) / 2
}

/// Fits a network with `percent` of all pairs to the correlation `matrix`.
fn fit_network(matrix: &Dataset, percent: f64, search: Search, seed: u64) -> Result<Fitted> {
    let edges = Size::Percent(percent);
    let options = FitOptions { covariance: true, edges, search, seed, ..FitOptions::default() };
    Ok(fit(matrix, &options, &Silent)?)
}

/// Computes the fraction of the total information in a network with `percent` of all pairs. A
/// random search is averaged over several seeds.
fn compute_information_fraction(matrix: &Dataset, percent: f64, search: Search) -> Result<f64> {
    let seed_count = if search == Search::Random { RANDOM_NETWORK_COUNT } else { 1 };
    let compute_term = |seed| {
        let fraction = fit_network(matrix, percent, search, seed)?
            .summary
            .fraction_of_total_information
            .ok_or("the matrix is singular, so its total information is undefined")?;
        Ok(fraction / seed_count as f64)
    };
    (0..seed_count).map(compute_term).sum()
}

fn create_entropy_chart(matrix: &Dataset) -> Result<Chart> {
    let pair_count = count_pairs(matrix) as f64;
    let compute_curve = |search| -> Result<Vec<[f64; 2]>> {
        let compute_point = |percent: f64| {
            let edge_count = (percent * pair_count / 100.0).round();
            let fraction = compute_information_fraction(matrix, percent, search)?;
            Ok([edge_count, (1.0 - fraction).max(0.0)])
        };
        CURVE_PERCENTS.into_iter().map(compute_point).collect()
    };
    let marked_edge_count = (pair_count / 10.0).round();
    let marker_line = vec![[marked_edge_count, 0.0], [marked_edge_count, 1.0]];
    Ok(Chart::new("covariances in the model (number)", "normalised entropy")
        .with("greedy", Mark::Line, Colour::Blue, compute_curve(Search::Greedy)?)
        .with("random, mean of 10", Mark::Dashed, Colour::Vermilion, compute_curve(Search::Random)?)
        .with("10% of the pairs", Mark::Dotted, Colour::Black, marker_line))
}

fn create_network_diagram(matrix: &Dataset, node_names: Vec<String>) -> Result<NetworkDiagram> {
    let model = fit_network(matrix, DIAGRAM_PERCENT, Search::Greedy, 0)?.model;
    let parameters = model
        .downcast_parameters::<GaussParameters>()
        .ok_or("the model of the brain regions is not Gaussian")?;
    let partial_correlations = parameters.to_engine_model(model.as_view())?.partial_correlations();
    let edges = (model.edges.iter().zip(partial_correlations))
        .map(|(edge, weight)| WeightedEdge { endpoints: [edge.i, edge.j], weight })
        .collect();
    Ok(NetworkDiagram { node_names, edges, weight_label: "partial correlation".into() })
}

fn predict_correlations(matrix: &Dataset, search: Search) -> Result<Prediction> {
    let model = fit_network(matrix, PREDICTION_PERCENT, search, 0)?.model;
    let Output::Matrix { compute_row, .. } = model.run_predict(&Request::default())?.output else {
        return Err("the network did not predict a correlation matrix".into());
    };
    let region_count = matrix.variable_count();
    let rows: Vec<Vec<f64>> = (0..region_count).map(compute_row).collect();
    let measured = matrix.values().to_real();
    // Edges are fitted exactly, so they add no error to the sum.
    let squared_error: f64 = (0..region_count)
        .flat_map(|i| (0..i).map(move |j| [i, j]))
        .map(|[i, j]| (rows[i][j] - measured.row(i)[j]).powi(2))
        .sum();
    let unconstrained_count = count_pairs(matrix) - model.edges.len();
    Ok(Prediction { rows, rms_error: (squared_error / unconstrained_count as f64).sqrt() })
}
