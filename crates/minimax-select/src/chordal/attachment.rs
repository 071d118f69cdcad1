//! Greedy growth by attachment: Prim's algorithm, and its generalisation to GSP networks.
//!
//! A priority queue holds each unattached variable's best parent clique (an [`Anchor`]). A step
//! attaches the variable with the maximum gain. That creates new cliques, which are scanned against
//! all unattached variables.
//!
//! One step's scan is too small to parallelise or to use the CPU cache well. When a scan is not
//! cached, the growth is therefore run speculatively on the cached scans and rolled back, and the
//! cliques that it reached are scanned in one batch. Speculation only fills the cache, so the
//! result equals that of the reference algorithm.

use maxent_core::{Anchor, AttachmentGain, Decomposable, Edge, Monitor, Variable};

use crate::chordal::tournament_tree::{Entry, TournamentTree};

/// The maximum number of cliques in one batch.
const MAX_BATCH_SIZE: usize = 256;
/// The maximum number of gains in the cache, including the worst case of the next batch.
const MAX_CACHED_GAINS: usize = 1 << 23;
/// The maximum number of speculative steps per clique of the requested batch size.
const LOOKAHEAD_FACTOR: usize = 2;
/// Speculation backs off when it needs more than this many steps per clique that it queues.
/// This happens on path graphs, where each step depends on the previous one.
const MAX_STEPS_PER_SPECULATIVE_SCAN: usize = 8;

/// The coupling of a variable to every member of a parent clique.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attachment {
    pub variable: Variable,
    pub anchor: Anchor,
    pub gain_nats: f64,
}

impl Attachment {
    /// Iterates over the parent cliques that this attachment creates.
    fn iterate_new_anchors(self) -> impl Iterator<Item = Anchor> {
        self.anchor.members().map(move |member| match self.anchor {
            Anchor::Variable(_) => Anchor::Variable(self.variable),
            Anchor::Edge(_) => Anchor::Edge(Edge::new(self.variable, member)),
        })
    }
}

/// A clique to scan, with the variable whose attachment creates it.
#[derive(Clone, Copy)]
struct ScanRequest {
    variable: Variable,
    anchor: Anchor,
}

/// Grows from `root` until every variable whose threshold is below ∞ is attached, or `monitor`
/// cancels.
///
/// Each of `gain_thresholds` must be a strict lower bound on the gain with which its variable is
/// attached; −∞ is always valid.
pub(crate) fn attach_greedily(
    engine: &dyn Decomposable,
    root: Anchor,
    gain_thresholds: Vec<f64>,
    monitor: &dyn Monitor,
) -> Vec<Attachment> {
    let variable_count = gain_thresholds.len();
    let targets: Vec<Variable> =
        (0..variable_count).filter(|&variable| gain_thresholds[variable] < f64::INFINITY).collect();
    let mut scanner = engine.create_scanner(&targets);
    let mut queue = AttachmentQueue::new(gain_thresholds);
    let mut cache = ScanCache::new(variable_count);
    for gains in scanner.scan_anchors(&[root], &queue.gain_thresholds) {
        queue.apply_scan(root, &gains);
    }
    let mut attachments = Vec::with_capacity(targets.len());
    let mut total_scan_count = 0;
    let mut used_scan_count: usize = 0;
    let mut backoff_count = 0;
    let mut unreported_work = 0;
    while let Some(attachment) = queue.pop_best() {
        attachments.push(attachment);
        let unattached_count = targets.len() - attachments.len();
        unreported_work += unattached_count as u64;
        let mut batch: Vec<ScanRequest> = cache.find_missing(attachment).collect();
        if !batch.is_empty() {
            monitor.advance_progress(std::mem::take(&mut unreported_work));
            if monitor.should_stop() {
                break;
            }
            if backoff_count == 0 {
                // This budget limits unused speculative scans to half of the used ones.
                let scan_budget =
                    (used_scan_count + used_scan_count / 2).saturating_sub(total_scan_count);
                let cache_capacity =
                    MAX_CACHED_GAINS.saturating_sub(cache.gain_count) / (unattached_count + 1);
                let batch_size = scan_budget.min(cache_capacity).min(MAX_BATCH_SIZE);
                let step_count = queue.speculate_scans(&cache, batch_size, &mut batch);
                backoff_count = step_count / (MAX_STEPS_PER_SPECULATIVE_SCAN * batch.len());
            } else {
                backoff_count -= 1;
            }
            let anchors: Vec<Anchor> = batch.iter().map(|request| request.anchor).collect();
            total_scan_count += anchors.len();
            cache.insert_scans(&batch, scanner.scan_anchors(&anchors, &queue.gain_thresholds));
        }
        for scan in cache.get_cached(attachment) {
            queue.apply_scan(scan.anchor, &scan.gains);
            used_scan_count += 1;
        }
        cache.evict_scans(attachment.variable);
    }
    monitor.advance_progress(unreported_work);
    attachments
}

