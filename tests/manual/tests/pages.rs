//! The Markdown pages work in a viewer: their links resolve, and no hidden line shows.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: Vec<String>,
    rust_lines: Vec<String>,
}

fn read(path: &Path) -> Page {
    let (source, mut page) = (fs::read_to_string(path).unwrap(), Page::default());
    let (mut text, mut is_rust) = (String::new(), false);
    for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.into_string());
            }
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Start(Tag::CodeBlock(kind)) => {
                is_rust = matches!(kind, CodeBlockKind::Fenced(it) if it.starts_with("rust"));
                text.clear();
            }
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
            Event::End(TagEnd::CodeBlock) if is_rust => {
                page.rust_lines.extend(text.lines().map(str::to_owned));
            }
            _ => {}
        }
    }
    page
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let is_dropped = |it: char| !it.is_alphanumeric() && !" -_".contains(it);
    (heading.to_lowercase().replace(is_dropped, "")).replace(' ', "-")
}

/// The pages at the top of the repository and one folder down.
fn pages() -> Vec<PathBuf> {
    let list = |folder: &Path| -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    };
    let mut paths = list(Path::new("../.."));
    paths.extend(paths.clone().iter().flat_map(|folder| list(folder)));
    paths.retain(|path| path.extension().is_some_and(|it| it == "md"));
    assert!(
        paths
            .iter()
            .any(|path| path.ends_with("docs/characters.md"))
    );
    paths
}

fn resolves(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => from.to_owned(),
        _ => from.with_file_name(file),
    };
    target.exists() && (anchor.is_empty() || read(&target).anchors.iter().any(|it| it == anchor))
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for path in pages() {
        let links = read(&path).links.into_iter();
        let bad = links.filter(|link| !link.contains("://") && !resolves(&path, link));
        broken.extend(bad.map(|link| format!("{}: {link}", path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn no_snippet_shows_a_hidden_line() {
    let is_hidden = |line: &String| line.trim() == "#" || line.trim_start().starts_with("# ");
    let mut raw = pages();
    raw.retain(|path| read(path).rust_lines.iter().any(is_hidden));
    assert!(
        raw.is_empty(),
        "use the comments that src/lib.rs describes in {raw:#?}"
    );
}
