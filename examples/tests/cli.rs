//! The `avoid` binary, as a user runs it.

use std::fs;
use std::process::Command;

use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;
use avoidance_conformance::play::record;
use avoidance_conformance::scene::{MAX_SCENE_BYTES, Scene};
use avoidance_tool::level::MAX_OBJ_BYTES;
use tempfile::TempDir;

const BACKENDS: [&str; 3] = ["parry", "rapier", "avian"];

/// The capsule meets the wall at x = 1.6.
const WALL: &str = r#"
[[collider]]
shape = "box"
size = [1, 4, 50]
position = [2.5, 2, 17]

[[input]]
ticks = 60
velocity = [3, 0, 3]
"#;

/// A floor of 8 by 8 with two walls.
const YARD: &str = "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 3 -4\nv -4 3 4\nv 4 3 4\n\
                    f 1 2 3 4\nf 1 5 6 2\nf 2 6 7 3\n";

/// An empty folder to run in.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (file, text) in files {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    /// Checks the exit status, and gives all that was printed.
    #[track_caller]
    fn avoid(&self, arguments: &str, status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_avoid"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0);
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "avoid {arguments}\n{printed}"
        );
        printed
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn rows(&self, file: &str) -> Vec<Vec<String>> {
        let text = self.read(file);
        let mut lines = text.lines();
        assert_eq!(lines.next(), Some("tick,x,y,z,status,grounded"));
        let cells = |line: &str| line.split(',').map(str::to_owned).collect();
        lines.map(cells).collect()
    }
}

#[test]
fn with_no_command_it_walks_every_backend_and_draws() {
    let folder = Folder::with(&[]);
    let printed = folder.avoid("", 0);
    for backend in BACKENDS {
        assert!(printed.contains(&format!("\n{backend} ")), "{printed}");
    }
    assert!(folder.read("avoid.svg").starts_with("<svg"));
    fs::write(
        folder.0.path().join("tour.toml"),
        folder.avoid("--print-scene", 0),
    )
    .unwrap();
    folder.avoid("run tour.toml", 0);
}

#[test]
fn run_writes_a_row_for_each_tick_on_each_backend() {
    let folder = Folder::with(&[("wall.toml", WALL)]);
    for backend in BACKENDS {
        folder.avoid(
            &format!("run wall.toml --backend {backend} --csv a.csv --svg a.svg"),
            0,
        );
        let rows = folder.rows("a.csv");
        let [tick, x, y, z, status, grounded] = &rows[rows.len() - 1][..] else {
            panic!("{rows:?}");
        };
        assert_eq!([tick, y, status, grounded], ["60", "0", "clear", "false"]);
        let [x, z] = [x, z].map(|text| text.parse::<f64>().unwrap());
        assert!(
            (x - 1.6).abs() < 0.002 && (z - 3.0).abs() < 0.002,
            "{x}, {z}"
        );
        assert!(folder.read("a.svg").contains("class=\"slipped\""));
    }
}

#[test]
fn the_floats_of_a_csv_read_back_exactly() {
    let text = format!("start = [5000.1, 0.1, -0.3]{WALL}");
    let folder = Folder::with(&[("far.toml", &text)]);
    folder.avoid("run far.toml --csv far.csv", 0);
    let played = record(&Scene::from_toml(&text).unwrap(), Engine::of::<Parry>()).unwrap();
    let position = |row: &Vec<String>| [1, 2, 3].map(|cell| row[cell].parse::<f64>().unwrap());
    let read: Vec<_> = folder.rows("far.csv").iter().map(position).collect();
    let made = played
        .rows
        .iter()
        .map(|row| row.position.as_dvec3().to_array());
    assert_eq!(read, made.collect::<Vec<_>>());
}

#[test]
fn a_mesh_is_found_beside_its_scene() {
    let scene = "mode = 'character'\nstart = [0, 1, 0]\n\
                 [[collider]]\nshape = 'mesh'\nfile = 'yard.obj'\n[[input]]\nticks = 60";
    let folder = Folder::with(&[("in/drop.toml", scene), ("in/yard.obj", YARD)]);
    folder.avoid("run in/drop.toml --csv a.csv", 0);
    let rows = folder.rows("a.csv");
    assert_eq!([&rows[0][5], &rows[59][5]], ["false", "true"]);
}

#[test]
fn a_failed_expectation_is_status_1_and_every_tick_is_still_played() {
    let scene = format!("{WALL}[expect]\nat = 40\nx = 2");
    let folder = Folder::with(&[("wall.toml", &scene)]);
    let printed = folder.avoid("run wall.toml --csv a.csv", 1);
    assert!(
        printed.contains("expect `x`, tick 40: expected 2 ± 0.002, got 1.6"),
        "{printed}"
    );
    assert_eq!(folder.rows("a.csv").len(), 60);
}

