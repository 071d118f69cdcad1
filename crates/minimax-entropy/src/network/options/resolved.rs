//! The options of a fit with every default filled in, and the part of them that a model saves.

use maxent_core::Edge;
use maxent_core::diagnostic::format::format_count;
use minimax_io::ReadOptions;
use minimax_select::network::count_candidates;
use minimax_select::{Criterion, KTree, Search};
use serde::{Deserialize, Serialize};

use super::given::{DEFAULT_WIDTH, FitOptions};
use super::values::{Engine, Graph, Size};
use crate::diagnostics::OptionError;
use crate::job::resolve_time_limit;
use crate::storage::model_file::to_saved_read_options;

/// The options that affected a model, with defaults filled in. Those without effect are `None`.
///
/// See [`FitOptions`] for the meaning of each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The class of networks; `None` if the network was given.
    pub graph: Option<Graph>,
    /// The maximum treewidth of a thin network.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<usize>,
    /// The maximum number of variables in a product, if that is more than 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<usize>,
    /// The requested size.
    pub edges: Option<Size>,
    /// The criterion that selected the size.
    pub criterion: Option<Criterion>,
    /// The search strategy; `None` if the network was given or complete.
    pub search: Option<Search>,
    /// The time limit of an exact search, in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<f64>,
    /// The edges that the search had to include.
    #[serde(default)]
    pub require: Vec<Edge>,
    /// The edges that it had to exclude.
    #[serde(default)]
    pub forbid: Vec<Edge>,
    /// The method that fitted the parameters.
    pub engine: Engine,
    /// The weight of smoothing, in samples.
    pub pseudocount: Option<f64>,
    /// Whether the data was a covariance or correlation matrix.
    #[serde(default)]
    pub covariance: bool,
    /// The seed of every random draw.
    pub seed: u64,
    /// How the data was read.
    pub reading: ReadOptions,
}

/// The options of one fit, resolved for its family. The driver and the families read only these.
#[derive(Clone, Debug, PartialEq)]
pub struct ResolvedOptions {
    /// The part that the model saves. The final fit replaces `engine` by the one that it used.
    pub settings: Settings,
    /// The class that is searched. A thin network of width 1 is a tree, and one of width 2 is GSP.
    pub graph: Graph,
    /// The network to fit, if it is given.
    pub edge_list: Option<Vec<Edge>>,
    /// The requested engine; `None` leaves the choice to the family.
    pub engine: Option<Engine>,
    /// Whether to fit every subset of edges.
    pub certify: bool,
    /// Whether held-out information is requested for its own sake.
    pub held_out: bool,
    /// Whether the family was inferred from the data, rather than named.
    pub is_family_inferred: bool,
}

impl ResolvedOptions {
    /// Fills in the defaults of `options`, given those of the family.
    pub(super) fn new(
        options: &FitOptions,
        default_graph: Graph,
        default_pseudocount: Option<f64>,
    ) -> Result<Self, OptionError> {
        let time_limit = resolve_time_limit(options.time_limit, options.search)?;
        let named_graph = match options.graph {
            Some(graph) => graph,
            None if options.width.is_some() => Graph::Thin,
            None if options.has_products() => Graph::Free,
            None => default_graph,
        };
        let width = options.width.unwrap_or(DEFAULT_WIDTH);
        let graph = match (named_graph, width) {
            (Graph::Thin, 1) => Graph::Tree,
            (Graph::Thin, 2) => Graph::Gsp,
            (graph, _) => graph,
        };
        let is_searched = options.is_searched();
        let saved_graph = options.edge_list.is_none().then_some(named_graph);
        let default_criterion =
            if options.covariance { Criterion::Mdl } else { Criterion::HeldOut };
        let settings = Settings {
            graph: saved_graph,
            width: (saved_graph == Some(Graph::Thin)).then_some(width),
            order: options.order.filter(|&order| order > 2),
            edges: is_searched.then_some(options.edges),
            criterion: (is_searched && options.edges == Size::Auto)
                .then(|| options.criterion.unwrap_or(default_criterion)),
            search: is_searched.then_some(options.search),
            time_limit: if is_searched { time_limit } else { None },
            require: options.require.clone(),
            forbid: options.forbid.clone(),
            engine: options.engine.unwrap_or(Engine::Exact),
            pseudocount: default_pseudocount.map(|default| options.pseudocount.unwrap_or(default)),
            covariance: options.covariance,
            seed: options.seed,
            reading: to_saved_read_options(&options.reading),
        };
        Ok(Self {
            settings,
            graph,
            edge_list: options.edge_list.clone(),
            engine: options.engine,
            certify: options.certify,
            held_out: options.held_out,
            is_family_inferred: options.model.is_none(),
        })
    }

