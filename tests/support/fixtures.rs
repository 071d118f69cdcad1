//! Input files that more than one test module uses.

use std::fs;
use std::ops::Range;

use super::directory::TestDirectory;
use super::gaussian_data::sample_planted_gaussian;
use super::paths::{get_workspace_root, list_files};

/// The names of the variables of the format fixtures.
const FIXTURE_NAMES: [&str; 5] = ["a", "b c", "é", "d", "e"];
/// The `max_value` of [`format_fixture_table`] that gives the binary fixtures.
pub const MAX_RASTER_VALUE: usize = 1;
/// The `max_value` of [`format_fixture_table`] that gives the fixtures of counts.
pub const MAX_COUNT_VALUE: usize = 9;

/// Lists the names of the files in `tests/fixtures/formats`.
pub fn list_format_fixtures() -> Vec<String> {
    let paths = list_files(&get_workspace_root().join("tests/fixtures/formats"));
    paths.iter().map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect()
}

/// Creates a directory with the format fixtures, and their data in `raster.csv` and `counts.csv`.
pub fn copy_format_fixtures() -> TestDirectory {
    let source_directory = get_workspace_root().join("tests/fixtures/formats");
    let directory = TestDirectory::new();
    for file_name in list_format_fixtures() {
        fs::copy(source_directory.join(&file_name), directory.get_path(&file_name)).unwrap();
    }
    let columns = [0, 1, 2, 3, 4];
    directory.write_file("raster.csv", format_fixture_table(0..60, &columns, MAX_RASTER_VALUE));
    directory.write_file("counts.csv", format_fixture_table(0..60, &columns, MAX_COUNT_VALUE));
    directory
}

/// Formats `rows` and `columns` of the format fixtures' counts as CSV, clipped to `max_value`.
pub fn format_fixture_table(rows: Range<usize>, columns: &[usize], max_value: usize) -> String {
    let names: Vec<&str> = columns.iter().map(|&column| FIXTURE_NAMES[column]).collect();
    let mut text = names.join(",") + "\n";
    for row in rows {
        let format_cell = |&column: &usize| {
            let count = ((row * row + 3 * row * column + column) % 11).saturating_sub(6);
            count.min(max_value).to_string()
        };
        let cells: Vec<String> = columns.iter().map(format_cell).collect();
        text += &cells.join(",");
        text.push('\n');
    }
    text
}

/// Creates a directory with a fit in `out` of the 6 variables of `data.csv`, whose names contain
/// HTML, a spreadsheet formula, CSV quotes and TeX.
pub fn fit_special_names() -> TestDirectory {
    let directory = TestDirectory::with_real_csv(sample_planted_gaussian(6, 600));
    let header = r#"<b>x</b>,=1+1,"a,""b""",$\alpha$,</svg>&,<script>"#;
    let table = directory.read_text("data.csv");
    let body = table.split_once('\n').unwrap().1;
    directory.write_file("data.csv", format!("{header}\n{body}"));
    directory.run_json("fit data.csv --bootstrap 20 -o out");
    directory
}
