//! Finds the nim-values of a finite set with the `cgt` crate, for `scripts/bench.sh cgt`.
//!
//! Usage: `cgt-peer 2,5,7 BOUND`. It prints how many of the heaps 0 to BOUND are cold.

use cgt::short::impartial::games::subtraction::Sub;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [moves, bound] = &arguments[..] else { return Err("usage: cgt-peer 2,5,7 BOUND".into()) };
    let moves = moves.split(',').map(str::parse).collect::<Result<_, _>>()?;
    let values = Sub::new(moves).grundy_sequence().take(bound.parse::<usize>()? + 1);
    println!("{}", values.filter(|value| value.value() == 0).count());
    Ok(())
}
