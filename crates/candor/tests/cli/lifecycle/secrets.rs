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

const CUTS: &str = "
import { step } from 'candor'
import { Given } from '@cucumber/cucumber'
const secret = process.env.LAB_SECRET
step('it throws a long message', () => { throw new Error('.'.repeat(64 * 1024 - 10) + secret) })
Given('it attaches a long text', function () { this.attach('.'.repeat(2000 - 10) + secret) })
step('it prints a key', () => console.log({ key: process.env.LAB_KEY }))";

#[test]
fn a_secret_that_is_cut_folded_or_beside_a_stray_byte_is_masked() {
    let config = "secrets = ['LAB_SECRET', 'LAB_KEY']\n[[group]]\nlabel = 'g'\nserve = '.'\n\
                  [[hook]]\nname = 'sh'\nbefore = ['sh', 'before.sh']\nafter = ['sh', 'after.sh']";
    let secret = "zq7a zq7b  zq7c zq7d";
    // Of the 256 KiB that are kept, the first 13 bytes are the end of the secret.
    let before = r"printenv LAB_SECRET && head -c 262130 /dev/zero | tr '\0' .";
    let after = r#"printf '\377 %s' "$LAB_SECRET" > "$CANDOR_ARTIFACTS_DIR/log"
                   echo '{"attachments": [{"kind": "log", "path": "log"}]}' > "$CANDOR_OUTPUT""#;
    let scenarios = [
        "@hook=sh Hook: it attaches a long text; it prints a key; it throws a long message",
        "Cut: I send a GET request to '/cut.txt'; I should get a body containing 'more'",
        "Folded: I send a GET request to '/folded.txt'; I should get a body containing 'more'",
        "Unbroken: I send a GET request to '/unbroken.txt'; I should get a body containing 'more'",
    ];
    let project = lab(config, &scenarios)
        .with("features/cuts.mjs", CUTS)
        .with("before.sh", before)
        .with("after.sh", after)
        .with("cut.txt", ".".repeat(488) + secret)
        .with("folded.txt", secret)
        .with("unbroken.txt", "x".repeat(600))
        .with_env("LAB_SECRET", secret)
        .with_env("LAB_KEY", format!("zq7{0}\nzq7{0}-", "k".repeat(60)));
    let ran = run(&project, &[]).exits(1).never_says("zq7");
    let actual = |name| ran.scenario(name)["steps"][1]["error"]["actual"].clone();
    assert_holds(&actual("Cut"), ".***…");
    assert_eq!([actual("Folded"), actual("Unbroken")], ["***".to_owned(), "x".repeat(500) + "…"]);
    let scenario = ran.scenario("Hook");
    assert!(text(&scenario["hooks"][0]["log"]).starts_with("…***\n"));
    assert_holds(&scenario["attachments"][0]["excerpt"], ".***…");
    assert_holds(&scenario["steps"][2]["error"]["message"], ".***…");
    assert_eq!(std::fs::read(text(&scenario["attachments"][1]["path"])).unwrap(), b"\xff ***");
}

#[test]
fn a_claimed_file_of_the_project_is_masked_in_a_copy_and_a_short_match_in_binary_data_is_left() {
    let code = r"hook({ name: 'keeps', after({ ctx }) {
          ctx.attach('image', Buffer.from('\0\xff zq7a', 'latin1'))
          ctx.attach('text', '\0 zq7a')
          return { attachments: ['server.log', 'clean.log'].map(path => ({ kind: 'log', path })) }
        } })";
    let project = lab_with(code, "secrets = ['LAB_SECRET']", &["@hook=keeps S: it passes"])
        .with("server.log", "key zq7a")
        .with("clean.log", "no key")
        .with_env("LAB_SECRET", "zq7a");
    let attachments = &run(&project, &[]).exits(0).scenario("S")["attachments"];
    let [image, with_nul, log, clean] = [0, 1, 2, 3].map(|at| Path::new(text(&attachments[at]["path"])));
    assert_eq!(std::fs::read(image).unwrap(), b"\0\xff zq7a");
    assert_eq!([with_nul, log].map(|path| std::fs::read_to_string(path).unwrap()), ["\0 ***", "key ***"]);
    assert_eq!([project.read("server.log"), std::fs::read_to_string(clean).unwrap()], ["key zq7a", "no key"]);
}

#[test]
fn utf_16_binary_and_unclaimed_files_are_masked() {
    let code = r"import { linkSync, mkdirSync } from 'node:fs'
    hook({ name: 'keeps', after({ ctx, artifactsDir }) {
      ctx.attach('wide', Buffer.from('\ufeffkey OPEN-SESAME', 'utf16le'))
      ctx.attach('dump', Buffer.from('\0\xff open-sesame.', 'latin1'))
      mkdirSync(`${artifactsDir}/logs`)
      linkSync('server.log', `${artifactsDir}/logs/server.log`)
    } })";
    let project = lab_with(code, "secrets = ['LAB_SECRET']", &["@hook=keeps S: it passes"])
        .with("server.log", "key open-sesame")
        .with_env("LAB_SECRET", "open-sesame");
    let attachments = &run(&project, &[]).exits(0).scenario("S")["attachments"];
    let [wide, dump] = [0, 1].map(|at| Path::new(text(&attachments[at]["path"])));
    let expected: Vec<u8> = "\u{feff}key ***********".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(std::fs::read(wide).unwrap(), expected);
    assert_eq!(std::fs::read(dump).unwrap(), b"\0\xff ***********.");
    assert_eq!(std::fs::read_to_string(wide.with_file_name("logs/server.log")).unwrap(), "key ***");
    assert_eq!(project.read("server.log"), "key open-sesame");
}

#[test]
fn the_credentials_of_an_address_are_masked_without_being_listed() {
    let address = "http://ann:zq7pass@localhost:1";
    for (key, flags) in [(format!("base-url = '{address}'"), &[][..]), (String::new(), &["--base-url", address])] {
        let project = lab(&format!("[[group]]\nlabel = 'g'\n{key}"), &["S: it fails"]);
        run(&project, flags).exits(1).says("http://***@localhost:1").never_says("zq7");
        assert!(!all_text_below(&project.path(".candor")).contains("zq7"));
    }
    // As `${USER}:${PASSWORD}@` is with both empty.
    let project = lab("[[group]]\nlabel = 'g'\nbase-url = 'http://:@localhost:1'", &["S: it fails"]);
    run(&project, &[]).exits(1).never_says("***");
}

#[test]
fn the_vocabulary_is_listed_without_its_secrets() {
    let config = "secrets = ['LAB_SECRET']\n[[macro]]\nstep = 'it signs in'\nsteps = [\"alice says '${LAB_SECRET}'\"]";
    let project = lab(config, &["S: it passes"]).with_env("LAB_SECRET", "zq7a");
    for command in [&["steps"][..], &["steps", "--json"]] {
        project.run(command).exits(0).says("alice says '***'").never_says("zq7");
    }
}
