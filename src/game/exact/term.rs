//! A formula as a tree of operations, in which each part without `n` is already worked out.

use super::quadratic::{Fault, Quadratic, Whole};
use crate::input::formula::{Expression, Function, Operator, Syntax};
use crate::input::number;

/// About the nanoseconds that an operation on long integers takes: to start, and for the square of
/// their length in words.
const OPERATION_WORK: u64 = 300;
const SQUARED_WORD_WORK: u64 = 8;

pub enum Term<I> {
    Constant(Quadratic<I>),
    N,
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
}

#[derive(Clone, Copy)]
pub enum Unary {
    Negative,
    Reciprocal,
    Function(Function),
}

#[derive(Clone, Copy)]
pub enum Binary {
    Sum,
    Product,
    Power,
    Quotient,
    Remainder,
    Binomial,
}

impl<I: Whole> Term<I> {
    pub fn new(expression: &Expression) -> Result<Self, Fault> {
        let integer = |whole: i128| Self::Constant(Quadratic::integer(whole.into()));
        match &expression.syntax {
            Syntax::Number(text) => {
                let (digits, tens) = number::digits_and_tens(text).ok_or(Fault::Malformed)?;
                let scale = integer(10).with(Binary::Power, integer(tens.into()))?;
                scale.with(Binary::Product, integer(digits))
            }
            Syntax::Variable(_) => Ok(Self::N),
            Syntax::Phi => Ok(Self::Constant(Quadratic::phi())),
            Syntax::Call { function, argument } => {
                Self::new(argument)?.under(Unary::Function(*function))
            }
            Syntax::Bracketed(inner) => Self::new(inner),
            Syntax::Signed { negative, operand } => {
                Self::new(operand)?.under_if(*negative, Unary::Negative)
            }
            Syntax::Power { base, exponent } => {
                Self::new(base)?.with(Binary::Power, Self::new(exponent)?)
            }
            Syntax::Sum(summands) => Self::chain(
                Binary::Sum,
                summands.iter().map(|summand| {
                    Self::new(&summand.expression)?.under_if(summand.subtracted, Unary::Negative)
                }),
            ),
            Syntax::Product(factors) => {
                let first = Self::new(&factors[0].expression)?;
                factors[1..].iter().try_fold(first, |left, factor| {
                    let operation = match factor.operator {
                        Operator::Times | Operator::Over => Binary::Product,
                        Operator::Quotient => Binary::Quotient,
                        Operator::Remainder => Binary::Remainder,
                    };
                    let divides = factor.operator == Operator::Over;
                    left.with(operation, Self::factor(&factor.expression, divides)?)
                })
            }
            Syntax::Binomial(both) => {
                Self::new(&both[0])?.with(Binary::Binomial, Self::new(&both[1])?)
            }
            Syntax::Adjacent(_) => Self::factor(expression, false),
            Syntax::Applied { .. } => unreachable!("only the constants of a condition come here"),
        }
    }

    /// A factor of a product. If it `divides`, only the first of its adjacent parts does.
    fn factor(factor: &Expression, divides: bool) -> Result<Self, Fault> {
        let parts = match &factor.syntax {
            Syntax::Adjacent(parts) => parts.as_slice(),
            _ => std::slice::from_ref(factor),
        };
        let first = Self::new(&parts[0])?.under_if(divides, Unary::Reciprocal);
        Self::chain(Binary::Product, std::iter::once(first).chain(parts[1..].iter().map(Self::new)))
    }

    fn chain(
        operation: Binary,
        mut terms: impl Iterator<Item = Result<Self, Fault>>,
    ) -> Result<Self, Fault> {
        let first = terms.next().expect("a sum or a product has a first part")?;
        terms.try_fold(first, |left, right| left.with(operation, right?))
    }

    fn under_if(self, applies: bool, operation: Unary) -> Result<Self, Fault> {
        if applies { self.under(operation) } else { Ok(self) }
    }

    fn under(self, operation: Unary) -> Result<Self, Fault> {
        match self {
            Self::Constant(value) => operation.apply(value).map(Self::Constant),
            varying => Ok(Self::Unary(operation, varying.into())),
        }
    }

    fn with(self, operation: Binary, right: Self) -> Result<Self, Fault> {
        match [self, right] {
            [Self::Constant(left), Self::Constant(right)] => {
                operation.apply(left, right).map(Self::Constant)
            }
            varying => Ok(Self::Binary(operation, varying.into())),
        }
    }

    pub fn degree(&self) -> Option<usize> {
        match self {
            Self::Constant(_) => Some(0),
            Self::N => Some(1),
            Self::Unary(Unary::Negative, term) => term.degree(),
            Self::Unary(Unary::Reciprocal | Unary::Function(_), _) => None,
            Self::Binary(Binary::Sum, terms) => Some(terms[0].degree()?.max(terms[1].degree()?)),
            Self::Binary(Binary::Product, terms) => {
                terms[0].degree()?.checked_add(terms[1].degree()?)
            }
            Self::Binary(Binary::Power | Binary::Binomial, terms) => {
                let Self::Constant(factors) = &terms[1] else { return None };
                terms[0].degree()?.checked_mul(factors.to_whole().ok()?.to_usize()?)
            }
            Self::Binary(Binary::Quotient | Binary::Remainder, _) => None,
        }
    }

    /// How many numbers and operations it has.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Constant(_) | Self::N => 0,
            Self::Unary(_, term) => term.size(),
            Self::Binary(_, terms) => terms[0].size() + terms[1].size(),
        }
    }

    /// The value at `n`. Adds to `work` what that would cost in long integers.
    pub fn at(&self, n: &I, work: &mut u64) -> Result<Quadratic<I>, Fault> {
        let value = match self {
            Self::Constant(value) => value.clone(),
            Self::N => Quadratic::integer(n.clone()),
            Self::Unary(operation, term) => operation.apply(term.at(n, work)?)?,
            Self::Binary(operation, terms) => {
                operation.apply(terms[0].at(n, work)?, terms[1].at(n, work)?)?
            }
        };
        *work += OPERATION_WORK + SQUARED_WORD_WORK * value.words().pow(2);
        Ok(value)
    }
}

impl Unary {
    fn apply<I: Whole>(self, value: Quadratic<I>) -> Result<Quadratic<I>, Fault> {
        match self {
            Self::Negative => Ok(value.negated()),
            Self::Reciprocal => value.reciprocal(),
            Self::Function(Function::Sqrt) => value.square_root(),
            Self::Function(Function::Floor) => value.floor(),
            Self::Function(Function::Ceil) => Ok(value.negated().floor()?.negated()),
            Self::Function(Function::Factorial) => value.factorial(),
        }
    }
}

impl Binary {
    fn apply<I: Whole>(
        self,
        left: Quadratic<I>,
        right: Quadratic<I>,
    ) -> Result<Quadratic<I>, Fault> {
        match self {
            Self::Sum => left.plus(right),
            Self::Product => left.times(right),
            Self::Power => left.power(right),
            Self::Quotient => left.quotient(right),
            Self::Remainder => left.remainder(right),
            Self::Binomial => left.binomial(right),
        }
    }
}
