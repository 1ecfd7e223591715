/// The form that a verb in the third person takes after `I`: `clicks` gives `click`, and `should` stays.
pub fn first_person(verb: &str) -> String {
    const IRREGULAR: [(&str, &str); 10] = [
        ("is", "am"),
        ("was", "was"),
        ("has", "have"),
        ("does", "do"),
        ("doesn't", "don't"),
        ("goes", "go"),
        ("undoes", "undo"),
        ("redoes", "redo"),
        ("focuses", "focus"),
        ("caches", "cache"),
    ];
    if let Some((_, first)) = IRREGULAR.iter().find(|(third, _)| *third == verb) {
        return (*first).to_owned();
    }
    match verb.strip_suffix("ies") {
        Some(stem) if stem.len() > 1 => format!("{stem}y"),
        _ if ["sses", "shes", "ches", "xes", "zzes"].iter().any(|end| verb.ends_with(end)) => {
            verb[..verb.len() - 2].to_owned()
        }
        _ => verb.strip_suffix('s').unwrap_or(verb).to_owned(),
    }
}
