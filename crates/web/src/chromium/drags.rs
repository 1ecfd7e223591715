//! Dragging. The system would take an HTML drag over from the browser, so it is caught and played back instead.

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::json;

use super::{
    input::{MOUSE, mouse},
    lock,
    page::ChromiumPage,
    tab::Tab,
};
use crate::driver::{Drags, Input, Pointer, Press};

#[async_trait]
impl Drags for ChromiumPage {
    async fn pick_up(&self, at: Pointer) -> Result<(), Fault> {
        let tab = self.tab()?;
        lock(&tab.shared().traces).spoil();
        tab.dragged.send_replace(None);
        tab.session.send("Input.setInterceptDrags", json!({ "enabled": true })).await?;
        tab.send(&[Input::MouseMove(at), Input::MouseDown(at, Press::LEFT)]).await
    }

    async fn carry(&self, to: Pointer, is_native: bool) -> Result<(), Fault> {
        let tab = self.tab()?;
        if is_native {
            // The page hears of an entry only where the element under the pointer has changed.
            tab.drag("dragEnter", to).await?;
            return tab.drag("dragOver", to).await;
        }
        let mut moved = mouse("mouseMoved", &to, Some(&Press { count: 0, ..Press::LEFT }));
        (moved["buttons"], moved["force"]) = (json!(1), json!(0.5));
        tab.session.send(MOUSE, moved).await?;
        Ok(())
    }

    async fn let_go(&self, at: Pointer, is_native: bool) -> Result<(), Fault> {
        let tab = self.tab()?;
        if is_native { tab.drag("drop", at).await } else { tab.send(&[Input::MouseUp(at, Press::LEFT)]).await }
    }
}

impl Tab {
    async fn drag(&self, kind: &str, Pointer { x, y, .. }: Pointer) -> Result<(), Fault> {
        let data = self.dragged.subscribe().wait_for(Option::is_some).await?.clone();
        self.session.send("Input.dispatchDragEvent", json!({ "type": kind, "x": x, "y": y, "data": data })).await?;
        Ok(())
    }
}
