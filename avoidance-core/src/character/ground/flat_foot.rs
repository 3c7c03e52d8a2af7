//! The flat foot: a disc at the capsule's tip, which stays level on an edge until all of it has passed.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::stages::NearContact;
use crate::support::List;
use crate::tolerances::SAME_FACE;

/// Of more pieces than this at the level of the feet, the nearest are tried.
const MAX_EDGES: usize = 3;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The edge that holds a flat foot at `feet`, having held it as `last`. A ball round the tip finds all that
    /// is level with the disc.
    pub fn edge_under_flat_foot(&self, feet: DVec3, last: &Surface) -> Option<(Id, Surface)> {
        if !self.config.flat_foot {
            return None;
        }
        let heights =
            self.height(feet) - self.slack()..=self.height(last.point.as_dvec3()) + self.slack();
        let mut edges = List::<NearContact<Id>, MAX_EDGES>::new();
        let ball = self.mover.sphere_at(feet, self.mover.radius);
        self.mover.world.overlap_capsule(&ball, &mut |it| {
            let normal = (self.foot(feet) - it.point.as_dvec3()).normalize_or(self.up);

            let is_beside = self.horizontal(normal).length() > SAME_FACE;
            if is_beside && heights.contains(&self.height(it.point.as_dvec3())) {
                let near = NearContact {
                    normal: normal.as_vec3(),
                    ..NearContact::new(&it, 0.0)
                };
                edges.insert_sorted(near, NearContact::is_deeper_than);
            }
        });
        edges.iter().find_map(|near| {
            let edge = &near.contact();
            let (point, outward) = (edge.point.as_dvec3(), self.outward(edge.normal.as_dvec3()));
            // Over a crest the foot follows the slope.
            let holds = self.has_tread(edge, point)
                && self.face_beside(point, outward).is_none()
                && !self.is_past_perch(edge, feet);
            let normal = holds.then(|| {
                self.face_beside(point, -outward)
                    .unwrap_or(self.up.as_vec3())
            })?;
            Some((
                edge.collider,
                Surface::new(GroundFeature::Edge, edge, normal),
            ))
        })
    }
}
