//! The parameters of a family of games, and every choice of their values.

use super::exact::Evaluator;
use crate::base::error::{Remedy, Setting};
use crate::input::{formula, number};
use crate::{Error, Result};
use serde::{Serialize, Serializer};

impl Setting {
    pub(super) const PARAMETER: Self = Self::new("for", "a parameter");
}

/// The most members of a family with several parameters. One parameter may have as many values as any list.
const MOST_MEMBERS: usize = 1_000_000;

/// Every member of a family, with the last parameter changing fastest.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// As they were typed.
    pub definitions: Vec<String>,
    pub letters: Vec<char>,
    /// Member after member.
    values: Vec<u64>,
}

/// The value of each parameter. It serialises as an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member(pub Vec<(char, u64)>);

impl Parameters {
    /// Each of `definitions` is like `a=1..20` or `b=a+1..40,50`, and may use the letters of those before it.
    pub fn read(definitions: &[String]) -> Result<Self> {
        let mut all = Self { definitions: definitions.into(), ..Self::default() };
        for definition in definitions {
            let refused = |fault: &str| {
                Error::unreadable(definition, fault).advise(Remedy::Give(
                    "a letter and its values",
                    Setting::PARAMETER,
                    "a=1..20",
                ))
            };
            let (name, list) = definition.split_once('=').ok_or_else(|| refused("has no ="))?;
            let letter = name.trim().parse().ok().filter(char::is_ascii_lowercase);
            let letter =
                letter.ok_or_else(|| refused("does not start with one lower-case letter"))?;
            if all.letters.contains(&letter) {
                return Err(refused("names a parameter a second time"));
            }
            all.add(letter, list)?;
        }
        if all.values.is_empty() {
            return Err(Error::invalid("the family has no member, since a range runs backward")
                .advise("widen it"));
        }
        Ok(all)
    }

    fn add(&mut self, letter: char, list: &str) -> Result<()> {
        let (members, width) =
            (if self.letters.is_empty() { 1 } else { self.len() }, self.letters.len() + 1);
        let is_fixed = members == 0 || self.member(0).put_into(list) == list;
        let fixed = is_fixed
            .then(|| if members == 0 { Ok(Vec::new()) } else { number::list(list) })
            .transpose()?;
        let mut values = Vec::new();
        for number in 0..members {
            let member = self.member(number);
            let room = if width == 1 { usize::MAX } else { MOST_MEMBERS - values.len() / width };
            let own = match &fixed {
                Some(fixed) => fixed.clone(),
                None => member
                    .list(list, room + 1)?
                    .into_iter()
                    .map(|value| natural(value, list, &member))
                    .collect::<Result<_>>()?,
            };
            if own.len() > room {
                return Err(Error::past_limit(
                    "the number of members of the family",
                    MOST_MEMBERS as u64,
                )
                .advise("narrow the ranges"));
            }
            for value in own {
                values.extend(member.0.iter().map(|(_, value)| *value).chain([value]));
            }
        }
        self.letters.push(letter);
        self.values = values;
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.values.len().checked_div(self.letters.len()).unwrap_or(0)
    }

    /// Counted from 0.
    pub fn member(&self, number: usize) -> Member {
        Member(
            self.letters
                .iter()
                .copied()
                .zip(self.values[number * self.letters.len()..].iter().copied())
                .collect(),
        )
    }

    /// Fails if `template` lacks the last parameter, which would give each game many times. An earlier one
    /// may serve only to bound a later one.
    pub fn require_use_in(&self, template: &str) -> Result<()> {
        let last = Member(self.member(0).0.split_off(self.letters.len() - 1));
        if last.put_into(template) != template {
            return Ok(());
        }
        Err(Error::unreadable(template, format!("does not have the parameter {}", last.0[0].0))
            .advise("put it in")
            .advise(Remedy::LeaveOut(Setting::PARAMETER)))
    }
}

fn natural(value: i128, list: &str, member: &Member) -> Result<u64> {
    value.try_into().map_err(|_| {
        Error::unreadable(list, format!("has the value {value} at {member}"))
            .advise("keep it from 0 to 2^64")
    })
}

