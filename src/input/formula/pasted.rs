//! Finds the formula in a line that is pasted from the OEIS, Maple, Mathematica or PARI/GP.
//!
//! The patterns below ignore spaces and letter case. In them `V` stands for the variable, `D` for
//! a digit, and `N` for a count: a run of digits and the letter n.

use super::Character;

/// What may come before the formula: at most one from each row, in this order.
const PREFIXES: [&[&str]; 11] = [
    &["%f", "%p", "%t", "%o"],
    &["aDDDDDD(V)", "aDDDDDD"],
    &["aDDDDDD(V)", "aDDDDDD"],
    &["(pari)"],
    &["N=N;"],
    &["my(V='V+o('V^N));", "my(N=N,V='V+o('V^N));", "V='V+o('V^N);"],
    &["conjecture:", "conjectured", "empirical:", "empirical"],
    &["o.g.f.", "g.f.", "g.f", "ogf", "gf"],
    &[":=V->", ":=", ":", "="],
    &["$$", "$"],
    &["a(V)=", "a(V):=", "a:=V->", "f(V)=", "g(V)="],
];

/// What starts a remark: a comment in Maple, PARI/GP or Mathematica, or a signature in the OEIS.
const REMARKS: [&str; 6] = ["#", r"\\", "(*", "-_", ".(end)", ".[from"];

/// What may stand before and after a generating function, outermost first: calls that expand it
/// about 0, that put back the leading zeros which PARI's `Vec` drops, or that say what it is.
const WRAPPERS: [(&str, &str); 13] = [
    ("[", ",ogf]"),
    ("concat(0,", ")"),
    ("concat([0],", ")"),
    ("concat([0,0],", ")"),
    ("concat(vector(N),", ")"),
    ("coefficientlist[", ",V]"),
    ("series[", ",{V,0,N}]"),
    ("series(", ",V,N)"),
    ("series(", ",V=0,N)"),
    ("taylor(", ",V,N)"),
    ("taylor(", ",V=0,N)"),
    ("vec(", "+o(V^N))"),
    ("vec(", ")"),
];

/// The part of `text` that is a formula in one of the letters `variables`.
pub fn unwrapped<'a>(mut text: &'a [Character], variables: &[char]) -> &'a [Character] {
    for choices in PREFIXES {
        text = choices.iter().find_map(|prefix| after(text, prefix, variables)).unwrap_or(text);
    }
    let remark = (0..text.len()).find(|&at| starts_remark(&text[at..]));
    text = &text[..remark.unwrap_or(text.len())];
    while let [before @ .., Character { symbol: '.' | ';' | ':' | '$', .. }] = text {
        text = before;
    }
    for (opening, closing) in WRAPPERS {
        let inner = after(text, opening, variables);
        let Some(inner) = inner.and_then(|rest| before(rest, closing, variables)) else { continue };
        // In `Vec(4*x + 8*x^2 + O(x^3))` the O stands for unknown terms, so it cannot be dropped.
        if !closing.contains("o(") || inner.iter().any(|character| character.symbol == '/') {
            text = inner;
        }
    }
    text
}

fn starts_remark(text: &[Character]) -> bool {
    starts_plain_signature(text) || REMARKS.iter().any(|remark| after(text, remark, &[]).is_some())
}

/// Whether `text` starts like `. - A. Author`, a signature without underscores.
fn starts_plain_signature(text: &[Character]) -> bool {
    let Some([initial, next, ..]) = after(text, ".-", &[]) else { return false };
    initial.symbol.is_uppercase() && (next.symbol.is_alphabetic() || next.symbol == '.')
}

/// What is left of `text` if it starts with `pattern`.
fn after<'a>(text: &'a [Character], pattern: &str, variables: &[char]) -> Option<&'a [Character]> {
    matched(text.iter(), pattern.chars(), variables).map(|length| &text[length..])
}

/// What is left of `text` if it ends with `pattern`.
fn before<'a>(text: &'a [Character], pattern: &str, variables: &[char]) -> Option<&'a [Character]> {
    let length = matched(text.iter().rev(), pattern.chars().rev(), variables)?;
    Some(&text[..text.len() - length])
}

/// How many characters at the start of `text` make up `pattern`.
fn matched<'a>(
    text: impl Iterator<Item = &'a Character>,
    pattern: impl Iterator<Item = char>,
    variables: &[char],
) -> Option<usize> {
    let mut text = text.map(|character| character.symbol.to_ascii_lowercase()).peekable();
    let is_in_count = |symbol: &char| symbol.is_ascii_digit() || *symbol == 'n';
    let mut length = 0;
    for wanted in pattern {
        text.next_if(|symbol| match wanted {
            'V' => variables.contains(symbol),
            'D' => symbol.is_ascii_digit(),
            'N' => is_in_count(symbol),
            _ => *symbol == wanted,
        })?;
        length += 1;
        while wanted == 'N' && text.next_if(is_in_count).is_some() {
            length += 1;
        }
    }
    Some(length)
}
