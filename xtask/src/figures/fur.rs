//! Figure 5: samples of a texture model as filters are added.

use minimax_entropy::drawing::{Pictures, Plate, Shading};
use minimax_entropy::engines::core::diagnostic::format::format_count;
use minimax_entropy::io::GreyImage;
use minimax_entropy::{Silent, TextureOptions, texture};

use super::reproduction::{Finding, NOT_STATED, Reproduction};
use crate::error::Result;
use crate::sources::{DataSources, LoadedData};

/// The letter of each panel that shows a sample.
const PANEL_LETTERS: [&str; 5] = ["b", "c", "d", "e", "f"];
/// The number of filters in each of those panels.
const PANEL_FILTER_COUNTS: [usize; 5] = [0, 1, 2, 3, 6];
/// The first panel of the second row.
const SECOND_ROW_LETTER: &str = "d";

pub(super) fn reproduce_figure(sources: &DataSources) -> Result<Reproduction> {
    let LoadedData { data: target, description } = sources.load_fur_image()?;
    let filters = if sources.is_quick { 2 } else { 6 };
    let options = TextureOptions { filters, size: target.width, ..TextureOptions::default() };
    let textured = texture(&target, &options, &Silent)?;
    let mut plate = Plate::default().with("a", "the target", draw_image("image", &target));
    let mut findings = Vec::new();
    for (letter, filter_count) in PANEL_LETTERS.into_iter().zip(PANEL_FILTER_COUNTS) {
        let Some(sample) = textured.step_images.get(filter_count) else { break };
        let panel_title = format_count(filter_count, "filter");
        let image_title = match filter_count.checked_sub(1) {
            Some(last_index) => format!("adds {}", textured.summary.selected_names[last_index]),
            None => "noise".into(),
        };
        if letter == SECOND_ROW_LETTER {
            plate = plate.start_row();
        }
        plate = plate.with(letter, &panel_title, draw_image(&image_title, sample));
        findings.push(Finding::new(
            format!("distance over all the bank's histograms, with {panel_title}"),
            textured.model.steps[filter_count].bank_distance,
            NOT_STATED,
        ));
    }
    findings.push(Finding::new(
        "distance over the chosen filters' histograms",
        textured.summary.histogram_distance,
        "reproduced, by visual inspection",
    ));
    Ok(Reproduction {
        title: "a model of texture",
        data_description: description,
        plate,
        caption: "Each sample starts from noise, at the scale of the target. A distance is the \
            mean total variation between the histograms of the target and of a sample.",
        differences: "The paper shows the fur and the samples of Zhu, Wu and Mumford. We use a \
            different image and filter bank. The orientation of its hairs varies across the \
            image, but the model is stationary. The samples therefore have its contrast and the \
            size of its patches, but not its hairs, so they do not support the paper's \
            “accurately reproduces”.",
        findings,
    })
}

fn draw_image(title: &str, image: &GreyImage) -> Pictures {
    let normalize_row =
        |row: &[u16]| row.iter().map(|&grey| f64::from(grey) / f64::from(u16::MAX)).collect();
    let rows = image.pixels.chunks(image.width).map(normalize_row).collect();
    Pictures { shading: Shading::Grey, panels: vec![(title.into(), rows)] }
}
