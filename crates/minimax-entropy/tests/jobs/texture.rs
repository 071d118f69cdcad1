//! Tests of the job `texture` and of its model.

use std::assert_matches;
use std::sync::LazyLock;

use maxent_core::create_rng;
use minimax_entropy::diagnostics::{FieldSyntax, OptionError, StorageError};
use minimax_entropy::engines::texture::TextureError;
use minimax_entropy::io::GreyImage;
use minimax_entropy::job::{FittedModel, Output, Request, Response};
use minimax_entropy::texture::TextureJobError;
use minimax_entropy::{
    Error, Saved, SavedModel, Search, Silent, StopReason, TextureOptions, Textured, texture,
};
use rand::RngExt;

const TARGET_SIDE: usize = 96;
const OPTIONS: TextureOptions =
    TextureOptions { filters: 1, levels: 3, size: 64, search: Search::Greedy, seed: 0 };

/// The fit of one filter to [`create_streaks`], which all tests share.
static STREAK_FIT: LazyLock<Textured> =
    LazyLock::new(|| texture(&create_streaks(), &OPTIONS, &Silent).unwrap());

/// Creates an image whose columns are independent Markov chains over three grey values.
fn create_streaks() -> GreyImage {
    let mut rng = create_rng(1, 0);
    let mut pixels: Vec<u16> = Vec::new();
    for index in 0..TARGET_SIDE * TARGET_SIDE {
        let grey = if index < TARGET_SIDE || rng.random_bool(0.125) {
            [10_280, 30_840, 51_400][rng.random_range(0..3)]
        } else {
            pixels[index - TARGET_SIDE]
        };
        pixels.push(grey);
    }
    GreyImage { width: TARGET_SIDE, pixels, warnings: Vec::new() }
}

/// Computes the fraction of pixels that equal the pixel below them.
fn compute_vertical_agreement(image: &GreyImage) -> f64 {
    let pairs = image.pixels.iter().zip(&image.pixels[image.width..]);
    let equal_count = pairs.filter(|(upper, lower)| upper == lower).count();
    equal_count as f64 / (image.pixels.len() - image.width) as f64
}

fn draw_images(response: Response) -> Vec<GreyImage> {
    let Output::Images(images) = response.output else { panic!("the output is not images") };
    (0..images.count).map(|index| (images.draw)(index, &Silent).unwrap()).collect()
}

fn fit_expecting_error(options: TextureOptions) -> Error {
    texture(&create_streaks(), &options, &Silent).unwrap_err()
}

#[test]
fn streaks_select_vertical_gradient() {
    assert_eq!(STREAK_FIT.summary.selected_names, ["gradient (0, -1)"]);
    assert_eq!(STREAK_FIT.summary.stop_reason, StopReason::SizeReached);
}

#[test]
fn sample_matches_target_agreement() {
    let sample = STREAK_FIT.model.sample(Some(150), 0, &Silent).unwrap();
    let actual = compute_vertical_agreement(&sample);
    let expected = compute_vertical_agreement(&create_streaks());
    assert!((actual - expected).abs() < 0.05, "{actual}, expected {expected}");
}

#[test]
fn first_step_is_uniform_noise() {
    let agreement = compute_vertical_agreement(&STREAK_FIT.step_images[0]);
    assert!((agreement - 1.0 / 3.0).abs() < 0.04, "{agreement}");
}

#[test]
fn sample_sequence_starts_with_single_sample() {
    let request = Request::default().with_option("count", 2).with_option("seed", 5);
    let images = draw_images(STREAK_FIT.model.run_sample(&request).unwrap());
    assert_eq!(images[0], STREAK_FIT.model.sample(None, 5, &Silent).unwrap());
    assert_ne!(images[0], images[1]);
}

#[test]
fn step_query_matches_saved_image() {
    let request = Request::default().with_option("step", 1);
    let images = draw_images(STREAK_FIT.model.run_query("step", &request).unwrap());
    assert_eq!(images, STREAK_FIT.step_images[1..]);
}

#[test]
fn report_warns_of_different_image() {
    let report =
        STREAK_FIT.model.create_report(&STREAK_FIT.step_images[0], 0, &Silent, &FieldSyntax);
    assert_matches!(&report.unwrap().warnings[..], [warning] if warning.code == "different_image");
}

#[test]
fn saved_model_round_trips() {
    let directory = tempfile::tempdir().unwrap();
    STREAK_FIT.save(directory.path()).unwrap();
    let loaded = SavedModel::load(directory.path()).unwrap();
    assert_eq!(loaded.downcast_ref(), Some(&STREAK_FIT.model));
}

#[test]
fn save_removes_only_stale_step_images() {
    let directory = tempfile::tempdir().unwrap();
    STREAK_FIT.save(directory.path()).unwrap();
    std::fs::write(directory.path().join("step-2.png"), "not an output").unwrap();
    let options = TextureOptions { filters: 0, ..OPTIONS };
    texture(&create_streaks(), &options, &Silent).unwrap().save(directory.path()).unwrap();
    let exists = [0, 1, 2].map(|step| directory.path().join(format!("step-{step}.png")).exists());
    assert_eq!(exists, [true, false, true]);
}

#[test]
fn load_error_too_few_greys() {
    let directory = tempfile::tempdir().unwrap();
    let mut result = STREAK_FIT.clone();
    result.model.level_greys.pop();
    result.save(directory.path()).unwrap();
    assert_matches!(
        SavedModel::load(directory.path()),
        Err(Error::Storage(StorageError::InvalidModel { .. }))
    );
}

#[test]
fn score_error_no_likelihood() {
    let error = STREAK_FIT.model.run_score(&Request::default()).err().unwrap();
    assert_matches!(error.downcast_ref(), Some(TextureJobError::NoLikelihood));
}

#[test]
fn sample_error_zero_count() {
    assert_matches!(
        STREAK_FIT.model.run_sample(&Request::default().with_option("count", 0)).err(),
        Some(Error::Option(OptionError::OutOfRange { option: "count", .. }))
    );
}

#[test]
fn sample_error_step_out_of_range() {
    assert_matches!(
        STREAK_FIT.model.sample_step(2, 64, &Silent),
        Err(Error::Option(OptionError::OutOfRange { option: "step", .. }))
    );
}

#[test]
fn texture_error_too_many_filters() {
    assert_matches!(
        fit_expecting_error(TextureOptions { filters: 25, ..OPTIONS }),
        Error::Option(OptionError::OutOfRange { option: "filters", .. })
    );
}

#[test]
fn texture_error_exact_search() {
    assert_matches!(
        fit_expecting_error(TextureOptions { search: Search::Exact, ..OPTIONS }),
        Error::Option(OptionError::OutOfRange { option: "search", .. })
    );
}

#[test]
fn texture_error_single_level() {
    let error = fit_expecting_error(TextureOptions { levels: 1, ..OPTIONS });
    assert_matches!(error.downcast_ref(), Some(TextureError::InvalidLevelCount { level_count: 1 }));
}