    /// Returns whether the network is selected, rather than given or complete.
    pub fn is_searched(&self) -> bool {
        self.settings.search.is_some()
    }

    /// The search strategy, which is greedy if there is no search.
    pub fn search(&self) -> Search {
        self.settings.search.unwrap_or_default()
    }

    /// The maximum number of variables in a product.
    pub fn order(&self) -> usize {
        self.settings.order.unwrap_or(2)
    }

    /// The maximum treewidth of the class, if it has one.
    pub fn max_treewidth(&self) -> Option<usize> {
        match self.graph {
            Graph::Tree => Some(1),
            Graph::Gsp => Some(2),
            Graph::Thin => Some(self.settings.width.unwrap_or(DEFAULT_WIDTH)),
            Graph::Free | Graph::Full => None,
        }
    }

    /// Returns whether the search must enumerate its candidates, so as to prove its result. A
    /// spanning tree is optimal without that.
    pub fn needs_proof(&self) -> bool {
        self.is_searched()
            && self.graph != Graph::Tree
            && (self.search() == Search::Exact || self.certify)
    }

    /// Returns whether the fit needs cross-validation.
    pub fn needs_held_out(&self) -> bool {
        self.held_out || self.settings.criterion == Some(Criterion::HeldOut)
    }

    /// Returns the requested number of edges among `variable_count` variables, if it is fixed.
    ///
    /// # Errors
    ///
    /// Fails if that exceeds the maximum of the class, or is less than the number of required edges.
    pub fn resolve_fixed_size(&self, variable_count: usize) -> Result<Option<usize>, OptionError> {
        let pair_count = variable_count * variable_count.saturating_sub(1) / 2;
        let edge_count = match self.settings.edges {
            None | Some(Size::Auto | Size::All) => return Ok(None),
            Some(Size::Edges(edge_count)) => edge_count,
            Some(Size::Percent(percent)) if (0.0..=100.0).contains(&percent) => {
                (percent * pair_count as f64 / 100.0).round() as usize
            }
            Some(size) => return Err(Size::make_range_error(size)),
        };
        let max_edges = match self.max_treewidth() {
            Some(width) => KTree::max_edges(variable_count, width),
            None => count_candidates(variable_count, self.order()) as usize,
        };
        let value = match self.settings.edges {
            Some(Size::Percent(percent)) => {
                format!("{percent}% ({})", format_count(edge_count, "edge"))
            }
            _ => edge_count.to_string(),
        };
        if edge_count > max_edges {
            let class = self.describe_class();
            return Err(OptionError::AboveMaximum {
                option: "edges",
                value,
                maximum: max_edges,
                subject: format!("{class} on {variable_count} variables"),
            });
        }
        let required_count = self.settings.require.len();
        if edge_count < required_count {
            let expected = format!("at least {required_count}, the number of required edges");
            return Err(OptionError::out_of_range("edges", value, expected));
        }
        Ok(Some(edge_count))
    }

    fn describe_class(&self) -> String {
        match self.max_treewidth() {
            Some(1) => "a tree".into(),
            Some(2) => "a GSP network".into(),
            Some(width) => format!("a network of width {width}"),
            None => "a network".into(),
        }
    }
}
