//! The body's own shape.

use avoidance_parry::glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CapsuleShape3D, CharacterBody3D, PhysicsServer3D, SphereShape3D};
use godot::prelude::*;

use super::problem::Unfit;
use crate::convert::{mat3, vec3};

/// A capsule within 2° of up is upright, which is a centimetre at a person's feet.
const UPRIGHT_COS: f32 = 0.9994;
/// A scale is even if its axes agree to this share.
const EVEN_SCALE: f32 = 0.01;
/// A scale is rounded to one part in this many. Turning a body makes it flicker, which must not resize it.
const SCALE_STEPS: f32 = 10_000.0;

/// A capsule in the world. A sphere is one whose height is its diameter.
#[derive(Clone, Copy)]
pub struct Form {
    pub radius: f32,
    pub height: f32,
    pub up: Vec3,
    pub center: Vec3,
    /// From the body's origin to the centre. Its rounding does not depend on where the body is.
    pub offset: Vec3,
    pub scale: f32,
    pub is_floating: bool,
    /// The body's.
    pub transform: Transform3D,
    /// The id of its `CollisionShape3D` in the body.
    pub owner: u32,
}

/// It keeps the shape's resource, which takes longer to get than all the rest.
#[derive(Default)]
pub struct FormReader(Option<(Rid, Round)>);

enum Round {
    Capsule(Gd<CapsuleShape3D>),
    Sphere(Gd<SphereShape3D>),
}

impl FormReader {
    pub fn read(&mut self, body: &Gd<CharacterBody3D>) -> Result<Form, Unfit> {
        let (owner, shape) = only_shape(body)?;
        let (radius, height) = self.size(body, owner, shape)?;
        let transform = body.get_global_transform();
        let local = body.shape_owner_get_transform(owner);
        let placed = transform * local;
        let basis = mat3(placed.basis);
        let (axis, scale) = basis.y_axis.normalize_and_length();
        let is_even = |side: Vec3| (side.length() - scale).abs() < EVEN_SCALE * scale;
        if !is_even(basis.x_axis) || !is_even(basis.z_axis) {
            return Err(Unfit::Stretched);
        }
        let is_floating = body.get_motion_mode() == MotionMode::FLOATING;
        let up = if is_floating {
            axis
        } else {
            vec3(body.get_up_direction())
        };
        if height > 2.0 * radius && axis.dot(up).abs() < UPRIGHT_COS {
            return Err(Unfit::Tilted);
        }
        let scale = (scale * SCALE_STEPS).round() / SCALE_STEPS;
        Ok(Form {
            radius: radius * scale,
            height: height * scale,
            up,
            center: vec3(placed.origin),
            offset: vec3(transform.basis * local.origin),
            scale,
            is_floating,
            transform,
            owner,
        })
    }

    fn size(
        &mut self,
        body: &Gd<CharacterBody3D>,
        owner: u32,
        shape: Rid,
    ) -> Result<(f32, f32), Unfit> {
        let (_, round) = match self.0.take() {
            Some(known) if known.0 == shape => self.0.insert(known),
            _ => self.0.insert((shape, round(body, owner)?)),
        };
        Ok(match round {
            Round::Capsule(it) => (it.get_radius(), it.get_height()),
            Round::Sphere(it) => (it.get_radius(), 2.0 * it.get_radius()),
        })
    }
}

impl Form {
    pub fn origin(&self) -> Vec3 {
        vec3(self.transform.origin)
    }

    /// Its lowest point, if it stood along `up`.
    pub fn feet(&self, up: Vec3) -> Vec3 {
        self.center - up * (self.height / 2.0)
    }
}

/// Its owner in the body, and its id on the server.
fn only_shape(body: &Gd<CharacterBody3D>) -> Result<(u32, Rid), Unfit> {
    let (server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    let mut enabled = (0..server.body_get_shape_count(rid))
        .map(|index| (body.shape_find_owner(index), index))
        .filter(|it| !body.is_shape_owner_disabled(it.0));
    match (enabled.next(), enabled.next()) {
        (Some((owner, index)), None) => Ok((owner, server.body_get_shape(rid, index))),
        (None, _) => Err(Unfit::NoShape),
        _ => Err(Unfit::SeveralShapes),
    }
}

fn round(body: &Gd<CharacterBody3D>, owner: u32) -> Result<Round, Unfit> {
    let shape = body.shape_owner_get_shape(owner, 0).ok_or(Unfit::NoShape)?;
    (shape.try_cast().map(Round::Capsule))
        .or_else(|it| it.try_cast().map(Round::Sphere))
        .map_err(|_| Unfit::NotRound)
}
