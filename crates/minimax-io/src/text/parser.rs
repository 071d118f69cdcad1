//! Parses a block of a text table into numbers and labels.

use csv::ByteRecord;

use super::layout::TableLayout;
use super::parsed_rows::ParsedRows;
use super::records::{Record, RecordReader};
use super::{fast_path, token};
use crate::buffer::ElementBuffer;
use crate::categories::{CategoryRegistry, Interner};
use crate::column_names::is_spike_header;
use crate::error::kind::ReadErrorKind;
use crate::error::location::CellLocation;
use crate::options::Axis;
use crate::raw_array::make_index_names;
use crate::request::ReadRequest;

/// Parses the selected cells of each line.
pub(super) struct TableParser<'a> {
    layout: &'a TableLayout,
    pub variables_in_rows: bool,
    /// The cell to store as each row's label, which is a variable name or a state label.
    label_column: Option<usize>,
    /// The cell to store as each row's name.
    row_name_column: Option<usize>,
    /// The cell that holds each row's group. It takes priority over `label_column`.
    group_column: Option<usize>,
    /// The cells to parse.
    pub columns: Vec<usize>,
    /// The name of each of `columns`.
    pub names: Vec<String>,
    /// Whether each of `columns` is categorical.
    is_categorical: Vec<bool>,
}

impl<'a> TableParser<'a> {
    /// Selects the columns that `request` asks for. All are numeric initially.
    pub fn new(layout: &'a TableLayout, request: ReadRequest) -> Result<Self, ReadErrorKind> {
        let variables_in_rows = request.options.variables == Some(Axis::Rows);
        let first_value_column = layout.value_columns.start;
        let header = layout.header.as_deref().unwrap_or_default();
        let mut names = make_index_names(layout.value_columns.len());
        for (name, header_name) in names.iter_mut().zip(header.iter().skip(first_value_column)) {
            if !header_name.is_empty() {
                name.clone_from(header_name);
            }
        }
        let mut selected: Vec<usize>;
        let mut group_column = None;
        if variables_in_rows {
            // The columns are samples, but `drop` can name a column of annotations.
            selected = (0..names.len())
                .filter(|&index| {
                    layout.header.is_none() || !request.options.drop.contains(&names[index])
                })
                .collect();
        } else {
            if is_spike_header(&names)
                && request.options.columns.is_empty()
                && !request.expected.rows_are_states
                && !request.allows_text()
            {
                return Err(ReadErrorKind::UnbinnedSpikes);
            }
            request.override_names(&mut names)?;
            let label_names = header.get(..first_value_column).unwrap_or_default();
            selected = request.select_variables(&names, label_names)?;
            let mut cell_names = label_names.to_vec();
            cell_names.resize(first_value_column, String::new());
            cell_names.extend_from_slice(&names);
            group_column = request.find_group_column(&cell_names)?;
            selected.retain(|index| Some(first_value_column + index) != group_column);
        }
        if selected.is_empty() {
            return Err(ReadErrorKind::NoTable);
        }
        let keeps_labels = variables_in_rows || request.expected.rows_are_states;
        let keeps_row_names = !variables_in_rows && request.expected.keeps_row_names;
        Ok(Self {
            layout,
            variables_in_rows,
            label_column: if keeps_labels { layout.label_column } else { None },
            row_name_column: if keeps_row_names { layout.label_column } else { None },
            group_column,
            columns: selected.iter().map(|index| first_value_column + index).collect(),
            names: selected.iter().map(|&index| names[index].clone()).collect(),
            is_categorical: vec![false; selected.len()],
        })
    }

    /// Registers the selected columns in `categories`, with types inferred from `first_block`.
    pub fn detect_categorical_columns(
        &mut self,
        first_block: &[u8],
        categories: &CategoryRegistry,
    ) {
        let separator = self.layout.separator;
        let head: Vec<Record> =
            RecordReader::new(&first_block[self.layout.data_offset..], separator)
                .take_head()
                .filter(|record| !record.is_comment())
                .collect();
        for (index, &column) in self.columns.iter().enumerate() {
            let cells = head.iter().filter_map(|record| record.cells.get(column));
            self.is_categorical[index] = categories.register_column(
                &self.names[index],
                cells,
                separator.allows_decimal_comma(),
            );
        }
    }

    /// Parses a block of lines that starts at line number `first_line`.
    pub fn parse_block(&self, text: &[u8], first_line: usize) -> Result<ParsedRows, ReadErrorKind> {
        let needs_text = self.is_categorical.contains(&true)
            || self.group_column.is_some()
            || self.label_column.is_some()
            || self.row_name_column.is_some();
        if !needs_text
            && let Some(rows) = fast_path::parse_block(text, first_line, self.layout, &self.columns)
        {
            return Ok(rows);
        }
        self.parse_general_block(text, first_line)
    }

