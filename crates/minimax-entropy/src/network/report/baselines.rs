//! The information of networks whose edges are random, or are the strongest correlations.

use maxent_core::{CancellationOnly, Edge, bits_from_nats};
use minimax_select::{KTree, Search, build_ranked_path};
use rayon::prelude::*;

use super::context::{MeasuredCorrelations, ReportContext};
use crate::diagnostics::Error;
use crate::network::driver::fit_data;
use crate::network::options::{FitOptions, Graph};
use crate::network::result::Fitted;

/// The strongest correlations are fitted at this many sizes, unless their gains have closed forms.
const CHECKPOINT_COUNT: usize = 12;
/// The approximate number of pairs that are ranked.
const RANKED_PAIR_COUNT: usize = 1_000_000;

/// Points of a number of edges and their information in bits.
pub(super) type InformationCurve = Vec<[f64; 2]>;

/// Returns the in-sample curve of `fitted`.
pub(super) fn list_information(fitted: &Fitted) -> InformationCurve {
    fitted.curve.iter().map(|point| [point.edge_count as f64, point.information_bits]).collect()
}

/// The curve of a baseline.
#[derive(Default)]
pub(super) struct Baseline {
    pub curve: InformationCurve,
    /// A sentence for the caption, with a leading space, or none.
    pub note: &'static str,
}

impl Baseline {
    /// Fits a random network of up to `max_edges` edges.
    pub fn fit_random(context: &ReportContext, max_edges: usize) -> Self {
        let graph = select_graph(context);
        let mut options = FitOptions {
            search: Search::Random,
            seed: context.options.seed,
            ..create_unconstrained_options(context, max_edges)
        };
        let mut note = "";
        if graph != context.resolved_options.graph {
            let edge_count = max_edges.min(KTree::max_edges(context.variable_count(), 2));
            options = FitOptions {
                graph: Some(graph),
                width: None,
                order: None,
                ..options.with_fixed_size(edge_count)
            };
            note = " They are GSP networks, so as to be exact, and end where those do.";
        }
        match fit_baseline(context, &options) {
            Ok(fitted) => Self { curve: list_information(&fitted), note },
            Err(_) => Self { curve: Vec::new(), note: " The random network had no fit." },
        }
    }

    /// Fits the networks of the strongest correlations, with up to `max_edges` edges.
    pub fn fit_strongest(
        context: &ReportContext,
        measured: &MeasuredCorrelations,
        max_edges: usize,
    ) -> Result<Self, Error> {
        let ranked_edges = rank_pairs(measured);
        let Some(graph) = select_graph(context).to_chordal() else {
            return Ok(Self::fit_checkpoints(context, &ranked_edges, max_edges));
        };
        let compute_statistics = context.model.family.compute_statistics;
        let statistics = compute_statistics(context.data.values(), &context.resolved_options)?;
        let mut curve = vec![[0.0; 2]];
        let mut total_bits = 0.0;
        for step in build_ranked_path(statistics.as_decomposable(), graph, &ranked_edges) {
            total_bits += bits_from_nats(step.gain_nats);
            curve.push([curve.len() as f64, total_bits]);
        }
        let note = " A strong correlation is skipped if the network could not be solved with it.";
        Ok(Self { curve, note })
    }

    /// Fits prefixes of `ranked_edges`, at sizes that grow quadratically, until one has no fit.
    fn fit_checkpoints(context: &ReportContext, ranked_edges: &[Edge], max_edges: usize) -> Self {
        let mut curve = vec![[0.0; 2]];
        for checkpoint in 1..=CHECKPOINT_COUNT {
            let edge_count = (max_edges * checkpoint * checkpoint)
                .div_ceil(CHECKPOINT_COUNT.pow(2))
                .min(ranked_edges.len());
            let options = FitOptions {
                edge_list: Some(ranked_edges[..edge_count].to_vec()),
                graph: None,
                width: None,
                order: None,
                search: Search::Greedy,
                ..create_unconstrained_options(context, edge_count)
            };
            match fit_baseline(context, &options) {
                Ok(Fitted { summary, .. }) if summary.stop_reason.is_complete() => {
                    curve.push([edge_count as f64, summary.information_bits]);
                }
                _ => {
                    return Self {
                        curve,
                        note: " More of the strongest correlations have no fit.",
                    };
                }
            }
        }
        Self { curve, note: "" }
    }
}

/// Returns the class of the baselines: the model's own, unless fitting that would be slow.
fn select_graph(context: &ReportContext) -> Graph {
    let is_large = context.variable_count() > context.model.family().max_quick_fit_variables;
    match context.resolved_options.graph {
        Graph::Thin | Graph::Free if is_large => Graph::Gsp,
        graph => graph,
    }
}

fn create_unconstrained_options(context: &ReportContext, edge_count: usize) -> FitOptions {
    FitOptions {
        require: Vec::new(),
        forbid: Vec::new(),
        engine: None,
        time_limit: None,
        ..context.fit_options.with_fixed_size(edge_count)
    }
}

fn fit_baseline(context: &ReportContext, options: &FitOptions) -> Result<Fitted, Error> {
    fit_data(context.model.family, &context.data, options, &CancellationOnly(context.monitor))
}

#[derive(Clone, Copy)]
struct RankedPair {
    edge: Edge,
    /// The absolute value of its correlation.
    strength: f64,
}

/// Sorts the pairs of varying variables by decreasing absolute correlation. Of very many pairs,
/// only each variable's strongest are kept.
fn rank_pairs(measured: &MeasuredCorrelations) -> Vec<Edge> {
    let varying_mask = &measured.varying_mask;
    let pairs_per_variable = (RANKED_PAIR_COUNT / varying_mask.len()).max(8);
    let compare = |left: &RankedPair, right: &RankedPair| {
        right.strength.total_cmp(&left.strength).then(left.edge.cmp(&right.edge))
    };
    let find_strongest = |variable: usize| {
        let mut pairs: Vec<RankedPair> = measured
            .compute_row(variable)
            .into_iter()
            .enumerate()
            .filter(|&(partner, _)| partner != variable && varying_mask[partner])
            .map(|(partner, correlation)| RankedPair {
                edge: Edge::new(variable, partner),
                strength: correlation.abs(),
            })
            .collect();
        if pairs.len() > pairs_per_variable {
            pairs.select_nth_unstable_by(pairs_per_variable, compare);
            pairs.truncate(pairs_per_variable);
            pairs.shrink_to_fit();
        }
        pairs
    };
    let mut pairs: Vec<RankedPair> = (0..varying_mask.len())
        .into_par_iter()
        .filter(|&variable| varying_mask[variable])
        .flat_map_iter(find_strongest)
        .collect();
    // Stable, so that of a pair's two entries the lower variable's is kept.
    pairs.par_sort_by_key(|pair| pair.edge);
    pairs.dedup_by_key(|pair| pair.edge);
    pairs.par_sort_by(compare);
    pairs.into_iter().map(|pair| pair.edge).collect()
}
