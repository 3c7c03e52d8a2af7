//! Picks the part of a level that a picture of many walks shows.

use avoidance_core::glam::Vec3;

use super::view::Extent;
use avoidance_conformance::play::Played;
use avoidance_conformance::scene::Scene;

/// The share of a level's pieces that its built-up part leaves out on each side. An endless ground
/// or a sky box has most of the area, and so many of the walks, but few of the pieces.
const OUTLIER_SHARE: f32 = 0.02;
/// Whatever is within this many of the capsule's heights of that part is shown.
const MIN_MARGIN_HEIGHTS: f32 = 30.0;

/// The box round the built-up part of `scene`, with a margin as wide as that part. `None` if there
/// is no choice of walks to make.
pub(super) fn focus(scene: &Scene, walks: &[Played]) -> Option<Extent> {
    if walks.len() < 2 {
        return None;
    }
    let core = built_up(scene)?;
    let margin = (core.size().max_element()).max(MIN_MARGIN_HEIGHTS * scene.height);
    let focus = core.grown(margin);
    let mut starts = walks.iter().map(|it| scene.frame.local_point(it.start));
    starts.any(|it| focus.holds(it.as_vec3())).then_some(focus)
}

fn built_up(scene: &Scene) -> Option<Extent> {
    let mut pieces = Vec::new();
    for collider in &scene.colliders {
        let pose = collider.pose();
        collider.shape.each_outline(&mut |points| {
            let placed = points.iter().map(|&it| pose.rotation * it + pose.position);
            pieces.push(Extent::around(placed));
        });
    }
    let last = pieces.len().checked_sub(1)?;
    let outliers = (OUTLIER_SHARE * pieces.len() as f32) as usize;
    let ranked = |corner: fn(&Extent) -> Vec3, rank: usize| {
        Vec3::from([0, 1, 2].map(|axis| {
            let mut values: Vec<_> = pieces.iter().map(|it| corner(it)[axis]).collect();
            *values.select_nth_unstable_by(rank, f32::total_cmp).1
        }))
    };
    let corners = [
        ranked(|it| it.min, outliers),
        ranked(|it| it.max, last - outliers),
    ];
    Some(Extent::around(corners))
}
