//! Chooses between binary and real values, and reports the first invalid element.

use maxent_core::Coding;

use super::variable_matrix::{CodedValues, MatchedElement, VariableMatrix};
use crate::error::kind::ReadErrorKind;
use crate::error::location::CellLocation;
use crate::options::Axis;
use crate::request::ReadRequest;

/// The context that is needed to report an element's location in its input.
pub(super) struct ElementLocator<'a> {
    pub variable_axis: Axis,
    /// The names of the selected variables.
    pub names: &'a [String],
    /// The line number of each row of a text table. Empty for other formats.
    pub line_numbers: &'a [usize],
}

impl ElementLocator<'_> {
    fn locate_element(&self, element: MatchedElement, matrix: &VariableMatrix) -> CellLocation {
        let name = self.names[element.variable].clone();
        let sample = element.sample;
        if self.line_numbers.is_empty() {
            return CellLocation::ArrayElement { variable: name, sample };
        }
        match self.variable_axis {
            Axis::Columns => {
                CellLocation::TextCell { line: self.line_numbers[sample], column: name }
            }
            Axis::Rows => {
                let line = self.line_numbers[matrix.selected_variables[element.variable]];
                CellLocation::TextRowValue { line, variable: name, sample }
            }
        }
    }
}

/// Returns binary values if `matrix` has at most two values or `request` binarizes it, and real
/// values otherwise. Fails if a value is not finite.
pub(super) fn encode_values(
    matrix: VariableMatrix,
    request: ReadRequest,
    locator: &ElementLocator,
) -> Result<CodedValues, ReadErrorKind> {
    if let Some(element) = matrix.find_element(|value| !value.is_finite()) {
        let location = locator.locate_element(element, &matrix);
        return Err(if element.value.is_nan() {
            ReadErrorKind::MissingValue { location }
        } else {
            ReadErrorKind::InfiniteValue { location }
        });
    }
    if matrix.sample_count() == 0 {
        return Err(ReadErrorKind::NoCompleteSamples);
    }
    if let Some(standard_deviations) = request.options.binarize {
        return Ok(matrix.binarize(standard_deviations));
    }
    let find_other_value =
        |levels: [f64; 2]| matrix.find_element(|value| (value != levels[0]) & (value != levels[1]));
    let mut levels = matrix.estimate_modes();
    if levels[0] == levels[1]
        && let Some(element) = find_other_value(levels)
    {
        levels[1] = element.value + 0.0;
    }
    let Some(element) = find_other_value(levels) else {
        let coding = Coding { silent: levels[0].min(levels[1]), active: levels[0].max(levels[1]) };
        return Ok(matrix.into_binary(coding).into());
    };
    if let Some(standard_deviations) = request.expected.fallback_binarize {
        Ok(matrix.binarize(standard_deviations))
    } else if request.expected.requires_binary {
        Err(ReadErrorKind::NotBinary {
            location: locator.locate_element(element, &matrix),
            value: element.value,
            variable: locator.names[element.variable].clone(),
        })
    } else {
        Ok(matrix.into_real()?.into())
    }
}
