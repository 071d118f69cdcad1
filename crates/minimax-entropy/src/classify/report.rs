//! The report of a classifier: its features, its entropy curve, and its performance on a table.

use maxent_conditional::Term;
use maxent_core::diagnostic::format::format_count;
use maxent_core::{Frame, bits_from_nats};
use minimax_report::{Block, Chart, Colour, Figure, Mark, Report, Section, Table, Value};

use super::curve::{ClassifierPoint, compute_class_entropy_nats};
use super::model::ClassifierModel;
use super::prediction::{Evaluation, RowPrediction};
use super::summary::ClassScore;
use crate::diagnostics::{Error, Syntax};
use crate::job::ModelReport;

/// The maximum number of features or classes in a table.
const MAX_TABLE_ROW_COUNT: usize = 2000;
/// A curve with more points than this has a logarithmic size axis.
const MAX_LINEAR_POINT_COUNT: usize = 40;
/// The number of probability bins in the calibration plot.
const CALIBRATION_BIN_COUNT: usize = 10;
/// The minimum number of samples in a plotted bin.
const MIN_BIN_SAMPLE_COUNT: usize = 5;

/// The sums over the samples in one bin of predicted probability.
#[derive(Clone, Copy, Default)]
struct CalibrationBin {
    sample_count: usize,
    probability_sum: f64,
    event_count: usize,
}

/// The confusion counts of one class.
#[derive(Clone, Copy, Default)]
struct ConfusionCounts {
    actual_count: usize,
    predicted_count: usize,
    correct_count: usize,
}

/// A feature with the class whose score it increases most.
struct FeatureEffect<'a> {
    factors: &'a [u32],
    class: usize,
    multiplier: f64,
}

impl ClassifierModel {
    /// Creates a report of the model's features and curve, with its accuracy and calibration on
    /// `data`. Options in its warnings are spelled in `syntax`.
    ///
    /// # Errors
    ///
    /// See [`Self::score`].
    pub fn create_report(&self, data: &Frame, syntax: &dyn Syntax) -> Result<ModelReport, Error> {
        let Evaluation { score, predictions } = self.evaluate_rows(data)?;
        let mut overview = vec![self.describe_model(), describe_score(&score)];
        for warning in &score.warnings {
            overview.push(Block::Warning(format!("{}.", warning.message.render(syntax))));
        }
        let checks = vec![
            Block::Figure(self.plot_calibration(&predictions)),
            Block::Table(self.tabulate_classes(&predictions)),
        ];
        let sections = vec![
            Section::new("summary", "Summary", overview),
            Section::new("curve", "Entropy and size", vec![self.plot_curve()]),
            Section::new("checks", "On this data", checks),
            Section::new("features", "Features", self.tabulate_features()),
        ];
        let report = Report { title: format!("A classifier of {}", self.target), sections };
        Ok(ModelReport { report, warnings: score.warnings })
    }

    fn compute_class_entropy_bits(&self) -> f64 {
        bits_from_nats(compute_class_entropy_nats(&self.class_counts))
    }

    fn find_selected_point(&self) -> Option<&ClassifierPoint> {
        self.curve.iter().find(|point| point.feature_count == self.classifier.features.len())
    }

    fn describe_model(&self) -> Block {
        let class_count = self.classifier.classes.len();
        let features = format_count(self.classifier.features.len(), "feature");
        // Summed as floats, because the counts in a model file could overflow.
        let sample_count: f64 = self.class_counts.iter().map(|&count| count as f64).sum();
        let entropy = Value::Number(self.compute_class_entropy_bits());
        let mut text = format!(
            "The model distinguishes {class_count} classes with {features}, and was fitted to {sample_count} samples. The marginal entropy of the class is {entropy} bits."
        );
        if let Some(point) = self.find_selected_point() {
            let information = Value::Number(point.information_bits);
            text += &format!(" The features explain {information} bits of it in sample");
            if let Some(bits) = point.held_out_information_bits.map(Value::Number) {
                text += &format!(
                    ", and {bits} bits on held-out rows with the selection repeated without them"
                );
            }
            text.push('.');
        }
        Block::Text(text)
    }

    fn plot_curve(&self) -> Block {
        if self.curve.len() < 2 {
            return Block::Omitted("there was no feature search, so there is no curve.".into());
        }
        let class_entropy_bits = self.compute_class_entropy_bits();
        let to_training_point =
            |point: &ClassifierPoint| [point.feature_count as f64, point.description_length_bits];
        let to_held_out_point = |point: &ClassifierPoint| {
            Some([
                point.feature_count as f64,
                class_entropy_bits - point.held_out_information_bits?,
            ])
        };
        let training = self.curve.iter().map(to_training_point).collect();
        let held_out = self.curve.iter().filter_map(to_held_out_point).collect();
        let selected = self.find_selected_point().map(to_training_point).into_iter().collect();
        let selected_label = format!("chosen size, {}", self.classifier.features.len());
        let chart = Chart::new("features (number)", "description length (bits a sample)")
            .with_log_x(self.curve.len() > MAX_LINEAR_POINT_COUNT)
            .with("in sample", Mark::Line, Colour::Blue, training)
            .with("held out", Mark::Dashed, Colour::Orange, held_out)
            .with(&selected_label, Mark::Diamonds, Colour::Black, selected);
        let caption = "Lower is better. The description length is the mean of −log P(class), which without a ridge is the model's conditional entropy.";
        Block::Figure(Figure::new(
            "entropy-curve",
            "Description length of the class",
            caption,
            chart,
        ))
    }

