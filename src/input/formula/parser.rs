//! From tokens to a tree, by recursive descent with one method for each rule of the grammar.
//!
//! ```text
//! sum      = [sign] product {sign product}
//! product  = {sign} adjacent {("*" | "/" | "\" | "mod") {sign} adjacent}
//! adjacent = power {power}                  no later power starts with a number
//! power    = operand ["!"] ["^" {sign} operand]
//!                                           so 2^3n is (2^3)*n, and 2^3^4 is refused
//! operand  = number | variable | "phi" | "(" sum ")"
//!          | function operand               so √3/2 is (√3)/2
//!          | "binomial" "(" sum "," sum ")"
//!          | "\frac" "{" sum "}" "{" sum "}"
//! ```
//!
//! A condition adds these rules. In it a `whole` stands wherever brackets hold a `sum`, and a leading sign
//! belongs to the first factor, so that `-h mod 7` is not negative.
//!
//! ```text
//! whole    = either ["=>" whole]
//! either   = both {"or" both}
//! both     = negation {"and" negation}
//! negation = "not" negation | relation
//! relation = sum {("=" | "<" | …) sum}      so a < b < c is a < b and b < c
//! operand  = name ["(" whole {"," whole} ")"]
//! ```
//!
//! The parser recurses only within [`Parser::nested`], which bounds the depth of its stack.

use super::token::{PlacedToken, Token};
use super::{
    Character, Expected, Expression, Factor, Fault, Function, MAX_NESTING, Operator, Summand,
    Syntax, Word,
};
use std::iter::Peekable;

type Parsed = Result<Expression, Fault>;

pub fn parse(tokens: Vec<PlacedToken>, is_condition: bool) -> Parsed {
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), depth: 0, is_condition };
    let formula = parser.whole()?;
    match parser.peek() {
        None => Ok(formula),
        Some(_) => Err(parser.fault(Expected::OperatorOrEnd)),
    }
}

struct Parser {
    tokens: Peekable<std::vec::IntoIter<PlacedToken>>,
    /// How many brackets and functions are open.
    depth: usize,
    is_condition: bool,
}

fn applied(word: Word, place: usize, arguments: Vec<Expression>) -> Expression {
    Expression { place, syntax: Syntax::Applied { word, arguments } }
}

/// The one of `parts`, or else all of them joined by `word`.
fn joined(word: Word, mut parts: Vec<Expression>) -> Expression {
    if parts.len() == 1 { parts.remove(0) } else { applied(word, parts[0].place, parts) }
}

impl Parser {
    fn whole(&mut self) -> Parsed {
        if !self.is_condition {
            return self.sum();
        }
        let both = |parser: &mut Self| {
            parser
                .separated(Token::Word(Word::And), Self::negation)
                .map(|parts| joined(Word::And, parts))
        };
        let mut sides = vec![joined(Word::Or, self.separated(Token::Word(Word::Or), both)?)];
        if self.take(&[Token::Word(Word::Implies)]).is_some() {
            sides.push(self.nested(Self::whole)?);
        }
        Ok(joined(Word::Implies, sides))
    }

    /// What `rule` reads, once or more, with `separator` between.
    fn separated(
        &mut self,
        separator: Token,
        rule: fn(&mut Self) -> Parsed,
    ) -> Result<Vec<Expression>, Fault> {
        let mut parts = vec![rule(self)?];
        while self.take(std::slice::from_ref(&separator)).is_some() {
            parts.push(rule(self)?);
        }
        Ok(parts)
    }

    fn negation(&mut self) -> Parsed {
        let place = self.next_place(Expected::Operand)?;
        match self.take(&[Token::Word(Word::Not)]) {
            Some(_) => Ok(applied(Word::Not, place, vec![self.nested(Self::negation)?])),
            None => self.relation(),
        }
    }

