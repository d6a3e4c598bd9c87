//! From the text of a condition or a quantity to its tree.

use super::digits::{Base, Digits};
use super::mistake::{mistake, syntax_error};
use super::phase::{Exact, PhaseTest};
use super::reach::Reach;
use super::simplify::LONGEST_PERIOD;
use super::tree::{Operation, Reading, Test, Whole};
use crate::analysis::stats::Frequency;
use crate::game::{Evaluator, ExactFault};
use crate::input::formula::{self, Expression, Operator, Relation, Syntax, Word};
use crate::{Error, MAX_BOUND, Result, Track};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

/// The most characters.
const MAX_LENGTH: usize = 2000;
/// No step may give a number of more bits than this, at any heap.
const MAX_BITS: u64 = 4096;

/// A part of a text whose value explains a counterexample.
#[derive(Clone, Debug)]
pub enum Shown {
    Test(Test),
    Whole(Whole),
    /// The phase at this frequency.
    Phase(Exact),
}

/// Reads one text, and gathers what it needs.
pub struct TextReader<'a> {
    text: &'a str,
    pub reach: Reach,
    /// Each part that is a word, after its text.
    pub shown: Vec<(String, Shown)>,
}

impl<'a> TextReader<'a> {
    pub fn new(text: &'a str) -> Result<(Self, Expression)> {
        if text.chars().count() > MAX_LENGTH {
            return Err(Error::past_limit(
                "the number of characters in a condition",
                MAX_LENGTH as u64,
            )
            .advise("shorten it"));
        }
        let expression =
            formula::parse_condition(text).map_err(|fault| syntax_error(text, fault))?;
        Ok((Self { text, reach: Reach::default(), shown: Vec::new() }, expression))
    }

    fn mistake(&self, part: &Expression, fault: impl std::fmt::Display) -> Error {
        mistake(self.text, part.place, fault)
    }

    /// The premise of an implication, if the `expression` is one, and the rest.
    pub fn implication(&mut self, expression: &Expression) -> Result<(Option<Test>, Test)> {
        match &unbracketed(expression).syntax {
            Syntax::Applied { word: Word::Implies, arguments } => {
                Ok((Some(self.test(&arguments[0])?), self.test(&arguments[1])?))
            }
            _ => Ok((None, self.test(expression)?)),
        }
    }

    fn test(&mut self, expression: &Expression) -> Result<Test> {
        let part = unbracketed(expression);
        let Syntax::Applied { word, arguments } = &part.syntax else {
            return Err(self.no_test(expression));
        };
        let mut tests =
            || arguments.iter().map(|argument| self.test(argument)).collect::<Result<Vec<_>>>();
        Ok(match word {
            Word::Not => tests()?.remove(0).negated(),
            Word::And => Test::all(tests()?),
            Word::Or => Test::any(tests()?),
            Word::Implies => {
                Test::any([self.test(&arguments[0])?.negated(), self.test(&arguments[1])?])
            }
            Word::Relation(relation) => self.comparison(*relation, &arguments[0], &arguments[1])?,
            Word::Cold => {
                let [heap] = self.arguments(part, "cold(h) or cold(h+6)")?;
                let test = Test::Class { value: 0, offset: self.offset(heap, Track::Cold)? };
                self.show(part, Shown::Test(test.clone()));
                test
            }
            _ => return Err(self.no_test(expression)),
        })
    }

    /// The error for a number where a test should be, unless the number has a fault of its own.
    fn no_test(&mut self, part: &Expression) -> Error {
        self.whole(part).err().unwrap_or_else(|| {
            self.mistake(part, "this is a number, and neither true nor false")
                .advise("compare it with another, as in h mod 2 = 1")
        })
    }

