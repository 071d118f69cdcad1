//! The document model: a report is a list of sections, and a section is a list of blocks.

use crate::drawing::Drawing;
use crate::table::Table;

/// The content of one HTML page.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The page title and top-level heading.
    pub title: String,
    /// The sections, in page order.
    pub sections: Vec<Section>,
}

impl Report {
    /// Returns the text of every [`Block::Warning`], in page order.
    pub fn collect_warnings(&self) -> Vec<String> {
        self.iter_blocks()
            .filter_map(|block| match block {
                Block::Warning(text) => Some(text.clone()),
                _ => None,
            })
            .collect()
    }

    /// Iterates over the blocks of all sections, in page order.
    pub(crate) fn iter_blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }
}

/// A part of a page, with a heading and a link in the navigation bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// The HTML `id`, which links use as their fragment.
    pub id: &'static str,
    /// The heading.
    pub title: String,
    /// The content, in page order.
    pub blocks: Vec<Block>,
}

impl Section {
    /// Creates a section with the HTML `id`, the heading `title` and the content `blocks`.
    ///
    /// A figure whose chart has no visible points is replaced by a [`Block::Omitted`].
    pub fn new(id: &'static str, title: &str, blocks: Vec<Block>) -> Self {
        Self { id, title: title.into(), blocks: blocks.into_iter().map(omit_empty_chart).collect() }
    }
}

/// Replaces a figure whose chart has no visible points by the reason for its omission.
fn omit_empty_chart(block: Block) -> Block {
    if let Block::Figure(Figure { title, drawing: Drawing::Chart(chart), .. }) = &block
        && chart.is_empty()
    {
        return Block::Omitted(format!(
            "“{title}”, because there are too few variables or samples to plot."
        ));
    }
    block
}

/// One element of a [`Section`].
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// A paragraph.
    Text(String),
    /// A highlighted paragraph, prefixed with "Warning:".
    Warning(String),
    /// The reason that a check or figure does not apply, prefixed with "Omitted:".
    Omitted(String),
    /// A table.
    Table(Table),
    /// A figure. Consecutive charts are laid out side by side if the page is wide enough.
    Figure(Figure),
}

/// A drawing with a title and a caption.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// The stem of the SVG, PNG and CSV file names. It must be unique within a report.
    pub name: String,
    /// The title, without a final full stop.
    pub title: String,
    /// The text after the title, which explains how to interpret the drawing.
    pub caption: String,
    /// The graphical content.
    pub drawing: Drawing,
}

impl Figure {
    /// Creates a figure. Each parameter sets the field of the same name.
    pub fn new(name: &str, title: &str, caption: &str, drawing: impl Into<Drawing>) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            caption: caption.into(),
            drawing: drawing.into(),
        }
    }
}
