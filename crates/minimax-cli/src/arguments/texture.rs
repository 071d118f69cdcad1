//! The arguments of `minimax texture`.

use std::path::PathBuf;

use clap::Args;
use minimax_entropy::{Search, TextureOptions};

use super::parsers::create_enum_parser;
use super::shared::OutputArguments;

/// The paths of `minimax texture`, and the flags of [`TextureOptions`].
#[derive(Debug, Args)]
pub struct TextureArguments {
    /// A PNG or JPEG image; - reads standard input
    #[arg(value_name = "IMAGE")]
    pub image_path: PathBuf,
    #[command(flatten)]
    pub output: OutputArguments,
    /// The number of filters to select
    #[arg(long, value_name = "M", default_value_t = TextureOptions::default().filters)]
    filters: usize,
    /// The number of grey levels to quantise the image to
    #[arg(long, value_name = "L", default_value_t = TextureOptions::default().levels)]
    levels: usize,
    /// The side length of the image written at each step
    #[arg(long, value_name = "PIXELS", default_value_t = TextureOptions::default().size)]
    size: usize,
    /// The search strategy; random is a baseline [default: greedy]
    #[arg(long, value_parser = create_enum_parser::<Search>(&["greedy", "random"]))]
    search: Option<Search>,
}

impl TextureArguments {
    /// Converts the arguments into options with `seed`.
    pub fn to_options(&self, seed: u64) -> TextureOptions {
        TextureOptions {
            filters: self.filters,
            levels: self.levels,
            size: self.size,
            search: self.search.unwrap_or_default(),
            seed,
        }
    }
}
