//! The least preperiod and period of a finite game, proved by a repeated window.
//!
//! With largest move `m`, the values of `m` heaps in a row decide all the later ones. So once such a
//! *window* of values comes back, all that followed it repeats for ever. [`PeriodSearch`] finds that
//! repeat for one game, and [`PeriodScan`] for many. Neither needs a store.
//!
//! ```
//! use coldheap::Control;
//! use coldheap::periods::PeriodScan;
//!
//! // Of the sets whose largest move is 7, the one with the longest period.
//! let mut rows = PeriodScan::family(7)?.top(1).start(&Control::new())?;
//! let longest = rows.next().expect("one row")?;
//! assert_eq!(longest.moves, [2, 5, 7]);
//! assert_eq!(longest.cycle.map(|cycle| cycle.period), Some(22));
//! assert_eq!(rows.sets(), 64);
//! # Ok::<(), coldheap::Error>(())
//! ```

// One set: `search` picks a window from `word` or `tape`, and `brent` finds its repeat.
// `table` holds the values themselves. `tabulate` finds them, by `all_but` for an all-but game.
// `endless` proves a period of a game with infinitely many moves.
// Many sets: `scan` says which, `family`, `parametric` and `list` supply them, `rounds` spreads them over threads
// and lets `screen` weed them, `tally` keeps the rows, and `rows` and `shards` hand those on.

mod all_but;
mod brent;
pub(crate) mod endless;
mod family;
mod list;
mod parametric;
mod rounds;
mod rows;
mod scan;
mod screen;
mod search;
mod shards;
mod table;
mod tabulate;
mod tally;
mod tape;
#[cfg(test)]
mod tests;
mod word;

pub use brent::Cycle;
pub use rows::{ScanRows, SetPeriod};
pub use scan::PeriodScan;
pub use search::PeriodSearch;

pub(crate) use search::DEFAULT_LIMIT;
pub(crate) use shards::ScanTask;
pub(crate) use table::ValueTable;
