//! Per-sample annotations: groups, names, labels and recording boundaries.

use std::ops::Range;

use super::shape::ShapeError;

/// Annotations of the samples (rows) of a data set or frame.
///
/// Each list except `segments` is empty or has one entry per sample. Construct a value with
/// `..SampleMetadata::default()`, so that it still compiles when a field is added.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SampleMetadata {
    /// The subject or trial of each sample. For an embedding, the label column.
    pub groups: Vec<String>,
    /// The name of each sample.
    pub row_names: Vec<String>,
    /// The label of each row of a table of states.
    pub state_labels: Vec<String>,
    /// The sample ranges that are each contiguous in time, such as the files of a joined
    /// recording. They are non-empty and consecutive, and cover all samples. An empty list means
    /// one segment.
    pub segments: Vec<Range<usize>>,
}

/// One segment of a row selection.
pub(crate) struct SelectedSegment {
    /// The index of the original segment that contains these rows.
    pub source_index: usize,
    /// The row indices after the selection.
    pub rows: Range<usize>,
}

impl SampleMetadata {
    /// Returns whether the samples are assigned to groups.
    pub fn has_groups(&self) -> bool {
        !self.groups.is_empty()
    }

    /// Checks that the metadata describes `sample_count` samples.
    ///
    /// # Errors
    ///
    /// Returns [`ShapeError::MetadataLength`] if a non-empty list has a different length, and
    /// [`ShapeError::InvalidSegments`] if `segments` does not partition `0..sample_count`.
    pub fn validate(&self, sample_count: usize) -> Result<(), ShapeError> {
        // The exhaustive pattern makes the compiler require a check for each new field.
        let Self { groups, row_names, state_labels, segments } = self;
        check_entry_count("groups", groups, sample_count)?;
        check_entry_count("row_names", row_names, sample_count)?;
        check_entry_count("state_labels", state_labels, sample_count)?;
        check_segments(segments, sample_count)
    }

    /// Returns the metadata of the samples in `ranges`, concatenated in that order.
    ///
    /// A segment of the result ends at each original segment boundary, and wherever a range does
    /// not start at the end of the previous one.
    ///
    /// # Panics
    ///
    /// Panics if a range is out of bounds for a non-empty per-sample list.
    #[must_use]
    pub fn select_rows(&self, ranges: &[Range<usize>]) -> Self {
        let mut segments: Vec<Range<usize>> =
            self.select_segments(ranges).into_iter().map(|segment| segment.rows).collect();
        if segments.len() == 1 {
            segments.clear();
        }
        Self {
            groups: select_entries(&self.groups, ranges),
            row_names: select_entries(&self.row_names, ranges),
            state_labels: select_entries(&self.state_labels, ranges),
            segments,
        }
    }

    /// Splits the concatenation of `ranges` into maximal runs that are contiguous within one
    /// original segment.
    pub(crate) fn select_segments(&self, ranges: &[Range<usize>]) -> Vec<SelectedSegment> {
        let mut selected: Vec<SelectedSegment> = Vec::new();
        let mut row_count = 0;
        let mut previous_end = 0;
        for range in ranges {
            let mut start = range.start;
            while start < range.end {
                let source_index = self.segments.partition_point(|segment| segment.end <= start);
                let end = match self.segments.get(source_index) {
                    Some(segment) if segment.end > start => segment.end.min(range.end),
                    _ => range.end,
                };
                let rows = row_count..row_count + (end - start);
                row_count = rows.end;
                match selected.last_mut() {
                    Some(last) if last.source_index == source_index && start == previous_end => {
                        last.rows.end = rows.end;
                    }
                    _ => selected.push(SelectedSegment { source_index, rows }),
                }
                previous_end = end;
                start = end;
            }
        }
        selected
    }
}

fn check_entry_count<Entry>(
    field: &'static str,
    entries: &[Entry],
    sample_count: usize,
) -> Result<(), ShapeError> {
    if entries.is_empty() || entries.len() == sample_count {
        Ok(())
    } else {
        Err(ShapeError::MetadataLength { field, entry_count: entries.len(), sample_count })
    }
}

fn check_segments(segments: &[Range<usize>], sample_count: usize) -> Result<(), ShapeError> {
    let is_valid = segments.first().is_none_or(|first| first.start == 0)
        && segments.last().is_none_or(|last| last.end == sample_count)
        && segments.iter().all(|segment| !segment.is_empty())
        && segments.array_windows().all(|[previous, next]| previous.end == next.start);
    if is_valid {
        Ok(())
    } else {
        Err(ShapeError::InvalidSegments { segments: segments.to_vec(), sample_count })
    }
}

/// Concatenates the `ranges` of a per-sample list. An empty list stays empty.
fn select_entries<Entry: Clone>(entries: &[Entry], ranges: &[Range<usize>]) -> Vec<Entry> {
    if entries.is_empty() {
        return Vec::new();
    }
    ranges.iter().flat_map(|range| &entries[range.clone()]).cloned().collect()
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    fn make_labels(letters: &str) -> Vec<String> {
        letters.chars().map(String::from).collect()
    }

    fn make_segmented(segments: &[Range<usize>]) -> SampleMetadata {
        SampleMetadata { segments: segments.to_vec(), ..SampleMetadata::default() }
    }

    #[test]
    fn validate_accepts_empty_lists() {
        assert_eq!(SampleMetadata::default().validate(5), Ok(()));
    }

    #[test]
    fn validate_rejects_wrong_list_length() {
        let metadata = SampleMetadata { row_names: make_labels("ab"), ..SampleMetadata::default() };
        assert_eq!(metadata.validate(2), Ok(()));
        assert_eq!(
            metadata.validate(3),
            Err(ShapeError::MetadataLength { field: "row_names", entry_count: 2, sample_count: 3 })
        );
    }

    #[test]
    fn validate_requires_partition() {
        assert_eq!(make_segmented(&[0..2, 2..5]).validate(5), Ok(()));
        for segments in [[1..2, 2..5], [0..2, 3..5], [0..3, 2..5], [0..2, 2..4], [0..0, 0..5]] {
            assert_matches!(
                make_segmented(&segments).validate(5),
                Err(ShapeError::InvalidSegments { .. })
            );
        }
    }

    #[test]
    fn select_rows_concatenates_entries() {
        let metadata = SampleMetadata { groups: make_labels("abcde"), ..SampleMetadata::default() };
        let selected = metadata.select_rows(&[3..5, 0..1]);
        assert!(selected.has_groups());
        assert_eq!(selected.groups, make_labels("dea"));
        assert!(selected.row_names.is_empty());
    }

    #[test]
    fn select_rows_splits_segments_at_discontinuities() {
        let selected = make_segmented(&[0..4, 4..10]).select_rows(&[2..6, 8..10]);
        assert_eq!(selected.segments, [0..2, 2..4, 4..6]);
        assert_eq!(selected.validate(6), Ok(()));
    }

    #[test]
    fn select_rows_merges_adjacent_ranges() {
        let selected = SampleMetadata::default().select_rows(&[1..3, 7..7, 3..6]);
        assert_eq!(selected, SampleMetadata::default());
    }
}
