//! A game's own moves as a sequence, numbered from 1.

use super::draft::{OeisDraft, Sequel, game_in_words};
use super::{Export, ExportFormat, ExportSummary};
use crate::answer::sequences::{Batches, first_values};
use crate::base::error::{Remedy, Setting};
use crate::{Cause, Error, Game, Result};

/// The moves are counted one by one before they are written, so there may be at most this many.
const MOST_MOVES: u64 = 10_000_000_000;
/// A complement may have no more moves, so the search for them gives up after this many ranges without one.
const MOST_EMPTY_RANGES: usize = 1000;

impl<'a> Export<'a> {
    /// The moves from the amount `from` on: up to `bound`, or the first `entries`, or else all of a finite
    /// set.
    pub fn of_moves(
        game: &'a Game,
        from: u64,
        bound: Option<u64>,
        entries: Option<u64>,
        format: ExportFormat,
    ) -> Result<Self> {
        if bound.or(entries).is_none() && game.finite_moves().is_none() {
            return Err(Error::invalid(format!("the game {game} has no last move"))
                .advise(Remedy::Give("a number of them", Setting::TERMS, "100")));
        }
        let end = bound.map_or(u64::MAX, |bound| bound.saturating_add(1));
        let most_listed = game.most_moves_under(from).saturating_add(entries.unwrap_or(u64::MAX));
        if most_listed.min(game.most_moves_under(end)) > MOST_MOVES {
            return Err(Error::past_limit("the number of moves to go through", MOST_MOVES));
        }

        let (mut skipped, mut count, mut checked_end, mut empty_ranges) = (0, 0, 0, 0);
        for batch in game.moves_within(1..end) {
            let wanted = &batch[batch.partition_point(|&amount| amount < from)..];
            skipped += (batch.len() - wanted.len()) as u64;
            let taken =
                entries.map_or(u64::MAX, |entries| entries - count).min(wanted.len() as u64);
            count += taken;
            checked_end = wanted[..taken as usize].last().map_or(checked_end, |last| last + 1);
            empty_ranges = if batch.is_empty() { empty_ranges + 1 } else { 0 };
            if Some(count) == entries || bound.is_none() && empty_ranges == MOST_EMPTY_RANGES {
                break;
            }
        }
        let end = if bound.is_some() && entries.is_none() { end } else { checked_end };
        game.require_true_moves(end)?;
        if let Some(entries) = entries.filter(|&entries| count < entries) {
            let reason = format!("only {count} were found");
            return Err(Error::of(Cause::Impossible {
                wanted: format!("move number {entries} of {game}"),
                reason,
            })
            .advise(Remedy::Lower(Setting::TERMS)));
        }

        let values = move |amounts: std::ops::Range<u64>| -> Result<Batches<'a>> {
            let batches = game.moves_within(amounts).map(Ok);
            Ok(first_values(Box::new(batches), count))
        };
        Ok(Self {
            summary: ExportSummary {
                first_index: skipped + 1,
                count,
                warnings: game.warnings(end.saturating_sub(1)),
            },
            unfound_record: None,
            format,
            heaps: from..end.max(from),
            value_bytes: 8,
            draft: OeisDraft {
                telling_values: 2,
                sequel: match game.finite_moves() {
                    Some(all) if skipped + count == all.len() as u64 => Sequel::Impossible,
                    _ => Sequel::NotSought,
                },
                skipped,
                ..OeisDraft::named(format!("The moves of {}.", game_in_words(game)))
            },
            values: Box::new(values),
        })
    }
}