    fn comparison(
        &mut self,
        relation: Relation,
        left: &Expression,
        right: &Expression,
    ) -> Result<Test> {
        let is_remainder = matches!(&right.syntax, Syntax::Product(factors) if factors[factors.len() - 1].operator == Operator::Remainder);
        if is_remainder
            && is_constant(right)
            && !is_constant(left)
            && matches!(relation, Relation::Equal | Relation::Unequal)
        {
            return Err(self
                .mistake(right, "mod takes the remainder of this side alone")
                .advise("write a congruence as in h mod 2 = 1"));
        }
        match [left, right].map(word_of) {
            [Some(Word::Phase), _] => self.phase(unbracketed(left), relation, right),
            [_, Some(Word::Phase)] => self.phase(unbracketed(right), relation.mirrored(), left),
            [Some(one), Some(other)]
                if is_test(one)
                    && is_test(other)
                    && matches!(relation, Relation::Equal | Relation::Unequal) =>
            {
                let alike = Test::Alike([self.test(left)?, self.test(right)?].into());
                Ok(if relation == Relation::Equal { alike } else { alike.negated() })
            }
            _ => Ok(Test::comparison(relation, [self.whole(left)?, self.whole(right)?])),
        }
    }

    fn phase(&mut self, part: &Expression, relation: Relation, other: &Expression) -> Result<Test> {
        let [frequency] = self.arguments(part, "phase(1/5) or phase((3-sqrt(5))/4)")?;
        let frequency = self.exact(frequency, "a frequency must be a constant")?;
        let constant = self.exact(other, "a phase can only be compared with a constant")?;
        let name = self.show(part, Shown::Phase(frequency.clone()));
        self.reach
            .frequencies
            .extend(name["phase".len()..].trim_matches(['(', ')', ' ']).parse::<Frequency>());
        phase_test(frequency, relation, constant)
            .map_err(|fault| self.mistake(part, format!("this comparison {fault}")))
    }

    pub fn whole(&mut self, part: &Expression) -> Result<Whole> {
        if is_constant(part) {
            return self.integer(part, "").map(Whole::Constant);
        }
        let whole = match &part.syntax {
            Syntax::Variable(_) => Whole::Heap,
            Syntax::Bracketed(inner) => self.whole(inner)?,
            Syntax::Signed { negative, operand } => {
                let sign = Whole::Constant(if *negative { -1 } else { 1 }.into());
                Whole::binary(Operation::Product, self.whole(operand)?, sign)
            }
            Syntax::Sum(summands) => self.chain(summands.iter().map(|summand| {
                (
                    if summand.subtracted { Operation::Difference } else { Operation::Sum },
                    &summand.expression,
                )
            }))?,
            Syntax::Adjacent(factors) => {
                self.chain(factors.iter().map(|factor| (Operation::Product, factor)))?
            }
            Syntax::Product(factors) => {
                let mut steps = Vec::new();
                for factor in factors {
                    let operation = match factor.operator {
                        Operator::Times => Operation::Product,
                        Operator::Quotient => Operation::Quotient,
                        Operator::Remainder => Operation::Remainder,
                        Operator::Over => {
                            return Err(self
                                .mistake(
                                    part,
                                    "a quantity is a whole number, so / can only join constants",
                                )
                                .advise(r"write \ for a quotient that is rounded down")
                                .advise("multiply the other side"));
                        }
                    };
                    steps.push((operation, &factor.expression));
                }
                self.chain(steps.into_iter())?
            }
            Syntax::Power { base, exponent } => {
                let exponent = self.in_range(exponent, "an exponent", 0, MAX_BITS)?;
                Whole::Power(self.whole(base)?.into(), exponent as usize)
            }
            Syntax::Applied { word, arguments } => self.applied(part, *word, arguments)?,
            Syntax::Number(_) | Syntax::Phi | Syntax::Call { .. } | Syntax::Binomial(_) => {
                return Err(self
                    .mistake(part, "this function takes only constants")
                    .advise("use + - * and mod with h"));
            }
        };
        self.require_short(part, whole.width(MAX_BOUND).widest).map(|()| whole)
    }

    fn require_short(&self, part: &Expression, bits: u64) -> Result<()> {
        if bits <= MAX_BITS {
            return Ok(());
        }
        Err(self
            .mistake(part, format!("this could pass the limit of {MAX_BITS} bits"))
            .advise("take remainders on the way"))
    }

    /// Parts that are each joined by an operation to those before. That of the first is ignored.
    fn chain<'e>(
        &mut self,
        mut steps: impl Iterator<Item = (Operation, &'e Expression)>,
    ) -> Result<Whole> {
        let first = self.whole(steps.next().expect("a sum or a product has a first part").1)?;
        steps.try_fold(first, |left, (operation, part)| match (operation, self.whole(part)?) {
            (Operation::Quotient | Operation::Remainder, Whole::Constant(divisor))
                if divisor.is_zero() =>
            {
                Err(self.mistake(part, "this divides by 0").advise("give another divisor"))
            }
            (_, right) => Ok(Whole::binary(operation, left, right)),
        })
    }

