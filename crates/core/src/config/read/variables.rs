//! `${VAR}` and `${VAR:-default}`. `$${` is a literal `${`.

/// Looks an environment variable up.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct BadVariable {
    pub code: &'static str,
    pub message: String,
    pub suggestion: String,
}

const ESCAPE_ADVICE: &str = "for the text itself, write `$${`";

/// A variable's value is never searched for more variables.
pub fn expand(text: &str, environment: Environment<'_>) -> Result<String, BadVariable> {
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("${") {
        expanded.push_str(before);
        if before.ends_with('$') {
            expanded.push('{');
            rest = after;
            continue;
        }
        let (inside, after) = after.split_once('}').ok_or_else(|| malformed("`${` is never closed".to_owned()))?;
        expanded.push_str(&look_up(inside, environment)?);
        rest = after;
    }
    Ok(expanded + rest)
}

fn look_up(inside: &str, environment: Environment<'_>) -> Result<String, BadVariable> {
    let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err(malformed(format!("`${{{inside}}}` does not name an environment variable")));
    }
    match (environment(name), default) {
        (_, Some(default)) if default.contains("${") => {
            Err(malformed(format!("the default of {name} cannot hold another variable")))
        }
        (value, Some(default)) => Ok(value.filter(|value| !value.is_empty()).unwrap_or_else(|| default.to_owned())),
        (Some(value), None) => Ok(value),
        (None, None) => Err(BadVariable {
            code: "unset-variable",
            message: format!("the environment variable {name} is not set"),
            suggestion: format!("set it, or give a default with `${{{name}:-default}}`; {ESCAPE_ADVICE}"),
        }),
    }
}

fn malformed(message: String) -> BadVariable {
    let suggestion = format!("write `${{NAME}}` or `${{NAME:-default}}`; {ESCAPE_ADVICE}");
    BadVariable { code: "bad-variable", message, suggestion }
}
