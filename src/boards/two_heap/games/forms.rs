//! The table of games. To add one, give it a row in [`FORMS`] and a function in `definitions.rs`.

use super::definitions::{self, Definition};
use crate::game::Surd;
use std::ops::RangeInclusive;

/// The largest number in a game's name or file.
pub const MAX_PARAMETER: u64 = 1_000_000;
/// The most stars before a game.
pub const MAX_STARS: usize = 16;
/// The largest `p` of `ryuo:p`, whose jumps number `p² / 2`.
const MAX_RYUO: u64 = 300;
/// The most diagonals on each side of the main one. Each is a ray.
const MAX_DIAGONALS: u64 = 10_000;

/// One way to type a game: a name, and perhaps a colon and parameters.
pub struct GameForm {
    /// What comes before the colon. A form with parameters may follow one of the same name without.
    pub(super) name: &'static str,
    pub syntax: &'static str,
    pub example: &'static str,
    /// The rules in a line.
    pub about: &'static str,
    pub(super) takes: Parameters,
}

/// What may follow the colon, and the function that makes a game of it.
pub enum Parameters {
    Nothing(fn() -> Definition),
    Number(RangeInclusive<u64>, fn(u64) -> Definition),
    OptionalNumber(RangeInclusive<u64>, fn(Option<u64>) -> Definition),
    /// Both are positive.
    TwoNumbers {
        largest_first: u64,
        define: fn(u64, u64) -> Definition,
    },
    /// A quadratic irrational α. The function also gets the β of `1/α + 1/β = 1`.
    Alpha(fn(Surd, Surd) -> Definition),
    /// Steps, as in `1,1/1,2`.
    Rays,
    /// The two edges of a cone, the flatter first.
    Cone,
    /// The path of a file of declared positions.
    File,
    /// The game to take the star of.
    Game,
}

