//! Plans the scenarios of one group.

use std::sync::Arc;

use super::{
    GroupFiles, Run,
    binder::{GroupBinder, Meaning, MeantStep, Written},
    bindings::Bindings,
    entrances::Entrances,
    feature::{FeatureFile, Scenario, Step},
    findings::Findings,
    interfaces::Interfaces,
    limits::MAX_PLAN_STEPS,
    lints::Condition,
    meanings::Meanings,
};
use crate::{
    argument::UNIQUE,
    diagnostic::{Diagnostic, Severity},
    phrase::Flaw,
    plan::{Entrance, GroupPlan, Need, PlannedStep, ScenarioPlan},
};

pub fn plan(run: &mut Run, files: &GroupFiles, interfaces: Interfaces) -> GroupPlan {
    let input = run.input;
    let binder = Arc::new(GroupBinder { language: run.language.clone(), interfaces });
    let mut selected = Vec::new();
    for &index in &files.files {
        let file = &input.features[index];
        let own = file.scenarios.iter().filter(|it| run.selector.takes(file, &it.name, &it.tags, &it.starts));
        let count = selected.len();
        selected.extend(own.map(|scenario| (file, scenario)));
        run.selected[index] |= selected.len() > count;
    }

    let findings = Findings::new(&input.config.lints);
    let mut planner =
        GroupPlanner { run, binder: &binder, bindings: Bindings::default(), entrances: Entrances::default(), findings };
    files.files.iter().for_each(|&index| planner.check_file(&input.features[index]));
    let texts = selected.iter().flat_map(|(_, scenario)| &scenario.steps).map(|step| &step.text);
    let meanings = Meanings::new(&binder, texts);
    let scenarios: Vec<_> = meanings.read(|meanings| {
        let planned = selected.iter().map_while(|(file, scenario)| {
            (planner.run.steps_left > 0).then(|| planner.scenario(file, scenario, meanings))
        });
        planned.flatten().map(Arc::new).collect()
    });
    let diagnostics = planner.finish(&meanings);
    drop(meanings);
    GroupPlan {
        label: files.declaration.map(|index| input.declarations.groups[index].label.clone()),
        declaration: files.declaration,
        diagnostics,
        interfaces: binder.interfaces.all.iter().map(|instance| instance.interface.clone()).collect(),
        unplanned: selected.len() - scenarios.len(),
        scenarios,
        binder,
    }
}

struct GroupPlanner<'a, 'r> {
    run: &'r mut Run<'a>,
    binder: &'r GroupBinder,
    bindings: Bindings<'a>,
    entrances: Entrances,
    findings: Findings<'a>,
}