    fn relation(&mut self) -> Parsed {
        let (mut left, mut links) = (self.sum()?, Vec::new());
        while let Some(&Token::Word(word @ Word::Relation(_))) = self.peek() {
            self.tokens.next();
            let right = self.sum()?;
            // A side between two relations is copied. Copies within copies would double again and again.
            let is_relation =
                |part: &Syntax| matches!(part, Syntax::Applied { word: Word::Relation(_), .. });
            if !links.is_empty() && left.has(is_relation) {
                return Err(Fault::Unexpected { place: left.place, expected: Expected::Operand });
            }
            links.push(applied(word, left.place, vec![left, right.clone()]));
            left = right;
        }
        Ok(if links.is_empty() { left } else { joined(Word::And, links) })
    }
    fn sum(&mut self) -> Parsed {
        let place = self.next_place(Expected::Operand)?;
        let first_sign = if self.is_condition { None } else { self.take_sign() };
        let first = self.product()?;
        if first_sign.is_none() && !matches!(self.peek(), Some(Token::Plus | Token::Minus)) {
            return Ok(first);
        }
        let subtracted = first_sign == Some(Token::Minus);
        let mut summands = vec![Summand { subtracted, expression: first }];
        while let Some(sign) = self.take_sign() {
            summands
                .push(Summand { subtracted: sign == Token::Minus, expression: self.product()? });
        }
        Ok(Expression { place, syntax: Syntax::Sum(summands) })
    }

    fn product(&mut self) -> Parsed {
        let first = self.signed(Expected::Operand, Self::adjacent)?;
        if !matches!(self.peek(), Some(Token::Operator(_))) {
            return Ok(first);
        }
        let place = first.place;
        let mut factors = vec![Factor { operator: Operator::Times, expression: first }];
        while let Some(&Token::Operator(operator)) = self.peek() {
            self.tokens.next();
            let expression = self.signed(Expected::Operand, Self::adjacent)?;
            factors.push(Factor { operator, expression });
        }
        Ok(Expression { place, syntax: Syntax::Product(factors) })
    }

    /// Any signs, and then what `rule` reads. `expected` is what is missing if no operand follows.
    fn signed(&mut self, expected: Expected, rule: fn(&mut Self) -> Parsed) -> Parsed {
        let place = self.next_place(expected)?;
        let signs: Vec<Token> = std::iter::from_fn(|| self.take_sign()).collect();
        if !self.peek().is_some_and(starts_operand) {
            return Err(self.fault(expected));
        }
        let operand = rule(self)?;
        if signs.is_empty() {
            return Ok(operand);
        }
        let negative = signs.iter().filter(|&sign| *sign == Token::Minus).count() % 2 == 1;
        Ok(Expression { place, syntax: Syntax::Signed { negative, operand: operand.into() } })
    }

    fn adjacent(&mut self) -> Parsed {
        // A number cannot follow without a sign: `z2` is most likely a power that lost its `^`.
        let continues = |token: &Token| starts_operand(token) && !matches!(token, Token::Number(_));
        let first = self.power()?;
        if !self.peek().is_some_and(continues) {
            return Ok(first);
        }
        let place = first.place;
        let mut factors = vec![first];
        while self.peek().is_some_and(continues) {
            factors.push(self.power()?);
        }
        Ok(Expression { place, syntax: Syntax::Adjacent(factors) })
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.operand()?;
        if self.take(&[Token::Bang]).is_some() {
            let (place, function) = (base.place, Function::Factorial);
            base = Expression { place, syntax: Syntax::Call { function, argument: base.into() } };
        }
        if self.take(&[Token::Caret]).is_none() {
            return Ok(base);
        }
        let place = base.place;
        let exponent = self.signed(Expected::Exponent, Self::operand)?;
        Ok(Expression {
            place,
            syntax: Syntax::Power { base: base.into(), exponent: exponent.into() },
        })
    }