    fn applied(
        &mut self,
        part: &Expression,
        word: Word,
        arguments: &[Expression],
    ) -> Result<Whole> {
        let whole = match word {
            Word::NimValue => {
                let [heap] = self.arguments(part, "g(h) or g(h-1)")?;
                Whole::Read(Reading::NimValue, self.offset(heap, Track::Nim)?)
            }
            Word::Gap | Word::Index => {
                let offset = match arguments {
                    [] => self.reach.read_at(0, Track::Cold),
                    _ => self.offset(
                        &self.arguments::<1>(part, "gap, index or gap(h+4)")?[0],
                        Track::Cold,
                    )?,
                };
                // Heap 0 has no cold heap under it.
                self.reach.leave_out_under(i64::from(word == Word::Gap) - offset);
                Whole::Read(if word == Word::Gap { Reading::Gap } else { Reading::Index }, offset)
            }
            Word::DigitSum => {
                let [number, base] =
                    self.arguments(part, "digitsum(h, 10) or digitsum(h, zeckendorf)")?;
                self.digits(number, base, None)?
            }
            Word::Digit => {
                let [number, base, place] =
                    self.arguments(part, "digit(h, 10, 0) for the units")?;
                self.digits(
                    number,
                    base,
                    Some(self.in_range(place, "a place", 0, u32::MAX.into())?),
                )?
            }
            Word::Phase => {
                return Err(self
                    .mistake(part, "a phase can only be compared with a constant")
                    .advise("write it as in phase(1/5) < 0.3"));
            }
            Word::Zeckendorf => {
                return Err(self
                    .mistake(part, "this is a base")
                    .advise("write it as in digitsum(h, zeckendorf)"));
            }
            Word::Cold | Word::Not | Word::And | Word::Or | Word::Implies | Word::Relation(_) => {
                return Err(self
                    .mistake(part, "this is true or false, where a number is needed")
                    .advise("use it by itself or with not, and, or, =>")
                    .advise("give a number, such as g(h) or gap"));
            }
        };
        self.show(part, Shown::Whole(whole.clone()));
        Ok(whole)
    }

    fn digits(
        &mut self,
        number: &Expression,
        base: &Expression,
        place: Option<u64>,
    ) -> Result<Whole> {
        let base = match &base.syntax {
            Syntax::Applied { word: Word::Zeckendorf, arguments } if arguments.is_empty() => {
                Base::Zeckendorf
            }
            _ => Base::Powers(
                self.in_range(base, "a base other than zeckendorf", 2, MAX_BOUND)? as i64
            ),
        };
        let number = self.whole(number)?;
        self.reach.leave_out_under(number.offset().map_or(0, |offset| -clamped(&offset)));
        Ok(Whole::Digits(Digits::new(base, place).into(), number.into()))
    }

