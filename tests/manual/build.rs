//! Joins each snippet of the manual with its hidden lines, and makes it a doc test.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// This variable can name a folder with the README and docs of a release.
const OTHER_ROOT: &str = "AVOIDANCE_MANUAL";
const HIDDEN: &str = "<!-- hidden";
const CONTINUES: &str = "<!-- continues the first snippet -->";

struct Snippet<'a> {
    /// The line of the page that its fence is on, which names the test.
    line: usize,
    fence: &'a str,
    code: Vec<&'a str>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var_os(OTHER_ROOT).unwrap_or("../..".into()));
    let (readme, docs) = (root.join("README.md"), root.join("docs"));
    println!("cargo::rerun-if-env-changed={OTHER_ROOT}");
    for path in [&readme, &docs] {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    let mut pages = vec![readme];
    for entry in fs::read_dir(docs)? {
        pages.push(entry?.path());
    }
    pages.retain(|path| path.extension().is_some_and(|it| it == "md"));
    pages.sort();

    let mut modules = String::new();
    for path in pages {
        let page = path.file_stem().unwrap_or_default().to_string_lossy();
        let page = page.to_lowercase().replace('-', "_");
        for snippet in snippets(&fs::read_to_string(&path)?) {
            let (test, line) = (doc_test(&snippet), snippet.line);
            writeln!(modules, "#[doc = {test:?}]\nmod {page}_line_{line} {{}}")?;
        }
    }
    let file = Path::new(&env::var("OUT_DIR")?).join("pages.rs");
    Ok(fs::write(file, modules)?)
}

fn snippets(page: &str) -> Vec<Snippet<'_>> {
    let mut found: Vec<Snippet> = Vec::new();
    let (mut before, mut follows_snippet) = (Vec::new(), false);
    let mut lines = page.lines().zip(1..);
    while let Some((text, line)) = lines.next() {
        let mut up_to = |end: &str| -> Vec<&str> {
            let texts = lines.by_ref().map(|(text, _)| text);
            texts.take_while(|text| *text != end).collect()
        };
        let is_snippet = text.starts_with("```rust");
        if is_snippet {
            let mut code = std::mem::take(&mut before);
            code.extend(up_to("```"));
            let fence = text;
            found.push(Snippet { line, fence, code });
        } else if text == HIDDEN {
            match found.last_mut().filter(|_| follows_snippet) {
                Some(snippet) => snippet.code.extend(up_to("-->")),
                None => before.extend(up_to("-->")),
            }
        } else if text == CONTINUES {
            before.extend(found.first().iter().flat_map(|first| &first.code));
        } else {
            before.clear();
        }
        follows_snippet = is_snippet;
    }
    found
}

fn doc_test(snippet: &Snippet) -> String {
    let code = snippet.code.join("\n");
    let ending = match code.contains("fn main(") || code.contains("Ok::<(), ") {
        true => "",
        false => "Ok::<(), Box<dyn std::error::Error>>(())",
    };
    format!("{}\n{code}\n{ending}\n```", snippet.fence)
}
