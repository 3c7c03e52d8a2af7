//! Whole comparisons, with few moves. They check everything but the times.

use clap::Parser;
use tempfile::TempDir;

use super::*;

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    options: Options,
}

const YARD: &str = "v -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n";

/// A folder for one test's files, which goes with it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn file(&self, name: &str, text: &str) -> String {
        let path = self.0.path().join(name);
        fs::write(&path, text).unwrap();
        path.display().to_string()
    }
}

fn compare(arguments: &[&str]) -> Result<(bool, String), Error> {
    let quick = ["compare", "--moves", "180", "--rounds", "1"];
    let options = Command::parse_from(quick.iter().chain(arguments)).options;
    let mut out = Vec::new();
    let held = run(&options, &mut out)?;
    Ok((held, String::from_utf8(out).unwrap()))
}

fn rows(csv: &str) -> Vec<Vec<String>> {
    let cells = |line: &str| line.split(',').map(String::from).collect();
    fs::read_to_string(csv)
        .unwrap()
        .lines()
        .map(cells)
        .collect()
}

#[test]
fn every_mover_walks_every_world() {
    let folder = Folder::new();
    let (level, csv) = (folder.file("yard.obj", YARD), folder.file("out.csv", ""));
    let (held, text) = compare(&[&level, "--csv", &csv, "--all-columns"]).unwrap();
    assert!(held, "{text}");

    let rows = rows(&csv);
    let header = "world,mover,ns_per_move,max_depth_mm,stall_percent,p999_ns,fault_percent";
    assert_eq!(rows[0].join(","), header);
    let movers = "avoidance-parry avoidance-rapier avoidance-avian avoidance-character original \
        rapier rapier-character avian box3d jolt";
    let movers = movers
        .split(' ')
        .filter(|&mover| mover != "jolt" || cfg!(feature = "jolt"));
    let worlds =
        "floor-and-wall huge-floor corner heightfield clutter dense rubble yard".split(' ');
    let expected = worlds.flat_map(|world| movers.clone().map(move |mover| [world, mover]));
    let names = rows[1..].iter().map(|row| [&*row[0], &*row[1]]);
    assert_eq!(names.collect::<Vec<_>>(), expected.collect::<Vec<_>>());

    // On a bare floor, a mover that is called wrongly sinks or stands still.
    for row in rows.iter().filter(|row| row[0] == "yard") {
        let [depth, stalls] = [3, 4].map(|column| row[column].parse::<f64>().unwrap());
        match &*row[1] {
            "box3d" => assert!((depth - 5.0).abs() < 0.5 && stalls == 0.0, "{row:?}"),
            "original" => assert!(depth <= 10.0, "{row:?}"),
            "rapier" | "rapier-character" => assert!(depth < 20.0 && stalls < 50.0, "{row:?}"),
            _ => assert!(depth <= 1.0 && stalls == 0.0, "{row:?}"),
        }
        match &*row[1] {
            "avoidance-character" | "jolt" => assert_eq!(row[6], "0.0000", "{row:?}"),
            mover => assert_eq!(row[6].is_empty(), mover != "rapier-character", "{row:?}"),
        }
    }
}

#[test]
fn worlds_and_movers_can_be_picked() {
    let folder = Folder::new();
    let csv = folder.file("out.csv", "");
    let movers = "rapier,avoidance-rapier,rapier";
    let (_, text) = compare(&["--worlds", "corner", "--movers", movers, "--csv", &csv]).unwrap();
    let header = "world,mover,ns_per_move,max_depth_mm,stall_percent";
    assert_eq!(rows(&csv)[0].join(","), header);
    let names: Vec<_> = rows(&csv).iter().map(|row| row[..2].join(" ")).collect();
    assert_eq!(names[1..], ["corner avoidance-rapier", "corner rapier"]);
    assert!(text.contains("× avoidance-rapier") && !text.contains("box3d"));
}

#[test]
fn a_level_may_be_wound_downward() {
    let folder = Folder::new();
    let level = folder.file("under.obj", &YARD.replace("1 2 3 4", "4 3 2 1"));
    let (held, text) = compare(&[&level, "--only-levels", "--movers", "avoidance-parry"]).unwrap();
    assert!(held && text.contains("### under") && !text.contains("corner"));
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new();
    let refusal = |arguments: &[&str]| compare(arguments).unwrap_err().to_string();
    let wall = folder.file("wall.obj", "v 0 0 0\nv 0 5 0\nv 5 0 0\nf 1 2 3\n");
    assert!(refusal(&[&wall]).starts_with("wall: found no floor"));
    let lid = "v -30 1 -30\nv 30 1 -30\nv 30 1 30\nv -30 1 30\nf 5 6 7 8\n";
    let low = folder.file("low.obj", &format!("{YARD}{lid}"));
    assert!(refusal(&[&low]).starts_with("low: found no floor"));
    assert!(refusal(&[&format!("{wall}.missing")]).contains("wall.obj.missing"));
    assert!(refusal(&["--csv", &format!("{wall}/out.csv")]).starts_with("cannot write"));
    if cfg!(not(feature = "jolt")) {
        assert!(refusal(&["--movers", "jolt"]).ends_with("build with `--features jolt`"));
    }
    for count in ["0", "2000001"] {
        assert!(Command::try_parse_from(["compare", "--moves", count]).is_err());
    }
}