    /// The arguments of a word, which must be as many as in the `example`.
    fn arguments<'e, const N: usize>(
        &self,
        part: &'e Expression,
        example: &str,
    ) -> Result<&'e [Expression; N]> {
        let Syntax::Applied { arguments, .. } = &part.syntax else { unreachable!("it is a word") };
        let fault = format!("this takes {N} argument{} in brackets", if N == 1 { "" } else { "s" });
        arguments[..]
            .try_into()
            .map_err(|_| self.mistake(part, fault).advise(format!("write it as in {example}")))
    }

    /// The constant that `heap` adds to `h`. The `track` is read there.
    fn offset(&mut self, heap: &Expression, track: Track) -> Result<i64> {
        let offset = self.whole(heap)?.offset().ok_or_else(|| {
            self.mistake(heap, "a heap must be h plus or minus a constant")
                .advise("write it as in h, h+6 or h-10^9")
        })?;
        if offset > MAX_BOUND.into() {
            return Err(self
                .mistake(heap, "this lies past the limit of heap 10^18")
                .advise("give a shorter distance"));
        }
        Ok(self.reach.read_at(clamped(&offset), track))
    }

    /// `fault` says what is wrong if it is no constant.
    fn exact(&self, part: &Expression, fault: &str) -> Result<Exact> {
        if !is_constant(part) {
            return Err(self.mistake(part, fault).advise("give a number"));
        }
        let exact = Evaluator::new(part).and_then(|formula| formula.constant());
        let exact = exact.map_err(|fault| self.mistake(part, format!("this {fault}")))?;
        self.require_short(part, 64 * exact.words().max(exact.radicand.bits() / 64)).map(|()| exact)
    }

    fn integer(&self, part: &Expression, fault: &str) -> Result<BigInt> {
        self.exact(part, fault)?.to_whole().map_err(|fault| {
            self.mistake(part, format!("this {fault}"))
                .advise("multiply both sides, since only a phase is compared with a fraction")
        })
    }

    fn in_range(&self, part: &Expression, what: &str, least: u64, most: u64) -> Result<u64> {
        let fault = format!("{what} must be a constant from {least} to {most}");
        let number = self.exact(part, &fault)?.to_whole().ok().and_then(|number| number.to_u64());
        number
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| self.mistake(part, fault))
    }

    /// Notes `part`, which is a word and its arguments, for a counterexample. Gives its text.
    fn show(&mut self, part: &Expression, shown: Shown) -> String {
        let has_arguments =
            matches!(&part.syntax, Syntax::Applied { arguments, .. } if !arguments.is_empty());
        let (mut name, mut open) = (String::new(), 0);
        for symbol in self
            .text
            .chars()
            .skip(part.place - 1)
            .take_while(|symbol| has_arguments || symbol.is_ascii_alphabetic())
        {
            name.push(if symbol.is_whitespace() { ' ' } else { symbol });
            let closes = ")]}".contains(symbol);
            open += i32::from("([{".contains(symbol)) - i32::from(closes);
            if closes && open == 0 {
                break;
            }
        }
        if self.shown.iter().all(|(other, _)| *other != name) {
            self.shown.push((name.clone(), shown));
        }
        name
    }
}

fn phase_test(
    frequency: Exact,
    relation: Relation,
    constant: Exact,
) -> std::result::Result<Test, ExactFault> {
    let whole_part = constant.clone().floor()?.whole;
    if !whole_part.is_zero() {
        return Ok(Test::constant(relation.holds(BigInt::ZERO.cmp(&whole_part))));
    }
    let period = &frequency.denominator / frequency.whole.gcd(&frequency.denominator);
    if !frequency.coefficient.is_zero() || period > LONGEST_PERIOD.into() {
        return Ok(Test::Phase(PhaseTest::new(frequency, relation, constant)?.into()));
    }
    // At p/q the phase is r/q, where r is ph mod q. So 2r is compared with 2qc, or with the odd number
    // between the same even ones.
    let scaled = constant.times(Exact::integer(period.clone()))?;
    let doubled = scaled.clone().floor()?.whole * 2 + u8::from(scaled.to_whole().is_err());
    let step = (frequency.whole * &period / frequency.denominator).mod_floor(&period);
    let multiple = Whole::binary(Operation::Product, Whole::Heap, Whole::Constant(step));
    let residue = Whole::binary(Operation::Remainder, multiple, Whole::Constant(period));
    Ok(Test::comparison(
        relation,
        [
            Whole::binary(Operation::Product, residue, Whole::Constant(2.into())),
            Whole::Constant(doubled),
        ],
    ))
}

/// An offset, or one that is as good: either leads from every heap to none.
fn clamped(offset: &BigInt) -> i64 {
    let size = offset.abs().to_u64().map_or(MAX_BOUND, |size| size.min(MAX_BOUND)) as i64
        + i64::from(offset.abs() > MAX_BOUND.into());
    if offset.is_negative() { -size } else { size }
}

fn unbracketed(part: &Expression) -> &Expression {
    if let Syntax::Bracketed(inner) = &part.syntax { unbracketed(inner) } else { part }
}

fn word_of(part: &Expression) -> Option<Word> {
    if let Syntax::Applied { word, .. } = unbracketed(part).syntax { Some(word) } else { None }
}

fn is_test(word: Word) -> bool {
    word == Word::Cold || word.is_operator()
}

fn is_constant(part: &Expression) -> bool {
    !part.has(|syntax| matches!(syntax, Syntax::Variable(_) | Syntax::Applied { .. }))
}
