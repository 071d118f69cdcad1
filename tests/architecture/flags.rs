//! Finds command-line flags in source text.

/// The command's short flags. Any other `-x` is assumed to be a negation.
const SHORT_FLAGS: [&str; 3] = ["-n", "-o", "-q"];

/// Returns the flags in `line`: every `--name`, and the short flags in a comment or a string.
pub fn find_flags(line: &str) -> Vec<&str> {
    let is_separator = |character: char| !character.is_alphanumeric() && !"-_".contains(character);
    // In code, `-n` is a negation.
    let text_start = line.find(['"', '#']).into_iter().chain(line.find("//")).min();
    let (code, text) = line.split_at(text_start.unwrap_or(line.len()));
    let code_flags = code.split(is_separator).filter(|word| is_long_flag(word));
    let text_flags =
        text.split(is_separator).filter(|word| is_long_flag(word) || SHORT_FLAGS.contains(word));
    code_flags.chain(text_flags).collect()
}

fn is_long_flag(word: &str) -> bool {
    word.strip_prefix("--")
        .is_some_and(|name| name.starts_with(|initial: char| initial.is_ascii_lowercase()))
}

#[test]
fn flags_are_detected() {
    assert_eq!(find_flags(r#"Err("--time-limit is 0; set -n")"#), ["--time-limit", "-n"]);
    assert_eq!(find_flags("/// See `--graph` and `-o`."), ["--graph", "-o"]);
    assert_eq!(find_flags("    a docstring line with --edges=3"), ["--edges"]);
}

#[test]
fn other_dashes_are_not_flags() {
    for line in ["let offset = -n;", "//! |---|---|", "// <!-- held-out -->", "    ----------"] {
        assert!(find_flags(line).is_empty(), "{line}");
    }
}
