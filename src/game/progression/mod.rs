//! Moves that a user gives as a(1), a(2), a(3), …: by a formula in `n`, or by a recurrence.
//!
//! The values must be whole and, once they reach 1, never fall. They end with the last under 2^64.
//! The moves in a range are found by bisecting on `n`, which is right only if they do ascend. So they
//! are checked three times:
//!
//! 1. When the game is read, `survey.rs` tries the first values and samples of the later ones.
//! 2. Before a chunk is stored, [`Progression::require_ascending`] tries every `n` whose move lies in
//!    it. Those ranges of `n` join up.
//! 3. Before results count, `late_values.rs` shows that no later `n` has a value among their heaps.

mod differences;
mod late_values;
mod recurrence;
mod survey;
#[cfg(test)]
mod tests;

use super::exact::{Evaluator, Fault};
use crate::input::formula::{self, Character, Expected};
use crate::{Error, Note, Result};
use differences::Differences;
use recurrence::{Recurrence, Terms};
use std::ops::Range;
use survey::Survey;

/// The most characters in a formula or a recurrence.
const LONGEST_TEXT: usize = 1000;
/// A number or an operation of a formula takes about as long as listing this many moves.
const WORK_OF_AN_OPERATION: usize = 3;

pub struct Progression {
    rule: Rule,
    survey: Survey,
}

/// How a(n) is worked out.
struct Rule {
    /// As it was typed, in lower case and without spaces.
    name: String,
    kind: RuleKind,
}

enum RuleKind {
    Formula(Evaluator),
    Recurrence(Recurrence),
}

/// The values from some `n` on.
struct Values<'a> {
    rule: &'a Rule,
    /// The `n` of the next value.
    n: i128,
    /// For a polynomial.
    differences: Option<Differences>,
    /// For a recurrence, once its first value is asked for.
    terms: Option<Terms<'a>>,
    /// The value before, if it was a move.
    last_move: Option<i128>,
    /// About the nanoseconds that were spent on long integers.
    work: u64,
}

impl Progression {
    /// Reads a formula such as `n*(3n-1)/2`, or a line such as `a(n) = n^2 + 1.` that holds one.
    pub fn of_formula(text: &str) -> Result<Self> {
        let (formula, characters) = read_pasted_formula(text)?;
        let name = characters.iter().map(|each| each.symbol.to_ascii_lowercase()).collect();
        Self::new(Rule { name, kind: RuleKind::Formula(formula) })
    }

    /// Reads what follows `rec:`.
    pub fn of_recurrence(text: &str) -> Result<Self> {
        require_short(text)?;
        let recurrence = Recurrence::read(text)?;
        Self::new(Rule {
            name: format!("rec:{recurrence}"),
            kind: RuleKind::Recurrence(recurrence),
        })
    }

    fn new(rule: Rule) -> Result<Self> {
        Ok(Self { survey: Survey::of(&rule)?, rule })
    }

    pub fn name(&self) -> &str {
        &self.rule.name
    }

    /// The note on the values under 1, if there are any.
    pub fn note(&self) -> Option<Note> {
        let dropped = match self.survey.first_n - 1 {
            0 => return None,
            1 => "its value at n = 1, which is".into(),
            last => format!("its values at n = 1 to {last}, which are"),
        };
        Some(Note::new(format!("{}: dropped {dropped} under 1 and so no move", self.name())))
    }

    /// At least as many as the moves under `end`.
    pub fn most_moves_under(&self, end: u64) -> u64 {
        let values = self.index_of(end).map_or(i128::MAX, |n| n - self.survey.first_n);
        values.min(end.into()) as u64
    }

    /// About the work of making the moves under `end`, where a move that is at hand counts 1.
    pub fn work_under(&self, end: u64) -> u128 {
        let values = self.index_of(end).unwrap_or(self.survey.end_n) - self.survey.first_n;
        let each = match &self.rule.kind {
            RuleKind::Formula(formula) if formula.degree().is_some() => 1,
            RuleKind::Formula(formula) => WORK_OF_AN_OPERATION * formula.size(),
            RuleKind::Recurrence(recurrence) => recurrence.order(),
        };
        values as u128 * each as u128
    }

