//! Scene files read back as they were written, and broken ones are refused by line.

use avoidance_conformance::Scene;

use super::ROOM;

#[test]
fn every_scenario_reads_back_as_it_was_written() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios");
    let entries = |folder| {
        std::fs::read_dir(folder)
            .unwrap()
            .map(|it| it.unwrap().path())
    };
    let groups = entries(std::path::PathBuf::from(folder)).filter(|path| path.is_dir());
    let files: Vec<_> = groups.flat_map(entries).collect();
    assert!(files.len() > 50);
    for file in files {
        let scene = Scene::load(&file).unwrap();
        let again = Scene::from_toml(&scene.to_toml().unwrap());
        assert!(again == Ok(scene), "{}", file.display());
    }
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let saved = format!("\u{feff}{}", ROOM.replace('\n', "\r\n"));
    assert_eq!(
        Scene::from_toml(&saved).unwrap(),
        Scene::from_toml(ROOM).unwrap()
    );
}

#[test]
fn a_bad_value_is_refused_with_its_line_and_cause() {
    let cases = [
        ("\nraduis = 1", 2, "unknown field `raduis`"),
        ("mode = 'fly'", 1, "unknown variant `fly`"),
        ("\nstart = [0, 0]", 2, "invalid length 2"),
        ("start = [0, 0, 0, 0]", 1, "`start` takes three numbers"),
        ("\n\nradius = nan", 3, "`radius` must be a finite number"),
        ("tick_rate = 0", 1, "`tick_rate` must be above 0"),
        ("\nheight = 0.5", 2, "under twice the radius"),
        ("up_from = [0, 0, 0]", 1, "needs `mode = \"character\"`"),
        (
            "[[collider]]\nshape = 'box'\nsise = [1, 1, 1]",
            3,
            "unknown field `sise`",
        ),
        ("[[collider]]\nshape = 'box'", 1, "`size` is missing"),
        (
            "[[collider]]\nshape = 'plane'\nradius = 1",
            3,
            "no key of a plane",
        ),
        ("[[collider]]\nshape = 'blob'", 2, "is \"blob\", not box"),
        (
            "[[collider]]\nshape = 'mesh'\nfile = 'gone.obj'",
            3,
            "gone.obj: is a level file",
        ),
        (
            "[[collider]]\nshape = 'mesh'\nvertices = [[0, 0, 0]]\ntriangles = [[0, 0, 1]]",
            4,
            "uses vertex 1",
        ),
        (
            "[[collider]]\nshape = 'hull'\npoints = [[0,0,0], [1,0,0], [0,1,0], [1,1,0]]",
            3,
            "one plane",
        ),
        (
            "[[collider]]\nshape = 'plane'\nrepeat = [{ count = 999999, step = [1,0,0] }]",
            3,
            "to 100000",
        ),
        (
            "[[input]]\nticks = 4000000000",
            2,
            "over the limit of 2000000",
        ),
        (
            "[[input]]\nticks = 1\nlaunch = [1, 0, 0]",
            3,
            "`launch` needs `mode",
        ),
        (
            "mode = 'character'\n[[input]]\nticks = 1\nvelocity = [1, 0, 0]\nslide = true",
            5,
            "`slide` cannot stand beside",
        ),
        (
            "mode = 'character'\n[[input]]\nticks = 1\nresize_from = 'head'",
            4,
            "needs a `height`",
        ),
        (
            "[[input]]\nticks = 1\nresize_from = 'knee'",
            3,
            "unknown variant `knee`",
        ),
        (
            "[[collider]]\nshape = 'plane'\nsurface_velocity = [1e12, 0, 0]",
            3,
            "`surface_velocity` must be from",
        ),
        ("[[input]]\nticks = -1", 2, "expected u32"),
        (
            "[[input]]\nticks = 1\n[expect]\nat = 2",
            4,
            "from tick 1 to 1",
        ),
        (
            "[[input]]\nticks = 1\n[expect]\ntouches = 'wall'",
            4,
            "no collider has that name",
        ),
        (
            "[[input]]\nticks = 99999\n[[collider]]\nshape = 'plane'\nvelocity = [1, 0, 0]\n\
             repeat = [{ count = 1000, step = [1, 0, 0] }]",
            1,
            "may last 10000 ticks",
        ),
    ];
    for (text, line, cause) in cases {
        let error = Scene::from_toml(text).unwrap_err();
        assert!(
            error.line == Some(line) && error.cause.contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn fixed_words_are_read_in_any_letter_case_and_names_are_not() {
    let text = |[mode, need, shape, anchor, action, status, ground]: [&str; 7]| {
        format!(
            "mode = '{mode}'\nneeds = ['{need}']\n[[collider]]\nname = 'Box'\nshape = '{shape}'\n\
             [[input]]\nticks = 2\nheight = 1\nresize_from = '{anchor}'\n\
             [[edit]]\ntick = 1\ncollider = 'Box'\naction = '{action}'\n\
             [expect]\nstatus = '{status}'\nground = '{ground}'"
        )
    };
    let plain = [
        "character",
        "deep_overlaps",
        "plane",
        "head",
        "remove",
        "clear",
        "too_steep",
    ];
    let mixed = [
        "Character",
        "DeepOverlaps",
        "PLANE",
        "hEad",
        "Remove",
        "CLEAR",
        "Too_Steep",
    ];
    let [plain, mixed] = [plain, mixed].map(|words| Scene::from_toml(&text(words)).unwrap());
    assert_eq!(mixed, plain);
    assert_eq!(mixed.colliders[0].name, "Box");
}

#[test]
fn a_text_that_would_take_too_much_memory_is_refused_before_it_is_parsed() {
    let cases = [
        ("0,", 3_000_001, "3000000 values"),
        ("{},", 300_001, "300000 tables"),
    ];
    for (item, count, limit) in cases {
        let error = Scene::from_toml(&format!("start = [{}]", item.repeat(count))).unwrap_err();
        assert!(error.cause.contains(limit), "{error}");
    }
}
