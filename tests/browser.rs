//! The report as a browser parses it. `MINIMAX_BROWSER` must name a Chromium executable.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::fixtures::fit_special_names;

const FIGURE_COUNT: usize = 10;
const BROWSER_FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--dump-dom",
];

/// The serialised DOM of a report on variables whose names contain markup.
static DOM: LazyLock<String> = LazyLock::new(|| {
    let browser = env::var_os("MINIMAX_BROWSER").expect("MINIMAX_BROWSER must name a Chromium");
    let directory = fit_special_names();
    directory.run_json("report out data.csv -o page.html");
    let page_path = directory.get_path("page.html");
    let mut command = Command::new(browser);
    command.args(BROWSER_FLAGS);
    // Chromium cannot start its sandbox as root.
    if page_path.metadata().unwrap().uid() == 0 {
        command.arg("--no-sandbox");
    }
    command.arg(format!("--user-data-dir={}", directory.get_path("profile").display()));
    let output = command.arg(format!("file://{}", page_path.display())).output().unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    assert!(
        dom.contains("<h1>A Gaussian model of 6 variables</h1>"),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    dom
});

#[test]
#[ignore = "needs MINIMAX_BROWSER"]
fn page_has_every_section() {
    for section_id in ["summary", "curve", "null", "correlations", "network", "bootstrap"] {
        assert_contains(&DOM, &format!("<section id=\"{section_id}\">"));
    }
}

#[test]
#[ignore = "needs MINIMAX_BROWSER"]
fn page_has_every_figure() {
    for markup in [
        "<figure",
        "<svg",
        "</svg>",
        ".svg\" href=\"data:",
        ".png\" href=\"data:",
        ".csv\" href=\"data:",
    ] {
        assert_eq!(DOM.matches(markup).count(), FIGURE_COUNT, "{markup}");
    }
    assert_contains(&DOM, ">entropy (bits a sample)</text>");
}

#[test]
#[ignore = "needs MINIMAX_BROWSER"]
fn names_are_not_parsed_as_markup() {
    assert_contains(&DOM, ">&lt;b&gt;x&lt;/b&gt;</text>");
    assert_not_contains(&DOM, "<b>");
    assert_not_contains(&DOM, "<script");
}

#[test]
#[ignore = "needs MINIMAX_BROWSER"]
fn page_has_no_external_references() {
    assert_not_contains(&DOM, "src=");
    for link in DOM.split("href=\"").skip(1) {
        assert!(link.starts_with('#') || link.starts_with("data:"), "{link:.100}");
    }
}
