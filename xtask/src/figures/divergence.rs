//! Figure 2: minimum entropy is equivalent to minimum divergence and to maximum information.

use std::f64::consts::PI;

use minimax_entropy::drawing::{Chart, Colour, Mark, Plate};

use super::reproduction::{Finding, NOT_STATED, Reproduction};
use super::spin_system::{DATA_DESCRIPTION, HIGHLIGHTED_SIZE, SpinSystem, SubsetModel};
use crate::error::Result;
use crate::sources::DataSources;

/// The number of line segments in the semicircle of panel (a).
const ARC_SEGMENT_COUNT: u32 = 60;

pub(super) fn reproduce_figure(_sources: &DataSources) -> Result<Reproduction> {
    let system = SpinSystem::create_five_spins()?;
    let models_by_size = system.fit_all_subsets()?;
    let true_entropy_bits = system.compute_entropy_bits();
    let independent_model = &models_by_size[0][0];
    let minimax_model = &models_by_size[HIGHLIGHTED_SIZE][0];

    let to_entropy_point =
        |model: &SubsetModel| [model.entropy_bits - true_entropy_bits, model.divergence_bits];
    let equality_chart =
        Chart::new("entropy above the true one (bits)", "divergence from the truth (bits)");
    let equality_chart =
        add_model_series(equality_chart, &models_by_size, &to_entropy_point).with_diagonal();
    let max_residual = (models_by_size.iter().flatten().map(to_entropy_point))
        .map(|[excess_entropy, divergence]| (excess_entropy - divergence).abs())
        .fold(0.0, f64::max);

    let minimax_information = independent_model.entropy_bits - minimax_model.entropy_bits;
    Ok(Reproduction {
        title: "minimum entropy is minimum divergence and maximum information",
        data_description: DATA_DESCRIPTION.into(),
        plate: Plate::default()
            .with("a", "the models with three correlations", create_geometry_chart(&models_by_size))
            .with("b", "Eq. 15, with each side computed separately", equality_chart),
        caption: "In (a), a model's squared distance from the independent model is its \
            information, and its squared distance from the true distribution is its divergence.",
        differences: "The paper's figure is a schematic. Ours plots the 120 models that match \
            three of the ten correlations of five spins.",
        findings: vec![
            Finding::new(
                "total information, in bits",
                independent_model.divergence_bits,
                NOT_STATED,
            ),
            Finding::new("information of the minimax model", minimax_information, "the maximum"),
            Finding::new(
                "its divergence from the truth",
                minimax_model.divergence_bits,
                "the minimum",
            ),
            Finding::new(
                "maximum difference between the sides of Eq. 15, over all models",
                max_residual,
                "0",
            ),
        ],
    })
}

/// Plots each model at the point whose squared distances from the independent model and from the
/// true distribution are its information and its divergence.
fn create_geometry_chart(models_by_size: &[Vec<SubsetModel>]) -> Chart {
    let independent_model = &models_by_size[0][0];
    let total_information = independent_model.divergence_bits;
    let to_point = |model: &SubsetModel| {
        let information = independent_model.entropy_bits - model.entropy_bits;
        let x = (information + total_information - model.divergence_bits)
            / (2.0 * total_information.sqrt());
        [x, (information - x * x).max(0.0).sqrt()]
    };
    let minimax_point = to_point(&models_by_size[HIGHLIGHTED_SIZE][0]);
    let radius = total_information.sqrt() / 2.0;
    let arc = (0..=ARC_SEGMENT_COUNT)
        .map(|step| PI * f64::from(step) / f64::from(ARC_SEGMENT_COUNT))
        .map(|angle| [radius * (1.0 - angle.cos()), radius * angle.sin()])
        .collect();
    let chart = Chart::new("toward the truth (√bits)", "orthogonal (√bits)")
        .with("information + divergence", Mark::Dotted, Colour::Grey, arc)
        .with("√information", Mark::Line, Colour::Green, vec![[0.0; 2], minimax_point])
        .with("√divergence", Mark::Dashed, Colour::Black, vec![minimax_point, [2.0 * radius, 0.0]]);
    add_model_series(chart, models_by_size, &to_point)
}

/// Adds the models of the highlighted size, their optimum, the independent model and the complete
/// one to `chart`.
fn add_model_series(
    chart: Chart,
    models_by_size: &[Vec<SubsetModel>],
    to_point: &dyn Fn(&SubsetModel) -> [f64; 2],
) -> Chart {
    let allowed_points = models_by_size[HIGHLIGHTED_SIZE].iter().map(to_point).collect();
    let plot_optimum = |size: usize| vec![to_point(&models_by_size[size][0])];
    let pair_count = models_by_size.len() - 1;
    chart
        .with("allowed models", Mark::Points, Colour::SkyBlue, allowed_points)
        .with("minimax entropy", Mark::Diamonds, Colour::Vermilion, plot_optimum(HIGHLIGHTED_SIZE))
        .with("independent", Mark::Diamonds, Colour::Green, plot_optimum(0))
        .with("true distribution", Mark::Diamonds, Colour::Black, plot_optimum(pair_count))
}
