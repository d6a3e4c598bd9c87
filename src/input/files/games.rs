//! A file with a game on each line, after an optional label and `=`.

use super::decode::{decode, load};
use crate::{Error, Result};
use std::path::Path;

const MOST_GAMES: usize = 100_000;

pub struct GameLine {
    /// Counted from 1.
    pub line: usize,
    /// The whole line, without any comment.
    pub text: String,
    pub label: Option<String>,
    pub game: String,
}

/// The lines that are neither blank nor comments.
pub fn game_lines(path: &Path) -> Result<Vec<GameLine>> {
    let bytes = load(path)?;
    let in_file = |error: Error| error.in_file(path.display());
    let text = decode(&bytes).map_err(in_file)?.replace("\r\n", "\n");
    let numbered = (1..).zip(text.split(['\n', '\r']));
    let lines: Vec<GameLine> =
        numbered.filter_map(|(line, text)| read(line, text)).take(MOST_GAMES + 1).collect();
    match lines.len() {
        0 => Err(Error::invalid("there is no game in it")
            .advise("give one a line, as in pell = rec:2,1:1,2")),
        1..=MOST_GAMES => Ok(lines),
        _ => Err(Error::past_limit("the number of games", MOST_GAMES as u64)),
    }
    .map_err(in_file)
}

fn read(line: usize, text: &str) -> Option<GameLine> {
    // A path may hold a `#`, but seldom after a space.
    let starts_comment =
        |&(at, _): &(usize, &str)| at == 0 || text[..at].ends_with(char::is_whitespace);
    let end = text.match_indices('#').find(starts_comment).map_or(text.len(), |(at, _)| at);
    let text = unquoted(&text[..end]);
    // The `=` of `1..=6`, of `a(n) = 2n` or in a path sets off no label.
    let is_label = |start: &str| {
        let is_formula = start.replace(' ', "").trim_end_matches(':').ends_with("a(n)");
        !start.ends_with("..") && !start.contains("file:") && !is_formula
    };
    let labelled = text.split_once('=').filter(|(start, _)| is_label(start));
    let (label, game) =
        labelled.map_or((None, text), |(label, game)| (Some(unquoted(label)), unquoted(game)));
    let has_game = !text.is_empty() && !text.starts_with("```");
    has_game.then(|| GameLine {
        line,
        text: text.into(),
        label: label.map(String::from),
        game: game.into(),
    })
}

/// Without the quotes that a shell needs, or that a spreadsheet adds.
fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| {
        text.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
    };
    ['"', '\''].into_iter().find_map(inside).unwrap_or(text).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_a_game_and_perhaps_a_label() {
        for (text, label, game) in [
            ("pell = rec:2,1:1,2  # Pell", Some("pell"), "rec:2,1:1,2"),
            ("'near squares'='n^2 + 1'", Some("near squares"), "n^2 + 1"),
            ("\"a=2,5,7\"", Some("a"), "2,5,7"),
            ("1..=6", None, "1..=6"),
            ("a(n) = 2n", None, "a(n) = 2n"),
            ("even = a(n) = 2n", Some("even"), "a(n) = 2n"),
            ("file:a=b#1.txt", None, "file:a=b#1.txt"),
        ] {
            let line = read(1, text).unwrap();
            assert_eq!((line.label.as_deref(), line.game.as_str()), (label, game));
        }
        assert!(read(1, "  # a comment").is_none());
    }
}
