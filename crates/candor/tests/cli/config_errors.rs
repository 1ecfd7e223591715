//! One snapshot for each way in which a config can be wrong.

use std::fmt::Write;

use crate::support::Project;

/// What a run is refused with, without the console's layout.
fn refusal(project: Project, arguments: &[&str]) -> String {
    let ran = project.run(&[&["run", "--dry-run", "--json"], arguments].concat()).exits(2);
    let mut text = String::new();
    for problem in ran.diagnostics() {
        let field = |key: &str| problem[key].as_str().unwrap_or("-");
        let (line, column) = (&problem["line"], &problem["column"]);
        writeln!(text, "{}:{line}:{column} [{}] {}", field("file"), field("code"), field("message")).unwrap();
        writeln!(text, "  | {}\n  = {}", field("excerpt"), field("suggestion")).unwrap();
        for other in problem["related"].as_array().into_iter().flatten() {
            writeln!(text, "  see {}:{}", other["file"].as_str().unwrap(), other["line"]).unwrap();
        }
    }
    text.replace(":null", "")
}

macro_rules! refused {
    ($($name:ident: $config:expr $(, $path:literal => $content:expr)* $(, with $arguments:expr)?;)*) => {$(
        #[test]
        fn $name() {
            let project = Project::new(&[("features/a.feature", super::config::FEATURE)])
                .with("candor.toml", $config)
                $(.with($path, $content))*
                .with_env("WORD", "hunter2");
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false, snapshot_path => "snapshots/config" }, {
                insta::assert_snapshot!(refusal(project, &[&[][..] $(, &$arguments[..])?].concat()));
            });
        }
    )*};
}

refused! {
    misspelt_keys: "feature = []\n[run]\nmax_parallel = 2\nallowPending = true\ncolour = 1\n[[hooks]]\nname = 'a'\n";
    keys_in_the_wrong_table: "base-url = 'http://localhost'\n[run]\nfeatures = ['a']\n";
    retries: "[run]\nretries = 2\n";
    wrong_types: "features = 'specs'\n[run]\nseed = '7'\nallow-pending = 'true'\nresults = 5\nkeep-results = 1.5\n";
    numbers_out_of_range: "[run]\nmax-parallel = 0\nseed = 99999999999999999999\n[timing]\ndeadline-ms = -1\ninterval-ms = 0\n";
    unknown_words: "[capture]\nscreenshot = 'on-faliure'\n[run]\nprovisioning = 'never'\n";
    single_brackets: "[hook]\nname = 'a'\n";
    commands_as_text: "[[group]]\nlabel = 'a'\nstart = 'npm start'\nstop = 'a | b'\n[[hook]]\nname = 'b'\nbefore = []\n";
    locator_as_text: "[intents.Login]\nelements = { submit = '#go', user = { ccs = '#u' } }\n";
    missing_keys: "[[group]]\nstart = { ready = 'http://localhost' }\n\n[[macro]]\nstep = 'a'\n";
    keys_that_need_another: "[[hook]]\nname = 'a'\nprovides = ['b']\n";
    serve_with_base_url: "[[group]]\nlabel = 'a'\nserve = '.'\nbase-url = 'http://localhost'\n";
    bad_addresses: "[interfaces.web]\nbase-url = 'localhost:3000'\n[[group]]\nlabel = 'a'\nbase-url = '${WORD}'\n";
    bad_names: "secrets = ['MY-KEY']\n[[hook]]\nname = 'reset db'\n[[group]]\nlabel = ''\n";
    unclosed_string: "[run]\nresults = \"out\n";
    curly_quotes: "features = [“specs”]\n";
    no_break_space: "[run]\nseed\u{a0}= 1\n";
    backslashes: "features = [\"specs\\web\"]\n";
    table_given_twice: "[run]\n[run]\n";
    bad_variables: "features = ['${CANDOR_UNSET}', '${A', '${}', '${A:-${B}}']\n[run]\nseed = '${WORD}'\n";
    variable_for_inherit: "inherit = '${CANDOR_UNSET:-true}'\n";
    missing_secret: "secrets = [\n  'WORD',\n  'CANDOR_UNSET',\n]\n";
    nothing_to_inherit: "inherit = true\n";
    error_in_an_inherited_file: "[run]\nsed = 1\n", "app/candor.toml" => "inherit = true\nstep = []\n", with ["--config", "app"];
    glossary_clash: "[intents.Feed]\nlocation = '/'\n", "glossary/a.toml" => "\n[intents.Feed]\n[subjects.user]\n", "glossary/b.toml" => "[subjects.user]\n";
    glossary_with_other_keys: "", "glossary/a.toml" => "[run]\n[intent.Feed]\n[intents.Post]\nlocaton = '/'\n";
    not_utf8: b"[run]\n# caf\xe9\n";
    too_large: "#".repeat(5 << 20);
    no_such_config: "", with ["--config", "other.toml"];
    features_that_find_nothing: "features = ['features', 'featurs', 'features/*.md', 'a/[b']\n";
    steps_that_do_not_exist: "steps = ['suport']\n", "support/a.txt" => "";
    bad_paths: "", with ["features/b.feature:3", "featurs/a.feature", "features/a", "features:3", "candor.toml"];
    folder_without_features: "", "empty/a.txt" => "", with ["features", "empty"];
    path_in_no_group: "[[group]]\nlabel = 'a'\n", "b.feature" => super::config::FEATURE, with ["b.feature"];
    feature_not_utf8: "", "features/b.feature" => b"Feature: A\n  Scenario: caf\xe9\n";
}
