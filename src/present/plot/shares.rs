//! The plots of a share against the heap: of terms among heaps, of odd terms among terms, and of the heaps that
//! meet a condition.

use super::axis::Axis;
use super::curves::panel_by_heap;
use super::figure::{Figure, Mark};
use super::in_words;
use crate::analysis::conditions::Count;
use crate::analysis::stats::{Bin, Zoom};
use crate::base::error::Remedy;
use crate::base::wording::{excerpt, grouped, percent};
use crate::{Error, Game, Result};
use std::ops::Range;

/// What was counted in a bin: a `part` of a `whole`.
struct Counted {
    heaps: Range<u64>,
    part: u64,
    whole: u64,
}

/// What a share is of.
struct Subject<'a> {
    game: &'a str,
    title: String,
    /// A sentence without its stop.
    meaning: String,
    y_label: &'a str,
    is_percent: bool,
}

pub fn density(game: &Game, heaps: &Range<u64>, bins: &[Bin]) -> Figure {
    let counted = |bin: &Bin| Counted {
        heaps: bin.heaps.clone(),
        part: bin.terms,
        whole: bin.heaps.end - bin.heaps.start,
    };
    let subject = Subject {
        game: game.name(),
        title: "The density of the cold heaps".into(),
        meaning: "The share of the heaps that are cold".into(),
        y_label: "terms per heap",
        is_percent: false,
    };
    subject.figure(heaps, bins.iter().map(counted).collect())
}

pub fn odd(game: &Game, heaps: &Range<u64>, bins: &[Bin]) -> Figure {
    let counted =
        |bin: &Bin| Counted { heaps: bin.heaps.clone(), part: bin.odd_terms, whole: bin.terms };
    let subject = Subject {
        game: game.name(),
        title: "The share of odd terms".into(),
        meaning: "The share of the terms that are odd".into(),
        y_label: "share of the terms that are odd",
        is_percent: true,
    };
    subject.figure(heaps, bins.iter().map(counted).collect())
}

/// The whole figure, with its subject and warnings, from a `count` that has a row for each bin.
pub fn share(count: &Count) -> Result<Figure> {
    let heaps = count.from..count.bound + 1;
    // An axis has about 15 digits, and only a period gives heaps with more.
    if heaps.end - heaps.start < heaps.end >> 44 {
        return Err(Error::invalid("so far out, that range is too narrow for an axis")
            .advise("widen it")
            .advise(Remedy::instead("get the figures", "count")));
    }
    let among = |shown: fn(&str) -> String| {
        count
            .among
            .as_deref()
            .map_or(String::new(), |among| format!(", among those with {}", shown(among)))
    };
    let subject = Subject {
        game: &count.game,
        title: format!("Heaps with {}{}", excerpt(&count.condition), among(excerpt)),
        meaning: format!("The share of the heaps with {}{}", count.condition, among(str::to_owned)),
        y_label: "share",
        is_percent: true,
    };
    let bins = count.rows.iter().map(|row| Counted {
        heaps: row.from..row.to + 1,
        part: row.tally.count,
        whole: row.tally.heaps,
    });
    let name = count.name.as_ref().unwrap_or(&count.game);
    Ok(subject.figure(&heaps, bins.collect()).about(
        name,
        &in_words(&heaps),
        count.warnings.clone(),
    ))
}

impl Subject<'_> {
    fn figure(self, heaps: &Range<u64>, bins: Vec<Counted>) -> Figure {
        let (zoom, full) = (Zoom(heaps), if self.is_percent { 100.0 } else { 1.0 });
        let point = |heap: f64, [part, whole]: [u64; 2]| {
            (whole > 0).then(|| (heap, full * part as f64 / whole as f64))
        };
        let plus = |[part, whole]: [u64; 2], bin: &Counted| [part + bin.part, whole + bin.whole];
        let stretches = zoom.stretches(&bins, |bin| &bin.heaps);
        let totals = Vec::from_iter(stretches.iter().map(|bins| bins.iter().fold([0, 0], plus)));
        // A logarithmic axis has no place for 0, and a line would pass over it as if it were not there. So
        // a few zeros make the axis linear, and what is mostly 0 is drawn as bars.
        let zeros = totals.iter().filter(|&&[part, whole]| part == 0 && whole > 0).count();
        let has_holes = !zoom.is_close() && 4 * zeros > totals.len();
        let is_linear = zoom.is_close() || zeros > 0 && !has_holes;
        let middle = |start: u64, end: u64| (start + end - 1) as f64 / 2.0;
        let local = stretches.iter().zip(totals).filter_map(|(bins, total)| {
            let weighted =
                bins.iter().map(|bin| bin.part as f64 * middle(bin.heaps.start, bin.heaps.end));
            match has_holes {
                true => point(weighted.sum::<f64>() / total[0] as f64, total),
                false => point(middle(bins[0].heaps.start, bins[bins.len() - 1].heaps.end), total),
            }
        });
        let mut total = [0, 0];
        let cumulative = bins.iter().filter_map(|bin| {
            total = plus(total, bin);
            point((bin.heaps.end - 1) as f64, total)
        });
        let y = if is_linear {
            Axis::linear(self.y_label).including(&[0.0])
        } else {
            Axis::log(self.y_label)
        };
        let y = if self.is_percent { y.percent() } else { y };
        let panel = panel_by_heap(self.game, heaps, y)
            .with("local", if has_holes { Mark::Bars } else { Mark::Line }, local)
            .with("cumulative", Mark::Line, cumulative);

        let [part, whole] = total;
        let in_all = crate::analysis::stats::share(part, whole)
            .map_or(String::new(), |share| format!(", or {}", percent(share)));
        let length = match stretches
            .first()
            .map_or(0, |bins| bins[bins.len() - 1].heaps.end - bins[0].heaps.start)
        {
            _ if !zoom.is_close() => {
                "stretches of about 2% of the heap, or more among the first heaps".into()
            }
            0 | 1 => "single heaps".into(),
            length => format!("stretches of {} heaps", grouped(length)),
        };
        let holes = if has_holes {
            " A bar stands amid the heaps that it counts, and a stretch without any has none."
        } else {
            ""
        };
        let caption = format!(
            "{}: {} of {}{in_all}. The cumulative share counts from the start of the range, and the local one is of {length}.{holes}",
            self.meaning,
            grouped(part),
            grouped(whole)
        );
        Figure::new(self.title, caption, vec![panel])
    }
}
