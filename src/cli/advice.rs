//! The library's remedies as flags and commands.

use crate::Error;
use crate::base::error::{Remedy, Setting};
use crate::base::wording::typed;

/// The message of an error, for a user of the command line.
pub fn message(error: &Error) -> String {
    error.worded(remedy)
}

pub fn remedy(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Raise(setting) => format!("raise {}", flag(*setting)),
        Remedy::Lower(setting) => format!("lower {}", flag(*setting)),
        Remedy::LeaveOut(setting) => format!("leave out {}", flag(*setting)),
        Remedy::Set(setting, value) => format!("give {} {}", flag(*setting), shell_word(value)),
        Remedy::Give(what, setting, example) => {
            format!("give {what}, as in {} {example}", flag(*setting))
        }
        Remedy::TurnOn(setting) => format!("add {} to {setting}", flag(*setting)),
        Remedy::Instead { words, operation, switch } => {
            let switch = switch.map(|setting| format!(" {}", flag(setting))).unwrap_or_default();
            format!("{words} with `coldheap {operation}{switch}`")
        }
        Remedy::Extend { store, track, to } => {
            let (nim, store) =
                (if *track == crate::Track::Nim { " --nim" } else { "" }, path_word(store));
            match to {
                Some(to) => format!(
                    "extend it with `coldheap run{nim} --to {} --store {store}`",
                    typed(*to)
                ),
                None => format!(
                    "extend it with `coldheap run{nim} --to N --store {store}`, for a larger N"
                ),
            }
        }
        Remedy::Resume { store } => {
            format!("go on with `coldheap run --store {}`", path_word(store))
        }
        Remedy::Repair { store } => {
            format!("`coldheap repair --store {}` rebuilds it", path_word(store))
        }
        Remedy::RepairWithMoves { store } => {
            format!(
                "give the moves again with `coldheap repair --game file:PATH --store {}`",
                path_word(store)
            )
        }
        Remedy::MakeStore => "make a store with `coldheap run --to N --store DIR`".into(),
        Remedy::Words(words) => words.clone(),
    }
}

fn flag(setting: Setting) -> String {
    format!("--{}", setting.key.replace('_', "-"))
}

/// A word as a shell must be given it.
pub fn shell_word(word: &str) -> String {
    // shlex quotes a comma, which is special only inside braces. Sets read better without that.
    let is_plain = |part: &str| shlex::try_quote(part).is_ok_and(|quoted| quoted == part);
    match word.split(',').all(is_plain) {
        true => word.into(),
        false => shlex::try_quote(word).expect("no argument holds a NUL").into(),
    }
}

/// A path as a word of a command. One that starts with a dash would be taken for an option.
pub fn path_word(path: &str) -> String {
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.into() })
}
