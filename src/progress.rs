//! A ready progress display.

use std::time::Duration;

use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressFinish};

use crate::stats::Stats;

const DELAY: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

/// A callback for [`on_progress`](crate::Query::on_progress) that shows the depth, the states, the
/// rate and the memory on standard error. It appears only on a terminal, once a search has lasted
/// half a second, and is wiped when the query is dropped.
///
/// ```
/// use statesearch::{Bfs, from_fn, progress_display};
///
/// let mut bfs = Bfs::new(from_fn(|&n: &u16| [n.wrapping_add(1), n.wrapping_mul(3)]));
/// let layers = bfs.start(0).on_progress(progress_display()).layers()?;
/// assert_eq!(layers.iter().sum::<u64>(), 65_536);
/// # Ok::<(), statesearch::Error>(())
/// ```
pub fn progress_display() -> impl FnMut(&Stats) + Send {
    let mut schedule = Schedule::default();
    let mut line = None;
    move |stats| {
        if schedule.is_due(stats.elapsed) {
            let line = line.get_or_insert_with(|| {
                ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear)
            });
            line.set_message(message(stats));
            line.tick();
        }
    }
}

/// When to draw, by the time that the present question has taken.
#[derive(Default)]
struct Schedule {
    last_draw: Option<Duration>,
}

impl Schedule {
    fn is_due(&mut self, elapsed: Duration) -> bool {
        let is_due = match self.last_draw {
            None => elapsed >= DELAY,
            // The time starts again from zero with each new question of a query.
            Some(last) => elapsed < last || elapsed - last >= REDRAW_INTERVAL,
        };
        if is_due {
            self.last_draw = Some(elapsed);
        }
        is_due
    }
}

fn message(stats: &Stats) -> String {
    let depth = stats
        .depth
        .map_or(String::new(), |depth| format!("depth {depth}, "));
    let found = HumanCount(stats.found);
    // A new question may report before the clock has moved.
    let seconds = stats.elapsed.max(Duration::from_micros(1)).as_secs_f64();
    let rate = HumanCount((stats.found as f64 / seconds) as u64);
    let memory = HumanBytes(stats.peak_bytes);
    format!("{depth}{found} states, {rate} a second, {memory}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of the reports, given in milliseconds, that are drawn.
    fn drawn(reports: &[u64]) -> Vec<u64> {
        let mut schedule = Schedule::default();
        let mut drawn = reports.to_vec();
        drawn.retain(|&millis| schedule.is_due(Duration::from_millis(millis)));
        drawn
    }

    #[test]
    fn the_line_waits_half_a_second_and_skips_close_reports() {
        assert_eq!(drawn(&[100, 499, 500, 510, 600]), [500, 600]);
    }

    #[test]
    fn the_line_keeps_moving_in_a_second_question() {
        assert_eq!(drawn(&[9000, 0, 10, 100, 200]), [9000, 0, 100, 200]);
    }
}
