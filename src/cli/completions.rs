//! `coldheap completions`.

use super::output::answer;
use super::{Cli, Common, exit, help};
use crate::Result;
use crate::answer::sequences::{NAMES, oeis};
use crate::boards::two_heap;
use crate::game::FAMILIES;
use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  coldheap completions bash > ~/.coldheap.bash    # then, in ~/.bashrc: source ~/.coldheap.bash
  coldheap completions zsh > ~/.zfunc/_coldheap
  coldheap completions fish > ~/.config/fish/completions/coldheap.fish")]
pub struct Arguments {
    #[arg(value_enum, ignore_case = true)]
    shell: clap_complete::Shell,
}

#[derive(serde::Serialize)]
struct CompletionScript {
    shell: String,
    script: String,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut command = help::trimmed(offering_names(Cli::command()));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "coldheap", &mut script);
        let result = CompletionScript {
            shell: self.shell.to_string(),
            script: String::from_utf8_lossy(&script).into(),
        };
        answer(common.json, &result, || result.script.trim_end().into(), &[])?;
        Ok(exit::DONE)
    }
}

/// Offers the names of games and sequences, which the parser itself takes as free text.
fn offering_names(command: Command) -> Command {
    let command = command.mut_args(|argument| match names_for(&argument) {
        Some(names) => argument.value_parser(PossibleValuesParser::new(names)),
        None => argument,
    });
    command.mut_subcommands(offering_names)
}

fn names_for(argument: &Arg) -> Option<Vec<&'static str>> {
    if !argument.get_possible_values().is_empty() {
        return None;
    }
    match argument.get_id().as_str() {
        // Only the commands for two heaps take their game without a flag.
        "game" if argument.is_positional() => {
            let examples = two_heap::FORMS.iter().map(|form| form.example);
            Some(examples.filter(|example| !example.contains(':')).collect())
        }
        "game" | "left" | "right" if !argument.is_positional() => {
            Some(FAMILIES.iter().map(|family| family.name).collect())
        }
        "sequence" => {
            let of_one_heap = oeis::ENTRIES.iter().map(|entry| entry.number);
            let of_two_heaps = two_heap::oeis::ENTRIES.iter().map(|entry| entry.number);
            Some(
                NAMES
                    .into_iter()
                    .chain(super::export::OTHER_NAMES)
                    .chain(of_one_heap)
                    .chain(of_two_heaps)
                    .collect(),
            )
        }
        _ => None,
    }
}
