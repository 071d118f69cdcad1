//! Validation of a fit's options, alone and in combination.

use minimax_select::Search;

use super::given::FitOptions;
use super::resolved::ResolvedOptions;
use super::values::{Graph, Size};
use crate::diagnostics::{OptionError, OptionSetting};

/// The maximum number of bootstrap resamples.
const MAX_RESAMPLE_COUNT: usize = 100_000;

/// The options that a network family supports, and its defaults for them.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The class of networks that is searched by default.
    pub default_graph: Graph,
    /// The default of `pseudocount`; `None` if the family does not smooth.
    pub default_pseudocount: Option<f64>,
    /// Whether `order` may exceed 2.
    pub has_products: bool,
    /// Whether `engine` may be other than exact.
    pub has_inexact_engines: bool,
    /// Whether the data may be a covariance matrix.
    pub accepts_covariance: bool,
    /// Whether a given network may have an edge at a constant variable.
    pub allows_constant_endpoints: bool,
}

impl Capabilities {
    /// Exact pairwise fits of samples, on a GSP network by default.
    pub const MINIMAL: Self = Self {
        default_graph: Graph::Gsp,
        default_pseudocount: None,
        has_products: false,
        has_inexact_engines: false,
        accepts_covariance: false,
        allows_constant_endpoints: false,
    };

    /// Returns the name of an option that is set in `options` and is not supported, if any.
    pub(crate) fn find_unsupported_option(&self, options: &FitOptions) -> Option<&'static str> {
        if options.has_products() && !self.has_products {
            Some("order")
        } else if options.get_inexact_engine().is_some() && !self.has_inexact_engines {
            Some("engine")
        } else if options.covariance && !self.accepts_covariance {
            Some("covariance")
        } else if options.pseudocount.is_some() && self.default_pseudocount.is_none() {
            Some("pseudocount")
        } else {
            None
        }
    }
}

/// Resolves and validates `options` for a family with `capabilities`. `family_title` is its name
/// in messages.
pub(crate) fn validate_options(
    options: &FitOptions,
    capabilities: &Capabilities,
    family_title: &str,
) -> Result<ResolvedOptions, OptionError> {
    let resolved = ResolvedOptions::new(
        options,
        capabilities.default_graph,
        capabilities.default_pseudocount,
    )?;
    check_ranges(options)?;
    match capabilities.find_unsupported_option(options) {
        // A pseudocount of 0 asks for no smoothing, which such a family does anyway.
        Some("pseudocount") if options.pseudocount == Some(0.0) => {}
        Some(option) => {
            let subject = format!("{family_title} models");
            return Err(OptionError::NotApplicable { option: option.into(), subject });
        }
        None => {}
    }
    check_graph(options, &resolved)?;
    check_products(options, &resolved)?;
    check_constraints(options, &resolved)?;
    check_covariance(options, &resolved)?;
    Ok(resolved)
}

fn check_ranges(options: &FitOptions) -> Result<(), OptionError> {
    if options.bootstrap > MAX_RESAMPLE_COUNT {
        let expected = format!("at most {MAX_RESAMPLE_COUNT}");
        return Err(OptionError::out_of_range("bootstrap", options.bootstrap, expected));
    }
    let minima =
        [("width", options.width, 1), ("order", options.order, 2), ("samples", options.samples, 2)];
    for (option, value, minimum) in minima {
        if let Some(value) = value
            && value < minimum
        {
            return Err(OptionError::out_of_range(option, value, format!("at least {minimum}")));
        }
    }
    Ok(())
}

fn check_graph(options: &FitOptions, resolved: &ResolvedOptions) -> Result<(), OptionError> {
    if options.width.is_some() && options.graph.is_some_and(|graph| graph != Graph::Thin) {
        return Err(OptionError::missing_dependency(
            "width",
            "only a thin network has a maximum treewidth",
            &[set_graph(Graph::Thin)],
        ));
    }
    if options.certify && options.edge_list.is_some() {
        return Err(OptionError::conflict(
            "certify",
            "edge_list",
            "a given network has no search to certify",
            &[],
        ));
    }
    if options.certify && resolved.graph != Graph::Free {
        return Err(OptionError::missing_dependency(
            "certify",
            "its bound assumes a limit on size alone",
            &[set_graph(Graph::Free)],
        ));
    }
    if options.graph == Some(Graph::Full) && !matches!(options.edges, Size::Auto | Size::All) {
        return Err(OptionError::conflict(
            OptionSetting::new("edges", options.edges),
            set_graph(Graph::Full),
            "a complete network has all edges",
            &[set_graph(Graph::Free)],
        ));
    }
    Ok(())
}

