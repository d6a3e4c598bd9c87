//! Progress on standard error: a bar on a terminal, timestamped lines anywhere else.

use super::output::note;
use crate::base::wording;
use crate::{Activity, Control, MAX_BOUND, Progress};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::time::{Duration, Instant};

/// Work that ends sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);
const BAR_EVERY: Duration = Duration::from_millis(100);
const LINE_EVERY: Duration = Duration::from_secs(10);

/// A bar needs a terminal that can redraw a line, which one with `TERM` dumb or unset cannot.
fn can_draw_a_bar() -> bool {
    !ProgressDrawTarget::stderr().is_hidden()
}

/// Shows the steps of library calls.
pub struct Meter {
    quiet: bool,
    terminal: bool,
    bar: Option<ProgressBar>,
    /// When to show something next.
    due: Instant,
    last_step_at: Instant,
    timings: Vec<(Activity, Timing)>,
}

/// What this process has spent on one activity.
struct Timing {
    /// How much was done already at its first step.
    done_at_first: u64,
    seconds: f64,
}

/// The unit of an activity's counts.
fn unit_of(activity: Activity) -> &'static str {
    match activity {
        Activity::Solving(_) | Activity::Reading | Activity::SeekingPeriod => "heaps",
        Activity::ScanningSets => "sets",
        Activity::ScanningFile => "bytes",
        Activity::SolvingBoard => "lines",
        Activity::WaitingForLock => "seconds",
    }
}

impl Meter {
    pub fn new(quiet: bool) -> Self {
        let (terminal, now) = (can_draw_a_bar(), Instant::now());
        let due = now + if terminal { BAR_DELAY } else { LINE_EVERY };
        Self { quiet, terminal, bar: None, due, last_step_at: now, timings: Vec::new() }
    }

    /// A timestamped line, where there is no bar.
    pub fn log(&self, line: impl std::fmt::Display) {
        if !self.quiet && !self.terminal {
            note(format!("{} {line}", wording::now()));
        }
    }

    /// Makes this the watcher of `control`.
    pub fn watching(self, control: Control) -> Control {
        let meter = std::sync::Mutex::new(self);
        control.on_progress(move |step| meter.lock().expect("no thread panics").show(step))
    }

    fn show(&mut self, progress: Progress) {
        let Progress { activity, done, total, seconds_left, .. } = progress;
        if done > total {
            return; // the total is unknown
        }
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.last_step_at, now)).as_secs_f64();
        let Some((_, timing)) = self.timings.iter_mut().find(|(each, _)| *each == activity) else {
            if activity == Activity::WaitingForLock && !self.quiet {
                note(format!(
                    "the store's last writer is silent; waiting up to {total} s to be sure that it has ended"
                ));
            }
            return self.timings.push((activity, Timing { done_at_first: done, seconds: 0.0 }));
        };
        timing.seconds += seconds;
        if self.quiet || now < self.due || activity == Activity::WaitingForLock {
            return;
        }
        let (label, unit) = (activity.to_string(), unit_of(activity));
        let share = done as f64 / total.max(1) as f64;
        let per_second = done.saturating_sub(timing.done_at_first) as f64 / timing.seconds;
        let state = if !per_second.is_normal() {
            format!("{:.3e}, starting", done as f64)
        } else if total == MAX_BOUND {
            // A run without a bound has only the highest possible one as its total.
            format!("{:.3e}, {per_second:.2e} {unit}/s", done as f64)
        } else {
            let left = seconds_left.unwrap_or((total - done) as f64 / per_second);
            let (done, total, left) = (done as f64, total as f64, wording::seconds(left));
            format!(
                "{done:.3e} of {total:.3e} ({:.1}%), {per_second:.2e} {unit}/s, {left} left",
                100.0 * share
            )
        };
        self.due = now + if self.terminal { BAR_EVERY } else { LINE_EVERY };
        if !self.terminal {
            return self.log(format!("{label}: {state}"));
        }
        let style =
            || ProgressStyle::with_template("{prefix} {wide_bar} {msg}").expect("a valid template");
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(1000).with_style(style()));
        bar.set_prefix(label);
        bar.set_position((1000.0 * share) as u64);
        bar.set_message(state);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
