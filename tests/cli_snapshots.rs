//! Snapshots of the command's help and summaries, and tests of its shell completions.

use std::process::Command;

use image::GrayImage;
use maxent_core::create_rng;
use rand::RngExt;

use crate::support::assertions::assert_contains;
use crate::support::directory::TestDirectory;

/// Numbers of a smaller magnitude are rounding errors, and are shown as 0.
const ZERO_TOLERANCE: f64 = 1e-6;

/// Runs the command, which must succeed, and returns its stdout followed by its stderr.
fn capture_output(directory: &TestDirectory, arguments: &str) -> String {
    // The help is wrapped to the width of the terminal, if there is one.
    let output = directory.create_command(arguments).env("COLUMNS", "100").output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Returns the command line followed by its output, as a terminal shows them.
fn capture_transcript(directory: &TestDirectory, arguments: &str) -> String {
    format!("$ minimax {arguments}\n{}\n", capture_output(directory, arguments))
}

/// Rounds each non-integer of `text` to `decimal_count` decimals, because the last digits depend on
/// the processor.
fn round_numbers(text: &str, decimal_count: usize) -> String {
    let round_word = |word: &str| {
        let number = word.trim_end_matches([' ', '\n', ',', ';', '%', ')']);
        match number.parse::<f64>() {
            Ok(value) if number.contains(['.', 'e']) && value.abs() < ZERO_TOLERANCE => {
                word.replacen(number, "0", 1)
            }
            Ok(value) if number.contains('.') => {
                word.replacen(number, &format!("{value:.decimal_count$}"), 1)
            }
            _ => word.into(),
        }
    };
    text.split_inclusive([' ', '\n']).map(round_word).collect()
}

/// Lists the subcommands that the help shows, except `help`.
fn list_subcommands(directory: &TestDirectory) -> Vec<String> {
    let help = capture_output(directory, "--help");
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<String> = lines
        .map_while(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .map(String::from)
        .collect();
    assert!(!names.is_empty(), "no subcommands in {help}");
    names
}

#[test]
fn help_pages() {
    let directory = TestDirectory::new();
    let mut transcript = capture_transcript(&directory, "--help");
    for subcommand in list_subcommands(&directory) {
        transcript += &capture_transcript(&directory, &format!("{subcommand} --help"));
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn completions_list_every_subcommand() {
    let directory = TestDirectory::new();
    let subcommands = list_subcommands(&directory);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = capture_output(&directory, &format!("completions {shell}"));
        for subcommand in &subcommands {
            assert_contains(&script, subcommand);
        }
    }
}

#[test]
fn bash_completes_option_values() {
    let directory = TestDirectory::new();
    directory.write_file("minimax.bash", capture_output(&directory, "completions bash"));
    let script = "source minimax.bash; COMP_WORDS=(minimax fit --graph t); COMP_CWORD=3; \
        _minimax minimax t --graph; echo ${COMPREPLY[@]}";
    let output =
        Command::new("bash").args(["-c", script]).current_dir(directory.root()).output().unwrap();
    assert_eq!(output.stdout, b"tree thin\n");
}

#[test]
fn network_summaries() {
    let directory = TestDirectory::with_population(20, 2000);
    let commands = [
        "fit data.csv -o out",
        "fit data.csv --graph tree --edges all",
        "score out data.csv",
        "sample out -n 5 -o five.csv",
    ];
    let summaries = commands.map(|arguments| capture_output(&directory, arguments)).join("\n");
    insta::assert_snapshot!(summaries);
}

#[test]
fn exact_job_summaries() {
    let directory = TestDirectory::with_population(8, 2000);
    for (file_name, table) in [
        ("matrix.csv", "a,b,c,d\n1,.6,.3,.2\n.6,1,.5,.1\n.3,.5,1,.4\n.2,.1,.4,1\n"),
        ("die.csv", "face,even,n\n1,0,9\n2,1,25\n3,0,10\n4,1,22\n5,0,8\n6,1,26\n"),
        ("trees.csv", "site,pine,oak,ash\nridge,40,12,3\nslope,15,22,14\nvale,4,13,25\n"),
        ("spikes.csv", "unit,time\na,0.011\nb,0.013\nb,0.052\na,0.071\n"),
    ] {
        directory.write_file(file_name, table);
    }
    let commands = [
        "fit matrix.csv --covariance --samples 500 -o gauss",
        "fit matrix.csv --covariance --edges 3 --search exact",
        "fit data.csv --graph full",
        "predict gauss -o implied.csv",
        "export gauss -o gauss.graphml",
        "solve die.csv --target face=4.5",
        "solve die.csv --counts n --features 1 --search exact -o die",
        "score die die.csv",
        "classify data.csv --target n3 --features 2 -o classifier",
        "score classifier data.csv",
        "embed trees.csv --features 1 --baseline -o woods",
        "score woods trees.csv",
        "geodesic woods ridge vale",
        "bin spikes.csv --bin 0.025 -o raster.csv",
    ];
    let transcript = commands.map(|arguments| capture_transcript(&directory, arguments)).concat();
    insta::assert_snapshot!(round_numbers(&transcript, 3));
}

#[test]
fn texture_summary() {
    let directory = TestDirectory::new();
    let mut rng = create_rng(1, 0);
    let speckles = GrayImage::from_fn(64, 64, |_, _| [255 * u8::from(rng.random_bool(0.1))].into());
    speckles.save(directory.get_path("speckles.png")).unwrap();
    let transcript =
        capture_transcript(&directory, "texture speckles.png --filters 1 --levels 2 --size 32");
    insta::assert_snapshot!(round_numbers(&transcript, 1));
}
