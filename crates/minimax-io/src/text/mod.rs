//! Reads delimited text, parsing blocks of lines in parallel.

pub(crate) mod blocks;
pub(crate) mod decimal_separator;
pub(crate) mod encoding;
mod fast_path;
mod head;
mod header;
mod layout;
mod parsed_rows;
mod parser;
pub(crate) mod records;
pub(crate) mod token;

use std::io::Read;

use self::blocks::BlockReader;
use self::layout::TableLayout;
use self::parsed_rows::ParsedRows;
use self::parser::TableParser;
use self::records::MIN_HEAD_ROWS;
use crate::buffer::ElementBuffer;
use crate::categories::CategoryRegistry;
use crate::error::kind::ReadErrorKind;
use crate::options::Axis;
use crate::raw_array::{RawArray, VariableNames};
use crate::request::ReadRequest;

/// Reads a table from UTF-8 text. If the variables are columns, only selected ones are parsed.
pub(crate) fn read_array(
    reader: impl Read,
    request: ReadRequest,
) -> Result<RawArray, ReadErrorKind> {
    let mut blocks = BlockReader::new(reader);
    let first_block = blocks.read_block(MIN_HEAD_ROWS)?;
    let layout = TableLayout::detect(&first_block, request)?;
    let mut parser = TableParser::new(&layout, request)?;
    if let Some(categories) = request.categories
        && !parser.variables_in_rows
    {
        parser.detect_categorical_columns(&first_block, categories);
    }

    let mut rows = ParsedRows::default();
    let parse = |text: &[u8], first_line| parser.parse_block(text, first_line);
    let merge = |mut block: ParsedRows| {
        if let Some(categories) = request.categories
            && !block.categories.is_empty()
        {
            remap_category_codes(&mut block, &parser.names, categories);
        }
        Ok(rows.append(block)?)
    };
    blocks.parse_blocks(first_block, layout.data_offset, parse, merge)?;
    rows.separators.validate(layout.separator)?;

    let shape = vec![rows.line_numbers.len(), parser.columns.len()];
    let mut array = RawArray::from_dense(rows.values, shape, false);
    array.line_numbers = rows.line_numbers;
    array.warnings.extend(layout.warning.clone());
    if parser.variables_in_rows {
        if layout.label_column.is_some() {
            let names = rows.labels;
            array.variable_names = Some(VariableNames {
                names,
                axis: Axis::Rows,
                is_explicit: true,
                is_selected: false,
            });
        }
        if let Some(header) = &layout.header {
            array.column_headers.clone_from(header);
            if request.expected.keeps_row_names {
                array.row_names = parser.names;
            }
        }
    } else {
        array.variable_names = Some(VariableNames {
            names: parser.names,
            axis: Axis::Columns,
            is_explicit: layout.header.is_some(),
            is_selected: true,
        });
        array.sample_labels = rows.labels;
        array.row_names = rows.row_names;
    }
    Ok(array)
}

/// Replaces the block-local category codes in `block`, whose columns are `names`, by global codes.
fn remap_category_codes(block: &mut ParsedRows, names: &[String], categories: &CategoryRegistry) {
    let mut values = std::mem::take(&mut block.values).into_reals();
    for (column, block_categories) in block.categories.iter().enumerate() {
        if block_categories.names.is_empty() {
            continue;
        }
        let global_codes = categories.merge_categories(&names[column], block_categories);
        for code in values.iter_mut().skip(column).step_by(names.len()) {
            if !code.is_nan() {
                *code = global_codes[*code as usize];
            }
        }
    }
    block.values = ElementBuffer::from_values(&values, f64::from);
}
