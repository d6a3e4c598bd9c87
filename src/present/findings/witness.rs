//! A witness as a sentence that a reader can check by hand.

use crate::analysis::claims::Witness;

pub fn sentence(witness: Witness) -> String {
    match witness {
        Witness::Hot { heap, amount, leaves } => {
            format!("Heap {heap} is hot: removing {amount} leaves the cold heap {leaves}.")
        }
        Witness::Reached { heap, amount, leaves, value } => format!(
            "Heap {heap} cannot have nim-value {value}: removing {amount} leaves heap {leaves}, which has it."
        ),
        Witness::Unreached { heap, value, listed_under: Some(claimed) } => {
            format!("Heap {heap} has nim-value {value}, not {claimed}.")
        }
        Witness::Unreached { heap, value, listed_under: None } => {
            format!(
                "Of the nim-values that no move from heap {heap} leads to, the least is {value}."
            )
        }
        Witness::Skipped { heap, value: 0 } => {
            format!("The cold heap {heap} is skipped: no move from it leads to a cold heap.")
        }
        Witness::Skipped { heap, value } => {
            format!("Heap {heap}, of nim-value {value}, is skipped.")
        }
        Witness::Repeated { heap, index } => {
            format!("Heap {heap} is cold, but comes before term {index}, and the terms ascend.")
        }
        Witness::Descends { heap } => {
            format!("{heap} is no greater than the coefficient before it, and the terms ascend.")
        }
        Witness::Gap { from, to, index } => {
            format!("Terms {} and {index} are {from} and {to}.", index - 1)
        }
        Witness::Even { heap } => format!("Heap {heap} is even."),
        Witness::NotAHeap => {
            "That coefficient is no heap: it is negative, a fraction, or past 64 bits.".into()
        }
    }
}
