//! No secret in anything that Candor prints or writes.

use std::path::Path;

use super::*;

const SECRET: &str = "zq7&\"<é>/ kx9w";
/// In every encoding but Base64, at least one of these is left as it is.
const FRAGMENTS: [&str; 2] = ["zq7", "kx9w"];

const LEAKS: &str = "
import { step } from 'candor'
step('it leaks', ctx => {
  const secret = ctx.bindings.LAB_SECRET
  const basic = `Basic ${Buffer.from(`admin:${secret}`).toString('base64')}`
  const html = secret.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;').replace('\"', '&quot;')
  const all = [secret, encodeURIComponent(secret), new URLSearchParams({ secret }), JSON.stringify(secret), html, basic].join(' ')
  console.log(all)
  ctx.attach('leak', all, { mediaType: 'text/plain', excerpt: all })
  throw new Error(all)
})";

fn all_text_below(folder: &Path) -> String {
    let read = |path: &Path| if path.is_dir() { all_text_below(path) } else { std::fs::read_to_string(path).unwrap() };
    folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn a_secret_is_usable_and_masked_in_every_output_and_encoding() {
    let config = "secrets = ['LAB_SECRET']\n[run]\nresults = 'out/runs'\n[capture]\ntranscript = 'every-step'\n\
                  [[group]]\nlabel = 'g'\nstart = { command = ['printenv', 'LAB_SECRET'] }";
    let scenario = "@hook=claims S: alice says {LAB_SECRET}; it binds `my {LAB_SECRET}`; print {code}; it leaks";
    let project = lab(config, &[scenario]).with("features/leaks.mjs", LEAKS).with_env("LAB_SECRET", SECRET);
    let reports = "--html out/r.html --junit-xml out/r.xml --messages out/m.ndjson --events out/e.ndjson";
    let console = project.run(&[vec!["run", "-v"], reports.split(' ').collect()].concat()).exits(1);
    let json = run(&project, &[]).exits(1);
    assert_eq!(journal(&project)[1], format!("alice says {SECRET}"));
    assert_eq!(json.scenario("S")["steps"][2]["log"], "my ***\n");
    assert_holds(
        &json.scenario("S")["steps"][3]["error"]["message"],
        "*** *** secret=*** \"***\" *** Basic YWRtaW4***",
    );
    for output in [console.to_string(), json.to_string(), all_text_below(&project.path("out"))] {
        assert!(output.contains("***") && !FRAGMENTS.iter().any(|fragment| output.contains(fragment)), "{output}");
    }
}

#[test]
fn a_secret_that_is_one_of_candors_own_words_corrupts_nothing() {
    let project = lab("secrets = ['WORD']", &["S: print {WORD}"]).with_env("WORD", "passed");
    let ran = run(&project, &[]).exits(0);
    assert_eq!((ran.statuses(), text(&ran.scenario("S")["steps"][0]["log"])), (vec!["passed".into()], "***\n"));
}