#[test]
fn only_sweep_plays_the_variants() {
    let scene = format!("{WALL}[sweep]\nspeeds = [1]\n[expect]\nvz = 3");
    let folder = Folder::with(&[("wall.toml", &scene)]);
    folder.avoid("run wall.toml", 0);
    assert!(
        folder
            .avoid("run wall.toml --sweep", 1)
            .contains("speed 1: FAILED")
    );
}

#[test]
fn a_fall_out_of_range_is_named_and_keeps_its_rows() {
    let folder = Folder::with(&[("fall.toml", "mode = 'character'\n[[input]]\nticks = 6000")]);
    assert!(
        folder
            .avoid("run fall.toml --csv a.csv", 2)
            .contains("too coarse")
    );
    assert_eq!(folder.rows("a.csv").len(), 6000);
}

#[test]
fn soak_holds_in_each_mode_on_each_backend_and_far_out() {
    let folder = Folder::with(&[("yard.obj", YARD)]);
    let far_out = "--rotation -20,35,10 --offset -5000,0,0 --svg a.svg";
    for (backend, mode) in BACKENDS.into_iter().zip(["classic", "character", "free"]) {
        let arguments =
            format!("--backend {backend} --mode {mode} --moves 2000 --speed 30 {far_out}");
        let printed = folder.avoid(&format!("soak yard.obj {arguments} --seed 7"), 0);
        assert!(printed.contains(&format!("yard on {backend}, {mode} mode, 30 m/s, seed 7")));
        assert!(printed.contains("moves     2000 "), "{printed}");
    }
    assert!(folder.read("a.svg").contains("class=\"way\""));
    assert!(!folder.0.path().join("avoid-faults").exists());
}

#[test]
fn a_guarded_ledge_stalls_a_character_and_is_no_fault() {
    let scene =
        "mode = 'character'\nmax_drop = 0.5\n[[collider]]\nshape = 'mesh'\nfile = 'yard.obj'";
    let folder = Folder::with(&[("ledge.toml", scene), ("yard.obj", YARD)]);
    let printed = folder.avoid("soak ledge.toml --moves 5000", 0);
    assert!(
        !printed.contains("stalled   0") && printed.contains("which 0 snagged"),
        "{printed}"
    );
    assert!(!folder.0.path().join("avoid-faults").exists());
}

/// A floor of 12 by 12 in centimetres with +Z up, and a shaft 2 m deep at x = 2..4 m, y = 1..3 m.
const SHAFT: &str = "v -600 -600 0\nv 600 -600 0\nv 600 600 0\nv -600 600 0\n\
                     v 200 100 0\nv 400 100 0\nv 400 300 0\nv 200 300 0\n\
                     v 200 100 -200\nv 400 100 -200\nv 400 300 -200\nv 200 300 -200\n\
                     f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 9 10 11 12\n\
                     f 5 6 10 9\nf 6 7 11 10\nf 7 8 12 11\nf 8 5 9 12\n";

#[test]
fn a_pit_is_listed_in_the_levels_own_coordinates_and_marked() {
    let folder = Folder::with(&[("shaft.obj", SHAFT)]);
    let soak = "soak shaft.obj --scale 0.01 --z-up --moves 500";
    let printed = folder.avoid(&format!("{soak} --mode Character --svg a.svg"), 0);
    assert!(
        printed.contains("not leave: 1,") && !printed.contains("warning"),
        "{printed}"
    );
    let (_, rest) = printed.split_once("no way out at (").unwrap();
    let parts = rest.split([',', ')']).take(3);
    let [x, y, z] = parts
        .map(|it| it.trim().parse().unwrap())
        .collect::<Vec<i32>>()[..]
    else {
        panic!("{printed}");
    };
    assert!(
        (240..=360).contains(&x) && (140..=260).contains(&y) && z == -200,
        "{printed}"
    );
    assert!(folder.read("a.svg").contains("<circle class=\"pit\""));

    let printed = folder.avoid(&format!("{soak} --jump-height 2.2"), 0);
    assert!(
        printed.contains("character mode") && printed.contains("not leave: 0,"),
        "{printed}"
    );
}

/// A floor of 12 by 12 with a hole at x = 2..4, z = 1..3, and a lid on the hole.
const HOLED: &str = "v -6 0 -6\nv 6 0 -6\nv 6 0 6\nv -6 0 6\nv 2 0 1\nv 4 0 1\nv 4 0 3\nv 2 0 3\n\
                     o Floor\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n\
                     o Lid.001\nf 8 7 6 5\n";

