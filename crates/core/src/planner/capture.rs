//! Warns of evidence that is asked for and can never come.

use super::{PlanInput, findings::Findings, interfaces};
use crate::{
    capture::CapturePolicy,
    declaration::AdapterDeclaration,
    diagnostic::{Diagnostic, nearest},
    plan::GroupPlan,
};

pub fn check(input: PlanInput<'_>, groups: &mut [GroupPlan], findings: &mut Findings) {
    let declared = input.declarations;
    let adapters = interfaces::every_adapter(declared);
    let known: Vec<_> = adapters.flat_map(|adapter| &adapter.capture).map(|kind| kind.name.as_str()).collect();
    for (kind, _) in input.capture.iter().filter(|(_, policy)| **policy != CapturePolicy::Never) {
        let place = input.places.of(&["capture", kind]).filter(|_| input.config.capture.contains_key(kind));
        if !known.contains(&kind.as_str()) {
            let warning =
                Diagnostic::warning("unknown-capture", format!("no adapter provides the capture kind `{kind}`"));
            let meant = nearest(kind, known.iter().copied()).map(|meant| format!("did you mean `{meant}`?"));
            findings.add(warning.at(place).suggesting(meant));
            continue;
        }
        let provides = |adapter: &AdapterDeclaration| adapter.capture.iter().any(|known| known.name == *kind);
        for group in groups.iter_mut().filter(|group| !group.is_refused()) {
            let declaration = group.declaration.map(|index| &declared.groups[index]);
            let mut needs = group.scenarios.iter().flat_map(|scenario| &scenario.needs);
            if !needs.any(|need| {
                interfaces::adapters(declared, declaration)
                    .find(|a| a.name == need.interface.adapter)
                    .is_some_and(|it| provides(it) && it.limits(&need.interface.options).why_lacking(kind).is_none())
            }) {
                let whose = group
                    .label
                    .as_ref()
                    .map_or("these scenarios use".into(), |label| format!("the group `{label}` uses"));
                let message = format!("no adapter that {whose} supports the capture kind `{kind}`");
                group.diagnostics.push(Diagnostic::warning("unsupported-capture", message).at(place));
            }
        }
    }
}
