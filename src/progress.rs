//! A ready progress display.

use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressFinish};

use crate::stats::Stats;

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
    let (mut line, mut next_draw) = (None, 0.5);
    move |stats| {
        let seconds = stats.elapsed.as_secs_f64();
        if seconds >= next_draw {
            next_draw = seconds + 0.05;
            let line = line.get_or_insert_with(|| {
                ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear)
            });
            let depth = stats
                .depth
                .map_or(String::new(), |depth| format!("depth {depth}, "));
            let (found, rate) = (
                HumanCount(stats.found),
                HumanCount((stats.found as f64 / seconds) as u64),
            );
            line.set_message(format!(
                "{depth}{found} states, {rate} a second, {}",
                HumanBytes(stats.peak_bytes)
            ));
            line.tick();
        }
    }
}
