//! Renders a page with one figure of two panels: a line chart and an image.

#![expect(clippy::print_stdout, reason = "the example prints its results")]

use minimax_report::{
    Block, Chart, Colour, Figure, Mark, Pictures, Plate, RenderError, Report, Section, Shading,
};

/// Returns the entropy in bits of a Bernoulli variable that is 1 with the given `probability`.
fn compute_entropy_bits(probability: f64) -> f64 {
    -probability * probability.log2() - (1.0 - probability) * (1.0 - probability).log2()
}

fn main() -> Result<(), RenderError> {
    let points = (1..100)
        .map(|percent| f64::from(percent) / 100.0)
        .map(|probability| [probability, compute_entropy_bits(probability)])
        .collect();
    let chart = Chart::new("probability", "entropy (bits)").with(
        "Bernoulli variable",
        Mark::Line,
        Colour::Blue,
        points,
    );
    let pixel_rows = vec![vec![0.0, 1.0], vec![1.0, 0.0]];
    let image = Pictures { shading: Shading::Grey, panels: vec![("x XOR y".into(), pixel_rows)] };
    let plate = Plate::default()
        .headed("Binary variables", "Closed forms")
        .with("a", "entropy", chart)
        .with("b", "truth table", image);

    let caption = "The entropy is maximal at a probability of 0.5.";
    let figure = Figure::new("binary", "Binary variables", caption, plate);
    let sections = vec![Section::new("binary", "Binary variables", vec![Block::Figure(figure)])];
    // A real program would pass a CSV writer.
    let page = Report { title: "Example report".into(), sections }
        .render(&|table| format!("{} rows", table.rows.len()).into())?;
    for (file_name, bytes) in &page.files {
        println!("{file_name}: {} bytes", bytes.len());
    }
    assert!(page.html.contains("entropy (bits)"));
    assert!(page.html.contains("(b) truth table"));
    assert_eq!(page.files[2].1, b"103 rows");
    Ok(())
}
