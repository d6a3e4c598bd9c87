//! `coldheap games`.

use super::output::answer;
use super::{Common, exit};
use crate::answer::sequences::oeis::{ENTRIES, EntryGame, OeisEntry};
use crate::boards::partizan::golden_nugget;
use crate::boards::two_heap;
use crate::game::FAMILIES;
use crate::{Game, Result};
use serde::Serialize;

/// List the games and their OEIS entries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coldheap games")]
pub struct Arguments {}

#[derive(Serialize)]
struct Catalogue {
    games: Vec<ListedGame>,
    two_heap_games: Vec<ListedGame>,
    partizan_games: Vec<ListedGame>,
}

/// A game, or a form in which games are typed.
#[derive(Serialize)]
struct ListedGame {
    name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<&'static str>,
    about: String,
    oeis: Vec<ListedEntry>,
}

#[derive(Serialize)]
struct ListedEntry {
    number: &'static str,
    /// Which game it is of, under a form that covers several.
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<&'static str>,
    sequence: String,
    offset: u64,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let nugget = "Left takes any A000201(n), and Right any A001950(n)";
        let catalogue = Catalogue {
            games: one_heap_games()?,
            two_heap_games: two_heap_games(),
            partizan_games: vec![ListedGame::new(golden_nugget::NAME, nugget, [])],
        };
        answer(common.json, &catalogue, || catalogue.text(), &[])?;
        Ok(exit::DONE)
    }
}

/// The named games, and then the forms of `--game` that take a parameter.
fn one_heap_games() -> Result<Vec<ListedGame>> {
    let listed = |entry: &OeisEntry, game| ListedEntry {
        number: entry.number,
        game,
        sequence: entry.kind.describe() + &entry.play.suffix(),
        offset: entry.offset,
    };
    let mut games = Vec::new();
    for family in FAMILIES {
        let about = format!("{}: {}", family.about, family.name.parse::<Game>()?.preview());
        let entries = ENTRIES.iter().filter(|entry| entry.game == EntryGame::Named(family.name));
        games.push(ListedGame::new(family.name, &about, entries.map(|entry| listed(entry, None))));
    }
    let of_sets = ENTRIES.iter().filter_map(|entry| match entry.game {
        EntryGame::Named(_) => None,
        EntryGame::Set(moves) | EntryGame::StartOfSet(moves) => Some(listed(entry, Some(moves))),
    });
    games.extend([
        ListedGame::new("powers:B", "powers of B: 1, B, B^2, …", []),
        ListedGame::new("2,5,7", "any finite set; ranges such as 1..6 work too", of_sets),
        ListedGame::new("file:PATH", "a list or an OEIS b-file of moves", []),
        ListedGame::new(
            "'n^2+1'",
            "a formula's values for n = 1, 2, …: + - * / ^ !, sqrt, floor, ceil, phi",
            [],
        ),
        ListedGame::new(
            "rec:2,1:1,2",
            "a linear recurrence: its coefficients, then its first terms",
            [],
        ),
        ListedGame::new("'primes|1'", "the union of any games", []),
        ListedGame::new("all-but:G", "every positive amount that is no move of G", []),
    ]);
    Ok(games)
}

fn two_heap_games() -> Vec<ListedGame> {
    let games = two_heap::FORMS.iter().map(|form| {
        let entries = form.oeis_entries().map(|entry| ListedEntry {
            number: entry.number,
            game: Some(entry.game),
            sequence: entry.describe(),
            offset: entry.offset,
        });
        ListedGame {
            example: Some(form.example),
            ..ListedGame::new(form.syntax, form.about, entries)
        }
    });
    games.collect()
}

impl Catalogue {
    fn text(&self) -> String {
        let mut lines: Vec<String> = self.games.iter().map(|game| game.text(13)).collect();
        lines.push("\nTwo heaps, for `pairs` and `grid`:".into());
        lines.extend(self.two_heap_games.iter().map(|game| game.text(22)));
        lines.push("\nOne heap with two sets of moves, for `partizan`:".into());
        lines.extend(self.partizan_games.iter().map(|game| game.text(22)));
        lines.join("\n")
    }
}

impl ListedGame {
    fn new(name: &'static str, about: &str, oeis: impl IntoIterator<Item = ListedEntry>) -> Self {
        Self { name, example: None, about: about.into(), oeis: oeis.into_iter().collect() }
    }

    /// A line for the game, with its name in a column of `width`, and one for each entry.
    fn text(&self, width: usize) -> String {
        let mut text = format!("{:width$}{}", self.name, self.about);
        for ListedEntry { number, game, sequence, .. } in &self.oeis {
            let game = game.map_or(String::new(), |game| format!("{game}: "));
            text += &format!("\n{:width$}  {number}  {game}{sequence}", "");
        }
        text
    }
}
