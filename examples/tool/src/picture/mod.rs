//! A played scene as an SVG picture, from above and from the side.

mod framing;
mod level;
mod marks;
mod markup;
mod view;

use avoidance_core::glam::{Quat, Vec2, Vec3};

use avoidance_conformance::play::{Line, Played, Row};
use avoidance_conformance::scene::{Scene, Shape};
use level::Level;
pub use marks::Mark;
use markup::{lines, path, path_data, text};
use view::{Extent, View};

const WIDTH: f32 = 960.0;
const MARGIN: f32 = 16.0;
const ROW: f32 = 26.0;
const MAX_PLAN_HEIGHT: f32 = 640.0;
const MAX_SECTION_HEIGHT: f32 = 340.0;

const STYLE: &str = "\
path{stroke-linecap:round;stroke-linejoin:round}\
text{font:13px sans-serif;fill:#1f2933}\
.title{font-weight:bold}.end{text-anchor:end}.failed{fill:#b3261e}\
.name{font-size:11px;fill:#52606d;text-anchor:middle}\
.solid{stroke:#616e7c}.glass{fill:#7b8794;fill-opacity:.22}\
.ghost{fill:none;stroke:#7b8794;stroke-dasharray:4 4}\
.wall{stroke:#3e4c59;stroke-width:.8}.floor{stroke:#616e7c;stroke-width:.7}\
.wire{stroke:#b0bac4;stroke-width:.5}\
.way{fill:none;stroke:#1565c0;stroke-width:1.2}.other{fill:none;stroke:#2e8b57}\
.blocked{stroke:#f5c400;stroke-width:6}.slipped{stroke:#e02424;stroke-width:3}\
.many .blocked{stroke-width:3}.many .slipped{stroke-width:1}\
.capsule{fill:#1565c0;fill-opacity:.12;stroke:#1565c0}\
.first{fill:none;stroke:#1565c0;stroke-dasharray:3 3}\
.fault{stroke:#9c27b0;stroke-width:3}.bar{stroke:#1f2933;stroke-width:2}\
.border{fill:none;stroke:#9aa5b1}";

/// A marked picture is about its level, so the walks are faint.
const MARKED_STYLE: &str = "\
.way{stroke-opacity:.3;stroke-width:.8}\
.spot{fill:#9c27b0;stroke:#fff}.pit{fill:#d9480f;stroke:#fff}.pin{stroke:#1f2933}\
.fall{fill:#0b7285;stroke:#fff}.brink{stroke:#15aabf;opacity:.7}\
.shade{stroke:#ff922b;opacity:.7}.number{font:bold 11px sans-serif;fill:#fff;text-anchor:middle}";

/// The level, the capsule's path and the yellow and red lines, in the scene's own coordinates.
pub fn svg(scene: &Scene, played: &Played) -> String {
    svg_of_walks(scene, std::slice::from_ref(played))
}

/// Like [`svg`], for several walks over one level.
pub fn svg_of_walks(scene: &Scene, walks: &[Played]) -> String {
    svg_of_level(scene, walks, &[], false)
}

/// A level with the paths of `walks`, and with `marks` numbered from 1 and listed below. Marks
/// take the place of the yellow and red lines, which would hide them. Of many walks, those that start
/// far from the level's built-up part are outside the frame.
///
/// With `is_z_up`, the axes are named as in a level that had +Z up, and was turned about X to make
/// `scene`.
pub fn svg_of_level(scene: &Scene, walks: &[Played], marks: &[Mark], is_z_up: bool) -> String {
    let drawing = Drawing {
        scene,
        walks,
        marks,
        focus: framing::focus(scene, walks),
    };
    let mut page = draw(&drawing, is_z_up);
    if marks.is_empty() {
        page.legend();
        return page.finish(STYLE);
    }
    for (index, mark) in marks.iter().enumerate() {
        page.key(index + 1, mark);
    }
    page.finish(&[STYLE, MARKED_STYLE].concat())
}

