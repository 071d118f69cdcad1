//! Reads a table with one row per spike: its unit, its time, and optionally its trial.

use std::io::Read;

use super::options::SpikeOptions;
use super::table_layout::SpikeTableLayout;
use super::trains::{Spike, SpikeTrains};
use crate::categories::Interner;
use crate::error::kind::ReadErrorKind;
use crate::error::line::LineError;
use crate::text::blocks::BlockReader;
use crate::text::decimal_separator::DecimalSeparatorTracker;
use crate::text::records::{MIN_HEAD_ROWS, Record, RecordReader};
use crate::text::token;
use crate::warning::ReadWarning;

/// An identifier that is written as a float is an exact integer only below this magnitude.
const MAX_FLOAT_IDENTIFIER: f64 = 1e15;

/// One row, with codes from the interners of its block.
struct SpikeRow {
    unit_code: usize,
    spike: Spike,
}

/// The rows of one block of lines.
#[derive(Default)]
struct ParsedSpikes {
    rows: Vec<SpikeRow>,
    units: Interner,
    trials: Interner,
    separators: DecimalSeparatorTracker,
}

/// The times of the first and last spikes of a trial.
#[derive(Clone, Copy)]
struct TimeSpan {
    start: f64,
    end: f64,
}

/// Reads one spike train per unit from UTF-8 text, with the units in natural order.
pub(super) fn read_spikes(
    reader: impl Read,
    options: &SpikeOptions,
) -> Result<SpikeTrains, ReadErrorKind> {
    let mut blocks = BlockReader::new(reader);
    let first_block = blocks.read_block(MIN_HEAD_ROWS)?;
    let layout = SpikeTableLayout::detect(&first_block, options)?;
    let mut units = Interner::default();
    let mut trials = Interner::default();
    let mut separators = DecimalSeparatorTracker::default();
    let mut trains = Vec::<Vec<Spike>>::new();
    let parse = |text: &[u8], first_line| parse_block(text, first_line, &layout);
    let merge = |block: ParsedSpikes| {
        let unit_codes = merge_identifiers(&mut units, &block.units);
        let trial_codes = merge_identifiers(&mut trials, &block.trials);
        trains.resize(units.names.len(), Vec::new());
        for SpikeRow { unit_code, spike } in block.rows {
            let trial_index = trial_codes.get(spike.trial_index).copied().unwrap_or(0);
            trains[unit_codes[unit_code]].push(Spike { trial_index, ..spike });
        }
        separators.merge(block.separators);
        Ok(())
    };
    blocks.parse_blocks(first_block, layout.data_offset, parse, merge)?;
    separators.validate(layout.separator)?;

    let mut spikes = SpikeTrains::default();
    let trial_count = trials.names.len();
    // Overlapping trials have separate time bases. Disjoint trials share one, as trial 0.
    let mut trial_indices = vec![0; trial_count.max(1)];
    if has_overlapping_trials(&trains, trial_count) {
        for (rank, trial_code) in sort_naturally(&trials.names).into_iter().enumerate() {
            trial_indices[trial_code] = rank;
        }
        spikes.warnings.push(ReadWarning::OverlappingTrials { trial_count }.into());
    }
    for spike in trains.iter_mut().flatten() {
        spike.trial_index = trial_indices[spike.trial_index];
    }
    for unit_code in sort_naturally(&units.names) {
        spikes.unit_names.push(std::mem::take(&mut units.names[unit_code]));
        spikes.trains.push(std::mem::take(&mut trains[unit_code]));
    }
    Ok(spikes)
}

/// Parses a block of lines that starts at line number `first_line`.
fn parse_block(
    text: &[u8],
    first_line: usize,
    layout: &SpikeTableLayout,
) -> Result<ParsedSpikes, ReadErrorKind> {
    let allows_decimal_comma = layout.separator.allows_decimal_comma();
    let column_count = layout.column_count;
    let mut records = RecordReader::new(text, layout.separator);
    let mut record = Record::default();
    let mut parsed = ParsedSpikes::default();
    while records.read_record(&mut record) {
        if record.is_comment() {
            continue;
        }
        let line = first_line + record.line_index;
        let cells = &record.cells;
        if !record.has_column_count(column_count) {
            return Err(ReadErrorKind::RaggedRow { line, cell_count: cells.len(), column_count });
        }
        let time_cell = &cells[layout.time_column];
        let Some(time) =
            token::parse_value(time_cell, allows_decimal_comma).filter(|time| time.is_finite())
        else {
            let cause = LineError::InvalidTime { text: token::parse_name(time_cell) };
            return Err(ReadErrorKind::InvalidLine { line, cause });
        };
        if allows_decimal_comma {
            parsed.separators.record_number(time_cell, line);
        }
        let unit_cell = &cells[layout.unit_column];
        let known_unit_count = parsed.units.names.len();
        let unit_code = parsed.units.intern(unit_cell.trim_ascii());
        let is_new_unit = unit_code == known_unit_count;
        if is_new_unit && token::parse_value(unit_cell, false).is_some_and(f64::is_nan) {
            let cause = LineError::InvalidUnit { text: token::parse_name(unit_cell) };
            return Err(ReadErrorKind::InvalidLine { line, cause });
        }
        let trial_index = layout
            .trial_column
            .map_or(0, |column| parsed.trials.intern(cells[column].trim_ascii()));
        let spike = Spike { time_seconds: time / layout.sample_rate, trial_index };
        parsed.rows.push(SpikeRow { unit_code, spike });
    }
    Ok(parsed)
}

/// Adds the identifiers of one block to `identifiers`. Returns the global code of each.
fn merge_identifiers(identifiers: &mut Interner, block_identifiers: &Interner) -> Vec<usize> {
    let names = block_identifiers.names.iter();
    names.map(|name| identifiers.intern(normalize_identifier(name).as_bytes())).collect()
}

/// Rewrites an integer in float notation, such as `3.0` or `3.00e+00`, as `3`.
fn normalize_identifier(name: &str) -> String {
    let is_float_notation =
        (name.contains([',', '.']) && name.ends_with('0')) || name.contains("e+");
    if is_float_notation
        && let Ok(number) = name.replace(',', ".").parse::<f64>()
        && number.fract() == 0.0
        && number.abs() < MAX_FLOAT_IDENTIFIER
    {
        return number.to_string();
    }
    name.into()
}

/// Returns the indices of `names` in natural order, in which `n2` precedes `n10`.
fn sort_naturally(names: &[String]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..names.len()).collect();
    indices.sort_by_cached_key(|&index| {
        let name = &names[index];
        (name.trim_end_matches(|character: char| character.is_ascii_digit()), name.len(), name)
    });
    indices
}

/// Returns whether the time spans of any two of the `trial_count` trials overlap.
fn has_overlapping_trials(trains: &[Vec<Spike>], trial_count: usize) -> bool {
    let mut spans =
        vec![TimeSpan { start: f64::INFINITY, end: f64::NEG_INFINITY }; trial_count.max(1)];
    for spike in trains.iter().flatten() {
        let span = &mut spans[spike.trial_index];
        span.start = span.start.min(spike.time_seconds);
        span.end = span.end.max(spike.time_seconds);
    }
    spans.sort_by(|left, right| left.start.total_cmp(&right.start));
    spans.array_windows().any(|[earlier, later]| later.start < earlier.end)
}
