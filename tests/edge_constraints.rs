//! Searches with `--require` and `--forbid`.

use crate::support::assertions::assert_close;
use crate::support::directory::TestDirectory;
use crate::support::gaussian_data::sample_planted_gaussian;

/// The edges 0–20 and 20–39, which are in neither planted network.
const REQUIRED_EDGES: &str = "source,target\nn0,n20\nn39,n20\n";
/// The options of each kind of tree and GSP search.
const CHORDAL_SEARCHES: [&str; 5] = [
    "--graph tree --edges 20",
    "--graph tree",
    "--graph gsp --edges all",
    "--graph gsp --edges 30 --search refine",
    "--graph gsp",
];

fn create_gaussian_data() -> TestDirectory {
    let directory = TestDirectory::with_real_csv(sample_planted_gaussian(40, 500));
    directory.write_file("require.csv", REQUIRED_EDGES);
    directory
}

fn create_binary_data() -> TestDirectory {
    let directory = TestDirectory::with_population(40, 1500);
    directory.write_file("require.csv", REQUIRED_EDGES);
    directory
}

/// Forbids the first three edges of the unconstrained search `options`, and asserts that the
/// constrained search obeys both lists and reports the information of its network.
fn assert_constraints_hold(directory: &TestDirectory, options: &str) {
    directory.run_json(&format!("fit data.csv {options} -o out"));
    let forbidden = &directory.read_edges("out")[..3];
    let rows: String =
        forbidden.iter().map(|[first, second]| format!("{first},{second}\n")).collect();
    directory.write_file("forbid.csv", format!("i,j\n{rows}"));

    let arguments =
        format!("fit data.csv {options} --require require.csv --forbid forbid.csv -o out");
    let information_bits = directory.run_for_number(&arguments, "information_bits");
    let edges = directory.read_edges("out");
    assert!(edges.contains(&[0, 20]) && edges.contains(&[20, 39]), "{options}");
    assert!(!forbidden.iter().any(|edge| edges.contains(edge)), "{options}");
    let refit_bits =
        directory.run_for_number("fit data.csv --edge-list out/edges.csv", "information_bits");
    assert_close(information_bits, refit_bits, 1e-9);
}

#[test]
fn ising_chordal_searches_obey_constraints() {
    let directory = create_binary_data();
    for options in CHORDAL_SEARCHES {
        assert_constraints_hold(&directory, options);
    }
}

#[test]
fn gaussian_chordal_searches_obey_constraints() {
    let directory = create_gaussian_data();
    for options in CHORDAL_SEARCHES {
        assert_constraints_hold(&directory, options);
    }
}

#[test]
fn gaussian_free_searches_obey_constraints() {
    let directory = create_gaussian_data();
    for options in ["", "--edges 50 --search refine", "--edges 30 --search random"] {
        assert_constraints_hold(&directory, options);
    }
}

#[test]
fn tree_rejects_required_cycle() {
    let directory = create_binary_data();
    directory.write_file("cycle.csv", "i,j\n0,1\n1,2\n0,2\n");
    directory.assert_usage_error(
        "fit data.csv --graph tree --require cycle.csv",
        "all 3 edges of --require",
    );
}

#[test]
fn size_below_required_count_is_rejected() {
    create_gaussian_data().assert_usage_error(
        "fit data.csv --edges 1 --require require.csv",
        "--edges is 1, but must be at least 2, the number of required edges",
    );
}

#[test]
fn required_forbidden_edge_is_rejected() {
    create_gaussian_data().assert_usage_error(
        "fit data.csv --require require.csv --forbid require.csv",
        "`n0` and `n20`",
    );
}
