//! The engine interface for networks whose entropy is a sum of local terms.
//!
//! When a new variable is coupled to a clique of the network, the maximum entropy model of the
//! existing variables does not change, and the entropy decreases by
//! S(variable) + S(clique) − S(variable, clique). That gain depends on no other edge. Trees and GSP
//! networks are built by such attachments, for both binary and Gaussian data.

use crate::network::{Edge, Variable};

/// The parent clique, of one or two variables, to which a variable is attached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// One variable. Attaching to it adds one edge.
    Variable(Variable),
    /// Both endpoints of an edge. Attaching to them adds two edges.
    Edge(Edge),
}

impl Anchor {
    /// Returns the variables of the clique, in increasing order.
    pub fn members(self) -> impl Iterator<Item = Variable> {
        let (members, member_count) = match self {
            Self::Variable(variable) => ([variable; 2], 1),
            Self::Edge(edge) => (edge.ends(), 2),
        };
        members.into_iter().take(member_count)
    }
}

/// A variable with its gain from attaching to one scanned clique.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttachmentGain {
    /// The variable to attach.
    pub variable: Variable,
    /// The exact value of [`Decomposable::gain`].
    pub gain_nats: f64,
}

/// An engine that computes the exact gain of every attachment.
///
/// Every variable passed to these methods must be less than [`Decomposable::variables`].
pub trait Decomposable: Sync {
    /// Returns the number of variables.
    fn variables(&self) -> usize;

    /// Returns the entropy reduction, in nats, from coupling `variable` to all members of `anchor`.
    fn gain(&self, variable: Variable, anchor: Anchor) -> f64;

    /// Returns whether `variable` is non-constant. A constant variable cannot have edges.
    fn is_varying(&self, _variable: Variable) -> bool {
        true
    }

    /// Returns whether the complete graph on `triangle` has a maximum entropy model. This can be
    /// false for rank-deficient data.
    fn has_fit(&self, _triangle: [Variable; 3]) -> bool {
        true
    }

    /// Creates a scanner over the variables in `targets`.
    ///
    /// The default evaluates every gain. An override must return the same gains.
    fn create_scanner(&self, targets: &[Variable]) -> Box<dyn Scanner + '_> {
        Box::new(ExhaustiveScanner { engine: self, targets: targets.to_vec() })
    }
}

/// Batch evaluation of the attachment gains that exceed per-variable thresholds.
pub trait Scanner {
    /// Returns, for each of `anchors`, the non-member targets whose gain exceeds their threshold.
    ///
    /// `gain_thresholds` is in nats and is indexed by variable. An infinite threshold removes that
    /// target from this and all later scans.
    fn scan_anchors(
        &mut self,
        anchors: &[Anchor],
        gain_thresholds: &[f64],
    ) -> Vec<Vec<AttachmentGain>>;
}

/// A source of rows of the Pearson correlation matrix.
///
/// Cliques of more than two variables have no exact gains, so they are scored by regression.
pub trait CorrelationRows: Sync {
    /// Returns, for each variable, whether it is non-constant and so can have edges.
    fn get_varying_mask(&self) -> Vec<bool>;

    /// Fills `row` with the correlations of `variable` with every variable.
    fn fill_correlations(&self, variable: Variable, row: &mut [f32]);

    /// Returns the ridge to add to the unit variances of the predictors in a regression.
    ///
    /// The default, 1e-3, is just sufficient for single precision.
    fn ridge(&self) -> f32 {
        1e-3
    }
}

/// The reference scanner, which evaluates the gain of every target.
struct ExhaustiveScanner<'a, Engine: ?Sized> {
    engine: &'a Engine,
    targets: Vec<Variable>,
}

impl<Engine: Decomposable + ?Sized> Scanner for ExhaustiveScanner<'_, Engine> {
    fn scan_anchors(
        &mut self,
        anchors: &[Anchor],
        gain_thresholds: &[f64],
    ) -> Vec<Vec<AttachmentGain>> {
        self.targets.retain(|&target| gain_thresholds[target] < f64::INFINITY);
        let scan_anchor = |&anchor: &Anchor| {
            self.targets
                .iter()
                .filter(|&&target| anchor.members().all(|member| member != target))
                .map(|&variable| AttachmentGain {
                    variable,
                    gain_nats: self.engine.gain(variable, anchor),
                })
                .filter(|attachment| attachment.gain_nats > gain_thresholds[attachment.variable])
                .collect()
        };
        anchors.iter().map(scan_anchor).collect()
    }
}
