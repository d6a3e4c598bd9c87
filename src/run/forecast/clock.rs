//! Times a run's tracks, to tell its watcher, readers of the store and the log how it is going.

use super::workload::Workload;
use crate::store::{PlaneSizes, Store};
use crate::{Progress, Run};
use crate::{Result, Track};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The time to the log's next line of progress is that for which the run has gone on, within these.
const LOG_PAUSE: Range<Duration> = Duration::from_secs(2)..Duration::from_secs(60);
/// The time to the next forecast is a tenth of that for which the run has gone on, within these.
const FORECAST_PAUSE: Range<Duration> = Duration::from_millis(200)..Duration::from_secs(2);

pub struct Clock {
    pub began: Instant,
    last_tick: Instant,
    next_log_line: Instant,
    next_forecast: Instant,
    /// For each track that has started.
    tracks: [Option<TrackTime>; 2],
    /// The time that both tracks need to reach their targets, at the last forecast.
    seconds_to_bound: Option<f64>,
}

/// What this process has done on a track. Nothing else is counted, so a forecast is right after a resume.
struct TrackTime {
    done: Range<u64>,
    seconds: f64,
    target: u64,
}

impl Clock {
    pub fn start() -> Self {
        let now = Instant::now();
        Self {
            began: now,
            last_tick: now,
            next_log_line: now + LOG_PAUSE.start,
            next_forecast: now + FORECAST_PAUSE.start,
            tracks: [None, None],
            seconds_to_bound: None,
        }
    }

    /// Counts the time since the last tick toward the track of `progress`, and fills in its pace and time left.
    pub fn tick(&mut self, progress: Progress, run: &Run, store: &Store) -> Result<Progress> {
        let Progress { solved, total: target, .. } = progress;
        let time = self.tracks[progress.track() as usize].get_or_insert(TrackTime {
            done: solved..solved,
            seconds: 0.0,
            target,
        });
        time.seconds +=
            std::mem::replace(&mut self.last_tick, Instant::now()).elapsed().as_secs_f64();
        time.done.end = solved;
        let heaps_per_second =
            (solved - time.done.start) as f64 / time.seconds.max(f64::MIN_POSITIVE);
        if self.last_tick >= self.next_forecast && !run.is_to_max {
            self.next_forecast = self.last_tick
                + (self.began.elapsed() / 10).clamp(FORECAST_PAUSE.start, FORECAST_PAUSE.end);
            self.seconds_to_bound = self.forecast(run, store)?;
        }
        let to_limit =
            run.time_limit.map(|limit| limit.saturating_sub(self.began.elapsed()).as_secs_f64());
        let seconds_left = self.seconds_to_bound.into_iter().chain(to_limit).reduce(f64::min);
        Ok(Progress { heaps_per_second, seconds_left, ..progress })
    }

    fn forecast(&self, run: &Run, store: &Store) -> Result<Option<f64>> {
        let mut seconds_left = None;
        for (track, time) in Track::BOTH.into_iter().zip(&self.tracks) {
            let Some(TrackTime { done, seconds, target }) =
                time.as_ref().filter(|time| !time.done.is_empty())
            else {
                continue;
            };
            let workload = Workload::new(
                run,
                track,
                done.start..*target,
                PlaneSizes::of(store, track, *target)?,
            );
            if let Some(more) = workload.seconds_for(done.end..*target, done.clone(), *seconds) {
                *seconds_left.get_or_insert(0.0) += more;
            }
        }
        Ok(seconds_left)
    }

    /// Whether the log is due for a line of progress. If so, the next is due later.
    pub fn take_log_turn(&mut self) -> bool {
        let is_due = self.last_tick >= self.next_log_line;
        if is_due {
            self.next_log_line =
                self.last_tick + self.began.elapsed().clamp(LOG_PAUSE.start, LOG_PAUSE.end);
        }
        is_due
    }
}
