//! What a file's name tells of it.

use std::path::Path;

/// Source text, which a program is unlikely to write as it runs.
const CODE_EXTENSIONS: &str = "astro c cc cjs clj cljc cljs coffee cpp cs cshtml css cts dart ejs elm erb erl ex exs fs go gohtml \
    gql graphql groovy h haml handlebars hbs heex hs htm html j2 java jinja jinja2 js jsp jsx kt less liquid lua mdx mjs ml mts \
    mustache njk php pl prisma proto pug py razor rb rs sass scala scss slim sql styl svelte swift tmpl ts tsx twig vue zig";
const CODE_NAMES: [&str; 5] = ["package.json", "tsconfig.json", "cucumber.json", "cucumber.yaml", "cucumber.yml"];
/// Settings and content, which a program reads and may also write.
const DATA_EXTENSIONS: &str = "cfg conf csv edn ini json json5 jsonc md po properties svg toml xml yaml yml";
/// How the names of editors' backups and half-written files end.
const SCRATCH_ENDINGS: [&str; 8] = ["~", "#", ".swp", ".swx", ".tmp", ".crswap", "___jb_tmp___", "___jb_old___"];

/// Those that common tools read.
pub const ENV_FILES: [&str; 8] = [
    ".env",
    ".env.local",
    ".env.development",
    ".env.development.local",
    ".env.production",
    ".env.production.local",
    ".env.test",
    ".env.test.local",
];

pub fn is_code(name: &str) -> bool {
    CODE_NAMES.contains(&name) || has_extension(name, CODE_EXTENSIONS)
}

pub fn is_data(name: &str) -> bool {
    has_extension(name, DATA_EXTENSIONS) && !is_code(name)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn is_scratch(name: &str) -> bool {
    // `sed -i` adds six random letters and digits to its own name. In small letters alone, they may be a word.
    let is_of_sed = name.strip_prefix("sed").is_some_and(|rest| {
        rest.len() == 6
            && rest.bytes().all(|it| it.is_ascii_alphanumeric())
            && !rest.bytes().all(|it| it.is_ascii_lowercase())
    });
    // Vim tries a folder with a file called 4913, and many tools write `NAME.tmp.1234` first.
    let is_draft = name.split_once(".tmp.").is_some_and(|(_, rest)| rest.starts_with(|it: char| it.is_ascii_digit()));
    is_of_sed || is_draft || name == "4913" || SCRATCH_ENDINGS.iter().any(|it| name.ends_with(it))
}

fn has_extension(name: &str, among: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| among.split_whitespace().any(|it| it == extension))
}