pub static FORMS: [GameForm; 22] = [
    GameForm {
        name: "wythoff",
        syntax: "wythoff",
        example: "wythoff",
        about: "any amount from one heap, or the same from both",
        takes: Parameters::Nothing(definitions::wythoff),
    },
    GameForm {
        name: "wythoff",
        syntax: "wythoff:a",
        example: "wythoff:2",
        about: "from one heap, or from both amounts that differ by less than a",
        takes: Parameters::Number(1..=MAX_DIAGONALS, definitions::wide_wythoff),
    },
    GameForm {
        name: "gdwn",
        syntax: "gdwn:p,q",
        example: "gdwn:1,2",
        about: "Wythoff, and the multiples of (p,q) and (q,p)",
        takes: Parameters::TwoNumbers { largest_first: MAX_PARAMETER, define: definitions::gdwn },
    },
    GameForm {
        name: "rays",
        syntax: "rays:p,q/p,q/…",
        example: "rays:1,1/1,2",
        about: "from one heap, or a multiple of one of these",
        takes: Parameters::Rays,
    },
    GameForm {
        name: "maharaja",
        syntax: "maharaja",
        example: "maharaja",
        about: "Wythoff, and the jumps (1,2) and (2,1)",
        takes: Parameters::Nothing(|| definitions::maharaja(1, 2)),
    },
    GameForm {
        name: "maharaja",
        syntax: "maharaja:k,l",
        example: "maharaja:2,3",
        about: "Wythoff, and the jumps (k,l) and (l,k)",
        takes: Parameters::TwoNumbers {
            largest_first: MAX_PARAMETER,
            define: definitions::maharaja,
        },
    },
    GameForm {
        name: "splythoff",
        syntax: "splythoff",
        example: "splythoff",
        about: "Wythoff; or go to any two heaps whose sum is the difference",
        takes: Parameters::Nothing(definitions::splythoff),
    },
    GameForm {
        name: "blocking",
        syntax: "blocking:k",
        example: "blocking:2",
        about: "Wythoff, and the opponent may forbid k-1 moves",
        takes: Parameters::Number(1..=MAX_PARAMETER, definitions::blocking),
    },
    GameForm {
        name: "terminal",
        syntax: "terminal:l",
        example: "terminal:2",
        about: "Wythoff, with no move from x + y <= l",
        takes: Parameters::Number(0..=MAX_PARAMETER, definitions::terminal),
    },
    GameForm {
        name: "altered",
        syntax: "altered:FILE",
        example: "altered:changes.txt",
        about: "Wythoff, with some positions declared cold or hot",
        takes: Parameters::File,
    },
    GameForm {
        name: "f-wythoff",
        syntax: "f-wythoff",
        example: "f-wythoff",
        about: "Wythoff; equal amounts keep the whole part of larger/smaller",
        takes: Parameters::Nothing(|| definitions::f_wythoff(0)),
    },
    GameForm {
        name: "f-wythoff",
        syntax: "f-wythoff:k",
        example: "f-wythoff:1",
        about: "the same, but that part may change by k",
        takes: Parameters::Number(0..=MAX_PARAMETER, definitions::f_wythoff),
    },
    GameForm {
        name: "translated",
        syntax: "translated:k",
        example: "translated:2",
        about: "Wythoff; equal amounts must leave at least k",
        takes: Parameters::Number(0..=MAX_PARAMETER, definitions::translated),
    },
    GameForm {
        name: "pass",
        syntax: "pass",
        example: "pass",
        about: "Wythoff with one shared pass",
        takes: Parameters::Nothing(definitions::pass),
    },
    GameForm {
        name: "ryuo",
        syntax: "ryuo:p",
        example: "ryuo:3",
        about: "from one heap, or less than p in all from both",
        takes: Parameters::Number(1..=MAX_RYUO, definitions::ryuo),
    },
    GameForm {
        name: "modular",
        syntax: "modular:m",
        example: "modular:3",
        about: "from one heap, or from both amounts congruent modulo m",
        takes: Parameters::Number(1..=MAX_PARAMETER, definitions::modular),
    },
    GameForm {
        name: "restricted",
        syntax: "restricted:m,p",
        example: "restricted:1,2",
        about: "wythoff:m, and p-1 of the long one-heap moves may be blocked",
        takes: Parameters::TwoNumbers {
            largest_first: MAX_DIAGONALS,
            define: definitions::restricted,
        },
    },
    GameForm {
        name: "beatty",
        syntax: "beatty:ALPHA",
        example: "beatty:sqrt(2)",
        about: "a game on the Beatty sequences of ALPHA, by Fraenkel and Larsson",
        takes: Parameters::Alpha(definitions::beatty),
    },
    GameForm {
        name: "relaxed",
        syntax: "relaxed:ALPHA",
        example: "relaxed:sqrt(2)",
        about: "a game on the Beatty sequences of ALPHA, by Kay and Polanco",
        takes: Parameters::Alpha(definitions::relaxed),
    },
    GameForm {
        name: "rational",
        syntax: "rational:p1,q1,p2,q2",
        example: "rational:2,1,1,2",
        about: "Wythoff in the cone between (p1,q1) and (p2,q2)",
        takes: Parameters::Cone,
    },
    GameForm {
        name: "star",
        syntax: "star:GAME",
        example: "star:wythoff",
        about: "the moves are the cold positions of GAME",
        takes: Parameters::Game,
    },
    GameForm {
        name: "whinihan",
        syntax: "whinihan[:r]",
        example: "whinihan:2",
        about: "take up to twice the last amount: (heap, limit), or two heaps with limit r",
        takes: Parameters::OptionalNumber(1..=MAX_PARAMETER, definitions::whinihan),
    },
];

impl GameForm {
    /// The form that `text` is typed in, or else the one of that name that it comes nearest to.
    pub fn of(text: &str) -> Option<&'static Self> {
        let (name, parameters) = split(text);
        let name = name.to_lowercase();
        let mut namesakes = FORMS.iter().filter(|form| form.name == name);
        if parameters.is_some() { namesakes.next_back() } else { namesakes.next() }
    }
}

/// The name, and what follows its colon if it has one.
pub fn split(text: &str) -> (&str, Option<&str>) {
    text.split_once(':').map_or((text, None), |(name, parameters)| (name, Some(parameters)))
}

impl Parameters {
    /// What must be typed, in words.
    pub fn describe(&self) -> String {
        let numbers_from = |least| format!("whole numbers from {least} to {MAX_PARAMETER}");
        match self {
            Self::Nothing(_) => "no parameter".into(),
            Self::Number(range, _) | Self::OptionalNumber(range, _) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Self::TwoNumbers { largest_first: MAX_PARAMETER, .. } => numbers_from(1),
            Self::TwoNumbers { largest_first, .. } => {
                format!("{}, the first at most {largest_first}", numbers_from(1))
            }
            Self::Alpha(_) => "a quadratic irrational".into(),
            Self::Rays => format!("pairs of {}, not both 0", numbers_from(0)),
            Self::Cone => format!("{} with p1 q2 > q1 p2", numbers_from(0)),
            Self::File => "a file".into(),
            Self::Game => format!("a game, under at most {MAX_STARS} stars"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_is_typed_in_its_own_form() {
        for form in &FORMS {
            assert!(std::ptr::eq(GameForm::of(form.example).unwrap(), form), "{}", form.example);
            assert!(form.syntax.starts_with(form.name));
        }
    }
}
