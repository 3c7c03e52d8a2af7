//! Describing the ground for the game: a face or an edge, and the normal of the surface itself.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::stages::{Contact, NearContact};
use crate::tolerances::{SAME_CURVE, SAME_FACE, same_normal};

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The ground at `near`, which holds `feet` that stood on `last` before.
    #[inline]
    pub fn surface_at(
        &self,
        near: &NearContact<Id>,
        feet: DVec3,
        last: Option<&Surface>,
    ) -> Surface {
        let contact = near.contact();
        let is_flat = near.is_face || same_normal(near.normal, self.up, SAME_FACE);
        let (feature, normal) = match is_flat && self.is_walkable(&contact) {
            true => (GroundFeature::Face, near.normal),
            false => self.edge_at(near, feet, last),
        };
        Surface::new(feature, &contact, normal)
    }

    /// The feature and the normal where the foot may be on an edge, a crest, a curve or a riser.
    #[inline(never)]
    fn edge_at(
        &self,
        near: &NearContact<Id>,
        feet: DVec3,
        last: Option<&Surface>,
    ) -> (GroundFeature, Vec3) {
        let (point, is_walkable) = (
            self.exact_point(feet, near),
            self.is_walkable(&near.contact()),
        );
        let is_crest = |it: &Surface| !same_normal(it.normal, it.contact_normal, 2.0 * SAME_FACE);
        let is_same = |it: &&Surface| {
            let goes_on = match it.feature {
                GroundFeature::Face => {
                    is_walkable && (is_crest(it) || it.is_parallel_to(near.normal))
                }
                feature => feature == GroundFeature::Edge,
            };
            goes_on && self.is_along_one_edge(it, &near.contact())
        };
        if let Some(known) = last.filter(is_same) {
            return (known.feature, known.normal);
        }
        let outward = self.outward(near.normal());
        let inner = self.face_beside(point, -outward);
        if !is_walkable {
            return (GroundFeature::Edge, inner.unwrap_or(self.up.as_vec3()));
        }
        if inner.is_some_and(|inner| same_normal(inner, near.normal, SAME_FACE)) {
            return (GroundFeature::Face, near.normal);
        }
        match (inner, self.face_beside(point, outward)) {
            (_, Some(outer)) if same_normal(outer, near.normal, SAME_CURVE) => {
                (GroundFeature::Face, near.normal)
            }
            (Some(inner), Some(_)) if !self.is_stepping(point, last) => {
                (GroundFeature::Face, inner)
            }
            (Some(face), _) | (None, Some(face)) => (GroundFeature::Edge, face),
            (None, None) => (GroundFeature::Edge, self.up.as_vec3()),
        }
    }

    /// Whether the foot has come to `point` over an edge, or straight up from a level floor. A crest
    /// there is the top of a pebble, and counts as a step.
    fn is_stepping(&self, point: DVec3, last: Option<&Surface>) -> bool {
        last.is_some_and(|last| match last.feature {
            GroundFeature::Face => {
                last.is_parallel_to(self.up.as_vec3())
                    && last.rise_to(point, self.up) > 2.0 * self.slack()
            }
            feature => feature == GroundFeature::Edge,
        })
    }

    /// Whether the foot's contact has stayed, or slid along one straight edge or face, from `base` to `end`.
    pub fn is_along_one_edge<Other>(&self, base: &Surface, end: &Contact<Other>) -> bool {
        let doubt = self.mover.noise() + self.mover.f32_ulp.element_sum();
        let is_along =
            |normal: Vec3| f64::from((end.point - base.point).dot(normal).abs()) <= doubt;
        is_along(base.contact_normal) && is_along(end.normal)
    }
}
