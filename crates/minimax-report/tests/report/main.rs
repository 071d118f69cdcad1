//! Tests of the rendered pages and figure files, through the public API.

mod degenerate_data;
mod escaping;
mod figures;
mod page;
mod support;
