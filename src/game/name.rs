//! The names of games: as people type them, and as stores record them.

use super::family::{FAMILIES, Family};
use super::{BuiltIn, Game, Moves, Progression};
use crate::base::wording;
use crate::input::{formula, number};
use crate::{Error, Result};
use std::str::FromStr;

/// The longest name that spells a set out. A longer set is named by its fingerprint.
const MAX_SPELLED_NAME: usize = 40;
/// The most unions and complements in one game.
const MAX_COMPOUNDS: usize = 64;
const ALL_BUT: &str = "all-but:";
const UNION_SIGNS: [char; 2] = ['|', '∪'];

/// The ways to name a game. Prefixes and the names of families may be in any letter case.
pub(super) enum GameName<'a> {
    Family(&'static Family),
    /// `powers:3`, with the text of the base.
    Powers(&'a str),
    /// `2,5,7`, `{1..6}` or `S(2,5,7)`, with the list inside any brackets.
    Listed(&'a str),
    /// `n^2+1`.
    Formula(&'a str),
    /// `rec:2,1:1,2`, with what follows the prefix.
    Recurrence(&'a str),
    /// `primes|1`, with its parts.
    Union(Vec<&'a str>),
    /// `all-but:squares`, with all that follows the prefix.
    AllBut(&'a str),
    /// `set:` and a fingerprint, from which the moves cannot be told.
    LongSet,
    /// `file:`, with what follows: a path as people type it, or a fingerprint in a store.
    File(&'a str),
    Unknown,
}

impl<'a> GameName<'a> {
    pub fn of(text: &'a str) -> Self {
        let bracketed = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        if let Some(inside) =
            bracketed.filter(|inside| inside.contains(UNION_SIGNS) && !inside.contains(['(', ')']))
        {
            return Self::Union(union_parts(inside));
        }
        if let parts @ [_, _, ..] = union_parts(text).as_slice() {
            return Self::Union(parts.to_vec());
        }
        if let Some(excluded) = after_prefix(text.trim_start(), ALL_BUT) {
            return Self::AllBut(excluded);
        }
        // A path may end with a space.
        if let Some(path) = after_prefix(text.trim_start(), "file:") {
            return Self::File(path);
        }
        let text = text.trim();
        if let Some(family) = FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(text))
        {
            return Self::Family(family);
        }
        if let Some(base) = after_prefix(text, "powers:") {
            return Self::Powers(base);
        }
        if after_prefix(text, "set:").is_some() {
            return Self::LongSet;
        }
        if let Some(recurrence) = after_prefix(text, "rec:") {
            return Self::Recurrence(recurrence);
        }
        if has_variable(text) {
            return Self::Formula(text);
        }
        let set = after_set_name(text).unwrap_or(text);
        let is_word_or_path = set.starts_with(|c: char| c.is_alphabetic() || "./~".contains(c));
        match is_word_or_path {
            true => Self::Unknown,
            false => Self::Listed(set.trim_matches(['{', '}', '[', ']', '(', ')'])),
        }
    }
}

/// The texts between bars. `all-but:` takes all the text after it, and so does `file:` if a file
/// has that whole name.
fn union_parts(mut text: &str) -> Vec<&str> {
    let takes_the_rest = |rest: &str| {
        let is_file = |path| expanded(path).exists();
        after_prefix(rest, ALL_BUT).is_some() || after_prefix(rest, "file:").is_some_and(is_file)
    };
    let mut parts = Vec::new();
    while let Some((part, rest)) = text.split_once(UNION_SIGNS)
        && !takes_the_rest(text.trim_start())
    {
        parts.push(part.trim());
        text = rest;
    }
    parts.push(text);
    parts
}

/// Whether `n` occurs outside any other word, as in `2n`, `nn!` and `nsqrt(2)`.
fn has_variable(text: &str) -> bool {
    let letters = text.to_ascii_lowercase();
    let spaced = formula::words().fold(letters, |text, word| text.replace(word, " "));
    spaced
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| !word.is_empty() && word.bytes().all(|letter| letter == b'n'))
}

fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The bracketed moves of a set as papers write it: `S(2,5,7)`, `SUB{2,5,7}` or `S = {2,5,7}`.
fn after_set_name(text: &str) -> Option<&str> {
    let (name, set) = text.split_at(text.find(['(', '{', '[', '='])?);
    let is_set = ["s", "sub", "subtraction"].contains(&name.trim_end().to_lowercase().as_str());
    is_set.then(|| set.trim_start_matches(['=', ' ']))
}

/// The name of the finite set of `moves`.
pub(super) fn of_set(moves: &[u64], fingerprint: u64) -> String {
    // Each move takes a character at least, so no name that is short enough has more moves.
    let spelled = wording::joined(moves.iter().take(MAX_SPELLED_NAME), ",");
    if spelled.len() <= MAX_SPELLED_NAME { spelled } else { format!("set:{fingerprint:016x}") }
}

impl FromStr for Game {
    type Err = Error;

    /// Any game whose moves its text spells out. It never reads a file.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text, &mut |part| Err(unspelled(part)))?.with_a_move()
    }
}

impl Game {
    /// The game that a store records as `name`. `kept` is the store's copy of the moves, which stands
    /// for any set that the name gives only by its fingerprint.
    pub(crate) fn from_recorded_name(name: &str, kept: &dyn Fn() -> Option<Self>) -> Option<Self> {
        let kept_as = &mut |part: &str| Ok(kept().ok_or_else(|| unspelled(part))?.renamed(part));
        Self::read(name, kept_as).ok()
    }

    /// Whether `name` gives some set only by its fingerprint.
    pub(crate) fn name_needs_kept_moves(name: &str) -> bool {
        name.contains("set:") || name.contains("file:")
    }

    /// The game that `text` names. `unnamed_set` gives the set for a part that is `file:` or `set:`.
    pub(super) fn read(
        text: &str,
        unnamed_set: &mut dyn FnMut(&str) -> Result<Self>,
    ) -> Result<Self> {
        if text.matches(UNION_SIGNS).count() + text.to_ascii_lowercase().matches(ALL_BUT).count()
            > MAX_COMPOUNDS
        {
            return Err(Error::past_limit("the number of parts of the game", MAX_COMPOUNDS as u64));
        }
        let by_rule = |rule: Progression| {
            let name = rule.name().to_owned();
            Self::named(&name, Moves::Progression(rule.into()))
        };
        match GameName::of(text) {
            GameName::Family(family) => Ok(Self::named(family.name, Moves::BuiltIn(family.moves))),
            GameName::Powers(base) => match number::integer(base)? {
                base @ 2.. => {
                    let moves = Moves::BuiltIn(BuiltIn::Powers { base });
                    Ok(Self::named(&format!("powers:{base}"), moves))
                }
                0 | 1 => Err(Error::invalid("the base of powers:B must be at least 2")),
            },
            GameName::Listed(list) => Self::from_moves(number::list(list)?),
            GameName::Formula(formula) => Progression::of_formula(formula).map(by_rule),
            GameName::Recurrence(recurrence) => Progression::of_recurrence(recurrence).map(by_rule),
            GameName::Union(parts) => {
                let parts = parts.into_iter().map(|part| Self::read(part, unnamed_set));
                Self::union(parts.collect::<Result<_>>()?)
            }
            GameName::AllBut(excluded) => Self::read(excluded, unnamed_set)?.complement(),
            GameName::LongSet | GameName::File(_) => unnamed_set(text),
            GameName::Unknown => Err(unknown_game(text)),
        }
    }

    /// The same finite set, named and treated as one that was read from a file.
    pub(super) fn listed_in_file(self) -> Self {
        Self { name: format!("file:{:016x}", self.fingerprint), ..self.open_ended() }
    }

    /// The same finite set under the `name` that a store recorded. Only that name tells whether the
    /// store's moves came from a file.
    pub(crate) fn renamed(self, name: &str) -> Self {
        let game = Self { name: name.to_string(), ..self };
        if matches!(GameName::of(name), GameName::File(_)) { game.open_ended() } else { game }
    }

    /// Whether the name is a fingerprint, from which the moves cannot be told.
    pub(super) fn is_named_by_fingerprint(&self) -> bool {
        matches!(GameName::of(&self.name), GameName::LongSet | GameName::File(_))
    }
}

pub(super) fn unspelled(text: &str) -> Error {
    Error::unreadable(text, "does not spell out its moves")
        .advise("give them")
        .advise("open the store that has them")
}

/// The error for a name that no game has, with a guess at what was meant.
fn unknown_game(text: &str) -> Error {
    let names = FAMILIES.iter().map(|family| family.name).chain(["powers:B"]);
    let refused =
        |guess: &str| Error::unreadable(text, format!("is not the name of a game{guess}"));
    let error = if text.to_ascii_lowercase().replace([' ', '-', '_'], "").starts_with("allbut") {
        refused("").advise("write a complement as in all-but:squares")
    } else if text.contains(',') {
        refused("").advise("join games with a bar, as in 'primes|1'")
    } else if text.contains(['^', '*']) {
        refused("").advise("write a formula in n, as in 'n^2+1'")
    } else if text.contains(['.', '/']) {
        refused("").advise(format!("for a file of moves write file:{}", wording::excerpt(text)))
    } else if let Some(known) = wording::nearest(&text.trim().to_lowercase(), names) {
        refused(&format!(" (did you mean {known}?)"))
    } else {
        refused("").advise("give a name, moves such as 2,5,7, a formula in n, or file:PATH")
    };
    error.advise(crate::game::SEE_THE_LIST)
}

/// No shell expands the tilde in `file:~/moves.txt`.
pub(super) fn expanded(path: &str) -> std::path::PathBuf {
    let in_home = |rest| Some(std::env::home_dir()?.join(rest));
    path.strip_prefix("~/").and_then(in_home).unwrap_or_else(|| path.into())
}