fn check_products(options: &FitOptions, resolved: &ResolvedOptions) -> Result<(), OptionError> {
    if !options.has_products() {
        return Ok(());
    }
    let order = OptionSetting::new("order", resolved.order());
    if options.edge_list.is_some() {
        return Err(OptionError::conflict(order, "edge_list", "an edge list has only pairs", &[]));
    }
    if !matches!(resolved.graph, Graph::Free | Graph::Full) {
        return Err(OptionError::missing_dependency(
            order,
            "the other classes of networks have only pairs",
            &[Graph::Free, Graph::Full].map(set_graph),
        ));
    }
    if let Some(engine) = options.get_inexact_engine() {
        let engine = OptionSetting::new("engine", engine);
        return Err(OptionError::conflict(order, engine, "products need the exact engine", &[]));
    }
    if options.search == Search::Exact || options.certify {
        let reason = "a proof covers only pairs";
        return Err(if options.certify {
            OptionError::conflict(order, "certify", reason, &[])
        } else {
            OptionError::conflict(order, set_search("exact"), reason, &[set_search("refine")])
        });
    }
    Ok(())
}

fn check_constraints(options: &FitOptions, resolved: &ResolvedOptions) -> Result<(), OptionError> {
    let constraint = match (options.require.is_empty(), options.forbid.is_empty()) {
        (true, true) => return Ok(()),
        (false, _) => "require",
        (true, false) => "forbid",
    };
    if options.edge_list.is_some() {
        let reason = "a given network replaces the search";
        return Err(OptionError::conflict(constraint, "edge_list", reason, &[]));
    }
    if constraint == "require" && resolved.graph == Graph::Thin && options.search != Search::Exact {
        return Err(OptionError::conflict(
            constraint,
            set_graph(Graph::Thin),
            "its candidate edges may not include the required ones",
            &[set_graph(Graph::Free), set_search("exact")],
        ));
    }
    if options.search == Search::Random && resolved.graph.to_chordal().is_some() {
        let reason = "a random tree or GSP network cannot be constrained";
        return Err(OptionError::conflict(constraint, set_search("random"), reason, &[]));
    }
    Ok(())
}

fn check_covariance(options: &FitOptions, resolved: &ResolvedOptions) -> Result<(), OptionError> {
    if !options.covariance {
        return match options.samples {
            Some(_) => Err(OptionError::missing_dependency(
                "samples",
                "it is the number of samples behind a matrix",
                &["covariance".into()],
            )),
            None => Ok(()),
        };
    }
    let reason = "a matrix has no samples";
    let sample_options = [
        ("bootstrap", options.bootstrap > 0),
        ("groups", options.reading.groups.is_some()),
        ("binarize", options.reading.binarize.is_some()),
        ("held_out", options.held_out),
    ];
    if let Some((option, _)) = sample_options.into_iter().find(|&(_, is_set)| is_set) {
        return Err(OptionError::conflict(option, "covariance", reason, &[]));
    }
    if resolved.needs_held_out() {
        let alternatives = ["mdl", "bic"].map(|name| OptionSetting::new("criterion", name));
        let criterion = OptionSetting::new("criterion", "held-out");
        return Err(OptionError::conflict(criterion, "covariance", reason, &alternatives));
    }
    if options.samples.is_none() && resolved.settings.criterion.is_some() {
        return Err(OptionError::conflict(
            OptionSetting::new("edges", Size::Auto),
            "covariance",
            "selecting the size needs the matrix's number of samples",
            &[OptionSetting::new("samples", "T"), OptionSetting::new("edges", "M")],
        ));
    }
    Ok(())
}

fn set_graph(graph: Graph) -> OptionSetting {
    OptionSetting::new("graph", graph)
}

fn set_search(name: &str) -> OptionSetting {
    OptionSetting::new("search", name)
}
