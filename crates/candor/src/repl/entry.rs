//! What an entry means: steps, or a command.

use std::path::{Path, PathBuf};

use candor_core::{
    JsonObject,
    diagnostic::{Diagnostic, nearest},
    verdict::Verdict,
};
use candor_engine::Halt;

use super::show;
use crate::{
    commands::steps::vocabulary,
    live::{Desk, Problems, create},
};

/// Name, arguments and help.
pub const COMMANDS: [(&str, &str, &str); 9] = [
    (".look", "[ACTOR | ELEMENT]", "Outline the page, with each element as a step names it"),
    (".screenshot", "[FILE]", "Write a picture of the page"),
    (".steps", "[WORD]", "List the vocabulary"),
    (".show", "", "List the steps that have passed"),
    (".undo", "", "Take the latest of them off that list; the page stays as it is"),
    (".save", "FILE [as NAME]", "Write them to a new feature file"),
    (".reset", "[@TAG…]", "Run the After hooks, and begin a new scenario"),
    (".help", "", "List these commands"),
    (".quit", "", "End, as Ctrl-D does"),
];

pub struct Reply {
    pub text: String,
    /// What `--json` gets in place of the text.
    pub fields: Option<JsonObject>,
    pub verdict: Verdict,
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), fields: None, verdict: Verdict::Passed }
    }
}

/// None ends the REPL.
pub async fn carry_out(desk: &mut Desk, entry: &str, halt: &Halt) -> Result<Option<Reply>, Problems> {
    if !is_command(entry) {
        let taken = desk.step(entry, halt).await?;
        return Ok(Some(Reply { text: show::taken(&taken.0), fields: Some(taken.brief()), verdict: taken.verdict() }));
    }
    let (command, rest) = entry.trim().split_once(char::is_whitespace).unwrap_or((entry.trim(), ""));
    let rest = Some(rest.trim()).filter(|rest| !rest.is_empty());
    let text = match command {
        ".look" => {
            let actor = rest.filter(|name| desk.has_actor(name));
            desk.outline(actor, rest.filter(|_| actor.is_none()), halt).await?.to_string()
        }
        ".screenshot" => {
            let shot = desk.screenshot(None, halt).await?;
            let numbered = (1..).map(|number| PathBuf::from(format!("screenshot-{number}.{}", shot.extension)));
            let path = rest.map(PathBuf::from).or_else(|| numbered.into_iter().find(|path| !path.exists()));
            let path = path.unwrap_or_default();
            create(&path, &shot.data)?;
            format!("Wrote {}\n", path.display())
        }
        ".steps" => vocabulary(desk.refresh().await?, rest),
        ".show" => desk.script.steps(),
        ".undo" => desk.script.undo().map_or("No step has passed.\n".to_owned(), |step| format!("Dropped: {step}\n")),
        ".save" => {
            let rest =
                rest.ok_or_else(|| usage("say where, as in: .save features/checkout.feature as Paying by card"))?;
            let (path, name) = rest.split_once(" as ").map_or((rest, None), |(path, name)| (path, Some(name)));
            let saved = desk.save(Path::new(path.trim_end()), name)?;
            format!("{saved}\nWrote {path}\n")
        }
        ".reset" => {
            if let Some(tags) = rest {
                desk.script.set_tags(tags.split_whitespace().map(str::to_owned).collect())?;
            }
            desk.reset().await;
            "The next step begins a new scenario.\n".to_owned()
        }
        ".help" => help(),
        ".quit" | ".exit" => return Ok(None),
        _ => {
            let meant = nearest(command, COMMANDS.map(|(name, ..)| name));
            let advice = meant.map_or(".help lists them".to_owned(), |meant| format!("did you mean {meant}?"));
            return Err(vec![Diagnostic::error("usage", format!("there is no command {command}")).suggesting(advice)]);
        }
    };
    Ok(Some(Reply::text(text)))
}

pub fn is_command(entry: &str) -> bool {
    entry.trim_start().starts_with('.')
}

fn usage(message: &str) -> Problems {
    vec![Diagnostic::error("usage", message)]
}

fn help() -> String {
    let lines = COMMANDS.map(|(name, arguments, help)| format!("{:26}{help}\n", format!("{name} {arguments}")));
    lines.concat() + "\nAnything else is a step. To give it a table or doc string, end its line with \\\n"
}
