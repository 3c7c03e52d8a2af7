//! Draws a scene's colliders.

use std::collections::HashSet;

use avoidance_core::glam::{Vec2, Vec3};

use super::markup::{lines, path, path_data, text};
use super::view::{Extent, View};
use avoidance_conformance::scene::{Frame, Pose, Scene, Shape, Timeline};

/// More pieces than this make a file that viewers choke on, so the largest are kept.
const MAX_PIECES: usize = 40_000;
const MAX_LABELS: usize = 40;
/// A triangle whose normal rises less than this is a wall.
const WALL_RISE: f32 = 0.3;

/// A triangle or convex part, in the scene's coordinates.
struct Piece {
    collider: usize,
    points: Vec<Vec3>,
    extent: Extent,
    /// It blocks nothing, or is where a moving collider ends.
    is_ghost: bool,
}

impl Piece {
    fn is_wall(&self) -> bool {
        let [a, b, c] = self.points[..] else {
            return false;
        };
        (b - a).cross(c - a).normalize_or_zero().y.abs() < WALL_RISE
    }
}

/// The pieces near a path, from the lowest to the highest.
pub(super) struct Level<'a> {
    scene: &'a Scene,
    pieces: Vec<Piece>,
}

impl<'a> Level<'a> {
    pub fn new(scene: &'a Scene, near: Extent) -> Self {
        let mut level = Self {
            scene,
            pieces: Vec::new(),
        };
        let mut unplaced = scene.clone();
        unplaced.frame = Frame::default();
        let mut timeline = Timeline::new(&unplaced);
        for (index, collider) in scene.colliders.iter().enumerate() {
            let is_ghost = collider.absent || !scene.is_blocked_by(timeline.body(index));
            level.add(index, collider.pose(), is_ghost, near);
        }
        (0..scene.ticks()).for_each(|_| _ = timeline.advance());
        for index in timeline.present() {
            let pose = timeline.body(index).pose;
            if pose != scene.colliders[index].pose() {
                level.add(index, pose, true, near);
            }
        }
        let span = |piece: &Piece| piece.extent.size().length_squared();
        level.pieces.sort_by(|a, b| span(b).total_cmp(&span(a)));
        level.pieces.truncate(MAX_PIECES);
        (level.pieces).sort_by(|a, b| a.extent.max.y.total_cmp(&b.extent.max.y));
        level
    }

    fn add(&mut self, collider: usize, pose: Pose, is_ghost: bool, near: Extent) {
        let shape: &Shape = &self.scene.colliders[collider].shape;
        shape.each_outline(&mut |points| {
            let placed = points.iter().map(|&it| pose.rotation * it + pose.position);
            let extent = Extent::around(placed.clone());
            if extent.meets(&near) {
                self.pieces.push(Piece {
                    collider,
                    points: placed.collect(),
                    extent,
                    is_ghost,
                });
            }
        });
    }

    /// A map of what lies at the heights of `walked` and below: higher is darker, walls are lines.
    pub fn plan(&self, view: &View, walked: Extent) -> String {
        let shown = self.pieces.iter();
        let shown = || (shown.clone()).filter(|piece| piece.extent.min.y < walked.max.y);
        let mut markup = String::new();
        for piece in shown().filter(|piece| !piece.is_wall()) {
            let data = path_data(view.silhouette(&piece.points));
            let height = (piece.extent.max.y - walked.min.y) / walked.size().y;
            let grey = (238.0 - 60.0 * height.clamp(-0.1, 1.0)) as u8;
            let colour = format!("#{grey:02x}{:02x}{:02x}", grey + 3, grey + 8);
            markup += &match (piece.is_ghost, piece.points.len()) {
                _ if data.is_empty() => continue,
                (true, _) => path("ghost", &(data + "Z")),
                (_, 3) => format!("<path fill=\"{colour}\" stroke=\"{colour}\" d=\"{data}Z\"/>\n"),
                _ => format!("<path class=\"solid\" fill=\"{colour}\" d=\"{data}Z\"/>\n"),
            };
        }
        let walls = shown().filter(|piece| piece.is_wall());
        let edges = walls.flat_map(|wall| edges(view.silhouette(&wall.points)));
        markup + &lines("wall", edges) + &self.labels(view, shown())
    }

    /// All that is within `slab`, seen through itself.
    pub fn section(&self, view: &View, slab: Extent) -> String {
        let shown = || self.pieces.iter().filter(|piece| piece.extent.meets(&slab));
        let (mut markup, mut wires) = (String::new(), [Vec::new(), Vec::new()]);
        for piece in shown() {
            let outline = view.silhouette(&piece.points);
            match (piece.is_ghost, piece.points.len()) {
                _ if outline.is_empty() => {}
                (true, _) => markup += &path("ghost", &(path_data(outline) + "Z")),
                (_, 3) => wires[usize::from(piece.is_wall())].extend(edges(outline)),
                _ => markup += &path("solid glass", &(path_data(outline) + "Z")),
            }
        }
        let [floors, walls] = wires.map(Vec::into_iter);
        markup + &lines("wire", walls) + &lines("floor", floors)
    }

    fn labels<'p>(&self, view: &View, pieces: impl Iterator<Item = &'p Piece>) -> String {
        let mut seen = HashSet::new();
        let label = |piece: &Piece| {
            let name = self.scene.colliders[piece.collider].name.as_str();
            let outline = view.silhouette(&piece.points);
            let is_due = !name.is_empty() && !outline.is_empty() && seen.insert(name);
            let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
            is_due.then(|| text("name", middle, name))
        };
        pieces.filter_map(label).take(MAX_LABELS).collect()
    }
}

fn edges(outline: Vec<Vec2>) -> impl Iterator<Item = [Vec2; 2]> {
    (0..outline.len()).map(move |index| {
        let mut ends = [outline[index], outline[(index + 1) % outline.len()]];
        ends.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        ends
    })
}
