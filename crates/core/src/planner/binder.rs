//! From a step's text to what it means in one group.

use std::{sync::Arc, time::Duration};

use super::{
    choice::{Choice, UNDEFINED},
    findings::Findings,
    interfaces::{Instance, Interfaces},
    language::Language,
    limits::MAX_STEP_BYTES,
    macros::Frame,
};
use crate::{
    argument::{Argument, Block},
    declaration::{Origin, StepDeclaration},
    diagnostic::{Diagnostic, Place, counted},
    phrase::{
        Flaw,
        template::{self, Mention},
    },
    plan::{Binder, BoundStep, Need, PlannedStep},
    result::MacroCall,
    timing::{GRACE, Rung, StepClass, Timing, TimingSetting},
    vocabulary::Target,
};

pub struct GroupBinder {
    pub language: Arc<Language>,
    pub interfaces: Interfaces,
}

/// The same wherever the text is written.
#[derive(Default)]
pub struct Meaning {
    /// One, or those that a macro expands to.
    pub steps: Vec<MeantStep>,
    /// Each with the text that has it, where that is undefined.
    pub flaws: Vec<(Flaw, Option<Arc<str>>)>,
    /// In the order in which the steps meet them.
    pub bindings: Vec<(Mention, String)>,
    pub macros: Vec<usize>,
    /// How many lines of macros were expanded, with long ones counting for more.
    pub cost: usize,
}

pub struct MeantStep {
    pub bound: Arc<BoundStep>,
    /// For a step of a macro: its line, and the calls between the outermost one and it.
    pub from_macro: Option<Box<(Place, Vec<MacroCall>)>>,
}

/// A step as a feature or a caller wrote it.
pub struct Written<'a> {
    pub keyword: &'a Arc<str>,
    pub text: &'a Arc<str>,
    pub place: Place,
    pub index: usize,
    pub block: Option<&'a Arc<Block>>,
}

impl Binder for GroupBinder {
    fn bind(&self, text: &str, caller: &Place) -> Result<Vec<PlannedStep>, Vec<Diagnostic>> {
        let text = text.trim().into();
        let meaning = self.meaning(&text);
        let mut findings = Findings::new(&self.language.config.lints);
        self.flaws_alone(&meaning).for_each(|flaw| findings.at(Some(caller), flaw));
        let errors: Vec<_> = findings.finish().into_iter().filter(Diagnostic::is_error).collect();
        let written = Written { keyword: &Arc::default(), text: &text, place: caller.clone(), index: 0, block: None };
        if errors.is_empty() { Ok(meaning.planned(&written).collect()) } else { Err(errors) }
    }
}

impl GroupBinder {
    pub fn meaning(&self, text: &Arc<str>) -> Meaning {
        let mut meaning = Meaning { steps: Vec::with_capacity(1), ..Meaning::default() };
        self.mean(text, None, &mut meaning);
        meaning
    }

    pub fn binds(&self, text: &str) -> bool {
        text.len() <= MAX_STEP_BYTES && self.choose(text).is_ok()
    }

    /// For an undefined step. `search` allows the time to look for the nearest known one.
    pub fn suggest(&self, text: &str, has_block: bool, search: bool) -> String {
        let binds = |text: &str| self.binds(text);
        self.language.vocabulary.suggest(text, has_block, search.then_some(&binds))
    }

    /// Those of a step that stands in no feature, and so has no table or doc string.
    pub fn flaws_alone(&self, meaning: &Meaning) -> impl Iterator<Item = Flaw> {
        let advised = meaning.flaws.iter().map(|(flaw, undefined)| {
            let suggestion = undefined.as_ref().map(|text| self.suggest(text, false, true));
            Flaw { suggestion: suggestion.or(flaw.suggestion.clone()), ..flaw.clone() }
        });
        advised.chain(self.check_block(meaning, None))
    }

