//! The messages for a text that is no condition. Each points at its place.

use crate::Error;
use crate::base::wording;
use crate::input::formula::{self, CONDITION_NAMES, Character, Expected, Fault};
use std::fmt::Display;

/// Words that people may try, and what a condition has for each.
const OTHER_NAMES: [(&[&str], &str); 7] = [
    (&["n", "x", "heap"], "h for the heap"),
    (&["hot"], "not cold(h)"),
    (&["nim", "grundy", "value", "sg"], "g(h) for the nim-value"),
    (&["even", "odd"], "h mod 2 = 0 for an even heap"),
    (&["implies", "if", "then"], "A => B"),
    (&["iff"], "(A) = (B)"),
    (&["xor"], "(A) != (B)"),
];

/// A fault at character `place` of `text`, counted from 1.
pub fn mistake(text: &str, place: usize, fault: impl Display) -> Error {
    let rest: String = text.chars().skip(place - 1).collect();
    let near = match rest.trim() {
        "" => format!("the end of '{}'", wording::excerpt(text.trim())),
        rest => format!("'{}'", wording::excerpt(rest)),
    };
    Error::invalid(format!("character {place}, at {near}: {fault}"))
}

pub fn syntax_error(text: &str, fault: Fault) -> Error {
    let (place, expected) = match fault {
        Fault::TooLong => unreachable!("a condition has a lower limit"),
        Fault::TooDeep => {
            return Error::past_limit("the nesting of the condition", formula::MAX_NESTING as u64)
                .advise("use fewer brackets");
        }
        Fault::Stray(character) => return stray(text, character),
        Fault::Unexpected { place, expected } => (place, expected),
        Fault::Unfinished { expected } => (text.chars().count() + 1, expected),
    };
    let expected = match expected {
        Expected::Operand => "a number, h, or a word such as cold(h)".into(),
        Expected::Exponent => "an exponent".into(),
        Expected::OperatorOrEnd => {
            "a sign such as * or =, the word and, the word or, or the end".into()
        }
        Expected::Symbol(symbol) => format!("'{symbol}'"),
    };
    let ours = [
        ("<=>", "(A) = (B)"),
        ("<->", "(A) = (B)"),
        ("->", "A => B"),
        ("!cold", "not cold(h)"),
        ("!(", "not (A)"),
        ("(mod", "a congruence as in h mod 2 = 1"),
    ];
    let advice = ours
        .into_iter()
        .find(|(other, _)| text.contains(other))
        .map(|(_, ours)| format!("write {ours}"));
    advice.into_iter().fold(mistake(text, place, format!("expected {expected}")), Error::advise)
}

fn stray(text: &str, Character { place, symbol }: Character) -> Error {
    let word: String = text.chars().skip(place - 1).take_while(char::is_ascii_alphabetic).collect();
    if word.is_empty() {
        return mistake(text, place, format!("{symbol:?} has no meaning here")).advise(
            "use + - * mod, the comparisons = != < <= > >=, and the words not, and, or, =>",
        );
    }
    let error =
        mistake(text, place, format!("'{}' is no word of a condition", wording::excerpt(&word)));
    let (word, names) = (word.to_lowercase(), CONDITION_NAMES.map(|(name, _)| name));
    // Any word with a g would be near to the name `g`.
    let longer_names = names.into_iter().chain(["mod", "sqrt"]).filter(|name| name.len() > 1);
    let other =
        OTHER_NAMES.iter().find(|(others, _)| others.contains(&&*word)).map(|(_, ours)| *ours);
    match other.or_else(|| wording::nearest(&word, longer_names)) {
        Some(nearest) => error.advise(format!("write {nearest}")),
        None => error.advise(format!("use h, mod, {}", names.join(", "))),
    }
}
