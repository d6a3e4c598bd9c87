//! A store's overview and its verification, as labelled lines for people.

use crate::Warning;
use crate::base::wording::{self, grouped, percent};
use crate::store::Overview;
use crate::verify::{Subject, Verification};

/// Each line's label and value.
type Lines = Vec<(&'static str, String)>;

/// The lines for a game and its label.
pub fn game_lines(game: &str, label: &Option<String>) -> Lines {
    label.iter().map(|label| ("name", label.clone())).chain([("game", game.into())]).collect()
}

pub fn overview(overview: &Overview) -> Lines {
    // A target is of interest beside the store's own bound, and not beside a lower one.
    let with_target = |bound: u64, target: Option<u64>| match target {
        Some(target) if target > bound && overview.bound == overview.store_bound => {
            format!("{} (target {})", grouped(bound), grouped(target))
        }
        _ => grouped(bound),
    };
    let mut lines = game_lines(&overview.game, &overview.name);
    lines.extend(overview.moves.clone().map(|moves| ("moves", moves)));
    lines.extend([
        ("bound", with_target(overview.bound, Some(overview.target))),
        ("terms", grouped(overview.terms)),
        ("odd terms", grouped(overview.odd_terms)),
        ("digest", overview.digest.clone()),
    ]);
    if let Some(bound) = overview.nim_bound {
        lines.push(("nim bound", with_target(bound, overview.nim_target)));
    }
    lines.extend(overview.nim_digest.clone().map(|digest| ("nim digest", digest)));
    if let Some(folder) = &overview.store {
        let size = wording::bytes(overview.store_bytes);
        let bits = 8.0 * overview.store_bytes as f64 / (overview.store_bound + 1) as f64;
        lines.push(("store", format!("{folder}, {size} ({bits:.3} bit a heap)")));
    }
    lines.push(("time", wording::seconds(overview.seconds)));
    lines.extend(overview.running.map(|running| {
        (
            "running",
            format!("{} (the figures above are of its last checkpoint)", running.of_run_in_words()),
        )
    }));
    lines.extend(warnings(&overview.warnings));
    lines
}

/// `repair_advice` follows the verdict if the store failed.
pub fn verification(result: &Verification, repair_advice: &str) -> Lines {
    let subject = &result.subject;
    let mut lines = vec![("verdict", verdict(result, repair_advice))];
    if let Some(wrong) = &result.first_wrong {
        lines.push(("first wrong", format!("heap {} {}", wrong.heap, wrong.reason)));
    }
    lines.extend(result.damage.iter().map(|damage| ("damage", damage.to_string())));
    lines.extend(subject.game.iter().flat_map(|game| game_lines(game, &subject.name)));

    let out_of = |checked, bound: u64| format!("{} of {}", grouped(checked), grouped(bound + 1));
    // The digest is of the whole store. It is not to be quoted after a failure, or the check of a range.
    let vouches = result.ok && part_of_store(result).is_none();
    let if_ok = |digest: &Option<String>| digest.clone().filter(|_| vouches);
    lines.extend(subject.bound.map(|bound| ("heaps checked", out_of(result.heaps_checked, bound))));
    lines.extend(if_ok(&subject.digest).map(|digest| ("digest", digest)));
    if let Some(bound) = subject.nim_bound {
        lines.push(("nim-values checked", out_of(result.nim_heaps_checked, bound)));
    }
    lines.extend(if_ok(&subject.nim_digest).map(|digest| ("nim digest", digest)));
    lines.extend(warnings(&result.warnings));
    lines
}

fn verdict(result: &Verification, repair_advice: &str) -> String {
    if !result.ok {
        format!("FAILED; {repair_advice}")
    } else if let Some((share, seed)) = result.subject.sample.zip(result.subject.seed) {
        let share = percent(share);
        format!("ok, for a sample of {share} (seed {seed}); this proves nothing about the rest")
    } else if result.complete {
        "ok: every checksum and count agrees, and every heap obeys the rule".into()
    } else {
        match part_of_store(result) {
            Some([0, last]) => format!("ok: every heap up to {} obeys the rule", grouped(last)),
            Some([first, last]) => format!(
                "ok: heaps {} to {} obey the rule, so they are right if the stored heaps under them are",
                grouped(first),
                grouped(last)
            ),
            None => "ok, for a part of the store only".into(),
        }
    }
}

/// The first and the last heap that were asked about, unless they are those of the store.
fn part_of_store(result: &Verification) -> Option<[u64; 2]> {
    let Subject { from, to, bound, .. } = result.subject;
    Some([from.unwrap_or(0), to.or(bound)?])
        .filter(|&[first, last]| first > 0 || Some(last) < bound)
}

fn warnings(warnings: &[Warning]) -> impl Iterator<Item = (&'static str, String)> {
    warnings.iter().map(|warning| ("warning", warning.to_string()))
}
