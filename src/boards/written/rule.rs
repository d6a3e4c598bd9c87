//! Reads a rule: moves such as `(2t+1,s,0)`, joined by `|`.

use crate::input::formula::{self, Expression, Operator, Syntax};
use crate::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};

const MOST_CHARACTERS: usize = 2000;
const LARGEST_NUMBER: u64 = 1_000_000;

/// An amount for each of three heaps. With two heaps the first is 0.
pub type Vector = [u64; 3];

/// The moves that are `base` plus any multiples of the `generators`, but for the move that takes nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveFamily {
    pub base: Vector,
    /// Ascending. None is all 0.
    pub generators: Vec<Vector>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// As it was typed, without spaces.
    pub name: String,
    /// 2 or 3.
    pub heaps: usize,
    /// Whether it was typed with `sym:`.
    pub is_symmetric: bool,
    pub(super) families: BTreeSet<MoveFamily>,
}

/// The coefficient of each letter, and under `None` the constant.
type LinearForm = BTreeMap<Option<char>, u64>;

impl std::str::FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.chars().count() > MOST_CHARACTERS {
            return Err(Error::past_limit(
                "the number of characters in a rule",
                MOST_CHARACTERS as u64,
            ));
        }
        let text = text.trim().to_lowercase();
        let moves = text.strip_prefix("sym").and_then(|rest| rest.trim_start().strip_prefix(':'));
        let (is_symmetric, mut heaps, mut families) = (moves.is_some(), None, BTreeSet::new());
        for written in moves.unwrap_or(&text).split(['|', '∪']).map(str::trim) {
            let refused = |fault: &str| {
                Error::unreadable(written, fault)
                    .advise("write a rule as in '(t,0)|(0,t)|(t,t)' or 'sym:(2t+1,s,0)'")
            };
            let inside = written.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let entries: Vec<&str> =
                inside.ok_or_else(|| refused("is no move in brackets"))?.split(',').collect();
            if !(2..=3).contains(&entries.len()) {
                return Err(refused("is not for two heaps or three"));
            }
            if *heaps.get_or_insert(entries.len()) != entries.len() {
                return Err(refused("has another number of heaps than the first move"));
            }
            let form = |entry: &&str| {
                let form = formula::parse(entry, &Vec::from_iter('a'..='z'))
                    .ok()
                    .as_ref()
                    .and_then(linear_form);
                form.ok_or_else(|| refused(&format!("has an amount that is no sum of numbers and multiples of letters, each from 0 to {LARGEST_NUMBER}")))
            };
            let forms: Vec<LinearForm> = entries.iter().map(form).collect::<Result<_>>()?;
            if forms.iter().flat_map(LinearForm::values).all(|&coefficient| coefficient == 0) {
                return Err(refused("takes no counter"));
            }
            let orders = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];
            let orders = orders.iter().take(if is_symmetric { [2, 6][forms.len() - 2] } else { 1 });
            families.extend(orders.map(|order| {
                MoveFamily::of(&Vec::from_iter(
                    order[..forms.len()].iter().map(|&heap| &forms[heap]),
                ))
            }));
        }
        Ok(Self {
            name: text.replace(char::is_whitespace, ""),
            heaps: heaps.expect("there is a move"),
            is_symmetric,
            families,
        })
    }
}

impl MoveFamily {
    fn of(forms: &[&LinearForm]) -> Self {
        let vector = |letter: &Option<char>| {
            let mut vector = [0; 3];
            vector
                .iter_mut()
                .rev()
                .zip(forms.iter().rev())
                .for_each(|(amount, form)| *amount = form.get(letter).copied().unwrap_or(0));
            vector
        };
        let letters = forms.iter().flat_map(|form| form.keys()).filter(|letter| letter.is_some());
        let generators: BTreeSet<Vector> =
            letters.map(vector).filter(|&vector| vector != [0; 3]).collect();
        Self { base: vector(&None), generators: generators.into_iter().collect() }
    }
}

fn linear_form(part: &Expression) -> Option<LinearForm> {
    let product = |one: LinearForm, other: &Expression| {
        let other = linear_form(other)?;
        let (factor, form) =
            if one.keys().all(Option::is_none) { (one, other) } else { (other, one) };
        let factor = *factor.get(&None).filter(|_| factor.len() == 1)?;
        form.into_iter()
            .map(|(letter, coefficient)| Some((letter, within_limit(coefficient * factor)?)))
            .collect()
    };
    match &part.syntax {
        Syntax::Number(digits) => Some([(None, within_limit(digits.parse().ok()?)?)].into()),
        Syntax::Variable(letter) => Some([(Some(*letter), 1)].into()),
        Syntax::Bracketed(inner) => linear_form(inner),
        Syntax::Sum(summands) => summands.iter().try_fold(LinearForm::new(), |mut sum, summand| {
            for (letter, coefficient) in
                linear_form(&summand.expression).filter(|_| !summand.subtracted)?
            {
                sum.insert(letter, within_limit(sum.get(&letter).unwrap_or(&0) + coefficient)?);
            }
            Some(sum)
        }),
        Syntax::Adjacent(factors) => factors.iter().try_fold([(None, 1)].into(), product),
        Syntax::Product(factors)
            if factors.iter().all(|factor| factor.operator == Operator::Times) =>
        {
            factors.iter().map(|factor| &factor.expression).try_fold([(None, 1)].into(), product)
        }
        _ => None,
    }
}

fn within_limit(number: u64) -> Option<u64> {
    (number <= LARGEST_NUMBER).then_some(number)
}
