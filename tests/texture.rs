//! `minimax texture`, and the operations on its models.

use std::sync::LazyLock;

use image::{DynamicImage, GrayImage, Luma, Rgba, RgbaImage};
use maxent_core::create_rng;
use rand::RngExt;

use crate::support::assertions::{assert_all_close, assert_contains};
use crate::support::directory::TestDirectory;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_number, join_warnings};

/// A one-filter model in `out` of `streaks.png`, with its report.
static STREAKS_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let directory = TestDirectory::new();
    create_streaks().save(directory.get_path("streaks.png")).unwrap();
    RecordedRun::new(
        &directory,
        "texture streaks.png --filters 1 --levels 3 --size 64 -o out --report",
    )
});

/// The directory of [`STREAKS_FIT`], with a larger sample of it in `single.png`, drawn on one
/// thread.
static STREAKS_SAMPLE: LazyLock<RecordedRun> = LazyLock::new(|| {
    RecordedRun::new(
        &STREAKS_FIT.restore_directory(),
        "sample out --size 150 -o single.png --threads 1",
    )
});

/// Creates an image of three grey levels whose columns have a correlation length of about 8 pixels.
fn create_streaks() -> GrayImage {
    const SIDE: usize = 96;
    const REDRAW_PROBABILITY: f64 = 0.125;
    let mut rng = create_rng(1, 0);
    let mut column_values = [0_u8; SIDE];
    GrayImage::from_fn(SIDE as u32, SIDE as u32, |column, row| {
        let value = &mut column_values[column as usize];
        if row == 0 || rng.random_bool(REDRAW_PROBABILITY) {
            *value = [40, 120, 200][rng.random_range(0..3)];
        }
        Luma([*value])
    })
}

fn read_image(directory: &TestDirectory, file_name: &str) -> DynamicImage {
    image::open(directory.get_path(file_name)).unwrap()
}

/// Computes the fractions of a square image's pixels that equal their right and lower neighbours.
fn compute_neighbour_agreement(directory: &TestDirectory, file_name: &str) -> [f64; 2] {
    let image = read_image(directory, file_name).to_luma8();
    let side = image.width() - 1;
    [[1, 0], [0, 1]].map(|[column_offset, row_offset]| {
        let equals_neighbour = |index: &u32| {
            let column = index % side;
            let row = index / side;
            image[(column, row)] == image[(column + column_offset, row + row_offset)]
        };
        (0..side * side).filter(equals_neighbour).count() as f64 / f64::from(side * side)
    })
}

#[test]
fn vertical_gradient_captures_streaks() {
    let summary = &STREAKS_FIT.summary;
    assert_eq!(summary["selected"][0], "gradient (0, -1)");
    assert!(get_number(summary, "histogram_distance") < 0.05, "{summary}");
}

#[test]
fn initial_step_is_uniform_noise() {
    let agreement = compute_neighbour_agreement(&STREAKS_FIT.restore_directory(), "out/step-0.png");
    assert_all_close(&agreement, &[1.0 / 3.0; 2], 0.04);
}

#[test]
fn report_shows_potential() {
    let page = STREAKS_FIT.restore_directory().read_text("out/report.html");
    assert_contains(&page, "Potential of gradient (0, -1)");
}

#[test]
fn larger_sample_matches_target_statistics() {
    let directory = STREAKS_SAMPLE.restore_directory();
    assert_eq!(read_image(&directory, "single.png").width(), 150);
    assert_all_close(
        &compute_neighbour_agreement(&directory, "single.png"),
        &compute_neighbour_agreement(&directory, "streaks.png"),
        0.05,
    );
}

#[test]
fn sample_depends_on_index_not_thread_count() {
    let directory = STREAKS_SAMPLE.restore_directory();
    directory.run_json("sample out --size 150 -n 2 -o batch.png --threads 3");
    let single_image = read_image(&directory, "single.png");
    assert!(read_image(&directory, "batch-0.png") == single_image);
    assert!(read_image(&directory, "batch-1.png") != single_image);
}

#[test]
fn score_is_rejected() {
    STREAKS_FIT.restore_directory().assert_usage_error("score out streaks.png", "no likelihood");
}

#[test]
fn output_cannot_replace_input() {
    STREAKS_FIT
        .restore_directory()
        .assert_usage_error("texture out/step-1.png -o out", "both an input and an output");
}

#[test]
fn image_conversion_causes_warning() {
    let directory = TestDirectory::new();
    let streaks = DynamicImage::from(create_streaks());
    streaks.to_rgb8().save(directory.get_path("rgb.jpg")).unwrap();
    streaks.to_luma16().save(directory.get_path("luma16.png")).unwrap();
    let rgba_image =
        RgbaImage::from_fn(40, 40, |column, row| Rgba([6 * column as u8, 0, 0, 6 * row as u8]));
    rgba_image.save(directory.get_path("rgba.png")).unwrap();
    for (file_name, expected) in
        [("rgb.jpg", "to grey"), ("luma16.png", "16 bits"), ("rgba.png", "transparent")]
    {
        let summary = directory.run_json(&format!("texture {file_name} --filters 0"));
        assert_contains(&join_warnings(&summary), expected);
    }
}

#[test]
fn usage_errors_name_cause() {
    let directory = TestDirectory::with_file("text.png", "1,2\n3,4\n");
    let streaks = DynamicImage::from(create_streaks());
    streaks.to_luma16().save(directory.get_path("valid.png")).unwrap();
    streaks.crop_imm(0, 0, 90, 20).save(directory.get_path("strip.png")).unwrap();
    GrayImage::new(50, 50).save(directory.get_path("black.png")).unwrap();
    GrayImage::new(5000, 40).save(directory.get_path("wide.png")).unwrap();
    directory.write_file("cut.png", &directory.read_bytes("valid.png")[..200]);
    for (arguments, expected) in [
        ("black.png", "has no texture"),
        ("strip.png", "too small"),
        ("wide.png", "4096"),
        ("cut.png", "copy or save it again"),
        ("text.png", "PNG or JPEG"),
        ("valid.png --levels 1", "--levels"),
        ("valid.png --size 5", "--size"),
        ("valid.png --filters 99", "--filters"),
    ] {
        directory.assert_usage_error(&format!("texture {arguments}"), expected);
    }
}
