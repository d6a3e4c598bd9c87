//! What `--help` offers.

use super::Desk;

#[test]
fn a_command_offers_only_the_options_that_it_uses_and_takes_all_the_common_ones() {
    let desk = Desk::new();
    for (command, offered, left_out) in [
        ("run", "--engine --threads --nim", ""),
        ("verify", "--from --threads", "--engine"),
        ("games", "--json", "--engine --threads --memory --quiet"),
        ("pairs", "--memory --check", "--engine --threads"),
        ("positions", "--memory", "--check"),
        ("export", "--from", "--engine --nim"),
        ("info", "--to", "--from"),
        ("check gf", "--to", "--engine --from --nim"),
        ("check period", "--nim", "--engine --threads"),
        ("query value", "--explain", "--engine --nim"),
    ] {
        for line in
            [format!("{command} --help"), format!("{command} -h"), format!("help {command}")]
        {
            let help = desk.text(&line);
            let offers = |flag| {
                help.lines().any(|line| line.split_whitespace().take(2).any(|word| word == flag))
            };
            assert!(offered.split_whitespace().all(offers), "{help}");
            assert!(!left_out.split_whitespace().any(offers), "{help}");
        }
    }
    assert_eq!(
        desk.text("games --engine shift --threads 1 --memory 1G --quiet"),
        desk.text("games")
    );
}
