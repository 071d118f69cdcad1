//! Checks that the commas in a table's numbers are decimal separators, and not thousands
//! separators.

use super::records::Separator;
use crate::error::kind::ReadErrorKind;

/// The number of digits between thousands separators.
const DIGIT_GROUP_LENGTH: usize = 3;

/// Records the first lines that have a number with a comma, and with a decimal point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DecimalSeparatorTracker {
    point_line: Option<usize>,
    comma_line: Option<usize>,
    /// Whether some comma cannot be a thousands separator.
    has_decimal_comma: bool,
}

impl DecimalSeparatorTracker {
    /// Records the separator in the numeric `cell` on `line`.
    #[inline]
    pub fn record_number(&mut self, cell: &[u8], line: usize) {
        let Some(index) = cell.iter().position(|byte| matches!(byte, b'.' | b',')) else { return };
        if cell[index] == b'.' {
            self.record_point(line);
            return;
        }
        let mut leading_digits = cell[..index].iter().filter(|byte| byte.is_ascii_digit());
        let can_separate_thousands = leading_digits.next().is_some_and(|&digit| digit != b'0')
            && leading_digits.count() < DIGIT_GROUP_LENGTH
            && cell[index + 1..].trim_ascii().len() == DIGIT_GROUP_LENGTH;
        self.has_decimal_comma |= !can_separate_thousands;
        self.comma_line.get_or_insert(line);
    }

    /// Records that a number on `line` has a decimal point.
    #[inline]
    pub fn record_point(&mut self, line: usize) {
        self.point_line.get_or_insert(line);
    }

    /// Adds the records of `later`, which covers subsequent lines.
    pub fn merge(&mut self, later: Self) {
        self.point_line = self.point_line.or(later.point_line);
        self.comma_line = self.comma_line.or(later.comma_line);
        self.has_decimal_comma |= later.has_decimal_comma;
    }

    /// Rejects ambiguous commas. A semicolon as the cell `separator` implies decimal commas.
    pub fn validate(self, separator: Separator) -> Result<(), ReadErrorKind> {
        let Some(comma_line) = self.comma_line else { return Ok(()) };
        if let Some(point_line) = self.point_line {
            Err(ReadErrorKind::MixedDecimalSeparators { comma_line, point_line })
        } else if !self.has_decimal_comma && separator != Separator::Byte(b';') {
            Err(ReadErrorKind::AmbiguousComma { line: comma_line })
        } else {
            Ok(())
        }
    }
}
