//! Embeds every `scenarios/<group>/<name>.toml`, so that a porter needs no checkout.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=scenarios");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("scenarios");
    let mut list = String::from("&[\n");
    for group in entries(&root)?.iter().filter(|path| path.is_dir()) {
        for file in entries(group)? {
            if file.extension().is_some_and(|ending| ending == "toml") {
                let name = format!("{}::{}", stem(group), stem(&file));
                writeln!(list, "({name:?}, include_str!({file:?})),")?;
            }
        }
    }
    let out = Path::new(&env::var("OUT_DIR")?).join("scenarios.rs");
    Ok(fs::write(out, list + "]")?)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
