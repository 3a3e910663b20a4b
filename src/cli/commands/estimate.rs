//! `estimate`.

use std::time::Duration;

use crate::cli::failure::Result;
use crate::cli::limits::Limits;
use crate::cli::output::{Output, Paths, check_paths};
use crate::cli::progress::{rough, span};
use crate::cli::{args, input};

/// The time that an estimate takes.
const EFFORT: Duration = Duration::from_secs(3);

pub fn estimate(args: &args::Estimate) -> Result {
    check_paths(args.problem.file.as_deref(), Paths::of(&args.results))?;
    let limits = Limits::enforce(&args.search.resources);
    let solver = limits.configure(args.search.apply(args.classes.solver(&input::load(&args.problem)?)?));
    // The time limit is the time to take, so only the watchdog ends a run that overshoots it.
    let effort = args.search.resources.time_limit.map_or(EFFORT, |_| limits.time_left());
    let estimate = solver.time_limit(Duration::MAX).estimate(effort)?;
    limits.lift_time_limit();
    let (counts, seconds) = (estimate.count_range.as_ref(), &estimate.seconds_range);
    let text = if args.results.json {
        let record = serde_json::json!({
            "exact": estimate.is_exact,
            "reliable": estimate.is_reliable,
            "count": estimate.count.to_string(),
            "count_low": counts.map(|range| range.start().to_string()),
            "count_high": counts.map(|range| range.end().to_string()),
            "seconds": estimate.seconds,
            "seconds_low": seconds.start(),
            "seconds_high": seconds.end(),
        });
        format!("{record}\n")
    } else if estimate.is_exact {
        format!("count  {}, exactly\ntime   {}\n", estimate.count, span(estimate.seconds))
    } else {
        let count = match counts {
            Some(range) => format!(
                "about {} ({} to {})",
                rough(&estimate.count),
                rough(range.start()),
                rough(range.end())
            ),
            None if estimate.count == 0 => "unknown: no sample met a solution".into(),
            None => format!(
                "unknown: the samples are too uneven; they suggest {}, and it may be far more",
                rough(&estimate.count)
            ),
        };
        let [least, likely, most] = [*seconds.start(), estimate.seconds, *seconds.end()].map(span);
        if !estimate.is_reliable {
            format!("count  {count}\ntime   unknown: the samples suggest {likely}, and it may be far more\n")
        } else if *seconds.end() > 1e3 * estimate.seconds {
            format!(
                "count  {count}\ntime   unknown: at least {least}, and out of reach if the sweep outgrows memory, as it may\n"
            )
        } else {
            format!("count  {count}\ntime   about {likely} ({least} to {most})\n")
        }
    };
    let mut output = Output::open(&args.results)?;
    output.write(text)?;
    output.finish()
}