fn draw(drawing: &Drawing, is_z_up: bool) -> Page {
    let Drawing { scene, walks, .. } = *drawing;
    let [above, along_x, along_z] = match is_z_up {
        false => [
            "x to the right, z down",
            "x to the right, y up",
            "z to the right, y up",
        ],
        true => [
            "x to the right, y up",
            "x to the right, z up",
            "y to the left, z up",
        ],
    };
    let walked = drawing.walked();
    let shown = walked.grown((scene.height * 0.6).max(walked.size().max_element() * 0.05));
    let level = Level::new(scene, shown.grown(shown.size().max_element()));
    let view = |axes, max_height| View::new(axes, shown, WIDTH - 2.0 * MARGIN, max_height);
    let plan = view([Vec3::X, Vec3::Z], MAX_PLAN_HEIGHT);
    let (right, name) = match walked.size().x >= walked.size().z {
        true => (Vec3::X, along_x),
        false => (Vec3::Z, along_z),
    };
    let section = view([right, Vec3::NEG_Y], MAX_SECTION_HEIGHT);
    let far = (right + Vec3::Y) * shown.size().max_element();
    let slab = Extent::around([walked.min - far, walked.max + far]);

    let mut page = Page {
        unit: if scene.length_unit == 1.0 { " m" } else { "" },
        ..Page::default()
    };
    page.line("title", &scene.about);
    if let Some(failure) = walks.iter().find_map(|walk| walk.failures.first()) {
        page.line("failed", &failure.to_string());
    }
    let strays = walks.len() - drawing.framed_walks().count();
    if strays > 0 {
        let all = walks.len();
        page.line(
            "",
            &format!("Walks too far out to frame: {strays} of {all}"),
        );
    }
    page.line("", &format!("From above: {above}"));
    page.panel(&plan, &(level.plan(&plan, walked) + &drawing.on(&plan)));
    page.line("", &format!("From the side: {name}"));
    page.panel(
        &section,
        &(level.section(&section, slab) + &drawing.on(&section)),
    );
    page
}

/// The walks, in the scene's coordinates.
struct Drawing<'a> {
    scene: &'a Scene,
    walks: &'a [Played],
    marks: &'a [Mark],
    /// Walks that start outside it are not framed.
    focus: Option<Extent>,
}

impl Drawing<'_> {
    fn local(&self, position: Vec3) -> Vec3 {
        self.scene.frame.local_point(position).as_vec3()
    }

    fn is_in_focus(&self, point: Vec3) -> bool {
        self.focus.is_none_or(|focus| focus.holds(point))
    }

    fn framed_walks(&self) -> impl Iterator<Item = &Played> {
        (self.walks.iter()).filter(|walk| self.is_in_focus(self.local(walk.start)))
    }

    /// Every pit and fault, and the open edges in focus. The others are an endless ground's.
    fn framed_marks(&self) -> impl Iterator<Item = Vec3> {
        self.marks.iter().flat_map(move |mark| {
            let points = mark.floor.iter().copied().chain([mark.position]);
            points.filter(move |&point| !mark.is_fall || self.is_in_focus(point))
        })
    }

    /// All that the capsules went through, short of a long fall off the level.
    fn walked(&self) -> Extent {
        let scene = self.scene;
        let rows = |walk: &'_ Played| {
            let rows = walk.rows.iter().chain(walk.neighbours.iter().flatten());
            let positions = rows.map(|row| row.position).chain([walk.start]);
            Extent::around(positions.map(|position| self.local(position)))
        };
        let each = self
            .framed_walks()
            .map(rows)
            .flat_map(|it| [it.min, it.max]);
        let first = self
            .framed_walks()
            .next()
            .map(|walk| self.local(walk.start));
        let first = first.unwrap_or(scene.start);
        let mut tips = Extent::around(each.chain([first]));
        let breadth = tips.size().with_y(10.0 * scene.height).max_element();
        tips.min.y = tips.min.y.max(first.y - breadth);
        let tips = Extent::around(self.framed_marks().chain([tips.min, tips.max]));
        let side = Vec3::new(scene.radius, 0.0, scene.radius);
        Extent::around([tips.min - side, tips.max + side.with_y(scene.height)])
    }

    fn on(&self, view: &View) -> String {
        let project = |position: Vec3| view.project(self.local(position));
        let lined = self.walks.iter().filter(|_| self.marks.is_empty());
        let debug = || lined.clone().flat_map(|walk| &walk.lines);
        let blocked = debug().filter_map(|line| match line {
            Line::Blocked(ends) => Some(ends.map(project)),
            _ => None,
        });
        let slipped = debug().filter_map(|line| match line {
            Line::Slipped(ends) => Some(ends.map(project)),
            _ => None,
        });
        let (mut ways, mut marks) = (String::new(), String::new());
        for walk in self.walks {
            let way = |rows: &[Row]| rows.iter().map(|row| project(row.position)).collect();
            let own: Vec<_> = way(&walk.rows);
            let own = [project(walk.start)].into_iter().chain(own);
            ways += &path("way", &path_data(own));
            for rows in &walk.neighbours {
                ways += &path("other", &path_data(way(rows)));
                marks.extend(
                    rows.last()
                        .map(|row| self.capsule(view, "other", row.position)),
                );
            }
            let failed = walk.failures.iter().filter(|failure| failure.who == 0);
            let failed = failed.filter_map(|it| walk.rows.get((it.tick as usize).checked_sub(1)?));
            marks += &lines("fault", failed.flat_map(|row| cross(project(row.position))));
        }
        if let [walk] = self.walks {
            marks += &self.capsule(view, "first", walk.start);
            marks.extend((walk.rows.last()).map(|row| self.capsule(view, "capsule", row.position)));
        }
        if !self.marks.is_empty() {
            marks += &marks::draw(self.marks, view, self.scene.radius);
        }
        let debug = lines("blocked", blocked) + &lines("slipped", slipped);
        let class = if self.walks.len() > 1 { "many" } else { "one" };
        format!("{ways}<g class=\"{class}\">\n{debug}</g>\n{marks}")
    }

    fn capsule(&self, view: &View, class: &str, tip: Vec3) -> String {
        let (scene, tip) = (self.scene, self.local(tip));
        let axis = (scene.up_from).map_or(scene.axis.unwrap_or(scene.up), |from| tip - from);
        let turn = Quat::from_rotation_arc(Vec3::Y, axis.normalize_or(Vec3::Y));
        let (radius, height) = (scene.radius, scene.height);
        let mut data = String::new();
        Shape::Capsule { radius, height }.each_outline(&mut |points| {
            let place = |&point: &Vec3| tip + turn * (point + Vec3::Y * (height / 2.0));
            data = path_data(view.silhouette(&points.iter().map(place).collect::<Vec<_>>()));
        });
        path(class, &if data.is_empty() { data } else { data + "Z" })
    }
}

