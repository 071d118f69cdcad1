//! Edge constraints for chordal searches, encoded as bonuses on the gains.
//!
//! Each allowed edge gets a bonus that exceeds any true gain, and each required edge gets two. An
//! unconstrained search then satisfies the constraints, and the bonuses are subtracted afterwards.

use maxent_core::{
    Anchor, AttachmentGain, Decomposable, Edge, Neighbour, Scanner, Variable, build_adjacency_lists,
};

use crate::chordal::frontier::ChordalPath;
use crate::chordal::step::Step;
use crate::constraints::Constraints;

/// An upper bound on any true gain, which would correspond to a residual variance of e⁻⁶⁴.
const BONUS_NATS: f64 = 32.0;
/// Covers the rounding error of subtracting a bonus from a gain threshold.
const THRESHOLD_MARGIN_NATS: f64 = 1e-12;

fn compute_edge_bonus(constraints: &Constraints, edge: Edge) -> f64 {
    let bonus_count =
        u8::from(constraints.is_allowed(edge)) + u8::from(constraints.is_required(edge));
    BONUS_NATS * f64::from(bonus_count)
}

/// Truncates `steps` before the first excluded edge, and restores the true gains. Returns `None` if
/// the remaining steps lack a required edge.
pub(crate) fn remove_bonuses(
    constraints: &Constraints,
    mut steps: Vec<Step>,
) -> Option<ChordalPath> {
    steps.truncate(steps.iter().take_while(|step| constraints.is_allowed(step.edge)).count());
    let mut required_count = 0;
    let mut min_size = 0;
    for (index, step) in steps.iter_mut().enumerate() {
        step.gain_nats = (step.gain_nats - compute_edge_bonus(constraints, step.edge)).max(0.0);
        if constraints.is_required(step.edge) {
            required_count += 1;
            min_size = index + 1;
        }
    }
    (required_count == constraints.required().len()).then_some(ChordalPath { steps, min_size })
}

/// An engine that adds the constraint bonuses to the gains of an inner engine.
pub(crate) struct BonusEngine<'a> {
    inner: &'a dyn Decomposable,
    constraints: &'a Constraints,
    /// The adjacency lists of the required edges.
    required_neighbours: Vec<Vec<Neighbour>>,
}

impl<'a> BonusEngine<'a> {
    pub fn new(inner: &'a dyn Decomposable, constraints: &'a Constraints) -> Self {
        let required = constraints.required();
        let weights = vec![0.0; required.len()];
        let required_neighbours = build_adjacency_lists(inner.variables(), required, &weights);
        Self { inner, constraints, required_neighbours }
    }

    fn compute_attachment_bonus(&self, variable: Variable, anchor: Anchor) -> f64 {
        anchor
            .members()
            .map(|member| compute_edge_bonus(self.constraints, Edge::new(variable, member)))
            .sum()
    }
}

impl Decomposable for BonusEngine<'_> {
    fn variables(&self) -> usize {
        self.inner.variables()
    }

    fn gain(&self, variable: Variable, anchor: Anchor) -> f64 {
        self.inner.gain(variable, anchor) + self.compute_attachment_bonus(variable, anchor)
    }

    fn is_varying(&self, variable: Variable) -> bool {
        self.inner.is_varying(variable)
    }

    fn has_fit(&self, triangle: [Variable; 3]) -> bool {
        self.inner.has_fit(triangle)
    }

    fn create_scanner(&self, targets: &[Variable]) -> Box<dyn Scanner + '_> {
        let mut is_target = vec![false; self.variables()];
        for &target in targets {
            is_target[target] = true;
        }
        Box::new(BonusScanner {
            engine: self,
            inner: self.inner.create_scanner(targets),
            is_target,
        })
    }
}

/// The scanner of a [`BonusEngine`].
struct BonusScanner<'a> {
    engine: &'a BonusEngine<'a>,
    inner: Box<dyn Scanner + 'a>,
    is_target: Vec<bool>,
}

impl Scanner for BonusScanner<'_> {
    /// The inner scanner finds the attachments that pass with one bonus per edge. Attachments with
    /// a required edge have a larger bonus, so they are evaluated separately.
    fn scan_anchors(
        &mut self,
        anchors: &[Anchor],
        gain_thresholds: &[f64],
    ) -> Vec<Vec<AttachmentGain>> {
        let max_clique_size = anchors.iter().map(|anchor| anchor.members().count()).max();
        let base_bonus = BONUS_NATS * max_clique_size.unwrap_or(0) as f64;
        let inner_thresholds: Vec<f64> = gain_thresholds
            .iter()
            .map(|threshold| threshold - base_bonus - THRESHOLD_MARGIN_NATS)
            .collect();
        let mut scans = self.inner.scan_anchors(anchors, &inner_thresholds);
        for (gains, &anchor) in scans.iter_mut().zip(anchors) {
            for gain in gains.iter_mut() {
                gain.gain_nats += self.engine.compute_attachment_bonus(gain.variable, anchor);
            }
            let required_neighbours =
                anchor.members().flat_map(|member| &self.engine.required_neighbours[member]);
            for &Neighbour { variable, .. } in required_neighbours {
                if self.is_target[variable] && anchor.members().all(|member| member != variable) {
                    let gain_nats = self.engine.gain(variable, anchor);
                    gains.push(AttachmentGain { variable, gain_nats });
                }
            }
            gains.retain(|gain| gain.gain_nats > gain_thresholds[gain.variable]);
        }
        scans
    }
}