    /// Calls `visit` with each move in `range`, ascending. They end early at a faulty value.
    pub fn for_each_move(&self, range: Range<u64>, mut visit: impl FnMut(u64)) {
        let Ok(first) = self.index_of(range.start) else { return };
        let mut values = self.rule.values_from(first);
        let mut last = None;
        while let Ok(value) = values.next_value()
            && value < range.end.into()
        {
            if last.replace(value) != Some(value) {
                visit(value as u64);
            }
        }
    }

    /// Fails unless the values are whole and ascend, from the first in `range` to the first past it.
    pub fn require_ascending(&self, range: Range<u64>) -> Result<()> {
        let [first, last] = [self.index_of(range.start)?, self.index_of(range.end)?];
        let mut values = self.rule.values_from(first);
        (first..=last).try_for_each(|_| values.next_value().map(drop))
    }

    /// Fails unless the values, once they have reached `end`, are shown never to fall under it.
    pub fn require_no_late_move(&self, end: u64) -> Result<()> {
        self.late_values_shown(end).map(drop)
    }

    /// Whether that is shown for ever, and not just until the values are huge.
    pub fn surely_has_no_late_move(&self, end: u64) -> bool {
        matches!(self.late_values_shown(end), Ok(late_values::Shown::ForEver))
    }

    fn late_values_shown(&self, end: u64) -> Result<late_values::Shown> {
        late_values::require_at_least(&self.rule, self.index_of(end)?, end)
    }

    /// The residues of every value from the first that reaches `least` on, past 2^64 too, if they can be told.
    pub fn far_residues(&self, least: u64, modulus: u64) -> Option<Vec<u64>> {
        let n = self.index_of(least).ok()?;
        Some(match &self.rule.kind {
            RuleKind::Formula(formula) => formula.residues(n, modulus)?.residues,
            RuleKind::Recurrence(recurrence) => {
                let regular = n.max(recurrence.first_regular_n());
                let typed = recurrence
                    .first_terms()
                    .into_iter()
                    .take(regular as usize - 1)
                    .skip(n as usize - 1);
                let typed = typed.map(|term| super::modular::residue(&term, modulus));
                typed.chain(recurrence.residues(regular, modulus)?.residues).collect()
            }
        })
    }

    /// The `d` for which the moves from `least` on are a whole residue class modulo `d`, if there is one.
    pub fn far_step(&self, least: u64) -> Option<u64> {
        let n = self.index_of(least).ok()?;
        // Less a linear function, a recurrence of order k obeys one of order k + 2. So that many terms decide.
        let deciding = match &self.rule.kind {
            RuleKind::Formula(formula) => (formula.degree() == Some(1)).then_some(2)?,
            RuleKind::Recurrence(recurrence) => recurrence.first_terms().len() + 2,
        };
        let mut values = self.rule.values_from(n);
        let values: Vec<i128> =
            (0..deciding).map(|_| values.next_value().ok()).collect::<Option<_>>()?;
        let step = values[1] - values[0];
        let has_one_step = values.array_windows().all(|[value, next]| next - value == step);
        step.try_into().ok().filter(|_| has_one_step && values[0] - step < least.into())
    }

    /// The least `n` whose value is a move of at least `amount`, or is past 2^64.
    fn index_of(&self, amount: u64) -> Result<i128> {
        let Survey { first_n, ref first_moves, end_n } = self.survey;
        let among_first = first_moves.partition_point(|&first| first < amount);
        let mut candidates = first_n + among_first as i128..end_n;
        while among_first == first_moves.len() && !candidates.is_empty() {
            // Halving the logarithm first spares most steps where the moves are low.
            let middle = candidates.start.midpoint(candidates.end).min(2 * candidates.start);
            match self.rule.values_from(middle).next_value()? < amount.into() {
                true => candidates.start = middle + 1,
                false => candidates.end = middle,
            }
        }
        Ok(candidates.start)
    }
}

impl Rule {
    fn values_from(&self, n: i128) -> Values<'_> {
        let differences = match &self.kind {
            RuleKind::Formula(formula) => formula.degree().and_then(Differences::new),
            RuleKind::Recurrence(_) => None,
        };
        Values { rule: self, n, differences, terms: None, last_move: None, work: 0 }
    }

    fn refused(&self, fault: impl Into<String>) -> Error {
        Error::unreadable(&self.name, fault)
    }
}

