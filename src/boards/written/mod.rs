//! Games of two or three heaps whose moves a user writes, such as `sym:(t,0)|(t,t)|(1,2)`.
//!
//! | file | job |
//! |---|---|
//! | `rule.rs` | reads the moves |
//! | `sweep.rs` | the general method, with a bit for each position |

mod rule;
mod sweep;
#[cfg(test)]
mod tests;

pub use rule::Rule;

use super::two_heap::{Board, Ray, TwoHeapRules};
use crate::{Cause, Control, Result};
use rule::Vector;

/// The heaps of cold positions, in lexicographic order. With two heaps the first entry is 0.
pub type Positions = Box<dyn Iterator<Item = Result<Vector>>>;

impl Rule {
    /// Those with no heap over `bound`; of a symmetric rule, only the ascending ones.
    pub fn cold_positions(&self, bound: u64, control: &Control) -> Result<Positions> {
        let tuned = self.as_rays().map(|rules| rules.cold_positions(&Board::new(bound, control)));
        let all: Positions = match tuned {
            Some(Ok(pairs)) => Box::new(pairs.map(|pair| pair.map(|(x, y)| [0, x, y]))),
            // Steep rays can take more memory than the general method does.
            Some(Err(error)) if !matches!(error.cause(), Cause::NoRoom { .. }) => {
                return Err(error);
            }
            Some(Err(_)) | None => Box::new(sweep::Sweep::new(self, bound, control)?),
        };
        let is_symmetric = self.is_symmetric;
        let is_listed =
            move |heaps: &Vector| heaps[2] <= bound && (!is_symmetric || heaps.is_sorted());
        Ok(Box::new(all.filter(move |position| position.as_ref().map_or(true, is_listed))))
    }

    /// The rule for the tuned engine, which needs two heaps, any amount from either, and at most one letter
    /// in a move.
    fn as_rays(&self) -> Option<TwoHeapRules> {
        let pair = |[_, x, y]: Vector| (x, y);
        let mut rays = Vec::new();
        for family in &self.families {
            let (first, step) = match family.generators[..] {
                [] => (pair(family.base), None),
                [step] => (pair(family.base), Some(pair(step))),
                _ => return None,
            };
            // A move within a column adds nothing to those that take any amount there.
            rays.extend(match (first, step) {
                ((0, 0), Some(step)) => {
                    Some(Ray::multiples(step)).filter(|_| step.0 > 0 || step.1 == 1)
                }
                ((0, _), None | Some((0, _))) => None,
                ((0, y), Some(step)) => {
                    Some(Ray { first: (step.0, y + step.1), ..Ray::multiples(step) })
                }
                (_, Some((0, _))) => return None,
                (first, step) => Some(Ray { step, ..Ray::jump(first) }),
            });
        }
        let has_rook = [(0, 1), (1, 0)].iter().all(|&step| rays.contains(&Ray::multiples(step)));
        (self.heaps == 2 && has_rook).then(|| TwoHeapRules { rays, ..TwoHeapRules::default() })
    }
}