impl Member {
    /// `text` with each parameter's value in place of its letter. Letters in a word, such as `rec`, are left.
    pub fn put_into(&self, text: &str) -> String {
        let value_of = |symbol: char| {
            self.0
                .iter()
                .find(|(letter, _)| *letter == symbol.to_ascii_lowercase())
                .map(|(_, value)| value)
        };
        let symbols: Vec<char> = text.chars().collect();
        let (mut filled, mut place) = (String::new(), 0);
        for run in symbols.chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic()) {
            place += run.len();
            let (word, next) =
                (String::from_iter(run).to_lowercase(), symbols.get(place).copied().unwrap_or(' '));
            // Digits would run on from the value, as in `a2` and `a.5`. So would those of `1e3`.
            let is_before_digits =
                matches!(symbols[place..], ['0'..='9', ..] | ['.', '0'..='9', ..]);
            let is_kept = is_before_digits
                || run == ['C'] && next == '('
                || next == ':' && word.len() > 2
                || formula::words().any(|known| known == word);
            let is_product = !is_kept
                && run
                    .iter()
                    .all(|&symbol| value_of(symbol).is_some() || symbol.eq_ignore_ascii_case(&'n'));
            for &symbol in run {
                let value = value_of(symbol).filter(|_| is_product);
                if value.is_some()
                    && filled
                        .ends_with(|last: char| last.is_ascii_alphanumeric() || ")!".contains(last))
                {
                    filled.push('*');
                }
                filled += &value.map_or_else(|| symbol.to_string(), u64::to_string);
            }
        }
        filled
    }

    /// The value of a formula in the parameters.
    fn value_of(&self, formula: &str) -> Result<i128> {
        let filled = self.put_into(formula);
        if let Ok(value) = filled.trim().parse() {
            return Ok(value);
        }
        let refused = |fault: String| Error::unreadable(formula.trim(), fault);
        // Only with a variable does the parser take a comma for a separator, as in C(5,2). So it gets a dummy.
        let tree = formula::parse(&filled, &['\0']).map_err(|_| {
            let letters =
                crate::base::wording::joined(self.0.iter().map(|(letter, _)| letter), ", ");
            refused(format!("is no formula in {letters}")).advise(Remedy::Give(
                "each letter its values",
                Setting::PARAMETER,
                "b=1..20",
            ))
        })?;
        let value = Evaluator::new(&tree).and_then(|formula| formula.whole_at(0, &mut 0));
        value.map_err(|fault| {
            refused(format!("{fault} at {self}")).advise("round it with floor() or ceil()")
        })
    }

    /// The first `most` values of formulas and ranges of them, such as `a,2a..3a`. A range that runs backward has none.
    pub fn list(&self, text: &str, most: usize) -> Result<Vec<i128>> {
        let mut values = Vec::new();
        for item in outside_brackets(text, &[',']).map(|item| item.trim_end_matches(',')) {
            let (first, last) = match item.split_once("..") {
                Some((first, last)) => {
                    (self.value_of(first)?, self.value_of(last.trim_start_matches('='))?)
                }
                None => self.value_of(item).map(|value| (value, value))?,
            };
            values.extend((first..=last).take(most - values.len()));
        }
        Ok(values)
    }

    /// The text of this member's game. In the `template`, formulas in the parameters may stand for numbers.
    pub fn game_text(&self, template: &str) -> Result<String> {
        const SEPARATORS: [char; 6] = [',', ':', '|', '{', '}', '∪'];
        let (mut text, mut is_coefficient) = (String::new(), false);
        for piece in
            outside_brackets(template, &SEPARATORS).flat_map(|piece| piece.split_inclusive(".."))
        {
            let formula = piece.trim_end_matches(SEPARATORS).trim_end_matches("..");
            let filled = self.put_into(formula);
            let is_number = filled != formula
                && !formula::parse(&filled, &['n']).is_ok_and(|tree| {
                    tree.has(|part| matches!(part, formula::Syntax::Variable(_)))
                });
            // A colon ends a word such as `rec` or `all-but`, or else the coefficients of a recurrence.
            let is_word = piece.ends_with(':') && !is_coefficient;
            if piece.ends_with(':') {
                is_coefficient = formula.trim().eq_ignore_ascii_case("rec");
            }
            text += &if is_word {
                formula.into()
            } else if is_number {
                self.value_of(formula)?.to_string()
            } else {
                filled
            };
            text += &piece[formula.len()..];
        }
        Ok(text)
    }
}

/// `text`, cut after each of the `separators` that is in no round brackets.
fn outside_brackets<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let mut open = 0;
    text.split_inclusive(move |symbol| {
        open += i32::from(symbol == '(') - i32::from(symbol == ')');
        open == 0 && separators.contains(&symbol)
    })
}

/// As in `a = 1, b = 2`.
impl std::fmt::Display for Member {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&crate::base::wording::joined(
            self.0.iter().map(|(letter, value)| format!("{letter} = {value}")),
            ", ",
        ))
    }
}

impl Serialize for Member {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(definitions: &[&str]) -> Result<Parameters> {
        Parameters::read(&Vec::from_iter(definitions.iter().map(ToString::to_string)))
    }

    #[test]
    fn a_range_may_depend_on_an_earlier_parameter() {
        assert_eq!(
            read(&["a=1..4", "b = a+1..3, 10a"]).unwrap().values,
            [1, 2, 1, 3, 1, 10, 2, 3, 2, 20, 3, 30, 4, 40]
        );
        for bad in [
            &["a"][..],
            &["ab=1"],
            &["a=1", "a=2"],
            &["a=b", "b=1"],
            &["a=1", "b=a-2"],
            &["a=3", "b=a..2"],
            &["a=1..2000", "b=1..2000"],
            &["a=1", "b=a..10^18"],
        ] {
            assert!(read(bad).is_err(), "{bad:?}");
        }
    }

    #[test]
    fn only_the_parameters_of_a_template_are_replaced() {
        let member = Member(vec![('a', 2), ('b', 3), ('c', 5), ('e', 7), ('r', 1)]);
        for (template, text) in [
            ("rec:r,r:a,a+b", "rec:1,1:2,5"),
            ("all-but:{a..2b,ab^2,1e3}", "all-but:{2..6,18,1e3}"),
            ("primes|powers:c|cubes", "primes|powers:5|cubes"),
            ("an^2+nb+floor(n*sqrt(e))", "2n^2+n*3+floor(n*sqrt(7))"),
            ("C(n+c,a)|C(c,a)", "C(n+5,2)|10"),
            ("rec:a+b,-ab:1,c", "rec:5,-6:1,5"),
            ("a2,a.5,a..4", "a2,a.5,2..4"),
        ] {
            assert_eq!(member.game_text(template).unwrap(), text);
        }
    }
}
