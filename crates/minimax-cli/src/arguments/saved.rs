//! The arguments of the subcommands that use a saved model.

use std::path::PathBuf;

use clap::Args;

use super::reading::ReadArguments;

/// The arguments of `minimax score`.
#[derive(Debug, Args)]
pub struct ScoreArguments {
    /// A model.json, or its directory
    #[arg(value_name = "MODEL")]
    pub model_path: PathBuf,
    /// The samples to score; variables are matched by name
    #[arg(required = true, value_name = "DATA")]
    pub data_paths: Vec<PathBuf>,
    /// For a model of states, the column of observed counts [default: the column used by solve]
    #[arg(long, value_name = "COLUMN")]
    pub counts: Option<String>,
    #[command(flatten)]
    pub reading: ReadArguments,
}

/// The arguments of `minimax sample`.
#[derive(Debug, Args)]
pub struct SampleArguments {
    /// A model.json, or its directory
    #[arg(value_name = "MODEL")]
    pub model_path: PathBuf,
    /// The number of samples to draw [default for a texture: 1]
    #[arg(short = 'n', long, value_name = "K")]
    pub count: Option<usize>,
    /// The side length of a texture's image [default: the size used by texture]
    #[arg(long, value_name = "PIXELS")]
    pub size: Option<usize>,
    /// The file to write, with the extension .csv or .npy, or .png for a texture
    #[arg(short, long = "output", value_name = "FILE")]
    pub output_path: PathBuf,
}

/// The arguments of `minimax predict`.
#[derive(Debug, Args)]
pub struct PredictArguments {
    /// A model.json, or its directory
    #[arg(value_name = "MODEL")]
    pub model_path: PathBuf,
    /// The rows to predict: each variable from the others, probabilities, or coordinates
    #[arg(value_name = "DATA")]
    pub data_paths: Vec<PathBuf>,
    /// The file to write, with the extension .csv or .npy
    #[arg(short, long = "output", value_name = "FILE")]
    pub output_path: PathBuf,
    #[command(flatten)]
    pub reading: ReadArguments,
}

/// The arguments of `minimax report`.
#[derive(Debug, Args)]
pub struct ReportArguments {
    /// A model.json, or its directory
    #[arg(value_name = "MODEL")]
    pub model_path: PathBuf,
    /// The data to check the model against, usually its training data
    #[arg(required = true, value_name = "DATA")]
    pub data_paths: Vec<PathBuf>,
    /// The HTML file to write
    #[arg(short, long = "output", value_name = "FILE.html")]
    pub output_path: PathBuf,
    /// Also write each figure to this directory, as SVG, PNG and CSV
    #[arg(long = "figures", value_name = "DIR")]
    pub figure_directory: Option<PathBuf>,
    /// The number of circularly shifted copies of the data to search [default: 19, or 4 if the
    /// search is slow]
    #[arg(long, value_name = "K")]
    pub nulls: Option<usize>,
    #[command(flatten)]
    pub reading: ReadArguments,
}

/// The arguments of `minimax export`.
#[derive(Debug, Args)]
pub struct ExportArguments {
    /// A model.json, or its directory
    #[arg(value_name = "MODEL")]
    pub model_path: PathBuf,
    /// The file to write, with the extension .graphml, .csv or .npy
    #[arg(short, long = "output", value_name = "FILE")]
    pub output_path: PathBuf,
}

/// The arguments of `minimax geodesic`.
#[derive(Debug, Args)]
pub struct GeodesicArguments {
    /// An embedding's model.json, or its directory
    #[arg(value_name = "MODEL")]
    pub model_path: PathBuf,
    /// The start row, by name or by zero-based index
    pub from: String,
    /// The end row, by name or by zero-based index
    pub to: String,
    /// Write the points of the path to this CSV file
    #[arg(short, long = "output", value_name = "FILE")]
    pub output_path: Option<PathBuf>,
}
