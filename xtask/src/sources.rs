//! The data sets of the paper's figures: the public ones, or synthetic substitutes.

use std::path::PathBuf;

use minimax_entropy::io::{
    Axis, Expected, GreyImage, ReadOptions, read_dataset, read_image, read_matrix,
};
use minimax_entropy::{Dataset, Population};

use crate::error::Result;
use crate::synthetic::{generate_brain_correlations, generate_digits, generate_fur_image};

/// The prefix of the description of synthetic data.
pub const SYNTHETIC_PREFIX: &str = "SIMULATED DATA";

/// The source of every data set. A loader fails if its real file is missing or invalid.
pub struct DataSources {
    /// The directory of real data sets. Without one, the data is synthetic.
    pub data_directory: Option<PathBuf>,
    /// Whether synthetic data sets are small.
    pub is_quick: bool,
}

/// A data set with its provenance.
pub struct LoadedData<Data> {
    /// The data.
    pub data: Data,
    /// One line that says what the data is.
    pub description: String,
}

impl<Data> LoadedData<Data> {
    fn from_real(data: Data, description: &str) -> Self {
        Self { data, description: description.into() }
    }

    fn from_synthetic(data: Data, description: &str) -> Self {
        Self { data, description: format!("{SYNTHETIC_PREFIX}, not the paper's: {description}") }
    }
}

impl DataSources {
    fn select_size(&self, quick_size: usize, full_size: usize) -> usize {
        if self.is_quick { quick_size } else { full_size }
    }

    /// Loads a correlation matrix of brain regions.
    pub fn load_brain_correlations(&self) -> Result<LoadedData<Dataset>> {
        let Some(directory) = &self.data_directory else {
            let region_count = self.select_size(28, 100);
            let data = generate_brain_correlations(region_count)?;
            return Ok(LoadedData::from_synthetic(data, &format!("{region_count} regions")));
        };
        Ok(LoadedData::from_real(
            read_matrix(directory.join("continuous/hcp100.csv"), &ReadOptions::default())?,
            "Human Connectome Project: mean correlations of 100 regions (Vos de Wael et al. 2020)",
        ))
    }

    /// Loads a binary recording of neurons.
    pub fn load_neurons(&self) -> Result<LoadedData<Dataset>> {
        const SEED: u64 = 4;
        let Some(directory) = &self.data_directory else {
            let neuron_count = self.select_size(300, 10_000);
            let frame_count = self.select_size(2000, 5000);
            let data = Population::random(neuron_count, SEED)?.record(frame_count, SEED)?;
            let description = format!("{neuron_count} neurons, {frame_count} frames");
            return Ok(LoadedData::from_synthetic(data, &description));
        };
        let path = directory.join("binary/visual_cortex.mat");
        let options = ReadOptions { variables: Some(Axis::Rows), ..ReadOptions::default() };
        Ok(LoadedData::from_real(
            read_dataset(path, &options, Expected::default())?,
            "Mouse visual cortex: one recording (Stringer et al. 2019)",
        ))
    }

    /// Loads an image of fur.
    pub fn load_fur_image(&self) -> Result<LoadedData<GreyImage>> {
        let Some(directory) = &self.data_directory else {
            let image = generate_fur_image(self.select_size(48, 96));
            return Ok(LoadedData::from_synthetic(image, "blurred noise"));
        };
        Ok(LoadedData::from_real(
            read_image(&directory.join("textures/texture_catfur_80.png"))?,
            "A cat's fur (Stéfan van der Walt, from scikit-image)",
        ))
    }

    /// Loads images of sixes and nines, with their labels as groups.
    pub fn load_digits(&self) -> Result<LoadedData<Dataset>> {
        let Some(directory) = &self.data_directory else {
            let image_count = self.select_size(100, 1000);
            let data = generate_digits(image_count)?;
            return Ok(LoadedData::from_synthetic(
                data,
                &format!("{image_count} generated digits"),
            ));
        };
        let options = ReadOptions { groups: Some("label".into()), ..ReadOptions::default() };
        Ok(LoadedData::from_real(
            read_dataset(directory.join("counts/mnist_6_9.csv"), &options, Expected::default())?,
            "MNIST: handwritten sixes and nines (LeCun et al. 1998)",
        ))
    }
}
