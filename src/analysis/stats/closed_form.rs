//! A name for a measured frequency, such as (3 − √5)/4 for 0.190983.
//!
//! The forms (a + b√d)/c with small b, c and d are tried, simplest first. For each, one `a` comes
//! nearest. A form that fits is a guess, and no proof.

const RADICANDS: [i32; 8] = [2, 3, 5, 6, 7, 10, 11, 13];
const ROOT_FACTORS: [i32; 6] = [1, -1, 2, -2, 3, -3];
const LARGEST_DENOMINATOR: i32 = 60;
/// Forms are tried only until one of them would fit a random frequency this often.
const FALSE_FIT_CHANCE: f64 = 0.01;

/// The numbers (a + b√d)/c, for every integer `a`.
#[derive(Clone, Copy)]
struct SurdPattern {
    b: i32,
    c: i32,
    d: i32,
}

/// The value and the name of the simplest form within one cycle of `frequency` over `length` heaps.
/// A shorter stretch measures less sharply, and so tries fewer forms.
pub fn closed_form(frequency: f64, length: f64) -> Option<(f64, String)> {
    let mut chance_so_far = 0.0;
    for pattern in patterns_simplest_first() {
        let root = f64::from(pattern.b) * f64::from(pattern.d).sqrt();
        let denominator = f64::from(pattern.c);
        // The pattern's numbers lie 1/c apart, and each fits the frequencies within 1/length of it.
        chance_so_far += 2.0 * denominator / length;
        if chance_so_far >= FALSE_FIT_CHANCE {
            break;
        }
        let a = (frequency * denominator - root).round();
        let value = (a + root) / denominator;
        if (value - frequency).abs() * length < 1.0 {
            return Some((value, pattern.name(a as i32)));
        }
    }
    None
}

fn patterns_simplest_first() -> Vec<SurdPattern> {
    let mut patterns = Vec::new();
    for d in RADICANDS {
        for c in 1..=LARGEST_DENOMINATOR {
            patterns.extend(ROOT_FACTORS.map(|b| SurdPattern { b, c, d }));
        }
    }
    patterns.sort_by_key(|&SurdPattern { b, c, d }| b.abs() * c * d);
    patterns
}

impl SurdPattern {
    /// The usual spelling of a number between 0 and 1, which has its positive part first.
    fn name(self, a: i32) -> String {
        let Self { b, c, d } = self;
        let root = if b.abs() == 1 { format!("√{d}") } else { format!("{}√{d}", b.abs()) };
        let numerator = match a {
            0 => return format!("{root}/{c}"),
            _ if b < 0 => format!("{a} − {root}"),
            ..0 => format!("{root} − {}", -a),
            1.. => format!("{a} + {root}"),
        };
        if c == 1 { numerator } else { format!("({numerator})/{c}") }
    }
}
