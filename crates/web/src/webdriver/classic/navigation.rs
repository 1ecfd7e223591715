//! Opening pages, moving through the history, and sizing the window.

use std::{sync::atomic::Ordering, time::Duration};

use candor_core::fault::Fault;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{ClassicPage, MARK};
use crate::{
    driver::{Navigation, WindowSize},
    load_errors,
    webdriver::end::{Failure, text},
};

/// How long a page may take to get its window's new size, which nothing announces.
const RESIZING: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(20);
/// A new window's bars may come after its page.
const CORRECTIONS: usize = 5;

impl ClassicPage {
    pub(super) async fn navigate(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        self.activity.send_modify(|activity| activity.broken = None);
        let (url, gone) = match navigation {
            Navigation::Back => return self.traverse("back").await,
            Navigation::Forward => return self.traverse("forward").await,
            Navigation::Reload => ("the same page", self.end.post("refresh", json!({})).await),
            Navigation::To(url) => {
                self.is_meant_blank.store(url.starts_with("about:"), Ordering::Relaxed);
                (url, self.end.post("url", json!({ "url": url })).await)
            }
        };
        match gone {
            Err(failure) if failure.is("unexpected alert open") => self.look_for_dialog().await,
            Err(Failure::Refused { error, message }) if error != "invalid session id" => {
                Err(load_errors::not_loaded(url, &message))
            }
            Err(failure) => Err(failure.into()),
            // WebKit's driver reports no failure, and its error page has the cause.
            Ok(_) => {
                let shown = self.read("() => location.protocol === 'about:' && document.body?.innerText", &[]).await?;
                let is_broken = self.activity.borrow().broken.is_some();
                if is_broken { Err(load_errors::not_reached(url, text(&shown))) } else { Ok(()) }
            }
        }
    }

    /// The protocol says nothing when there is no entry to go to.
    async fn traverse(&self, direction: &str) -> Result<(), Fault> {
        let place = format!("() => [location.protocol, location.href, history.state, ({MARK})()]");
        let before = self.read(&place, &[]).await?;
        self.end.post(direction, json!({})).await?;
        let after = self.read(&place, &[]).await?;
        if (after == before && !after.is_null()) || matches!(text(&after[0]), "about:" | "data:" | "chrome:") {
            return Err(Fault::wrong(format!("there is no page to go {direction} to")));
        }
        Ok(())
    }

    /// The protocol sizes the window, of which the browser's own bars take a part.
    pub(super) async fn fit_window(&self, size: WindowSize) -> Result<(), Fault> {
        let (width, height) = size.pixels();
        let (wanted, measure) = (json!([width, height]), || self.read("() => [innerWidth, innerHeight]", &[]));
        let mut viewport = measure().await?;
        for _ in 0..CORRECTIONS {
            if viewport == wanted {
                break;
            }
            let window = self.end.get("window/rect").await?;
            let side = |name, at: usize, wanted| {
                i64::from(wanted) + (window[name].as_i64().unwrap_or(0) - viewport[at].as_i64().unwrap_or(0)).max(0)
            };
            self.end
                .post("window/rect", json!({ "width": side("width", 0, width), "height": side("height", 1, height) }))
                .await?;
            // Until the page has caught up with the window, their difference is not the size of the bars.
            let (before, bound) = (viewport.clone(), Instant::now() + RESIZING);
            while viewport == before && Instant::now() < bound {
                sleep(POLL).await;
                viewport = measure().await?;
            }
            if viewport == before {
                break;
            }
        }
        if viewport == wanted {
            return Ok(());
        }
        Err(Fault::not_attempted(format!("this browser's viewport cannot be {width}x{height}"))
            .actual(format!("{}x{}", viewport[0], viewport[1])))
    }
}
