//! How large a tab's page is, and how much of it the browser draws.
//!
//! Nobody looks at a headless page, yet its pixels cost a sixth of a run. So only a corner is drawn. Style, layout,
//! frames and hit tests go by the page's own size, and a screenshot draws the whole page for itself.

use serde_json::json;

use super::{connection::Reply, lock, tab::Tab};
use crate::driver::SCREEN;

const CORNER: (u32, u32) = (16, 16);

pub struct Surface {
    size: (u32, u32),
    is_whole: bool,
}

impl Surface {
    pub fn new(headed: bool) -> Self {
        Self { size: CORNER, is_whole: headed }
    }
}

impl Tab {
    pub fn resize(&self, width: u32, height: u32) -> Reply {
        let device = self.shared().options.device.clone().unwrap_or_default();
        let screen = if device.mobile { (width, height) } else { SCREEN };
        let metrics = json!({
            "width": width, "height": height, "screenWidth": width.max(screen.0), "screenHeight": height.max(screen.1),
            "deviceScaleFactor": device.pixel_ratio.unwrap_or(1.0), "mobile": device.mobile,
        });
        let mut surface = lock(&self.surface);
        surface.size = (width, height);
        let resized = self.session.send("Emulation.setDeviceMetricsOverride", metrics);
        if !surface.is_whole {
            self.draw(CORNER);
        }
        resized
    }

    pub fn reset_size(&self) -> Reply {
        let viewport = self.shared().options.viewport;
        self.resize(viewport.width.get().into(), viewport.height.get().into())
    }

    /// For what another process draws: a frame of another site gets input, and a worker's canvas frames, only if drawn.
    pub fn draw_whole(&self) {
        let mut surface = lock(&self.surface);
        if !std::mem::replace(&mut surface.is_whole, true) {
            self.draw(surface.size);
        }
    }

    /// The command is deprecated. A browser that refuses it goes on drawing everything.
    fn draw(&self, (width, height): (u32, u32)) {
        self.session.send("Emulation.setVisibleSize", json!({ "width": width, "height": height }));
    }
}
