//! Settles how each actor comes to be signed in: by a costume if there is one to wear, else by a macro.

use std::{collections::HashMap, sync::Arc};

use super::{
    Run,
    binder::{GroupBinder, Meaning, Written},
    bindings::Bindings,
    findings::{Findings, Site},
    group::needs_of,
};
use crate::{
    argument::UNIQUE,
    config::SubjectConfig,
    diagnostic::{Place, Severity, nearest},
    glossary::macros::{conjugated, fill},
    phrase::{Envelope, Flaw},
    plan::{Entrance, Need, PlannedStep, ScenarioPlan},
    ports::{COSTUMES, SAVED_STATE},
};

/// The type of interface on which subjects are signed in.
const BROWSER: &str = "web";

/// Those of one group, by subject and interface.
#[derive(Default)]
pub struct Entrances(HashMap<(String, String), Option<Entrance>>);

/// One subject on one interface.
struct Actor<'a, 'r> {
    subject: &'r str,
    need: &'r Need,
    /// Its key under `[subjects]`.
    kind: &'a str,
    run: &'r mut Run<'a>,
    binder: &'r GroupBinder,
    findings: &'r mut Findings<'a>,
}

impl Entrances {
    pub fn of<'a>(
        &mut self,
        steps: &[PlannedStep],
        run: &mut Run<'a>,
        binder: &GroupBinder,
        findings: &mut Findings<'a>,
    ) -> Vec<(Need, Entrance)> {
        let subjects = &run.input.config.subjects;
        let signed_in = || subjects.iter().filter(|(_, it)| it.wears.is_some() || it.signs_in_with.is_some());
        let mut entrances: Vec<(Need, Entrance)> = Vec::new();
        for step in steps {
            let (Some(subject), Some(need)) = (&step.bound.subject, &step.bound.need) else { continue };
            let Some((kind, config)) = signed_in().find(|(kind, config)| is_of(subject, kind, config)) else {
                continue;
            };
            if need.interface.interface_type != BROWSER || entrances.iter().any(|(known, _)| known == need) {
                continue;
            }
            let settled = self.0.entry((subject.clone(), need.interface.name.clone())).or_insert_with(|| {
                Actor { subject, need, kind, run: &mut *run, binder, findings: &mut *findings }.settle(config)
            });
            let Some(entrance) = settled.clone() else { continue };
            if let Some(name) = entrance.costume()
                && entrances.iter().any(|(_, other)| other.costume() == Some(name))
            {
                let flaw = Flaw::new("shared-costume", format!("two actors of one scenario wear the costume `{name}`"));
                let place = step.via.first().map_or(&step.place, |call| &call.place);
                findings.at(Some(place), flaw.advising("a costume is one browser session: give each its own"));
            }
            entrances.push((need.clone(), entrance));
        }
        entrances
    }
}

impl Actor<'_, '_> {
    fn settle(&mut self, config: &SubjectConfig) -> Option<Entrance> {
        let (subject, interface) = (self.subject, &self.need.interface);
        if interface.shared {
            let message = format!("{subject} cannot be signed in on `{}`, which all subjects share", interface.name);
            self.complain("", Flaw::new("shared-sign-in", message).advising("take `shared` off the interface"));
            return None;
        }
        // Planned even where a costume takes its place, so that its faults show on every machine.
        let sign_in = config.signs_in_with.as_ref().map(|text| self.plan_sign_in(text));
        let costume = config.wears.as_ref().filter(|name| {
            sign_in.is_none() || self.run.input.costumes.contains_key(*name) && self.has_ability(COSTUMES)
        });
        if let Some(name) = costume {
            self.run.usage.spared_bindings.extend(sign_in.into_iter().flat_map(|(_, mentioned)| mentioned));
            self.check_costume(name);
            return Some(Entrance::Costume(name.clone()));
        }
        let (plan, mentioned) = sign_in?;
        self.run.usage.bindings.extend(mentioned);
        let plan = plan?;
        self.require(SAVED_STATE, "signs-in-with");
        Some(Entrance::SignIn(Arc::new(plan)))
    }

    fn check_costume(&mut self, name: &str) {
        let stock = self.run.input.costumes;
        if !self.require(COSTUMES, "wears") || crate::costume::check_name(name).is_err() {
            return;
        }
        let flaw = match stock.get(name) {
            Some(None) => return,
            Some(Some(fault)) => {
                Flaw { suggestion: fault.remedy.clone(), ..Flaw::new("unusable-costume", &fault.message) }
            }
            None => {
                let meant = nearest(name, stock.keys().map(String::as_str));
                let meant = meant.map(|meant| format!("did you mean `{meant}`? If not, ")).unwrap_or_default();
                Flaw::new("missing-costume", format!("there is no costume `{name}`")).advising(format!(
                    "{meant}run `candor costume init {name}`, or give the subject a macro with `signs-in-with`"
                ))
            }
        };
        self.complain("wears", flaw);
    }