    /// What is wrong with giving the steps this table or doc string, or none.
    pub fn check_block(&self, meaning: &Meaning, block: Option<&Block>) -> Option<Flaw> {
        if block.is_some() && !meaning.macros.is_empty() {
            return Some(Flaw::new("unexpected-block", "a macro cannot take a table or doc string"));
        }
        meaning.steps.iter().find_map(|step| {
            let declaration = &self.language.steps[step.bound.definition];
            let (takes, given) = (declaration.arity?, step.bound.arguments.len() + usize::from(block.is_some()));
            if takes > given {
                let message = format!(
                    "`{}` takes {}, but this step gives {given}",
                    declaration.shown_pattern(),
                    counted(takes, "argument")
                );
                let flaw = Flaw::new("arity", message)
                    .advising("each parameter of the pattern gives one, and so does a table or doc string");
                return Some(flaw.see("it is defined here", declaration.place.as_ref()));
            }
            let ignores_block = declaration.origin == Origin::BuiltIn && block.is_some() && takes < given;
            ignores_block.then(|| Flaw::new("unexpected-block", "this step takes no table or doc string"))
        })
    }

    /// Adds what `text` means, as a line of the macro that `frame` expands, if any.
    pub(super) fn mean(&self, text: &Arc<str>, frame: Option<&Frame>, meaning: &mut Meaning) {
        let chosen = match text.len() {
            ..=MAX_STEP_BYTES => self.choose(text),
            _ => Err(Flaw::new("limit", format!("a step's text may be {} KiB at most", MAX_STEP_BYTES >> 10))
                .advising("move the long part to a doc string")),
        };
        let outcome = chosen.and_then(|mut choice| {
            choice.arguments.flaws.drain(..).for_each(|flaw| meaning.complain(flaw, text, frame));
            match choice.found.definition.target {
                Target::Macro(index) => self.expand(index, choice, text, frame, meaning),
                Target::Step(index) => self.settle(index, choice, text, frame, meaning),
            }
        });
        if let Err(flaw) = outcome {
            // Later steps are not to blame for the bindings that this one would have produced.
            meaning.bindings.extend(template::group_names(text).map(|name| (Mention::Produced, name.to_owned())));
            meaning.complain(flaw, text, frame);
        }
    }

    fn settle(
        &self,
        index: usize,
        choice: Choice,
        text: &Arc<str>,
        frame: Option<&Frame>,
        meaning: &mut Meaning,
    ) -> Result<(), Flaw> {
        let declaration = &self.language.steps[index];
        let Choice { found, mut arguments, instance } = choice;
        let instance = match &declaration.interface {
            None => None,
            Some(own) => {
                let inherited = frame.and_then(|frame| frame.instance).filter(|it| it.interface.interface_type == *own);
                Some(instance.or(inherited).map_or_else(|| self.interfaces.default_for(own), Ok)?)
            }
        };
        if let Some(instance) = instance {
            check_abilities(declaration, instance, arguments.relative.as_deref())?;
        }

        let deadline = found.deadline.or(frame.and_then(|frame| frame.deadline));
        let timing = self.timing(declaration, instance, deadline);
        let need = instance.map(|Instance { interface, .. }| Need {
            interface: interface.clone(),
            subject: if interface.shared { None } else { arguments.subject.clone() },
        });
        // What a step produces is not yet there for the step itself.
        arguments.reader.names.sort_by_key(|(mention, _)| *mention == Mention::Produced);
        arguments.reader.note(Mention::Provided, declaration.provides.iter().map(String::as_str));
        meaning.bindings.append(&mut arguments.reader.names);
        let bound = BoundStep {
            text: text.clone(),
            definition: index,
            timeout: self.timeout(declaration, &timing, &arguments.values),
            arguments: arguments.values,
            subject: arguments.subject,
            verb: declaration.verb.clone(),
            object: arguments.object,
            need,
            class: declaration.class,
            timing,
        };
        let from_macro = frame.map(|frame| Box::new((frame.line.clone(), frame.calls())));
        meaning.steps.push(MeantStep { bound: Arc::new(bound), from_macro });
        Ok(())
    }