fn cross(center: Vec2) -> [[Vec2; 2]; 2] {
    [Vec2::new(7.0, 7.0), Vec2::new(7.0, -7.0)].map(|arm| [center - arm, center + arm])
}

/// The picture, filled from the top down.
#[derive(Default)]
struct Page {
    markup: String,
    height: f32,
    /// What follows the length of a scale bar.
    unit: &'static str,
}

impl Page {
    fn line(&mut self, class: &str, words: &str) {
        if !words.is_empty() {
            self.height += ROW;
            self.markup += &text(class, Vec2::new(MARGIN, self.height - 7.0), words);
        }
    }

    fn panel(&mut self, view: &View, content: &str) {
        let (
            top,
            Vec2 {
                x: width,
                y: height,
            },
        ) = (self.height, view.size);
        let length = 10_f64.powi((f64::from(width / 5.0 / view.scale)).log10().floor() as i32);
        let end = Vec2::new(WIDTH - MARGIN, top - 11.0);
        let start = end - Vec2::X * (length as f32 * view.scale);
        self.markup += &path("bar", &path_data([start, end]));
        self.markup += &text(
            "end",
            start + Vec2::new(-6.0, 4.0),
            &format!("{length}{}", self.unit),
        );
        self.markup += &format!(
            "<svg x=\"{MARGIN}\" y=\"{top}\" width=\"{width}\" height=\"{height}\">\n{content}\
             <rect class=\"border\" width=\"{width}\" height=\"{height}\"/></svg>\n"
        );
        self.height += height;
    }

    fn legend(&mut self) {
        self.height += ROW;
        let entries = [
            ("way", "the lowest point's path"),
            ("blocked", "from the start to the block"),
            ("slipped", "the slip"),
            ("ghost", "no obstacle, or where one ends"),
        ];
        for (column, (class, words)) in (0_u8..).zip(entries) {
            let at = Vec2::new(MARGIN + 3.0 + 225.0 * f32::from(column), self.height - 9.0);
            self.markup += &path(class, &path_data([at, at + Vec2::X * 22.0]));
            self.markup += &text("", at + Vec2::new(30.0, 4.0), words);
        }
    }

    fn key(&mut self, number: usize, mark: &Mark) {
        self.height += ROW;
        let at = Vec2::new(MARGIN + 10.0, self.height - 11.0);
        self.markup += &marks::disc(mark.class(), at, number);
        self.markup += &text("", at + Vec2::new(18.0, 4.0), &mark.words);
    }

    fn finish(self, style: &str) -> String {
        let (markup, height) = (self.markup, self.height + MARGIN / 2.0);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\">\n<style>{style}</style>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{markup}</svg>\n"
        )
    }
}
