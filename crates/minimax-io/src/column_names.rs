//! Infers the role of a column from the words in its name.

/// The keywords of the unit column of a spike table, in order of priority.
pub(crate) const UNIT_KEYWORDS: [&str; 8] =
    ["unit", "cluster", "neuron", "cell", "sender", "channel", "electrode", "id"];

/// The keywords of the time column, in order of priority.
pub(crate) const TIME_KEYWORDS: [&str; 7] =
    ["time", "timestamp", "spiketime", "t", "second", "sample", "frame"];

/// The keywords of the trial column, in order of priority.
pub(crate) const TRIAL_KEYWORDS: [&str; 5] = ["trial", "sweep", "repeat", "epoch", "session"];

/// The number of leading unit and time keywords that are specific enough to identify a spike table.
const SPECIFIC_KEYWORD_COUNT: usize = 3;

/// Words that do not count toward the length of a name when columns are ranked.
const NEUTRAL_WORDS: [&str; 4] = ["id", "spike", "s", "ms"];

/// Words that can follow the keyword in the name of a timestamp column.
const TIME_SUFFIXES: [&str; 6] = ["s", "sec", "second", "ms", "min", "stamp"];

/// Single words that name an identifier column.
const IDENTIFIER_NAMES: [&str; 6] =
    ["sample", "subject", "participant", "patient", "geneid", "index"];

/// Splits `name` into lower-case singular words: `spikeTimes (ms)` gives `spike`, `time`, `ms`.
pub(crate) fn split_words(name: &str) -> Vec<String> {
    let mut spaced_name = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if previous.is_lowercase() && character.is_uppercase() {
            spaced_name.push(' ');
        }
        spaced_name.extend(character.to_lowercase());
        previous = character;
    }
    spaced_name
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(|word| word.strip_suffix('s').filter(|stem| stem.chars().count() > 1).unwrap_or(word))
        .map(String::from)
        .collect()
}

/// Finds the column whose name has the first of `keywords` that occurs, with the fewest other
/// words. Skips `excluded_columns`. Returns `None` if no keyword occurs, or if there is a tie.
pub(crate) fn find_column(
    names: &[String],
    keywords: &[&str],
    excluded_columns: &[usize],
) -> Option<usize> {
    for keyword in keywords {
        let is_extra = |word: &&String| word != keyword && !NEUTRAL_WORDS.contains(&word.as_str());
        let mut ranking = Vec::new();
        for (column, name) in names.iter().enumerate() {
            let words = split_words(name);
            if !excluded_columns.contains(&column) && words.iter().any(|word| word == keyword) {
                ranking.push((words.iter().filter(is_extra).count(), column));
            }
        }
        ranking.sort_unstable();
        match ranking[..] {
            [] => {}
            [(best_count, _), (second_count, _), ..] if best_count == second_count => return None,
            [(_, column), ..] => return Some(column),
        }
    }
    None
}

/// Returns whether `name` is the name of a timestamp column.
pub(crate) fn is_time_name(name: &str) -> bool {
    split_words(name).split_first().is_some_and(|(keyword, suffixes)| {
        TIME_KEYWORDS.contains(&keyword.as_str())
            && suffixes.iter().all(|word| TIME_SUFFIXES.contains(&word.as_str()))
    })
}

/// Returns whether `name` is the name of a column of row identifiers.
pub(crate) fn is_identifier_name(name: &str) -> bool {
    match split_words(name).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [.., "id"] | [_, .., "no" | "nr"] => true,
        [word] => IDENTIFIER_NAMES.contains(&word),
        _ => false,
    }
}

/// Returns whether `names` is the header of a spike table, and not of a raster.
pub(crate) fn is_spike_header(names: &[String]) -> bool {
    names.len() == 2
        && find_column(names, &TIME_KEYWORDS[..SPECIFIC_KEYWORD_COUNT], &[])
            .and_then(|time_column| {
                find_column(names, &UNIT_KEYWORDS[..SPECIFIC_KEYWORD_COUNT], &[time_column])
            })
            .is_some()
}
