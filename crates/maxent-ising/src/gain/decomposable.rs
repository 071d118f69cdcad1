//! The implementation of [`Decomposable`], through which tree and GSP searches score edges.

use maxent_core::{Anchor, Decomposable, Scanner, Variable};

use crate::gain::clique_table::CliqueTable;
use crate::gain::scanner::ScreenedScanner;
use crate::statistics::moments::Moments;

impl Decomposable for Moments<'_> {
    fn variables(&self) -> usize {
        self.variable_count()
    }

    fn gain(&self, variable: Variable, anchor: Anchor) -> f64 {
        let clique = CliqueTable::new(self, anchor);
        let first_count = self.data.count_pair(variable, clique.first);
        let second_count = clique.second.map_or(0, |second| self.data.count_pair(variable, second));
        clique.compute_gain(&self.statistics, variable, [first_count, second_count])
    }

    fn is_varying(&self, variable: Variable) -> bool {
        self.marginals()[variable].active_count > 0
    }

    fn create_scanner(&self, targets: &[Variable]) -> Box<dyn Scanner + '_> {
        Box::new(ScreenedScanner::new(self, targets))
    }
}
