//! The pages on step code. A block whose first line is a comment with a path is a file of that page's project.

use std::fs;

use crate::support::{Project, Ran, repository};

fn project_of(page: &str) -> Project {
    let project = Project::new(&[]);
    for block in fs::read_to_string(repository().join(page)).unwrap().split("```").skip(1).step_by(2) {
        let text = block.split_once('\n').unwrap().1;
        project.write(text.lines().next().unwrap().trim_start_matches(['/', '#', ' ']), text);
    }
    project
}

#[test]
fn the_examples_pass() {
    for page in ["docs/javascript.md", "docs/cucumber-js.md"] {
        assert_eq!(project_of(page).run(&["run", "--json"]).exits(0).statuses(), ["passed"]);
    }
}

#[test]
fn the_declarations_type_the_examples() {
    let config = r#"{ "compilerOptions": { "strict": true, "noEmit": true, "module": "preserve", "types": ["node"], "skipLibCheck": true } }"#;
    let project = project_of("docs/javascript.md").with_node_modules().with("tsconfig.json", config);
    project.write("candor.d.ts", candor_node::TYPES);
    for file in [
        "message-bus/features/support/bus.ts",
        "message-bus/features/support/steps.ts",
        "postgres/features/support/server.ts",
        "postgres/features/support/seed.ts",
        "postgres/features/support/steps.ts",
    ] {
        project.write(file, fs::read(repository().join("examples").join(file)).unwrap());
    }
    let check = || Ran::of(&mut project.program(project.path("node_modules/.bin/tsc"), &[]));
    check().exits(0);
    project.write("wrong.ts", "import { hook } from 'candor'\nhook({ name: 'a', befor() {} })");
    check().says("'befor' does not exist");
}
