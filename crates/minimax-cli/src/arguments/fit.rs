//! The arguments of `minimax fit`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use minimax_entropy::io::read_edge_list;
use minimax_entropy::network::DEFAULT_WIDTH;
use minimax_entropy::network::families::ising::DEFAULT_PSEUDOCOUNT;
use minimax_entropy::{Criterion, Engine, Error, FitOptions, Graph, Registry, Size};

use super::parsers::{DiagnosticParser, create_enum_parser};
use super::reading::ReadArguments;
use super::shared::{OutputArguments, SearchArguments};

const GRAPH_NAMES: &[&str] = &["tree", "gsp", "thin", "free", "full"];
const CRITERION_NAMES: &[&str] = &["held-out", "mdl", "bic"];
const ENGINE_NAMES: &[&str] =
    &["exact", "monte-carlo", "pseudolikelihood", "mean-field", "tap", "bethe"];

/// The paths of `minimax fit`, and the flags of [`FitOptions`].
#[derive(Debug, Args)]
pub struct FitArguments {
    /// The recording, or several to join by variable name: text, .xlsx, .npy, .npz, .mtx, .mat or
    /// HDF5; - reads standard input
    #[arg(required = true, value_name = "DATA")]
    pub data_paths: Vec<PathBuf>,
    #[command(flatten)]
    pub output: OutputArguments,
    /// The model family [default: ising if the data takes two values, else gauss]
    #[arg(long, value_parser = create_family_parser())]
    model: Option<String>,
    /// The class of networks: trees, series-parallel networks with twice the edges, bounded
    /// treewidth, unconstrained, or all pairs [default: gsp for ising, free for gauss]
    #[arg(long, value_parser = create_enum_parser::<Graph>(GRAPH_NAMES))]
    graph: Option<Graph>,
    #[arg(long, value_name = "K", help = format!(
        "The maximum treewidth of a thin network [default: {DEFAULT_WIDTH}]"
    ))]
    width: Option<usize>,
    /// The maximum number of variables in one coupling, for an Ising model of up to 25 variables
    /// [default: 2]
    #[arg(long, value_name = "K")]
    order: Option<usize>,
    /// Fit this network, with columns i,j or source,target, instead of searching
    #[arg(long, value_name = "FILE")]
    edge_list: Option<PathBuf>,
    /// Edges that the search must include, in the format of --edge-list
    #[arg(long, value_name = "FILE")]
    require: Option<PathBuf>,
    /// Edges that the search must exclude
    #[arg(long, value_name = "FILE")]
    forbid: Option<PathBuf>,
    /// Read DATA as a covariance or correlation matrix
    #[arg(long)]
    covariance: bool,
    /// The number of samples that the matrix was computed from
    #[arg(long, value_name = "T")]
    samples: Option<usize>,
    /// The number of edges: selected by --criterion, the maximum, M, or P% of all pairs [default:
    /// auto]
    #[arg(long, value_name = "auto|all|M|P%", value_parser = DiagnosticParser::<Size>::new())]
    edges: Option<Size>,
    /// The criterion for --edges auto [default: held-out; mdl for a matrix]
    #[arg(long, value_parser = create_enum_parser::<Criterion>(CRITERION_NAMES))]
    criterion: Option<Criterion>,
    #[command(flatten)]
    selection: SearchArguments,
    /// The fitting method for an Ising model; the last four are approximate [default: exact where
    /// feasible, else monte-carlo]
    #[arg(long, value_parser = create_enum_parser::<Engine>(ENGINE_NAMES))]
    engine: Option<Engine>,
    #[arg(long, value_name = "A", allow_negative_numbers = true, help = format!(
        "The weight of smoothing for an Ising model, in samples; 0 gives the empirical estimate \
         [default: {DEFAULT_PSEUDOCOUNT}]"
    ))]
    pseudocount: Option<f64>,
    /// Measure held-out information even if it does not select the size
    #[arg(long)]
    held_out: bool,
    /// Repeat the search on B block resamples, for each edge's selection frequency and interval
    #[arg(long, value_name = "B")]
    bootstrap: Option<usize>,
    #[command(flatten)]
    reading: ReadArguments,
}

impl FitArguments {
    /// Lists every input file. No output may replace one.
    pub fn list_inputs(&self) -> Vec<&Path> {
        let edge_list_paths = self.edge_list.iter().chain(&self.require).chain(&self.forbid);
        let mut inputs = self.reading.list_inputs(&self.data_paths);
        inputs.extend(edge_list_paths.map(PathBuf::as_path));
        inputs
    }

    /// Converts the arguments into options with `seed`. The edge lists need the data's variable
    /// names, so [`Self::read_edge_lists`] adds them.
    ///
    /// # Errors
    ///
    /// Fails if the file of names cannot be read.
    pub fn to_options(&self, seed: u64) -> Result<FitOptions, Error> {
        Ok(FitOptions {
            model: self.model.clone(),
            graph: self.graph,
            width: self.width,
            order: self.order,
            edge_list: None,
            require: Vec::new(),
            forbid: Vec::new(),
            covariance: self.covariance,
            samples: self.samples,
            edges: self.edges.unwrap_or_default(),
            criterion: self.criterion,
            search: self.selection.search.unwrap_or_default(),
            time_limit: self.selection.time_limit,
            certify: self.selection.certify,
            engine: self.engine,
            pseudocount: self.pseudocount,
            // A report shows the held-out curve, which a matrix cannot have.
            held_out: self.held_out || (self.output.report && !self.covariance),
            bootstrap: self.bootstrap.unwrap_or(0),
            seed,
            reading: self.reading.to_options()?,
        })
    }

    /// Reads the given, required and forbidden edges among `variable_names` into `options`.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read, or has an invalid edge.
    pub fn read_edge_lists(
        &self,
        variable_names: &[String],
        options: &mut FitOptions,
    ) -> Result<(), Error> {
        let read_edges = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| read_edge_list(path, variable_names)).transpose()
        };
        options.edge_list = read_edges(&self.edge_list)?;
        options.require = read_edges(&self.require)?.unwrap_or_default();
        options.forbid = read_edges(&self.forbid)?.unwrap_or_default();
        Ok(())
    }
}

/// Creates a parser that accepts the name of any registered network family.
fn create_family_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(Registry::built_in().network_job().list_family_names())
}