    /// Plots the observed frequency of an event against its predicted probability. The event is
    /// the second of two classes, or otherwise the predicted class.
    fn plot_calibration(&self, predictions: &[RowPrediction]) -> Figure {
        let is_binary = self.classifier.classes.len() == 2;
        let mut bins = [CalibrationBin::default(); CALIBRATION_BIN_COUNT];
        for prediction in predictions {
            let mut event_class = prediction.predicted.class;
            let mut probability = prediction.predicted.log_probability.exp();
            if is_binary && event_class == 0 {
                event_class = 1;
                probability = 1.0 - probability;
            }
            let index = (probability * CALIBRATION_BIN_COUNT as f64) as usize;
            let bin = &mut bins[index.min(CALIBRATION_BIN_COUNT - 1)];
            bin.sample_count += 1;
            bin.probability_sum += probability;
            bin.event_count += usize::from(prediction.has_actual_class(event_class));
        }
        let points = bins
            .iter()
            .filter(|bin| bin.sample_count >= MIN_BIN_SAMPLE_COUNT)
            .map(|bin| {
                let sample_count = bin.sample_count as f64;
                [bin.probability_sum / sample_count, bin.event_count as f64 / sample_count]
            })
            .collect();
        let chart = Chart::new("predicted (probability)", "observed (fraction of samples)")
            .with("bins", Mark::Points, Colour::Blue, points)
            .with_diagonal();
        let event = if is_binary {
            format!("the class “{}”", self.classifier.classes[1])
        } else {
            "the most probable class".into()
        };
        let caption = format!(
            "Samples are binned by the predicted probability of {event}; bins with fewer than {MIN_BIN_SAMPLE_COUNT} are omitted. Calibrated probabilities lie on the diagonal."
        );
        Figure::new("calibration", "Calibration", &caption, chart)
    }

    fn tabulate_classes(&self, predictions: &[RowPrediction]) -> Table {
        let classes = &self.classifier.classes;
        let mut counts_by_class = vec![ConfusionCounts::default(); classes.len()];
        for prediction in predictions {
            if let Some(actual) = prediction.actual {
                counts_by_class[actual.class].actual_count += 1;
            }
            let counts = &mut counts_by_class[prediction.predicted.class];
            counts.predicted_count += 1;
            counts.correct_count += usize::from(prediction.is_correct());
        }
        let create_row = |(class, counts): (&String, ConfusionCounts)| {
            vec![
                Value::Text(class.clone()),
                Value::Count(counts.actual_count),
                Value::Number(counts.correct_count as f64 / counts.actual_count as f64),
                Value::Number(counts.correct_count as f64 / counts.predicted_count as f64),
            ]
        };
        let rows = classes.iter().zip(counts_by_class).take(MAX_TABLE_ROW_COUNT).map(create_row);
        Table::new("By class", &["class", "samples", "recall", "precision"], rows)
    }

    fn tabulate_features(&self) -> Vec<Block> {
        let mut effects: Vec<_> = self.classifier.iter_terms().map(FeatureEffect::from).collect();
        let title = if self.gains_bits.is_empty() {
            effects.sort_by(|left, right| right.multiplier.total_cmp(&left.multiplier));
            "The features, by decreasing multiplier"
        } else {
            "The features, in selection order"
        };
        let rows = effects.iter().take(MAX_TABLE_ROW_COUNT).enumerate().map(|(index, effect)| {
            vec![
                Value::Count(index + 1),
                Value::Text(self.classifier.format_feature_name(effect.factors)),
                Value::Text(self.classifier.classes[effect.class].clone()),
                Value::Number(effect.multiplier),
                Value::Number(self.gains_bits.get(index).copied().unwrap_or(f64::NAN)),
            ]
        });
        let mut text = String::from(
            "Each unit of a feature adds its multiplier to the score of the class that it favours, in nats.",
        );
        if effects.len() > MAX_TABLE_ROW_COUNT {
            text +=
                &format!(" The first {MAX_TABLE_ROW_COUNT} are listed, and features.csv has all.");
        }
        let header = ["", "feature", "favours", "multiplier", "gain (bits)"];
        vec![Block::Text(text), Block::Table(Table::new(title, &header, rows))]
    }
}

impl<'a> From<Term<'a>> for FeatureEffect<'a> {
    fn from(Term { factors, multipliers }: Term<'a>) -> Self {
        if let &[multiplier] = multipliers {
            let class = usize::from(multiplier > 0.0);
            return Self { factors, class, multiplier: multiplier.abs() };
        }
        let mut effect = Self { factors, class: 0, multiplier: 0.0 };
        for (class, &multiplier) in multipliers.iter().enumerate() {
            if multiplier > effect.multiplier {
                effect = Self { factors, class, multiplier };
            }
        }
        effect
    }
}

fn describe_score(score: &ClassScore) -> Block {
    let samples = format_count(score.sample_count, "sample");
    let mut text =
        format!("On the {samples} of this data its accuracy is {:.1}%", 100.0 * score.accuracy);
    if let Some(bits) = score.description_length_bits.map(Value::Number) {
        text += &format!(", and its description length is {bits} bits a sample");
    }
    Block::Text(text + ". On training data these metrics are optimistic.")
}