    /// No plan where the macro keeps to another browser. Also gives the bindings that it mentions.
    fn plan_sign_in(&mut self, template: &str) -> (Option<ScenarioPlan>, Vec<String>) {
        let text = self.sign_in_text(template);
        let meaning = self.binder.meaning(&text);
        let place = self.place("signs-in-with");
        let is_sound = self.check(&meaning, &place);
        self.run.usage.steps.extend(meaning.steps.iter().map(|step| step.bound.definition));
        self.run.usage.macros.extend(&meaning.macros);

        let written = Written { keyword: &Arc::default(), text: &text, place: place.clone(), index: 0, block: None };
        let steps: Vec<_> = meaning.planned(&written).collect();
        let needs = needs_of(&steps);
        let is_own = |need: &Need| need.subject == self.need.subject && need.interface.interface_type == BROWSER;
        if is_sound && !needs.iter().any(is_own) {
            let flaw = Flaw::new("idle-sign-in", format!("`{text}` takes no step in the browser of {}", self.subject));
            self.complain("signs-in-with", flaw.advising("write {who} where the subject belongs"));
        }
        let plan = needs.contains(self.need).then(|| ScenarioPlan {
            name: text.to_string(),
            feature: "Signing in".into(),
            rule: None,
            place,
            tags: Vec::new(),
            hooks: Vec::new(),
            needs,
            entrances: Vec::new(),
            serial: None,
            trial: None,
            steps,
        });
        (plan, meaning.bindings.into_iter().map(|(_, name)| name).collect())
    }

    fn sign_in_text(&self, template: &str) -> Arc<str> {
        let who = if self.subject.contains('/') { format!(":{}", self.subject) } else { self.subject.to_owned() };
        let text = fill(template, &[("who", &who)]);
        let text = conjugated(&text).filter(|own| self.binder.binds(own)).unwrap_or(text);
        let name = &self.need.interface.name;
        let is_default = self.binder.interfaces.default_for(BROWSER).is_ok_and(|it| it.interface.name == *name);
        if is_default || Envelope::open(&text).instance.is_some() { text } else { format!("[{name}] {text}") }.into()
    }

    /// Says whether it found no error. A sign-in runs without hooks, so it has none of their bindings.
    fn check(&mut self, meaning: &Meaning, place: &Place) -> bool {
        let given = self.run.input.config.secrets.iter().map(String::as_str).chain([UNIQUE]);
        let site = Site { file: &place.file, line: place.line, column: 1, text: "" };
        let mut flaws = Bindings::default().follow(site, &meaning.bindings, given);
        flaws.extend(self.binder.flaws_alone(meaning));
        let is_sound = flaws.iter().all(|flaw| self.findings.severity(flaw.code) != Severity::Error);
        flaws.into_iter().for_each(|flaw| self.findings.at(Some(place), flaw));
        is_sound
    }

    fn require(&mut self, ability: &str, key: &str) -> bool {
        let (has_it, interface) = (self.has_ability(ability), &self.need.interface);
        if !has_it {
            let instance = self.binder.interfaces.named(&interface.name).ok();
            let lack = match instance.and_then(|instance| instance.limits.why_lacking(ability)) {
                Some(why) => format!("the interface `{}` lacks: {why}", interface.name),
                None => format!("the adapter `{}` does not declare", interface.adapter),
            };
            let message = format!("`{key}` needs the ability `{ability}`, which {lack}");
            let advice = format!("give the interface `{}` an adapter that has it", interface.name);
            self.complain(key, Flaw::new("missing-ability", message).advising(advice));
        }
        has_it
    }

    fn has_ability(&self, ability: &str) -> bool {
        let instance = self.binder.interfaces.named(&self.need.interface.name);
        instance
            .is_ok_and(|it| it.abilities.iter().any(|own| own == ability) && it.limits.why_lacking(ability).is_none())
    }

    fn complain(&mut self, key: &str, flaw: Flaw) {
        let place = self.place(key);
        self.findings.at(Some(&place), flaw);
    }

    fn place(&self, key: &str) -> Place {
        self.run.input.places.of(&["subjects", self.kind, key]).cloned().unwrap_or_default()
    }
}

/// `subject` is an actor's one spelling, which has its type only where two share a name.
fn is_of(subject: &str, kind: &str, config: &SubjectConfig) -> bool {
    match subject.split_once('/') {
        Some((own, _)) => own == kind,
        None if config.instances.is_empty() => subject == kind,
        None => config.instances.iter().any(|name| name == subject),
    }
}
