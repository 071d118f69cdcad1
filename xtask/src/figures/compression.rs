//! Figure 1: the entropy of every maximum entropy model of a few spins, against its size.

use minimax_entropy::drawing::{Chart, Colour, Mark, Plate};

use super::reproduction::{Finding, NOT_STATED, Reproduction};
use super::spin_system::{DATA_DESCRIPTION, HIGHLIGHTED_SIZE, SpinSystem, SubsetModel};
use crate::error::Result;
use crate::sources::DataSources;

/// The couplings of the three spins in Eq. 14 of the paper.
const THREE_SPIN_COUPLINGS: [f64; 3] = [3.0, 1.0, -2.0];
/// The paper's statements about their optimal models with 0 to 3 correlations.
const PAPER_VALUES: [&str; 4] = ["3", "x1x2 is best", "x1x2 and x2x3, nearly exact", "exact"];

pub(super) fn reproduce_figure(_sources: &DataSources) -> Result<Reproduction> {
    let five_spin_chart = create_five_spin_chart()?;

    let system = SpinSystem::new(3, |pair_index| THREE_SPIN_COUPLINGS[pair_index])?;
    let models_by_size = system.fit_all_subsets()?;
    let true_entropy_bits = system.compute_entropy_bits();
    let true_entropy_line = vec![[0.0, true_entropy_bits], [3.0, true_entropy_bits]];
    let three_spin_chart = create_entropy_chart(&models_by_size, Mark::Diamonds).with(
        "true entropy",
        Mark::Dotted,
        Colour::Black,
        true_entropy_line,
    );

    let mut findings = Vec::new();
    for (models, paper_value) in models_by_size.iter().zip(PAPER_VALUES) {
        let optimum = &models[0];
        let pair_names: Vec<&str> =
            optimum.pair_indices.iter().map(|&index| system.pair_names()[index].as_str()).collect();
        let quantity =
            format!("minimum entropy of its size, in bits: {{{}}}", pair_names.join(", "));
        findings.push(Finding::new(quantity, optimum.entropy_bits, paper_value));
    }
    findings.push(Finding::new("true entropy, in bits", true_entropy_bits, NOT_STATED));

    Ok(Reproduction {
        title: "useful models are optimal compressions",
        data_description: DATA_DESCRIPTION.into(),
        plate: Plate::default().with("a", "all 1,024 models of five spins", five_spin_chart).with(
            "b",
            "all 8 models of the three spins of Eq. 14",
            three_spin_chart,
        ),
        caption: "Each point matches one set of correlations. No model lies below the bound.",
        differences: "The paper's (a) is a schematic, and ours is computed from random couplings. \
            Panel (b) uses the same system as the paper.",
        findings,
    })
}

fn create_five_spin_chart() -> Result<Chart> {
    const MAX_ENTROPY_BITS: f64 = 5.0;
    const PAIR_COUNT: f64 = 10.0;
    let models_by_size = SpinSystem::create_five_spins()?.fit_all_subsets()?;
    let size = HIGHLIGHTED_SIZE as f64;
    let min_entropy_bits = models_by_size[HIGHLIGHTED_SIZE][0].entropy_bits;
    let vertical_line = vec![[size, min_entropy_bits], [size, MAX_ENTROPY_BITS]];
    let horizontal_line = vec![[size, min_entropy_bits], [PAIR_COUNT, min_entropy_bits]];
    Ok(create_entropy_chart(&models_by_size, Mark::DensePoints)
        .with("the same complexity", Mark::Dashed, Colour::Black, vertical_line)
        .with("the same uncertainty", Mark::Dotted, Colour::Black, horizontal_line))
}

/// Plots every model with `mark`, and a line through the optimum of each size.
fn create_entropy_chart(models_by_size: &[Vec<SubsetModel>], mark: Mark) -> Chart {
    let to_point = |model: &SubsetModel| [model.pair_indices.len() as f64, model.entropy_bits];
    let optimal_points = models_by_size.iter().map(|models| to_point(&models[0])).collect();
    let all_points = models_by_size.iter().flatten().map(to_point).collect();
    Chart::new("complexity: correlations (number)", "uncertainty: entropy (bits)")
        .with("optimal bound", Mark::Line, Colour::Vermilion, optimal_points)
        .with("maximum entropy models", mark, Colour::Blue, all_points)
}
