//! Writes a small table of votes, and reads it back as binary data.

#![expect(clippy::print_stdout, reason = "an example prints")]

use minimax_io::maxent_core::Values;
use minimax_io::{Expected, ReadOptions, read_dataset};

const VOTES: &str = "\
case;Ada;Bo;Cy
first;yes;no;no
second;no;no;yes
third;yes;yes;no
fourth;yes;no;yes
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::temp_dir().join(format!("minimax-votes-{}.csv", std::process::id()));
    std::fs::write(&path, VOTES)?;
    // The separator, the header and the column of row names are detected from the content.
    let data = read_dataset(&path, &ReadOptions::default(), Expected::default());
    std::fs::remove_file(&path)?;
    let data = data?;

    let Values::Binary(votes, _) = data.values() else {
        return Err("yes and no should be read as binary data".into());
    };
    let yes_counts: Vec<usize> =
        (0..votes.variables()).map(|voter| votes.count_active([voter])).collect();
    for (name, yes_count) in data.names().iter().zip(&yes_counts) {
        println!("{name} voted yes in {yes_count} of {} cases", votes.samples());
    }
    assert_eq!(data.names(), ["Ada", "Bo", "Cy"]);
    assert_eq!(votes.samples(), 4);
    assert_eq!(yes_counts, [3, 1, 2]);
    Ok(())
}
