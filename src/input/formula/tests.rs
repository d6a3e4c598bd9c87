//! The shape of the trees, the places of faults, and the limits.

use super::*;
use crate::base::wording::joined;

/// The tree with each node but a leaf in angle brackets.
fn shape(expression: &Expression) -> String {
    let marked =
        |is: bool, mark: &str, part| format!("{}{}", if is { mark } else { "" }, shape(part));
    let inner = match &expression.syntax {
        Syntax::Number(number) => return number.clone(),
        Syntax::Variable(letter) => return letter.to_string(),
        Syntax::Phi => return "φ".into(),
        Syntax::Applied { word, arguments } => {
            format!("{word:?} {}", joined(arguments.iter().map(shape), " "))
        }
        Syntax::Bracketed(inner) => return shape(inner),
        Syntax::Call { function, argument } => format!("{} {}", function.name(), shape(argument)),
        Syntax::Sum(summands) => {
            joined(summands.iter().map(|s| marked(s.subtracted, "-", &s.expression)), " + ")
        }
        Syntax::Product(factors) => {
            let sign = |factor: &Factor| ["", "/", "\\", "%"][factor.operator as usize];
            joined(factors.iter().map(|f| marked(true, sign(f), &f.expression)), " * ")
        }
        Syntax::Binomial(both) => format!("C {} {}", shape(&both[0]), shape(&both[1])),
        Syntax::Adjacent(factors) => joined(factors.iter().map(shape), " "),
        Syntax::Signed { negative, operand } => marked(*negative, "-", operand),
        Syntax::Power { base, exponent } => format!("{}^{}", shape(base), shape(exponent)),
    };
    format!("<{inner}>")
}

#[test]
fn the_parts_of_a_condition_bind_in_their_order() {
    for (text, tree) in [
        ("not h or h and h => h => h", "<Implies <Or <Not h> <And h h>> <Implies h h>>"),
        (
            "not 1 < h+1 ≤ 1,000",
            "<Not <And <Relation(Less) 1 <h + 1>> <Relation(AtMost) <h + 1> 1,000>>>",
        ),
        ("-h mod 7 == 2H", "<Relation(Equal) <<-h> * %7> <2 h>>"),
        ("digit(h+1,100,200)!=gap", "<Relation(Unequal) <Digit <h + 1> 100 200> <Gap >>"),
    ] {
        assert_eq!(shape(&parse_condition(text).unwrap()), tree);
    }
}

#[test]
fn operators_bind_as_in_print() {
    for (text, tree) in [
        ("n*(3n-1)/2", "<n * <<3 n> + -1> * /2>"),
        ("floor(N*sqrt(2))", "<floor <n * <sqrt 2>>>"),
        ("(3−√5)÷4", "<<3 + -<sqrt 5>> * /4>"),
        ("2nsqrt3phi", "<2 n <sqrt 3> φ>"),
        ("-2^n-1", "<-<2^n> + -1>"),
        ("2**201n", "<<2^201> n>"),
        ("n⁻¹² - -1", "<<n^<-12>> + -<-1>>"),
        ("1/2 n", "<1 * /<2 n>>"),
        (r"\frac{1}{2} n", "<<1 * /2> n>"),
        ("1_000 + 2.5e-9", "<1_000 + 2.5e-9>"),
        (r"3*n - n mod 2 + 7*n\2", r"<<3 * n> + -<n * %2> + <7 * n * \2>>"),
        ("2C(n+3,400)ceiling(n)", "<2 <C <n + 3> 400> <ceil n>>"),
    ] {
        assert_eq!(shape(&parse(text, &['n']).expect(text)), tree);
    }
}

#[test]
fn places_count_characters_and_spaces() {
    let Syntax::Sum(summands) = parse(" √2 − n", &['n']).unwrap().syntax else { panic!() };
    assert_eq!(Vec::from_iter(summands.iter().map(|s| s.expression.place)), [2, 7]);
    let unexpected = |place, expected| Fault::Unexpected { place, expected };
    for (text, fault) in [
        ("", Fault::Unfinished { expected: Expected::Operand }),
        ("n^", Fault::Unfinished { expected: Expected::Exponent }),
        ("1 + * 2", unexpected(5, Expected::Operand)),
        ("(1+n]", unexpected(5, Expected::Symbol(')'))),
        (r"\frac12", unexpected(6, Expected::Symbol('{'))),
        ("binomial(n)", unexpected(11, Expected::Symbol(','))),
        (r"n\sqrt{2}", Fault::Stray(Character { place: 2, symbol: '\\' })),
        ("1 000", unexpected(3, Expected::OperatorOrEnd)),
        ("2^3^4", unexpected(4, Expected::OperatorOrEnd)),
        ("n² + m", Fault::Stray(Character { place: 6, symbol: 'm' })),
    ] {
        assert_eq!(parse(text, &['n']), Err(fault), "{text}");
    }
}

#[test]
fn long_formulas_make_shallow_trees() {
    // Parsing or dropping a tree with a level for each operator would overflow the stack.
    for link in ["n+", "n*", "n/", "n", "-"] {
        let text = link.repeat((MAX_LENGTH - 1) / link.len()) + "n";
        assert!(parse(&text, &['n']).is_ok(), "{link}");
    }
    assert_eq!(parse(&"1".repeat(MAX_LENGTH + 1), &[]), Err(Fault::TooLong));
    for (opening, closing) in [("(", ")"), ("√", ""), ("-2*-2^-(", ")"), (r"\frac{", "}{1}")] {
        let nested = |depth| parse(&(opening.repeat(depth) + "1" + &closing.repeat(depth)), &[]);
        assert!(nested(MAX_NESTING).is_ok(), "{opening}");
        assert_eq!(nested(MAX_NESTING + 1), Err(Fault::TooDeep));
        assert_eq!(nested(50_000), Err(Fault::TooDeep));
    }
}
