//! A report as one HTML page that has no scripts and loads nothing.
//!
//! maud escapes all text. Only the style sheet and the plots' SVG go in as they are.

use super::plots::DrawnPlot;
use super::verdicts::Checked;
use super::{MOVES_FILE, RecipeGame, Report, ReportRows, StatisticsByRows};
use crate::Warning;
use crate::base::wording::{grouped, joined};
use crate::present::plot::PlotKind;
use crate::present::statistics::{headlines, overall_tables, tables_by_row};
use crate::present::table::Table;
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A longer table starts folded, unless its rows are teeth or decades.
const OPEN_ROWS: usize = 12;
/// The rows of a table, and the characters of a text, past which the page refers to the command.
const MAX_ROWS: usize = 2000;
const MAX_TEXT: usize = 4000;
/// The most moves that the page lists.
const MAX_MOVES: usize = 20_000;

struct Section {
    id: &'static str,
    title: &'static str,
    body: Markup,
}

/// Whether a table shows at first, or only its title does.
#[derive(Clone, Copy, PartialEq)]
enum Starts {
    Open,
    Folded,
}

impl Report<'_> {
    pub fn to_html(&self) -> String {
        let figures = self.figures();
        let game = printable(figures.name.as_ref().unwrap_or(&figures.game));
        let heaps = format!("{} to {}", grouped(figures.overall.from), grouped(figures.bound));
        let sections = self.sections();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "The game " (game) ", heaps " (heaps) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    header {
                        h1 { "Cold heaps of the game " (game) }
                        p { "Heaps " (heaps) ", with the moves " (printable(&self.recipe.first_moves)) }
                        (warning_boxes(&self.warnings()))
                        p.aside {
                            "A heap is cold if no move leads to a cold heap. "
                            "Term n, or a(n), is the n-th cold heap after heap 0."
                        }
                        nav {
                            @for section in &sections {
                                a href={ "#" (section.id) } { (section.title) } " "
                            }
                        }
                    }
                    main {
                        @for section in &sections {
                            section id=(section.id) { h2 { (section.title) } (section.body) }
                        }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }

    /// The sections that have something to show.
    fn sections(&self) -> Vec<Section> {
        let verdicts = html! { @for checked in &self.checks { (verdict_card(checked)) } };
        let is_ratio = |plot: &&DrawnPlot| plot.kind == PlotKind::Ratio;
        let findings = html! {
            p { (printable(&self.findings().join(" "))) }
            @for plot in self.plots.iter().filter(is_ratio) { (figure(plot)) }
        };
        let plots = html! { @for plot in self.plots.iter().filter(|plot| !is_ratio(plot)) { (figure(plot)) } };
        let mut sections = vec![
            Section { id: "findings", title: "Findings", body: findings },
            Section { id: "verdicts", title: "Verdicts", body: verdicts },
            Section { id: "tables", title: "Tables", body: self.tables() },
            Section { id: "plots", title: "Plots", body: plots },
            Section { id: "left-out", title: "Left out", body: paragraphs(&self.left_out) },
            Section { id: "reproduce", title: "Reproduce", body: self.reproduce() },
        ];
        sections.retain(|section| !section.body.0.is_empty());
        sections
    }

    fn tables(&self) -> Markup {
        html! {
            (labelled_values(&headlines(self.figures())))
            @for StatisticsByRows { rows, figures } in &self.statistics {
                @if *rows == ReportRows::Teeth {
                    p.aside { "A tooth runs from one even Fibonacci number to the next." }
                }
                @for by_row in tables_by_row(figures, rows.singular()) {
                    (table(&by_row, Starts::Open))
                }
            }
            @for overall in overall_tables(self.figures()) {
                @let is_short = overall.rows.len() <= OPEN_ROWS;
                (table(&overall, if is_short { Starts::Open } else { Starts::Folded }))
            }
        }
    }

    fn reproduce(&self) -> Markup {
        let recipe = &self.recipe;
        let mut facts = vec![("digest", recipe.digest.clone())];
        facts.extend(recipe.nim_digest.clone().map(|digest| ("nim digest", digest)));
        facts.extend(recipe.store.clone().map(|store| ("store", store)));
        facts.push(("program", format!("coldheap {}", env!("CARGO_PKG_VERSION"))));
        let commands = joined(self.commands().iter().map(|command| printable(command)), "\n");
        html! {
            (labelled_values(&facts))
            p {
                "The digest depends only on the cold heaps and the bound. The first command solves "
                "the game, the second prints the digest, the third writes this page, and the others "
                "give its parts."
            }
            @if let RecipeGame::InFile { moves, fingerprint, .. } = &recipe.game {
                (self.moves_to_save(moves, *fingerprint))
            }
            pre tabindex="0" { (commands) }
        }
    }

    /// The moves for the file that the commands read or, if they are too many, where to get them.
    fn moves_to_save(&self, moves: &[u64], fingerprint: u64) -> Markup {
        let count = grouped(moves.len() as u64);
        html! {
            @if moves.len() <= MAX_MOVES {
                details {
                    summary { "The " (count) " moves: save them as " (MOVES_FILE) }
                    pre id="moves" { (joined(moves, "\n")) }
                }
            } @else {
                p {
                    "The " (count) " moves are too many for this page. "
                    code { (self.front_end.data_writer()) } " writes them as " (MOVES_FILE)
                    ", and a store keeps them. With the right ones, coldheap calls the game "
                    (format!("file:{fingerprint:016x}."))
                }
            }
        }
    }
}

