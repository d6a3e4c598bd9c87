//! The words and signs that a condition has, and no other formula.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Cold,
    NimValue,
    Gap,
    Index,
    DigitSum,
    Digit,
    Phase,
    Zeckendorf,
    Not,
    And,
    Or,
    Implies,
    Relation(Relation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// In lower case.
pub const NAMES: [(&str, Word); 11] = [
    ("cold", Word::Cold),
    ("gap", Word::Gap),
    ("index", Word::Index),
    ("digitsum", Word::DigitSum),
    ("digit", Word::Digit),
    ("phase", Word::Phase),
    ("zeckendorf", Word::Zeckendorf),
    ("not", Word::Not),
    ("and", Word::And),
    ("or", Word::Or),
    ("g", Word::NimValue),
];

/// Each comes before any that it starts with.
pub const SIGNS: [(&str, Word); 17] = [
    ("=>", Word::Implies),
    ("⇒", Word::Implies),
    ("&&", Word::And),
    ("∧", Word::And),
    ("||", Word::Or),
    ("∨", Word::Or),
    ("¬", Word::Not),
    ("==", Word::Relation(Relation::Equal)),
    ("=", Word::Relation(Relation::Equal)),
    ("!=", Word::Relation(Relation::Unequal)),
    ("≠", Word::Relation(Relation::Unequal)),
    ("<=", Word::Relation(Relation::AtMost)),
    ("≤", Word::Relation(Relation::AtMost)),
    ("<", Word::Relation(Relation::Less)),
    (">=", Word::Relation(Relation::AtLeast)),
    ("≥", Word::Relation(Relation::AtLeast)),
    (">", Word::Relation(Relation::Greater)),
];

impl Word {
    /// Whether it joins or negates other parts, and is no operand by itself.
    pub fn is_operator(self) -> bool {
        matches!(self, Self::Not | Self::And | Self::Or | Self::Implies | Self::Relation(_))
    }
}

impl Relation {
    /// Whether it holds of a left side that compares with the right side as `order` says.
    #[inline(always)]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// The same relation, for sides that have changed places.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }
}
