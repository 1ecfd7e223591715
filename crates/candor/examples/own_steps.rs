//! The whole `candor` command, with one more step. The benchmark times browser steps called from Rust with it.

use candor::{Ctx, Step, Suite};

fn main() -> std::process::ExitCode {
    let saves = Step::new("{subject} saves {value} from Rust").interface("web");
    let suite = Suite::new().step(saves, async |ctx: Ctx, _subject: String, note: String| {
        let web = ctx.web();
        web.fill("the 'Note' field", &note).await?;
        web.click("the 'Save' button").await?;
        web.see_text(format!("Saved {note}")).await
    });
    suite.cli()
}