fn verdict_card(checked: &Checked) -> Markup {
    let verdict = checked.verdict.name();
    html! {
        article class=(verdict) {
            h3 { (printable(&checked.title())) " " span.verdict { (verdict) } }
            @if !checked.title().eq_ignore_ascii_case(&checked.claim) {
                p { b { "Claim:" } " " (printable(&checked.claim)) "." }
            }
            (warning_boxes(&checked.warnings))
            (paragraphs(&checked.paragraphs))
            p.aside { "Verdict: " (verdict) "; " (checked.verdict.weight()) "." }
            @for evidence in &checked.tables { (table(evidence, Starts::Folded)) }
        }
    }
}

fn warning_boxes(warnings: &[Warning]) -> Markup {
    html! { @for warning in warnings { p.warning { b { "Warning:" } " " (warning) "." } } }
}

fn paragraphs(lines: &[String]) -> Markup {
    html! { @for line in lines { p { (printable(line)) } } }
}

fn labelled_values(rows: &[(&str, String)]) -> Markup {
    html! { dl { @for (label, value) in rows { dt { (label) } dd { (printable(value)) } } } }
}

fn table(table: &Table, starts: Starts) -> Markup {
    let Table { title, header, rows } = table;
    // The font shrinks until that many characters fit the page. One is about 1/1.6 of its size wide.
    let characters: usize = table.column_widths().iter().map(|width| width + 2).sum();
    if rows.is_empty() {
        return html! {};
    }
    html! {
        details open[starts == Starts::Open] {
            summary {
                (printable(title))
                @if rows.len() > MAX_ROWS {
                    " (the first " (grouped(MAX_ROWS as u64)) " of " (grouped(rows.len() as u64)) ")"
                }
            }
            div.scroll tabindex="0" {
                table style={ "font-size:clamp(.55rem,calc(160cqw/" (characters) "),.9rem)" } {
                    thead { tr { @for cell in header { th { (printable(cell.trim())) } } } }
                    tbody {
                        @for row in rows.iter().take(MAX_ROWS) {
                            tr { @for cell in row { td { (printable(cell.trim())) } } }
                        }
                    }
                }
            }
        }
    }
}

fn figure(DrawnPlot { title, caption, svg, .. }: &DrawnPlot) -> Markup {
    html! {
        figure {
            div.scroll tabindex="0" role="img" aria-label=(title) { (PreEscaped(svg)) }
            figcaption { b { (title) "." } " " (printable(caption)) }
        }
    }
}

/// Text without control characters, and cut short if it is very long.
fn printable(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = characters.by_ref().take(MAX_TEXT).collect();
    if characters.next().is_some() {
        shown += "… (the command prints the rest)";
    }
    shown
}
