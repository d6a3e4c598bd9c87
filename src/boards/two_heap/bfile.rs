//! The check of a b-file for a two-heap entry of the OEIS. No store holds its values, so they are
//! worked out on the spot.

use super::oeis::TwoHeapEntry;
use crate::analysis::claims::bfile::BFile;
use crate::analysis::claims::{BFileEvidence, Finding};
use crate::{Control, Result};

/// Holds `file` against the values of `entry` on the board up to `bound`. Without a bound, the
/// values go as far as is quick, and then further only while the file agrees.
pub fn check(
    file: &BFile,
    entry: &TwoHeapEntry,
    bound: Option<u64>,
    control: &Control,
) -> Result<Finding<BFileEvidence>> {
    let first_values = |count| entry.first(count, control);
    let values = match bound {
        Some(bound) => entry.values(bound, control)?,
        None => file.values_worth_comparing(entry.quick_count(), first_values, control)?,
    };
    let title = format!("{}, {} in the game {}", entry.number, entry.describe(), entry.game);
    file.check_against_list(&values, entry.game, &title, control)
}
