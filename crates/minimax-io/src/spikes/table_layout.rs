//! Detects the unit, time and trial columns of a spike table from its first lines.

use super::options::SpikeOptions;
use crate::column_names::{TIME_KEYWORDS, TRIAL_KEYWORDS, UNIT_KEYWORDS, find_column, split_words};
use crate::error::kind::ReadErrorKind;
use crate::error::spike::SpikeError;
use crate::raw_array::make_index_names;
use crate::text::records::{Record, RecordReader, Separator};
use crate::text::token;

// The words in the name of a time column that give its unit.
const MILLISECOND_WORDS: [&str; 3] = ["ms", "msec", "millisecond"];
const MICROSECOND_WORDS: [&str; 5] = ["us", "µs", "μs", "usec", "microsecond"];
const OTHER_UNIT_WORDS: [&str; 7] = ["sample", "frame", "tick", "index", "min", "minute", "ns"];

/// The structure of a spike table.
pub(super) struct SpikeTableLayout {
    pub separator: Separator,
    pub column_count: usize,
    pub unit_column: usize,
    pub time_column: usize,
    pub trial_column: Option<usize>,
    /// The number of the table's time units per second.
    pub sample_rate: f64,
    /// The byte offset of the first row after the header.
    pub data_offset: usize,
}

impl SpikeTableLayout {
    /// Detects the layout of the table that `text` starts.
    pub fn detect(text: &[u8], options: &SpikeOptions) -> Result<Self, ReadErrorKind> {
        let separator = Separator::detect(text);
        let head: Vec<Record> = RecordReader::new(text, separator).take_head().collect();
        let parse_number = |cell: &[u8]| {
            token::parse_value(cell, separator.allows_decimal_comma())
                .filter(|value| !value.is_nan())
        };
        let column_count =
            head.iter().rfind(|record| !record.is_comment()).map_or(0, |record| record.cells.len());
        let is_spike_row = |record: &Record| {
            !record.is_comment()
                && record.cells.len() == column_count
                && record.count_used_cells() > 1
                && record.cells.iter().any(|cell| parse_number(cell).is_some())
        };
        let mut first_row = head.iter().position(is_spike_row).ok_or(SpikeError::NoSpikeRows)?;
        let mut names = make_index_names(column_count);
        for row in (0..first_row).rev() {
            if let Some(header) = parse_header(&head[row], column_count) {
                names = header;
                first_row = row + 1;
                break;
            }
        }

        let is_fractional = |column: usize| {
            head[first_row..]
                .iter()
                .filter_map(|record| parse_number(record.cells.get(column)?))
                .any(|value| value.fract() != 0.0)
        };
        // In a table of two columns, identifying one identifies both.
        let get_other_column = |column: usize| (column_count == 2).then(|| 1 - column);
        let find_fractional_column = || {
            let column = (0..column_count).find(|&column| is_fractional(column))?;
            (!is_fractional(get_other_column(column)?)).then_some(column)
        };
        let unit_column = find_named_column(&names, options.unit_column.as_deref())?;
        let time_column = find_named_column(&names, options.time_column.as_deref())?
            .or_else(|| find_column(&names, &TIME_KEYWORDS, unit_column.as_slice()))
            .or_else(|| get_other_column(unit_column?))
            .or_else(find_fractional_column);
        let unit_column = unit_column
            .or_else(|| find_column(&names, &UNIT_KEYWORDS, time_column.as_slice()))
            .or_else(|| get_other_column(time_column?));
        let Some((unit_column, time_column)) =
            unit_column.zip(time_column).filter(|(unit, time)| unit != time)
        else {
            return Err(SpikeError::AmbiguousColumns { column_names: names }.into());
        };
        let sample_rate = match options.sample_rate {
            Some(sample_rate) => sample_rate,
            None => infer_sample_rate(&names[time_column])?,
        };
        let trial_column = find_column(&names, &TRIAL_KEYWORDS, &[unit_column, time_column])
            .filter(|&column| !is_fractional(column));
        let data_offset = head[first_row].offset;
        Ok(Self {
            separator,
            column_count,
            unit_column,
            time_column,
            trial_column,
            sample_rate,
            data_offset,
        })
    }
}

/// Returns the `column_count` names in `record`, or `None` if it cannot be the header.
fn parse_header(record: &Record, column_count: usize) -> Option<Vec<String>> {
    let mut names: Vec<String> = record
        .parse_names()
        .iter()
        .map(|name| name.trim_start_matches(['#', '%', ' ']).into())
        .collect();
    if names.len() > column_count && names[0].is_empty() {
        names.remove(0);
    } else if names.len() + 1 == column_count {
        // R omits the name of the row name column.
        names.insert(0, String::new());
    }
    let text_count =
        names.iter().filter(|name| token::parse_value(name.as_bytes(), false).is_none()).count();
    (names.len() == column_count && text_count > 1).then_some(names)
}

/// Returns the index of the column that an option names, or `None` if the option is not set.
fn find_named_column(
    names: &[String],
    requested_name: Option<&str>,
) -> Result<Option<usize>, ReadErrorKind> {
    let Some(requested_name) = requested_name else { return Ok(None) };
    match names.iter().position(|name| name == requested_name) {
        Some(column) => Ok(Some(column)),
        None => Err(ReadErrorKind::from_unknown_variable(requested_name, names)),
    }
}

/// Returns the number of time units per second that `column_name` implies. The default is 1.
fn infer_sample_rate(column_name: &str) -> Result<f64, SpikeError> {
    let words = split_words(column_name);
    let has_word =
        |unit_words: &[&str]| words.iter().any(|word| unit_words.contains(&word.as_str()));
    if has_word(&MILLISECOND_WORDS) {
        Ok(1e3)
    } else if has_word(&MICROSECOND_WORDS) {
        Ok(1e6)
    } else if has_word(&OTHER_UNIT_WORDS) {
        Err(SpikeError::UnknownTimeUnit { column: column_name.into() })
    } else {
        Ok(1.0)
    }
}
