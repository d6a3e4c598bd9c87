//! Works out a condition's syntax heap by heap, straight from the definitions, in long integers.

use super::phase::{Exact, phase_of};
use super::{Condition, CountRequest};
use crate::game::Evaluator;
use crate::input::formula::{self, Expression, Operator, Syntax, Word};
use crate::{Control, Game, Solver};
use num_bigint::BigInt;
use num_traits::{Euclid, Signed, ToPrimitive, Zero};
use std::cmp::Ordering;
use std::sync::LazyLock;

/// A game's nim-values, and its cold heaps.
pub struct Plain {
    values: Vec<u32>,
    cold: Vec<usize>,
}

fn exact(constant: &Expression) -> Exact {
    Evaluator::new(constant)
        .and_then(|formula| formula.constant())
        .expect("the condition was accepted")
}

fn arguments_of(part: &Expression, wanted: Word) -> Option<&[Expression]> {
    match &part.syntax {
        Syntax::Bracketed(inner) => arguments_of(inner, wanted),
        Syntax::Applied { word, arguments } if *word == wanted => Some(arguments),
        _ => None,
    }
}

impl Plain {
    pub fn new(values: Vec<u32>) -> Self {
        Self { cold: (0..values.len()).filter(|&heap| values[heap] == 0).collect(), values }
    }

    /// The value at `h`, with 1 for true and 0 for false. `None` if it would read under heap 0.
    pub fn at(&self, part: &Expression, h: u64) -> Option<BigInt> {
        let at = |part: &Expression| self.at(part, h);
        Some(match &part.syntax {
            Syntax::Variable(_) => h.into(),
            Syntax::Number(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                digits.parse().ok()?
            }
            _ if !part.has(|it| matches!(it, Syntax::Variable(_) | Syntax::Applied { .. })) => {
                exact(part).to_whole().ok()?
            }
            Syntax::Bracketed(inner) => at(inner)?,
            Syntax::Signed { negative, operand } => at(operand)? * if *negative { -1 } else { 1 },
            Syntax::Sum(summands) => summands
                .iter()
                .map(|it| Some(at(&it.expression)? * if it.subtracted { -1 } else { 1 }))
                .sum::<Option<_>>()?,
            Syntax::Adjacent(factors) => factors.iter().map(at).product::<Option<_>>()?,
            Syntax::Product(factors) => {
                factors.iter().try_fold(BigInt::from(1), |left, factor| {
                    Some(match (factor.operator, at(&factor.expression)?) {
                        (Operator::Times, right) => left * right,
                        (Operator::Quotient, right) if right.is_zero() => right,
                        (Operator::Quotient, right) => left.div_euclid(&right),
                        (_, right) if right.is_zero() => left.abs(),
                        (_, right) => left.rem_euclid(&right),
                    })
                })?
            }
            Syntax::Power { base, exponent } => at(base)?.pow(at(exponent)?.to_u32()?),
            Syntax::Applied { word, arguments } => self.applied(*word, arguments, h)?,
            _ => unreachable!("the condition was accepted"),
        })
    }

    fn applied(&self, word: Word, arguments: &[Expression], h: u64) -> Option<BigInt> {
        let at = |place: usize| self.at(&arguments[place], h);
        let truths = || {
            (0..arguments.len())
                .map(|place| Some(!at(place)?.is_zero()))
                .collect::<Option<Vec<_>>>()
        };
        let heap = || if arguments.is_empty() { Some(h as usize) } else { at(0)?.to_usize() };
        Some(match word {
            Word::Cold => (self.values[heap()?] == 0).into(),
            Word::NimValue => self.values[heap()?].into(),
            Word::Gap => {
                let heap = heap().filter(|&heap| heap > 0)?;
                (heap
                    - self.cold[..self.cold.partition_point(|&cold| cold < heap)]
                        .last()
                        .unwrap_or(&0))
                .into()
            }
            Word::Index => {
                let heap = heap()?;
                (self.cold.partition_point(|&cold| cold <= heap) - usize::from(self.values[0] == 0))
                    .into()
            }
            Word::DigitSum | Word::Digit => {
                let digits = self.digits(&arguments[0], &arguments[1], h)?;
                match word {
                    Word::Digit => digits.get(at(2)?.to_usize()?).cloned().unwrap_or_default(),
                    _ => digits.into_iter().sum(),
                }
            }
            Word::Not => (!truths()?[0]).into(),
            Word::And => (!truths()?.contains(&false)).into(),
            Word::Or => truths()?.contains(&true).into(),
            Word::Implies => (truths()? != [true, false]).into(),
            Word::Relation(relation) => {
                let order_of_phase = |side: usize| {
                    let phase =
                        phase_of(&exact(&arguments_of(&arguments[side], Word::Phase)?[0]), h)
                            .ok()?;
                    let excess = phase.plus(exact(&arguments[1 - side]).negated()).ok()?;
                    Some(
                        excess
                            .clone()
                            .negated()
                            .is_negative()
                            .ok()?
                            .cmp(&excess.is_negative().ok()?),
                    )
                };
                let order = order_of_phase(0).or(order_of_phase(1).map(Ordering::reverse));
                relation.holds(order.or_else(|| Some(at(0)?.cmp(&at(1)?)))?).into()
            }
            Word::Phase | Word::Zeckendorf => unreachable!("the condition was accepted"),
        })
    }

    /// From the lowest place up.
    fn digits(&self, number: &Expression, base: &Expression, h: u64) -> Option<Vec<BigInt>> {
        let mut rest = self.at(number, h)?;
        let (mut reader, _) = super::read::TextReader::new("h").ok()?;
        if rest.is_negative() && reader.whole(number).is_ok_and(|number| number.offset().is_some())
        {
            return None;
        }
        rest = rest.abs();
        let mut worths = vec![BigInt::from(1)];
        while worths[worths.len() - 1] <= rest {
            let last = worths.len() - 1;
            worths.push(match arguments_of(base, Word::Zeckendorf) {
                Some(_) => &worths[last] + &worths[last.saturating_sub(1)],
                None => &worths[last] * self.at(base, h)?,
            });
        }
        for worth in worths.iter_mut().rev() {
            (*worth, rest) = (&rest / &*worth, &rest % &*worth);
        }
        Some(worths)
    }
}

/// Any text, which if it is a condition must count the same heaps as the plain evaluator.
pub fn conditions(bytes: &[u8]) {
    const BOUND: u64 = 2000;
    static GAME: LazyLock<(Solver, Plain)> = LazyLock::new(|| {
        let store = crate::Run::new(Game::fibonacci())
            .nim(true)
            .to(BOUND)
            .in_memory()
            .expect("it is small");
        let values =
            crate::reference::nim_values(&store.game().moves(0..BOUND + 1), BOUND as usize);
        (Solver::of_store(store), Plain::new(values))
    });
    let (text, heaps) = (String::from_utf8_lossy(bytes), 120..140);
    let Ok(condition) = text.parse::<Condition>() else { return };
    if let Ok(found) =
        CountRequest::new(condition, heaps.clone()).count(&GAME.0, &Control::new().threads(1))
    {
        let syntax = formula::parse_condition(&text).expect("it is a condition");
        let truths: Vec<BigInt> = heaps.filter_map(|heap| GAME.1.at(&syntax, heap)).collect();
        assert_eq!(
            (found.total.heaps as usize, found.total.count.into()),
            (truths.len(), truths.iter().sum::<BigInt>()),
            "{text}"
        );
    }
}
