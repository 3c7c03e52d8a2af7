//! The level readers, the pictures and the search for pits.

mod gltf_compressed;
mod gltf_files;
mod gltf_kit;
mod gltf_poses;
mod gltf_shapes;
mod obj_files;
mod picture;
mod pits;

use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;

const PARRY: Engine = Engine::of::<Parry>();
