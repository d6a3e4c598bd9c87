//! The syntax tree of a formula.

use super::Word;

/// A formula or a part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    /// The place of its first character in the text, counted from 1.
    pub place: usize,
    pub syntax: Syntax,
}

/// What an expression is made of. The tree keeps brackets and signs as they were written, since
/// evaluators differ in what they take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// A number as it was written, such as `12`, `1,000` or `2.5e9`. It has a digit, but may be
    /// malformed, as `1,5.5.` is.
    Number(String),
    /// In lower case.
    Variable(char),
    /// The golden ratio φ.
    Phi,
    Call {
        function: Function,
        argument: Box<Expression>,
    },
    /// The number of ways to choose the second among the first.
    Binomial(Box<[Expression; 2]>),
    Bracketed(Box<Expression>),
    /// Several summands, or one with a sign before it.
    Sum(Vec<Summand>),
    /// Two factors or more, each joined by an [`Operator`] to the product of those before it.
    Product(Vec<Factor>),
    /// Two factors or more with no sign between them, as in `2z(1-z)`.
    ///
    /// People read `a/b c` both as `a/(b*c)` and as `(a/b)*c`. The tree has `b c` as one factor
    /// that divides, and the evaluator decides how much of it does.
    Adjacent(Vec<Expression>),
    /// Signs that follow another operator, as in `2*-3`, `2^-1` and `5--3`.
    Signed {
        negative: bool,
        operand: Box<Expression>,
    },
    Power {
        base: Box<Expression>,
        exponent: Box<Expression>,
    },
    /// A word of a condition with what it applies to: `gap`, `digit(h, 10, 0)`, `a and b and c`, `a < b`.
    Applied {
        word: Word,
        arguments: Vec<Expression>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summand {
    pub subtracted: bool,
    pub expression: Expression,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factor {
    /// What stands before it; [`Operator::Times`] for the first.
    pub operator: Operator,
    pub expression: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Times,
    Over,
    /// PARI/GP's `\`: the quotient, rounded so that the remainder is not negative.
    Quotient,
    /// `mod` or `%`: that remainder.
    Remainder,
}

/// A function of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Sqrt,
    Floor,
    Ceil,
    /// Written after its argument.
    Factorial,
}

impl Expression {
    /// Whether it or any part of it `is_sought`.
    pub fn has(&self, is_sought: fn(&Syntax) -> bool) -> bool {
        let has = |part: &Self| part.has(is_sought);
        is_sought(&self.syntax)
            || match &self.syntax {
                Syntax::Number(_) | Syntax::Variable(_) | Syntax::Phi => false,
                Syntax::Call { argument: part, .. }
                | Syntax::Bracketed(part)
                | Syntax::Signed { operand: part, .. } => has(part),
                Syntax::Binomial(parts) => parts.iter().any(has),
                Syntax::Sum(summands) => summands.iter().any(|summand| has(&summand.expression)),
                Syntax::Product(factors) => factors.iter().any(|factor| has(&factor.expression)),
                Syntax::Adjacent(parts) | Syntax::Applied { arguments: parts, .. } => {
                    parts.iter().any(has)
                }
                Syntax::Power { base, exponent } => has(base) || has(exponent),
            }
    }
}

impl Function {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sqrt => "sqrt",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Factorial => "!",
        }
    }
}
