//! The tokens of a formula, with the many ways to type each made one.
//!
//! A space ends a number and means nothing else. Each letter that starts no known word is a
//! variable by itself, so `2nsqrt(2)` has the tokens `2`, `n`, `sqrt`, `(`, `2` and `)`. In a condition,
//! which has many words, letters in a row are one word.

use super::text::{Character, starts_with, unspaced};
use super::vocabulary::{NAMES, SIGNS};
use super::{Fault, Function, Operator, Word};

/// What keyboards and typesetters use for a minus.
pub const MINUS_SIGNS: [char; 6] = ['-', '−', '–', '—', '‐', '‑'];
const TIMES_SIGNS: [char; 5] = ['*', '·', '⋅', '×', '∗'];
const DIVISION_SIGNS: [char; 4] = ['/', '÷', '⁄', '∕'];
const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
const RAISED_MINUS: char = '⁻';

/// Spellings of more than one character, in lower case, and their tokens. The LaTeX commands
/// without a token only set the size or the spacing.
const WORDS: &[(&str, Option<Token>)] = &[
    ("**", Some(Token::Caret)),
    (Function::Sqrt.name(), Some(Token::Function(Function::Sqrt))),
    (Function::Floor.name(), Some(Token::Function(Function::Floor))),
    ("ceiling", Some(Token::Function(Function::Ceil))),
    (Function::Ceil.name(), Some(Token::Function(Function::Ceil))),
    ("phi", Some(Token::Phi)),
    ("mod", Some(Token::Operator(Operator::Remainder))),
    ("binomial", Some(Token::Binomial)),
    (r"\frac", Some(Token::Fraction)),
    (r"\dfrac", Some(Token::Fraction)),
    (r"\tfrac", Some(Token::Fraction)),
    (r"\cdot", Some(Token::Operator(Operator::Times))),
    (r"\times", Some(Token::Operator(Operator::Times))),
    (r"\left", None),
    (r"\right", None),
    (r"\displaystyle", None),
    (r"\,", None),
    (r"\!", None),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(String),
    Variable(char),
    Phi,
    Function(Function),
    /// LaTeX's `\frac`.
    Fraction,
    Binomial,
    Comma,
    Plus,
    Minus,
    Operator(Operator),
    Caret,
    /// The `!` of a factorial.
    Bang,
    /// An opening bracket, with the bracket that must close it.
    Open {
        closing: char,
    },
    Close(char),
    Word(Word),
}

pub struct PlacedToken {
    /// The place of its first character.
    pub place: usize,
    pub token: Token,
}

/// The words that a formula may have besides its variables, in lower case.
pub fn words() -> impl Iterator<Item = &'static str> {
    WORDS.iter().map(|(word, _)| *word)
}

pub fn tokens(mut text: &[Character], variables: &[char]) -> Result<Vec<PlacedToken>, Fault> {
    let mut tokens = Vec::new();
    while !text.is_empty() {
        // In `C(n+3,400)` the comma marks no thousands.
        text = &text[read_token(text, variables, variables.is_empty(), &mut tokens)?..];
    }
    Ok(tokens)
}

pub fn condition_tokens(mut text: &[Character]) -> Result<Vec<PlacedToken>, Fault> {
    let mut tokens: Vec<PlacedToken> = Vec::new();
    // For each open bracket, whether a comma in it parts arguments. Elsewhere one marks thousands.
    let mut has_arguments = vec![false];
    while let Some(&first) = text.first() {
        let letters: String = unspaced(text).take_while(char::is_ascii_alphabetic).collect();
        let letters = letters.to_ascii_lowercase();
        let name = NAMES.iter().find(|(name, _)| *name == letters);
        let commas_part = has_arguments.last() == Some(&true);
        let length = match name.or(SIGNS.iter().find(|(sign, _)| starts_with(text, sign))) {
            Some(&(spelling, word)) => {
                tokens.push(PlacedToken { place: first.place, token: Token::Word(word) });
                spelling.chars().count()
            }
            None if matches!(&*letters, "" | "h") || words().any(|word| word == letters) => {
                read_token(text, &['h'], !commas_part && first.symbol != ',', &mut tokens)?
            }
            None => return Err(Fault::Stray(first)),
        };
        match tokens.iter().rev().take(2).map(|placed| &placed.token).collect::<Vec<_>>()[..] {
            [Token::Open { .. }, Token::Word(Word::Digit | Word::DigitSum) | Token::Binomial] => {
                has_arguments.push(true);
            }
            [Token::Open { .. }, ..] => has_arguments.push(false),
            [Token::Close(_), ..] => drop(has_arguments.pop()),
            _ => {}
        }
        text = &text[length..];
    }
    Ok(tokens)
}