    fn operand(&mut self) -> Parsed {
        let expected = Expected::Operand;
        let PlacedToken { place, token } =
            self.tokens.next().ok_or(Fault::Unfinished { expected })?;
        let syntax = match token {
            Token::Number(number) => Syntax::Number(number),
            Token::Variable(letter) => Syntax::Variable(letter),
            Token::Phi => Syntax::Phi,
            Token::Function(function) => {
                Syntax::Call { function, argument: self.nested(Self::operand)?.into() }
            }
            Token::Open { closing } => {
                let inner = self.nested(Self::whole)?;
                self.require(Token::Close(closing), closing)?;
                Syntax::Bracketed(inner.into())
            }
            Token::Binomial => {
                self.require(Token::Open { closing: ')' }, '(')?;
                let among = self.nested(Self::sum)?;
                self.require(Token::Comma, ',')?;
                let chosen = self.nested(Self::sum)?;
                self.require(Token::Close(')'), ')')?;
                Syntax::Binomial([among, chosen].into())
            }
            Token::Fraction => Syntax::Product(vec![
                Factor { operator: Operator::Times, expression: self.braced()? },
                Factor { operator: Operator::Over, expression: self.braced()? },
            ]),
            Token::Word(word) if !word.is_operator() => {
                let mut arguments = Vec::new();
                if let Some(&Token::Open { closing }) = self.peek() {
                    self.tokens.next();
                    arguments =
                        self.separated(Token::Comma, |parser| parser.nested(Self::whole))?;
                    self.require(Token::Close(closing), closing)?;
                }
                Syntax::Applied { word, arguments }
            }
            Token::Word(_)
            | Token::Comma
            | Token::Plus
            | Token::Minus
            | Token::Operator(_)
            | Token::Caret
            | Token::Bang
            | Token::Close(_) => {
                return Err(Fault::Unexpected { place, expected });
            }
        };
        Ok(Expression { place, syntax })
    }

    /// The numerator or the denominator of a `\frac`.
    fn braced(&mut self) -> Parsed {
        match self.peek() {
            Some(Token::Open { closing: '}' }) => self.operand(),
            _ => Err(self.fault(Expected::Symbol('{'))),
        }
    }

    /// What `rule` reads inside a bracket or a function.
    fn nested(&mut self, rule: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_NESTING {
            return Err(Fault::TooDeep);
        }
        self.depth += 1;
        let inner = rule(self);
        self.depth -= 1;
        inner
    }

    fn peek(&mut self) -> Option<&Token> {
        self.tokens.peek().map(|next| &next.token)
    }

    /// Reads the next token if it is one of `choices`.
    fn take(&mut self, choices: &[Token]) -> Option<Token> {
        self.tokens.next_if(|next| choices.contains(&next.token)).map(|next| next.token)
    }

    /// Reads the next token, which must be `token`. That is written as `symbol`.
    fn require(&mut self, token: Token, symbol: char) -> Result<(), Fault> {
        self.take(&[token]).map(drop).ok_or_else(|| self.fault(Expected::Symbol(symbol)))
    }

    fn take_sign(&mut self) -> Option<Token> {
        self.take(&[Token::Plus, Token::Minus])
    }

    /// The place of the next token, which must exist.
    fn next_place(&mut self, expected: Expected) -> Result<usize, Fault> {
        self.tokens.peek().map(|next| next.place).ok_or(Fault::Unfinished { expected })
    }

    /// The fault that the next token is not what is `expected`, or that there is none.
    fn fault(&mut self, expected: Expected) -> Fault {
        match self.next_place(expected) {
            Ok(place) if self.peek() == Some(&Token::Comma) => {
                Fault::Stray(Character { place, symbol: ',' })
            }
            Ok(place) => Fault::Unexpected { place, expected },
            Err(unfinished) => unfinished,
        }
    }
}

fn starts_operand(token: &Token) -> bool {
    use Token::*;
    match token {
        Number(_) | Variable(_) | Phi | Function(_) | Binomial | Fraction | Open { .. } => true,
        Word(word) => !word.is_operator(),
        Comma | Plus | Minus | Operator(_) | Caret | Bang | Close(_) => false,
    }
}
