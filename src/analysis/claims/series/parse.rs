//! Reads a generating function as people type and paste it.
//!
//! [`formula`] finds the function in the text and makes a tree of it, and `evaluate` multiplies the
//! tree out.
//!
//! A product without signs binds tighter than `/`, so `a/b(c)` is `a/(b*c)`. But people also write
//! `5/2 x` for `(5/2)*x`. Terms are ascending whole numbers, so an expression that gives such
//! numbers only when it is read in that other way is refused as ambiguous.

use super::Series;
use super::evaluate::{Divisor, evaluate, fault_at, past_limit, stray};
use super::expand::Expansion;
use crate::base::wording;
use crate::input::formula::{self, Character, Expected, Expression, Fault};
use crate::{Error, Result};

/// The letters that may be the variable. Not `n`: `4n` is a formula for term n, and no series.
const VARIABLES: [char; 5] = ['x', 'z', 't', 'q', 'y'];
/// How many coefficients tell whether a reading could be meant.
const SAMPLE: usize = 8;

pub struct Parsed {
    pub series: Series,
    /// Whether it has the form `a/b(c)`, which people read in two ways.
    pub ambiguous: bool,
}

pub fn parse(text: &str) -> Result<Parsed> {
    let tree = formula::characters(text)
        .and_then(|all| formula::parse_part(formula::unwrapped(&all, &VARIABLES), &VARIABLES))
        .map_err(|fault| syntax_error(fault, text))?;
    let usual = evaluate(&tree, Divisor::WholeProduct);
    if let Some(place) = usual.ambiguous_place
        && !usual.series.as_ref().is_ok_and(could_be_terms)
        && let Some(other) = other_reading(&tree)
    {
        let usual = usual.series.as_ref().map_or("no power series".into(), first_coefficients);
        let other = first_coefficients(&other);
        let fault = format!(
            "a factor without * after a divisor is ambiguous: a/b c as a/(b*c) gives {usual}, \
             and as (a/b)*c gives {other}"
        );
        return Err(fault_at(place, fault)
            .advise("put * before each such factor")
            .advise("brackets around the whole divisor"));
    }
    Ok(Parsed { series: usual.series?, ambiguous: usual.ambiguous_place.is_some() })
}

/// The series if `a/b c` is taken as `(a/b)*c`, provided that it then could be the terms of a game.
fn other_reading(tree: &Expression) -> Option<Series> {
    [Divisor::LeadingNumber, Divisor::FirstFactor]
        .into_iter()
        .find_map(|divisor| evaluate(tree, divisor).series.ok().filter(could_be_terms))
}

/// Whether the series starts as cold heaps do: at most two zeros, then ascending whole numbers.
fn could_be_terms(series: &Series) -> bool {
    let zeros = series.lowest().unwrap_or(0).min(2);
    let heaps: Vec<u64> =
        Expansion::of(series).skip(zeros).take(SAMPLE).map_while(|value| value.heap()).collect();
    heaps.len() == SAMPLE && heaps[0] > 0 && heaps.is_sorted_by(|a, b| a < b)
}

fn first_coefficients(series: &Series) -> String {
    let start = wording::joined(Expansion::of(series).take(5), ", ");
    format!("the coefficients {}", wording::excerpt(&format!("{start}, …")))
}

fn syntax_error(fault: Fault, text: &str) -> Error {
    match fault {
        Fault::TooLong => past_limit("the length in bytes", formula::MAX_LENGTH as u64),
        Fault::TooDeep => past_limit("the number of nested brackets", formula::MAX_NESTING as u64),
        Fault::Stray(character) if starts_big_o(character, text) => {
            fault_at(character.place, "O(...) leaves terms unknown")
                .advise("give the function without it")
        }
        Fault::Stray(character) => stray(character),
        Fault::Unexpected { place, expected } => {
            fault_at(place, format!("expected {} here", described(expected)))
        }
        Fault::Unfinished { expected } => {
            let end = text.chars().count() + 1;
            fault_at(end, format!("expected {}, but the text ends", described(expected)))
        }
    }
}

/// Whether `character` of `text` is the O of `O(x^20)`.
fn starts_big_o(character: Character, text: &str) -> bool {
    let next = text.chars().skip(character.place).find(|symbol| !symbol.is_whitespace());
    matches!((character.symbol, next), ('O' | 'o', Some('(')))
}

fn described(expected: Expected) -> String {
    match expected {
        Expected::Operand => "a number, z, x or an opening bracket".into(),
        Expected::Exponent => "an integer exponent".into(),
        Expected::OperatorOrEnd => "an operator such as * or ^, or the end".into(),
        Expected::Symbol(symbol) => format!("'{symbol}'"),
    }
}