#[test]
fn a_hole_is_listed_by_its_object_and_does_not_fail_the_soak() {
    let folder = Folder::with(&[("hall.obj", HOLED)]);
    let soak = |more: &str| folder.avoid(&format!("soak hall.obj --moves 500 {more}"), 0);
    let printed = soak("--skip Lid");
    assert!(
        printed.contains("Read 10 triangles in 2 objects, 12.0 × 0.0 × 12.0 m\n"),
        "{printed}"
    );
    assert!(printed.contains("falls out of the level: 1\n") && printed.contains("matches no name"));

    let printed = soak("--skip Lid.* --svg a.svg");
    assert!(printed.contains("8 triangles in 1 object") && printed.contains("; 1 skipped"));
    assert!(printed.contains("falls out of the level: 2\n") && !printed.contains("warning"));
    let (_, rest) = printed.split_once("  1  falls out at (").unwrap();
    let (position, rest) = rest.split_once(')').unwrap();
    let rounded = position
        .split(", ")
        .map(|it| it.parse::<f32>().unwrap().round());
    assert_eq!(rounded.collect::<Vec<_>>(), [3.0, 0.0, 2.0]);
    assert!(rest.starts_with(" by \"Floor\","), "{printed}");
    assert!(folder.read("a.svg").contains("<circle class=\"fall\""));
}

#[test]
fn other_units_and_another_up_are_warned_of() {
    let folder = Folder::with(&[("shaft.obj", SHAFT), ("yard.obj", YARD)]);
    let soak = |level: &str| folder.avoid(&format!("soak {level} --moves 1 --no-pits"), 0);
    let printed = soak("shaft.obj");
    assert!(
        printed.contains("add --scale 0.01") && printed.contains("add --z-up"),
        "{printed}"
    );
    assert!(soak("yard.obj --scale 0.25").contains("about 2.00 m across"));
    assert!(!soak("yard.obj").contains("warning"));
}

#[test]
fn bad_input_is_status_2_with_its_cause() {
    let files = [
        ("wall.toml", WALL),
        ("typo.toml", "\n\nraduis = 1"),
        ("empty.toml", "# nothing"),
        ("thin.toml", "\nradius = 0.005"),
        ("far.toml", "\nstart = [1e6, 0, 0]\n[[input]]\nticks = 1"),
        ("binary.obj", "\0\0\0"),
        ("cut.obj", "v 0 0 0\nv 1 0"),
        ("yard.obj", YARD),
        ("yard.blend", "BLENDER-v402\0"),
    ];
    let folder = Folder::with(&files);
    for (file, limit) in [("huge.toml", MAX_SCENE_BYTES), ("huge.obj", MAX_OBJ_BYTES)] {
        let file = fs::File::create(folder.0.path().join(file)).unwrap();
        file.set_len(limit + 1).unwrap();
    }
    let cases = [
        ("run gone.toml", "gone.toml: cannot be read"),
        ("run typo.toml", "typo.toml, line 3: unknown field `raduis`"),
        ("run thin.toml", "thin.toml, line 2: radius is 0.005"),
        ("run far.toml", "far.toml, line 2: position reaches 1000000"),
        ("run empty.toml", "is empty"),
        ("run huge.toml", "over the limit of 16 MiB"),
        ("run yard.obj", "`avoid soak yard.obj`"),
        (
            "run wall.toml --backend jolt",
            "possible values: parry, rapier, avian",
        ),
        ("run wall.toml --csv gone/a.csv", "cannot be written"),
        ("run wall.toml --svg wall.toml", "would be overwritten"),
        ("soak binary.obj", "is not a text file"),
        (
            "soak cut.obj",
            "cut.obj, line 2: a vertex needs three numbers",
        ),
        ("soak huge.obj", "over the limit of 256 MiB"),
        ("soak yard.obj --speed nan", "above 0"),
        ("soak yard.blend", "is a Blender file"),
        ("compare yard.blend", "is a Blender file"),
        ("soak yard.obj --scale 0", "give a number from"),
        ("soak wall.toml --z-up", "is a scene"),
        ("soak wall.toml --skip a", "--skip is for"),
        ("soak yard.obj --max-slope 90", "`max_slope` must be"),
        ("soak yard.obj --start 50,0,0", "no floor below it"),
        ("soak yard.obj --moves 0", "--moves"),
        ("soak yard.obj --offset 1,2", "three numbers"),
        ("soak yard.obj --offset 1e6,0,0", "too coarse"),
        ("soak yard.obj --radius 2", "under twice the radius"),
    ];
    for (arguments, cause) in cases {
        let printed = folder.avoid(arguments, 2);
        assert!(printed.contains(cause), "avoid {arguments}\n{printed}");
    }
    assert_eq!(folder.read("wall.toml"), WALL);
}
