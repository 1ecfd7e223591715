//! Attached files: pictures in a film strip with a lane for each actor, and the rest under their steps.

use std::collections::BTreeMap;

use candor_core::result::{Attachment, ScenarioResult};
use maud::{Markup, html};

use super::{files::Files, mark};
use crate::{
    evidence::{file_name, is_text, media_type},
    findings::{Part, actor_name, rank},
    text::harmless_lines,
};

pub fn listed<'a>(attachments: &[&'a Attachment], files: &mut Files<'a>) -> Markup {
    let listed = html! {
        @for attachment in attachments {
            @match files.add(attachment) {
                Err(why) => p.file.lost { (label(attachment)) ": " (why) },
                Ok(_) if is_picture(attachment) => {},
                Ok(file) => div.file {
                    @let shown_as = if is_text(attachment) { "text" } else { media_type(attachment) };
                    button type="button" data-file=(file) data-type=(shown_as) data-name=(file_name(attachment))
                        data-caption=(label(attachment)) { (label(attachment)) }
                    @if let Some(excerpt) = &attachment.excerpt { pre { (harmless_lines(excerpt)) } }
                },
            }
        }
    };
    html! { @if !listed.0.is_empty() { div.files { (listed) } } }
}

pub fn film<'a>(scenario: &'a ScenarioResult, files: &mut Files<'a>) -> Markup {
    let mut lanes: Vec<String> = Vec::new();
    let mut frames: BTreeMap<usize, Vec<(usize, usize, &Attachment)>> = BTreeMap::new();
    for picture in scenario.attachments.iter().filter(|attachment| is_picture(attachment)) {
        let Ok(file) = files.add(picture) else { continue };
        let name = picture.actor.as_ref().map_or_else(|| "attached".to_owned(), actor_name);
        let lane = lanes.iter().position(|lane| *lane == name).unwrap_or(lanes.len());
        lanes.extend((lane == lanes.len()).then_some(name));
        frames.entry(picture.step.unwrap_or(usize::MAX)).or_default().push((lane, file, picture));
    }
    let step_title = |index: &usize| scenario.steps.get(*index).map_or("Hooks".to_owned(), |it| Part::Step(it).title());
    html! {
        @if !frames.is_empty() {
            div.film.few[frames.len() == 1] {
                table aria-label="Film strip" {
                    tr {
                        td {}
                        @for index in frames.keys() {
                            th scope="col" {
                                div {
                                    @if let Some(step) = scenario.steps.get(*index) { (mark(rank(step.status))) " " }
                                    (step_title(index))
                                }
                            }
                        }
                    }
                    @for (lane, name) in lanes.iter().enumerate() {
                        tr {
                            th scope="row" { (name) }
                            @for (index, pictures) in &frames {
                                td {
                                    @for (_, file, picture) in pictures.iter().filter(|it| it.0 == lane) {
                                        @let caption = format!("{}: {}", label(picture), step_title(index));
                                        button.frame type="button" data-file=(file) data-type=(media_type(picture))
                                            data-name=(file_name(picture)) data-caption=(caption) data-order=(index) {
                                            img alt=(caption);
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Shows one file at a time, in full.
pub fn viewer() -> Markup {
    html! {
        dialog #viewer aria-labelledby="caption" {
            form method="dialog" {
                b #caption {}
                button #previous type="button" aria-label="Previous file" { "←" }
                button #next type="button" aria-label="Next file" { "→" }
                a #save { "Save" }
                button autofocus { "Close" }
            }
            div #viewed tabindex="0" {}
        }
    }
}

fn is_picture(attachment: &Attachment) -> bool {
    media_type(attachment).starts_with("image/")
}

fn label(attachment: &Attachment) -> String {
    let whose = attachment.actor.as_ref().map(actor_name).or_else(|| attachment.hook.clone());
    whose.map_or_else(|| attachment.kind.clone(), |whose| format!("{} ({whose})", attachment.kind))
}
