//! Which options each command's help offers.
//!
//! Commands share groups of options, so a command may parse one that it has no use for. A script can
//! then give `--threads` to every command, and one that is given `--from` in vain can say what to do
//! instead. But its help and its completions leave such an option out.

use clap::Command;

/// `program`, with each option hidden from the commands that have no use for it.
pub fn trimmed(mut program: Command) -> Command {
    // This hands the global options down to the subcommands.
    program.build();
    trim(program)
}

fn trim(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let command = command.mut_args(|option| {
        let is_hidden = option.is_hide_set() || !uses(&name, option.get_id().as_str());
        option.hide(is_hidden)
    });
    command.mut_subcommands(trim)
}

/// Whether the command, by the last word of its name, has a use for an option that it parses.
fn uses(command: &str, option: &str) -> bool {
    let solves_nothing = matches!(command, "games" | "completions");
    let has_one_thread = matches!(command, "period" | "pairs" | "grid" | "positions" | "partizan");
    let reads_from_the_first_term = matches!(command, "plouffe" | "gf" | "recurrence");
    match option {
        "engine" => matches!(command, "run" | "repair"),
        "quiet" | "memory" => !solves_nothing,
        "threads" => !solves_nothing && !has_one_thread,
        "from" => command != "info" && !reads_from_the_first_term,
        // For the others, the condition or the sequence says whether nim-values are needed.
        "nim" => {
            !reads_from_the_first_term
                && !matches!(command, "count" | "claim" | "export" | "density")
        }
        "check" => command != "positions",
        _ => true,
    }
}
