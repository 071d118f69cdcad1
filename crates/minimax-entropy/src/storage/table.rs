//! Typed tables, which are saved as CSV and handed to language bindings as columns.

use std::borrow::Cow;
use std::io::{self, Write};

use minimax_io::write::{Cell, CsvWriter, escape_formula};

/// The values of one column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnValues<'a> {
    /// Counts or indices.
    Counts(Vec<usize>),
    /// Finite numbers. `None` is an unknown value, and is saved as an empty cell.
    Numbers(Vec<Option<f64>>),
    /// Booleans, saved as `true` and `false`.
    Flags(Vec<bool>),
    /// Names or labels, which stay text in a spreadsheet.
    Texts(Vec<Cow<'a, str>>),
}

/// A named column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct TableColumn<'a> {
    /// The header.
    pub name: String,
    /// One value for each row.
    pub values: ColumnValues<'a>,
}

/// Named columns of equal length. Text may be borrowed from the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table<'a> {
    columns: Vec<TableColumn<'a>>,
}

impl ColumnValues<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Counts(counts) => counts.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Flags(flags) => flags.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    fn get_cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Counts(counts) => Cell::Count(counts[row]),
            Self::Numbers(numbers) => Cell::Number(numbers[row]),
            Self::Flags(flags) => Cell::Text(if flags[row] { "true" } else { "false" }),
            Self::Texts(texts) => Cell::Text(&texts[row]),
        }
    }

    /// Parses the `cells` of a saved column as the narrowest type that holds them all.
    fn from_cells(cells: Vec<String>, is_text: bool) -> Self {
        let parse_number =
            |cell: &String| if cell.is_empty() { Ok(None) } else { cell.parse().map(Some) };
        if !is_text {
            if let Ok(counts) = cells.iter().map(|cell| cell.parse()).collect() {
                return Self::Counts(counts);
            }
            if let Ok(numbers) = cells.iter().map(parse_number).collect() {
                return Self::Numbers(numbers);
            }
            if let Ok(flags) = cells.iter().map(|cell| cell.parse()).collect() {
                return Self::Flags(flags);
            }
        }
        Self::Texts(cells.into_iter().map(|cell| unescape_formula(cell).into()).collect())
    }
}

/// Inverts [`escape_formula`].
fn unescape_formula(cell: String) -> String {
    match cell.strip_prefix('\'') {
        Some(text) if escape_formula(text) == cell => text.into(),
        _ => cell,
    }
}

impl<'a> Table<'a> {
    /// Appends a column.
    #[must_use]
    pub fn with_column(mut self, name: impl Into<String>, values: ColumnValues<'a>) -> Self {
        self.columns.push(TableColumn { name: name.into(), values });
        self
    }

    /// Appends a column of counts or indices.
    #[must_use]
    pub fn with_counts(
        self,
        name: impl Into<String>,
        counts: impl IntoIterator<Item = usize>,
    ) -> Self {
        self.with_column(name, ColumnValues::Counts(counts.into_iter().collect()))
    }

    /// Appends a column of numbers, each an `f64` or an `Option<f64>`.
    #[must_use]
    pub fn with_numbers(
        self,
        name: impl Into<String>,
        numbers: impl IntoIterator<Item = impl Into<Option<f64>>>,
    ) -> Self {
        self.with_column(name, ColumnValues::Numbers(numbers.into_iter().map(Into::into).collect()))
    }

    /// Appends a column of text.
    #[must_use]
    pub fn with_texts(
        self,
        name: impl Into<String>,
        texts: impl IntoIterator<Item = impl Into<Cow<'a, str>>>,
    ) -> Self {
        self.with_column(name, ColumnValues::Texts(texts.into_iter().map(Into::into).collect()))
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[TableColumn<'a>] {
        &self.columns
    }

    /// Returns the values of the column `name`, if there is one.
    pub fn get_column(&self, name: &str) -> Option<&ColumnValues<'a>> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
    }

    /// The number of rows: the length of the shortest column.
    pub fn row_count(&self) -> usize {
        self.columns.iter().map(|column| column.values.len()).min().unwrap_or(0)
    }

    /// Writes the table as CSV, with numbers at round-trip precision.
    ///
    /// # Errors
    ///
    /// Fails if a number is not finite, or if `writer` fails.
    pub fn write_csv(&self, writer: &mut dyn Write) -> io::Result<()> {
        let header: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
        let mut csv_writer = CsvWriter::new(writer, &header)?;
        for row in 0..self.row_count() {
            csv_writer.write_row(self.columns.iter().map(|column| column.values.get_cell(row)))?;
        }
        csv_writer.finish()
    }

    /// Parses the output of [`Self::write_csv`]. The columns named in `text_columns` stay text.
    pub(crate) fn from_csv(bytes: &[u8], text_columns: &[&str]) -> Result<Self, csv::Error> {
        let mut reader = csv::Reader::from_reader(bytes);
        let header = reader.headers()?.clone();
        let mut cells_by_column = vec![Vec::new(); header.len()];
        for record in reader.records() {
            for (cells, cell) in cells_by_column.iter_mut().zip(&record?) {
                cells.push(cell.to_owned());
            }
        }
        let columns = header.iter().zip(cells_by_column).map(|(name, cells)| TableColumn {
            name: unescape_formula(name.into()),
            values: ColumnValues::from_cells(cells, text_columns.contains(&name)),
        });
        Ok(Self { columns: columns.collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_table() -> Table<'static> {
        Table::default()
            .with_counts("index", [0, 1, 2])
            .with_texts("name", ["007", "=1+1", "'quoted"])
            .with_numbers("value", [Some(1.0), None, Some(0.1 + 0.2)])
            .with_column("flag", ColumnValues::Flags(vec![true, false, true]))
    }

    fn to_csv(table: &Table) -> Vec<u8> {
        let mut bytes = Vec::new();
        table.write_csv(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn write_csv_escapes_formulas() {
        let expected = "index,name,value,flag\n0,007,1.0,true\n1,'=1+1,,false\n\
                        2,'quoted,0.30000000000000004,true\n";
        assert_eq!(String::from_utf8(to_csv(&create_table())).unwrap(), expected);
    }

    #[test]
    fn from_csv_inverts_write_csv() {
        let table = create_table();
        assert_eq!(Table::from_csv(&to_csv(&table), &["name"]).unwrap(), table);
    }

    #[test]
    fn write_csv_rejects_nan() {
        let table = Table::default().with_numbers("value", [f64::NAN]);
        assert!(table.write_csv(&mut Vec::new()).is_err());
    }
}
