//! Dragging.

use candor_core::{fault::Fault, ports::async_trait};

use super::BidiPage;
use crate::{
    driver::{Drags, Input, Page, Pointer, Press},
    webdriver::settings::Browser,
};

#[async_trait]
impl Drags for BidiPage {
    async fn pick_up(&self, at: Pointer) -> Result<(), Fault> {
        self.send(&[Input::MouseMove(at), Input::MouseDown(at, Press::LEFT)]).await
    }

    async fn carry(&self, to: Pointer, is_native: bool) -> Result<(), Fault> {
        if is_native && self.browser == Browser::Firefox {
            return Err(Fault::not_attempted(
                "Firefox's driver cannot finish an HTML drag, so nothing would be dropped",
            )
            .remedy("Run this scenario in Chromium."));
        }
        self.send(&[Input::MouseMove(to)]).await
    }

    async fn let_go(&self, at: Pointer, _is_native: bool) -> Result<(), Fault> {
        self.send(&[Input::MouseUp(at, Press::LEFT)]).await
    }
}