    fn timing(&self, step: &StepDeclaration, instance: Option<&Instance>, deadline: Option<Duration>) -> Timing {
        let config = &self.language.config;
        let deadline_ms = deadline.map(|deadline| deadline.as_millis() as u64);
        let of_instance = instance.filter(|instance| instance.timing != TimingSetting::default());
        let of_type = step.interface.as_ref().and_then(|own| config.types.get_key_value(own));
        let rungs = [
            Some((Rung::Override, TimingSetting { deadline_ms, interval_ms: None })),
            of_instance.map(|instance| (Rung::Interface(instance.interface.name.clone()), instance.timing)),
            of_type.map(|(name, of_type)| (Rung::InterfaceType(name.clone()), of_type.timing)),
            Some((Rung::Global, config.timing)),
        ];
        Timing::resolve(step.class, rungs.into_iter().flatten())
    }

    fn timeout<T>(&self, step: &StepDeclaration, timing: &Timing, arguments: &[Argument<T>]) -> Duration {
        let configured = Duration::from_millis(step.timeout_ms.unwrap_or(self.language.config.run.step_timeout_ms));
        let pauses: Duration = arguments
            .iter()
            .filter_map(|value| if let Argument::Duration(pause) = value { Some(pause) } else { None })
            .sum();
        // Code with no interface waits only through its context, which allows it the time when it does.
        let waits = step.interface.is_some() || timing.deadline_from == Rung::Override || !pauses.is_zero();
        if waits { configured.max(timing.deadline + pauses + GRACE) } else { configured }
    }
}

fn check_abilities(step: &StepDeclaration, instance: &Instance, relative: Option<&str>) -> Result<(), Flaw> {
    let (name, adapter) = (&instance.interface.name, &instance.interface.adapter);
    if let Some(missing) = step.needs.iter().find(|ability| !instance.abilities.contains(ability)) {
        let message =
            format!("this step needs the ability `{missing}`, which the adapter `{adapter}` does not declare");
        return Err(Flaw::new("missing-ability", message)
            .advising(format!("give the interface `{name}` an adapter that has it")));
    }
    if let Some((missing, why)) = step.needs.iter().find_map(|it| Some((it, instance.limits.why_lacking(it)?))) {
        let message = format!("this step needs the ability `{missing}`, which the interface `{name}` lacks: {why}");
        return Err(Flaw::new("missing-ability", message));
    }
    match relative.filter(|_| step.class == StepClass::Navigation && !instance.may_have_base_url) {
        None => Ok(()),
        Some(written) => Err(Flaw::new(
            "no-base-url",
            format!("this address is relative, but the interface `{name}` has no base URL"),
        )
        .blaming(written)
        .advising(format!(
            "set `base-url` under [interfaces.{name}] or `serve` in a [[group]], pass --base-url, or write a whole URL"
        ))),
    }
}

impl Meaning {
    pub fn planned(&self, written: &Written) -> impl Iterator<Item = PlannedStep> {
        self.steps.iter().map(|step| {
            let (keyword, place) = (written.keyword.clone(), written.place.clone());
            let (keyword, place, via) = match step.from_macro.as_deref() {
                None => (keyword, place, Vec::new()),
                Some((line, calls)) => {
                    let outermost = MacroCall { keyword, text: written.text.clone(), place };
                    (Arc::default(), line.clone(), std::iter::once(outermost).chain(calls.iter().cloned()).collect())
                }
            };
            PlannedStep {
                keyword,
                place,
                written: written.index,
                via,
                block: written.block.cloned(),
                bound: step.bound.clone(),
            }
        })
    }

    fn complain(&mut self, mut flaw: Flaw, text: &Arc<str>, frame: Option<&Frame>) {
        if let Some(frame) = frame {
            flaw = flaw.see("in this step of the macro", Some(frame.line).filter(|place| place.line > 0));
        }
        let undefined = (flaw.code == UNDEFINED).then(|| text.clone());
        self.flaws.push((flaw, undefined));
    }
}
