//! When each scenario ran, with a lane for each parallel slot.

use candor_core::result::RunResult;
use maud::{Markup, html};

use super::share;
use crate::{findings::title, text::duration};

const TICKS: u32 = 4;
/// With more scenarios than this in a lane, the gaps between bars would hide the bars.
const DENSE: usize = 150;

pub fn timeline(run: &RunResult) -> Markup {
    let mut ran: Vec<_> = run.scenarios().filter(|it| it.not_run.is_none() && !run.info.dry_run).collect();
    // What is drawn last stays visible where bars are thinner than a pixel.
    ran.sort_by_key(|scenario| scenario.status);
    let end = ran.iter().map(|it| it.started_ms + it.duration_ms).fold(run.duration_ms, f64::max);
    let lanes = ran.iter().map(|scenario| scenario.lane + 1).max().unwrap_or(1);
    let height = (120 / lanes).clamp(4, 16);
    html! {
        @if ran.len() > 1 {
            figure #timeline .dense[ran.len() > lanes * DENSE] {
                svg role="img" aria-label="Timeline of the run" width="100%" height=(lanes * height) {
                    @for scenario in ran {
                        rect.(scenario.status.name()) data-row={ "s" (scenario.id) }
                            x=(share(scenario.started_ms, end)) y=(scenario.lane * height)
                            width=(share(scenario.duration_ms.max(end / 400.0), end)) height=(height - 2) rx="2" {
                            title { (title(scenario)) " · " (duration(scenario.duration_ms)) }
                        }
                    }
                }
                figcaption aria-hidden="true" {
                    @for tick in 0..=TICKS { span { (duration(end * f64::from(tick) / f64::from(TICKS))) } }
                }
            }
        }
    }
}
