//! The output of a model operation.

use std::path::{Path, PathBuf};

use maxent_core::{Dataset, Monitor};
use minimax_io::GreyImage;
use minimax_io::write::write_files;
use minimax_report::Report;
use serde_json::json;

use super::summary::Summary;
use crate::diagnostics::{Error, Warning};
use crate::storage::arrays::{RowFunction, save_matrix, save_samples};
use crate::storage::paths::check_extension;
use crate::storage::report::save_report;
use crate::storage::table::Table;

/// What a model operation returns.
pub struct Response<'a> {
    /// The metrics and the warnings.
    pub summary: Summary,
    /// The data, which a front end saves or converts.
    pub output: Output<'a>,
}

/// The data of a [`Response`].
pub enum Output<'a> {
    /// The summary is the whole result.
    None,
    /// Rows of samples or predictions.
    Samples(Dataset),
    /// A square matrix over named variables, computed a row at a time.
    Matrix {
        /// The names of the rows, and of the columns.
        names: Vec<String>,
        /// Computes a row.
        compute_row: RowFunction<'a>,
    },
    /// A table.
    Table(Table<'a>),
    /// Images.
    Images(ImageSequence<'a>),
    /// A report.
    Report(Report),
}

/// Images that are drawn one at a time, so that only one is in memory.
pub struct ImageSequence<'a> {
    /// The number of images.
    pub count: usize,
    /// Draws the image with an index below `count`.
    pub draw: Box<DrawImage<'a>>,
}

type DrawImage<'a> = dyn Fn(usize, &dyn Monitor) -> Result<GreyImage, Error> + Send + Sync + 'a;

/// A report, with the warnings that it shows.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelReport {
    /// The sections of the page.
    pub report: Report,
    /// The warnings.
    pub warnings: Vec<Warning>,
}

impl ModelReport {
    /// Converts the report into a response whose summary gives its title and the model's family.
    pub fn into_response(self, family_name: &str) -> Response<'static> {
        let summary = Summary::new(&json!({"model": family_name}), &self.warnings)
            .with_line("data", self.report.title.clone());
        Response { summary, output: Output::Report(self.report) }
    }
}

impl Output<'_> {
    /// Writes the output in the format that the extension of `path` selects, and returns the paths
    /// written. Several images are numbered: `a.png` gives `a-0.png`, `a-1.png` and so on.
    ///
    /// # Errors
    ///
    /// Fails if the extension does not suit the output, or if writing fails or is cancelled.
    pub fn save(&self, path: &Path, monitor: &dyn Monitor) -> Result<Vec<PathBuf>, Error> {
        match self {
            Self::None => return Ok(Vec::new()),
            Self::Images(images) => return images.save(path, monitor),
            Self::Samples(data) => save_samples(data, path, monitor)?,
            Self::Matrix { names, compute_row } => save_matrix(names, compute_row, path, monitor)?,
            Self::Table(table) => {
                check_extension(path, &["csv"])?;
                write_files(&[(path.into(), &|writer| table.write_csv(writer))])?;
            }
            Self::Report(report) => {
                check_extension(path, &["html", "htm"])?;
                save_report(report, path, None, &[])?;
            }
        }
        Ok(vec![path.into()])
    }
}

impl ImageSequence<'_> {
    fn save(&self, path: &Path, monitor: &dyn Monitor) -> Result<Vec<PathBuf>, Error> {
        check_extension(path, &["png"])?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut image_paths = Vec::with_capacity(self.count);
        for index in 0..self.count {
            let image = (self.draw)(index, monitor)?;
            let image_path = if self.count == 1 {
                path.into()
            } else {
                path.with_file_name(format!("{stem}-{index}.png"))
            };
            write_files(&[(image_path.clone(), &|writer| image.write_png(writer))])?;
            image_paths.push(image_path);
        }
        Ok(image_paths)
    }
}