/// Adds to `tokens` what the start of `text` stands for, and gives its length.
fn read_token(
    text: &[Character],
    variables: &[char],
    commas_mark_thousands: bool,
    tokens: &mut Vec<PlacedToken>,
) -> Result<usize, Fault> {
    let first = text[0];
    let mut push = |token| tokens.push(PlacedToken { place: first.place, token });
    Ok(if let Some(number) = number(text, commas_mark_thousands) {
        let length = number.len();
        push(Token::Number(number));
        length
    } else if let Some((word, token)) = WORDS.iter().find(|(word, _)| starts_with(text, word)) {
        token.iter().cloned().for_each(push);
        word.len()
    } else if let Some(RaisedExponent { negative, digits }) = raised_exponent(text) {
        let length = usize::from(negative) + digits.len();
        push(Token::Caret);
        if negative {
            push(Token::Minus);
        }
        push(Token::Number(digits));
        length
    } else if starts_with(text, "c(") {
        push(Token::Binomial);
        1
    } else if starts_latex_command(text) {
        return Err(Fault::Stray(first));
    } else {
        push(single(first.symbol, variables).ok_or(Fault::Stray(first))?);
        1
    })
}

/// Whether `text` starts like `\phi` or `\sqrt{2}`, whose backslash is no sign of division. In
/// `n\sqrt(2)` it is one.
fn starts_latex_command(text: &[Character]) -> bool {
    let mut symbols = unspaced(text);
    let is_backslash = symbols.next() == Some('\\');
    let letters = || symbols.clone().take_while(char::is_ascii_alphabetic).count();
    is_backslash && letters() > 1 && symbols.clone().nth(letters()) != Some('(')
}

/// The token that is one character long.
fn single(symbol: char, variables: &[char]) -> Option<Token> {
    Some(match symbol.to_ascii_lowercase() {
        '+' => Token::Plus,
        '^' => Token::Caret,
        '!' => Token::Bang,
        ',' => Token::Comma,
        '%' => Token::Operator(Operator::Remainder),
        '\\' => Token::Operator(Operator::Quotient),
        '(' => Token::Open { closing: ')' },
        '[' => Token::Open { closing: ']' },
        '{' => Token::Open { closing: '}' },
        ')' | ']' | '}' => Token::Close(symbol),
        '√' => Token::Function(Function::Sqrt),
        'φ' => Token::Phi,
        sign if MINUS_SIGNS.contains(&sign) => Token::Minus,
        sign if TIMES_SIGNS.contains(&sign) => Token::Operator(Operator::Times),
        sign if DIVISION_SIGNS.contains(&sign) => Token::Operator(Operator::Over),
        letter if variables.contains(&letter) => Token::Variable(letter),
        _ => return None,
    })
}

/// The number that `text` starts with: digits, points and separators, and perhaps an exponent.
fn number(text: &[Character], commas_mark_thousands: bool) -> Option<String> {
    let is_in_mantissa = |&symbol: &char| {
        matches!(symbol, '0'..='9' | '.' | '_') || symbol == ',' && commas_mark_thousands
    };
    let mut number: String = unspaced(text).take_while(is_in_mantissa).collect();
    if !number.contains(|symbol: char| symbol.is_ascii_digit()) {
        return None;
    }
    let mut rest = unspaced(text).skip(number.len()).peekable();
    if let Some(letter) = rest.next_if(|symbol| matches!(symbol, 'e' | 'E')) {
        let sign = rest.next_if(|symbol| matches!(symbol, '+' | '-'));
        if rest.peek().is_some_and(char::is_ascii_digit) {
            number.push(letter);
            number.extend(sign);
            number.extend(rest.take_while(char::is_ascii_digit));
        }
    }
    Some(number)
}

/// An exponent such as `⁻¹²`, with its digits made plain.
struct RaisedExponent {
    negative: bool,
    digits: String,
}

fn raised_exponent(text: &[Character]) -> Option<RaisedExponent> {
    let negative = text.first()?.symbol == RAISED_MINUS;
    let lowered = |symbol| Some(('0'..='9').zip(RAISED_DIGITS).find(|pair| pair.1 == symbol)?.0);
    let digits: String = unspaced(&text[usize::from(negative)..]).map_while(lowered).collect();
    (!digits.is_empty()).then_some(RaisedExponent { negative, digits })
}