impl<'a> GroupPlanner<'a, '_> {
    fn check_file(&mut self, file: &FeatureFile) {
        file.errors.iter().for_each(|error| self.findings.add(error.clone()));
        for lint in &file.lints {
            let holds = match &lint.condition {
                Condition::Always => true,
                Condition::Binds(text) => self.binder.binds(text),
                Condition::Selected { name, tags, starts } => self.run.selector.takes(file, name, tags, starts),
            };
            if holds {
                self.findings.within(file.site(lint.location, &lint.text), lint.flaw.clone());
            }
        }
    }

    /// None if it has an error.
    fn scenario(
        &mut self,
        file: &'a FeatureFile,
        scenario: &'a Scenario,
        meanings: &mut dyn Iterator<Item = &Meaning>,
    ) -> Option<ScenarioPlan> {
        let (hooks, mut is_sound) = self.run.hooks.for_tags(file, &scenario.tags, &mut self.findings);
        let mut steps = Vec::with_capacity(scenario.steps.len());
        self.bindings.start_scenario();
        for (index, (step, meaning)) in scenario.steps.iter().zip(meanings).enumerate() {
            is_sound &= self.step(file, step, meaning, index, &hooks, &mut steps);
            if self.run.steps_left == 0 {
                let flaw = Flaw::new("limit", format!("a plan may have {MAX_PLAN_STEPS} steps at most"));
                self.findings.within(file.site_of(step), flaw.advising("run the suite in parts, by path or tag"));
                return None;
            }
        }
        if !is_sound {
            self.bindings.excuse_scenario();
            return None;
        }
        let needs = needs_of(&steps);
        let entrances = self.entrances.of(&steps, self.run, self.binder, &mut self.findings);
        Some(ScenarioPlan {
            name: scenario.name.clone(),
            feature: file.name.clone(),
            rule: scenario.rule.clone(),
            place: file.place(scenario.line),
            tags: scenario.tags.iter().map(|tag| tag.name.clone()).collect(),
            serial: self.serial(scenario, &hooks, &needs, &entrances),
            entrances,
            hooks,
            needs,
            steps,
            trial: None,
        })
    }

    /// Adds the steps that this one stands for, and says whether it is free of errors.
    fn step(
        &mut self,
        file: &'a FeatureFile,
        step: &'a Step,
        meaning: &Meaning,
        index: usize,
        hooks: &[usize],
        steps: &mut Vec<PlannedStep>,
    ) -> bool {
        let Self { run, binder, findings, .. } = self;
        run.steps_left = run.steps_left.saturating_sub(meaning.cost.max(1));
        let (keyword, text, block) = (&step.keyword, &step.text, step.block.as_ref());
        steps.extend(meaning.planned(&Written { keyword, text, place: file.place(step.line()), index, block }));

        let site = file.site_of(step);
        let provided = hooks.iter().flat_map(|&hook| &run.hooks.declared[hook].provides);
        let given = provided.chain(&run.input.config.secrets).map(String::as_str).chain([UNIQUE]);
        let interpolates = |step: &MeantStep| binder.language.steps[step.bound.definition].block_interpolates;
        if let Some(block) = block.filter(|_| meaning.steps.iter().any(interpolates)) {
            self.bindings.follow_block(block);
        }
        let own = self.bindings.follow(site, &meaning.bindings, given);
        let own = own.into_iter().chain(binder.check_block(meaning, block.map(|block| &**block)));
        let mut is_sound = true;
        for (flaw, undefined) in meaning.flaws.iter().cloned().chain(own.map(|flaw| (flaw, None))) {
            is_sound &= findings.severity(flaw.code) != Severity::Error;
            if let (Some(diagnostic), Some(text)) = (findings.within(site, flaw), undefined) {
                diagnostic.suggestion = Some(binder.suggest(&text, block.is_some(), run.searches_left > 0));
                run.searches_left = run.searches_left.saturating_sub(1);
            }
        }
        is_sound
    }

    fn serial(
        &self,
        scenario: &Scenario,
        hooks: &[usize],
        needs: &[Need],
        entrances: &[(Need, Entrance)],
    ) -> Option<String> {
        let tagged = scenario.tags.iter().any(|tag| tag.name == "@serial").then(|| "it is tagged @serial".to_owned());
        let hook = hooks.iter().map(|&hook| &self.run.hooks.declared[hook]).find(|hook| hook.requires_serial);
        let shared = needs.iter().find(|need| need.interface.shared);
        let costume = entrances.iter().find_map(|(need, it)| Some((need.subject.as_ref()?, it.costume()?)));
        tagged
            .or_else(|| hook.map(|hook| format!("the hook `{}` requires it", hook.name)))
            .or_else(|| shared.map(|need| format!("the interface `{}` is shared", need.interface.name)))
            .or_else(|| costume.map(|(subject, name)| format!("{subject} wears the costume `{name}`")))
    }

    fn finish(mut self, meanings: &Meanings) -> Vec<Diagnostic> {
        for meaning in meanings.bound() {
            self.run.usage.steps.extend(meaning.steps.iter().map(|step| step.bound.definition));
            self.run.usage.macros.extend(&meaning.macros);
            self.run.usage.bindings.extend(meaning.bindings.iter().map(|(_, name)| name.clone()));
        }
        self.bindings.report_unused(&mut self.findings);
        self.findings.finish()
    }
}

/// In order of first use.
pub fn needs_of(steps: &[PlannedStep]) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    for need in steps.iter().filter_map(|step| step.bound.need.as_ref()) {
        if !needs.iter().any(|known| Arc::ptr_eq(&known.interface, &need.interface) && known.subject == need.subject) {
            needs.push(need.clone());
        }
    }
    needs
}