/// A priority queue of each unattached variable's best attachment.
struct AttachmentQueue {
    /// The gain that a better attachment must exceed, or ∞ for a variable that is not unattached.
    gain_thresholds: Vec<f64>,
    best_anchors: Vec<Option<Anchor>>,
    ranking: TournamentTree,
    /// The overwritten entries, during speculation.
    undo_log: Option<Vec<UndoRecord>>,
}

/// A variable's entry in the queue before a speculative update.
struct UndoRecord {
    variable: Variable,
    gain_threshold: f64,
    anchor: Option<Anchor>,
}

impl AttachmentQueue {
    fn new(gain_thresholds: Vec<f64>) -> Self {
        let ranking = TournamentTree::new(gain_thresholds.iter().map(|_| f64::NEG_INFINITY));
        let best_anchors = vec![None; gain_thresholds.len()];
        Self { gain_thresholds, best_anchors, ranking, undo_log: None }
    }

    fn set_entry(&mut self, variable: Variable, gain_threshold: f64, anchor: Option<Anchor>) {
        if let Some(undo_log) = &mut self.undo_log {
            undo_log.push(UndoRecord {
                variable,
                gain_threshold: self.gain_thresholds[variable],
                anchor: self.best_anchors[variable],
            });
        }
        self.gain_thresholds[variable] = gain_threshold;
        self.best_anchors[variable] = anchor;
        let key = if anchor.is_some() { gain_threshold } else { f64::NEG_INFINITY };
        self.ranking.set_key(variable, key);
    }

    /// Makes `anchor` the best parent clique of each variable whose threshold its gain exceeds.
    fn apply_scan(&mut self, anchor: Anchor, gains: &[AttachmentGain]) {
        for gain in gains {
            if gain.gain_nats > self.gain_thresholds[gain.variable] {
                self.set_entry(gain.variable, gain.gain_nats, Some(anchor));
            }
        }
    }

    fn pop_best(&mut self) -> Option<Attachment> {
        let Entry { index: variable, key: gain_nats } = self.ranking.peek_max()?;
        let anchor = self.best_anchors[variable]?;
        self.set_entry(variable, f64::INFINITY, None);
        Some(Attachment { variable, anchor, gain_nats })
    }

    /// Extends `batch` towards `batch_size` with the scans that the next steps are predicted to
    /// need, and leaves the queue unchanged. Returns the number of speculative steps.
    fn speculate_scans(
        &mut self,
        cache: &ScanCache,
        batch_size: usize,
        batch: &mut Vec<ScanRequest>,
    ) -> usize {
        self.undo_log = Some(Vec::new());
        let mut step_count = 0;
        while batch.len() < batch_size && step_count < LOOKAHEAD_FACTOR * batch_size {
            step_count += 1;
            let Some(attachment) = self.pop_best() else { break };
            batch.extend(cache.find_missing(attachment));
            for scan in cache.get_cached(attachment) {
                self.apply_scan(scan.anchor, &scan.gains);
            }
        }
        for record in self.undo_log.take().into_iter().flatten().rev() {
            self.set_entry(record.variable, record.gain_threshold, record.anchor);
        }
        step_count
    }
}

/// The gains from one parent clique that exceeded the thresholds when it was scanned.
#[derive(Clone)]
struct Scan {
    anchor: Anchor,
    gains: Vec<AttachmentGain>,
}

/// A cache of scans. They stay valid because gain thresholds never decrease.
struct ScanCache {
    /// Indexed by the variable whose attachment creates the clique.
    scans: Vec<Vec<Scan>>,
    /// The total number of gains in `scans`.
    gain_count: usize,
}

impl ScanCache {
    fn new(variable_count: usize) -> Self {
        Self { scans: vec![Vec::new(); variable_count], gain_count: 0 }
    }

    fn find_scan(&self, variable: Variable, anchor: Anchor) -> Option<&Scan> {
        self.scans[variable].iter().find(|scan| scan.anchor == anchor)
    }

    /// Iterates over the cached scans of the cliques that `attachment` creates.
    fn get_cached(&self, attachment: Attachment) -> impl Iterator<Item = &Scan> {
        attachment
            .iterate_new_anchors()
            .filter_map(move |anchor| self.find_scan(attachment.variable, anchor))
    }

    /// Iterates over the cliques that `attachment` creates and that have no cached scan.
    fn find_missing(&self, attachment: Attachment) -> impl Iterator<Item = ScanRequest> {
        let variable = attachment.variable;
        attachment
            .iterate_new_anchors()
            .filter(move |&anchor| self.find_scan(variable, anchor).is_none())
            .map(move |anchor| ScanRequest { variable, anchor })
    }

    fn insert_scans(&mut self, batch: &[ScanRequest], results: Vec<Vec<AttachmentGain>>) {
        for (request, gains) in batch.iter().zip(results) {
            self.gain_count += gains.len();
            self.scans[request.variable].push(Scan { anchor: request.anchor, gains });
        }
    }

    fn evict_scans(&mut self, variable: Variable) {
        let scans = std::mem::take(&mut self.scans[variable]);
        self.gain_count -= scans.iter().map(|scan| scan.gains.len()).sum::<usize>();
    }
}