impl Values<'_> {
    /// Fails if the next value is not whole, or is less than the move before it.
    #[inline]
    fn next_value(&mut self) -> Result<i128> {
        let value = match self.differences.as_mut().and_then(Differences::next_value) {
            Some(value) => value,
            None => self.work_out().map_err(|fault| fault_at(&self.rule.name, fault, self.n))?,
        };
        if let Some(before) = self.last_move.filter(|&before| value < before) {
            return Err(self.descent(before, value));
        }
        self.last_move = Some(value).filter(|&value| value >= 1);
        self.n += 1;
        Ok(value)
    }

    #[cold]
    fn descent(&self, before: i128, value: i128) -> Error {
        let fault = format!("descends at n = {}, from {before} to {value}", self.n);
        self.rule.refused(fault).advise(MAKE_IT_ASCEND)
    }

    fn work_out(&mut self) -> std::result::Result<i128, Fault> {
        match (&self.rule.kind, &mut self.terms) {
            (RuleKind::Formula(formula), _) => {
                let value = formula.whole_at(self.n, &mut self.work)?;
                self.differences.iter_mut().for_each(|differences| differences.learn(value));
                Ok(value)
            }
            (RuleKind::Recurrence(_), Some(terms)) => Ok(terms.next_term()),
            (RuleKind::Recurrence(recurrence), unstarted) => {
                Ok(unstarted.insert(recurrence.terms_from(self.n)?).next_term())
            }
        }
    }
}

/// The error for a formula that has no whole value at `n`.
fn fault_at(text: &str, fault: Fault, n: i128) -> Error {
    let error = Error::unreadable(text, format!("{fault} at n = {n}"));
    error.advise(match fault {
        Fault::NotWhole => "round it with floor() or ceil()",
        _ => LIST_THEM,
    })
}

const MAKE_IT_ASCEND: &str = "give one whose values ascend, perhaps by starting it later";
const LIST_THEM: &str = "list the moves in a file instead, and give file:PATH";

fn require_short(text: &str) -> Result<()> {
    match text.chars().count() {
        ..=LONGEST_TEXT => Ok(()),
        _ => Err(Error::past_limit("the length of the formula", LONGEST_TEXT as u64)),
    }
}

/// The formula in `text`, and the characters that it is made of.
fn read_pasted_formula(text: &str) -> Result<(Evaluator, Vec<Character>)> {
    require_short(text)?;
    let all = formula::characters(text).map_err(|fault| syntax_error(text, fault))?;
    // A text that is a formula as it stands, such as `n+1.`, names its store with every character.
    let is_bare = formula::parse_part(&all, &['n']).is_ok();
    let part = if is_bare { &all } else { formula::unwrapped(&all, &['n']) };
    let tree = formula::parse_part(part, &['n']).map_err(|fault| syntax_error(text, fault))?;
    let unevaluated = |fault: Fault| Error::unreadable(text, fault.to_string()).advise(LIST_THEM);
    Ok((Evaluator::new(&tree).map_err(unevaluated)?, part.to_vec()))
}

fn syntax_error(text: &str, fault: formula::Fault) -> Error {
    use formula::Fault::{Stray, TooDeep, TooLong, Unexpected, Unfinished};
    let words = |expected| match expected {
        Expected::Operand => "a number, n or a bracket".into(),
        Expected::Exponent => "an exponent".into(),
        Expected::OperatorOrEnd => "brackets, or a sign such as *,".into(),
        Expected::Symbol(symbol) => format!("'{symbol}'"),
    };
    let fault = match fault {
        Stray(Character { symbol: ',', place }) => {
            return Error::unreadable(text, format!("has a comma at place {place}"))
                .advise("join games with a bar, as in 'n^2|2,3'");
        }
        TooLong | TooDeep => format!("has more than {} brackets open", formula::MAX_NESTING),
        Stray(stray) => format!("has '{}' at place {}", stray.symbol, stray.place),
        Unexpected { place, expected } => format!("needs {} at place {place}", words(expected)),
        Unfinished { expected } => format!("ends where it needs {}", words(expected)),
    };
    Error::unreadable(text, fault).advise(
        r"write a formula with n, numbers, + - * / \ ^ !, mod, sqrt, floor, ceil, binomial and phi",
    )
}
