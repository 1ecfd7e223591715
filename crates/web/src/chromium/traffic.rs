//! The requests of a scenario.

use std::collections::VecDeque;

use candor_core::{fault::Fault, ports::async_trait};

use super::{lock, network::NetworkEvent, page::ChromiumPage};
use crate::driver::{Exchange, Requests};

const KEPT: usize = 20_000;

/// The last requests, each with the browser's id for it.
#[derive(Default)]
pub struct Traffic(VecDeque<(String, Exchange)>);

impl Traffic {
    pub fn on_network(&mut self, event: &NetworkEvent) {
        match event {
            NetworkEvent::Sent(sent) if sent.request.url.starts_with("http") => {
                if let Some(redirect) = &sent.redirect_response {
                    self.answer(&sent.request_id, redirect.status);
                }
                if self.0.len() == KEPT {
                    self.0.pop_front();
                }
                let exchange =
                    Exchange { method: sent.request.method.clone(), url: sent.request.url.clone(), status: None };
                self.0.push_back((sent.request_id.clone(), exchange));
            }
            NetworkEvent::Answered(answer) if answer.response.url.starts_with("http") => {
                self.answer(&answer.request_id, answer.response.status);
            }
            _ => {}
        }
    }

    fn answer(&mut self, id: &str, status: u16) {
        if let Some((_, exchange)) = self.0.iter_mut().rfind(|(own, _)| own == id) {
            exchange.status = Some(status);
        }
    }
}

#[async_trait]
impl Requests for ChromiumPage {
    async fn requests(&self) -> Result<Vec<Exchange>, Fault> {
        Ok(lock(&self.live_tab()?.shared().journal).traffic.0.iter().map(|(_, exchange)| exchange.clone()).collect())
    }
}