    /// The reference implementation of [`Self::parse_block`], which handles every input.
    fn parse_general_block(
        &self,
        text: &[u8],
        first_line: usize,
    ) -> Result<ParsedRows, ReadErrorKind> {
        let layout = self.layout;
        let column_count = layout.value_columns.end;
        let allows_decimal_comma = layout.separator.allows_decimal_comma();
        let starts_with_text =
            layout.label_column == Some(0) || (self.columns[0] == 0 && self.is_categorical[0]);
        let mut records = RecordReader::new(text, layout.separator);
        let mut record = Record::default();
        let mut numbers = Vec::new();
        let mut rows = ParsedRows::default();
        if self.is_categorical.contains(&true) {
            rows.categories.resize(self.columns.len(), Interner::default());
        }
        while records.read_record(&mut record) {
            let line = first_line + record.line_index;
            let cells = &record.cells;
            let is_complete = record.has_column_count(column_count);
            // A label or a category can start with a comment character.
            if record.is_comment()
                && !(is_complete && starts_with_text && record.count_used_cells() > 1)
            {
                continue;
            }
            if !is_complete {
                return Err(ReadErrorKind::RaggedRow {
                    line,
                    cell_count: cells.len(),
                    column_count,
                });
            }
            if !cells.iter().take(layout.margin_width).all(token::is_blank) {
                return Err(ReadErrorKind::ValueInMargin { line });
            }
            for (index, &column) in self.columns.iter().enumerate() {
                let cell = &cells[column];
                if self.is_categorical[index] {
                    numbers.push(rows.categories[index].encode_category(cell));
                    continue;
                }
                let Some(number) = token::parse_value(cell, allows_decimal_comma) else {
                    return Err(self.make_non_numeric_error(cells, line, index));
                };
                if allows_decimal_comma && !number.is_nan() {
                    rows.separators.record_number(cell, line);
                }
                numbers.push(number);
            }
            rows.line_numbers.push(line);
            if let Some(column) = self.row_name_column {
                rows.row_names.push(token::parse_name(&cells[column]));
            }
            if let Some(column) = self.group_column.or(self.label_column) {
                let label = token::parse_name(&cells[column]);
                if self.group_column.is_some() && token::is_missing_category(label.as_bytes()) {
                    return Err(ReadErrorKind::MissingGroup {
                        location: CellLocation::TextLine { line },
                    });
                }
                rows.labels.push(label);
            }
        }
        Ok(ParsedRows { values: ElementBuffer::from_values(&numbers, f64::from), ..rows })
    }

    /// Returns the error for text in the selected column `index` of the row `cells` on `line`.
    fn make_non_numeric_error(
        &self,
        cells: &ByteRecord,
        line: usize,
        index: usize,
    ) -> ReadErrorKind {
        let column = self.names[index].clone();
        // With variables in rows, text next to numbers is in a column of annotations, which should
        // be excluded. Otherwise the row's variable should be.
        let is_annotation = self.layout.header.is_some()
            && self.columns.iter().any(|&column| token::is_formatted_number(&cells[column]));
        let variable = if self.variables_in_rows && !is_annotation {
            self.label_column.map(|column| token::parse_name(&cells[column]))
        } else {
            Some(column.clone())
        };
        let text = token::parse_name(&cells[self.columns[index]]);
        ReadErrorKind::NonNumericCell {
            location: CellLocation::TextCell { line, column },
            text,
            variable,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::options::{Expected, ReadOptions};

    /// A label, three cells and a terminator. Repeated alternatives make valid rows more frequent.
    const ROW_PATTERN: &str = "(7|7|7|\"x\"|\"x,0\"|#|\")\
        (,([01]|[01]|[01]|[01]|-2\\.5|1\\.0|1e3|nan|| 1|1x)){3}\
        (\n|\n|\n|\r\n|\r|,\n|)";

    /// Formats `rows` for a comparison in which NaN equals NaN.
    fn format_rows(rows: ParsedRows) -> String {
        format!("{:?} {:?}", rows.values.into_reals(), rows.line_numbers)
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn fast_path_matches_general_parser(
            rows in prop::collection::vec(ROW_PATTERN, 1..3),
            separator in "[,;\t ]",
            drops_column: bool,
        ) {
            let drop = vec!["b".into(); usize::from(drops_column)];
            let options = ReadOptions { drop, ..ReadOptions::default() };
            let request = ReadRequest::new(&options, Expected::default());
            let head = "id,a,b,c\nx,0,1,0\ny,1,1,0\n".replace(',', &separator);
            let layout = TableLayout::detect(head.as_bytes(), request).unwrap();
            let parser = TableParser::new(&layout, request).unwrap();
            let text = rows.concat().replace(',', &separator).into_bytes();
            if let Some(actual) = fast_path::parse_block(&text, 1, &layout, &parser.columns) {
                let expected = parser.parse_general_block(&text, 1).unwrap();
                prop_assert_eq!(format_rows(actual), format_rows(expected));
            }
        }
    }
}
