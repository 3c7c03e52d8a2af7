//! The `avoid` command-line runner, and example ports of the avoidance character controller.
//!
//! Games do not depend on this crate. Install it to test a level, or read it to port the controller.
//!
//! # Test a level
//!
//! ```sh
//! cargo install --locked --path examples
//! avoid                                  # walks a demo level, and draws avoid.svg
//! avoid soak level.glb --mode character  # random walks that report every fault
//! avoid run scene.toml --svg scene.svg   # plays one scene file
//! avoid compare level.glb                # times this library against other controllers
//! ```
//!
//! # Port it to your engine
//!
//! [`ports`] has two complete implementations of [`PhysicsQuery`](avoidance_core::PhysicsQuery). Copy
//! [`ports::voxels`] if you store the level yourself, or `ports::box3d` if your engine has its own casts.
//! A port is then a world like any other:
//!
//! ```
//! use avoidance_core::glam::{IVec3, Vec3};
//! use avoidance_core::{CapsuleShape, Config, Mover};
//! use avoidance_examples::ports::voxels::{Grid, VoxelWorld};
//!
//! let mut world = VoxelWorld::default();
//! world.grids.insert(0, Grid::new(Vec3::ONE, [IVec3::new(2, 0, 0)]));
//!
//! let ball = Mover::new(CapsuleShape::sphere(0.25), Config::default())?;
//! let moved = ball.move_by(&world, Vec3::splat(0.5), Vec3::X * 5.0)?;
//! assert!((moved.position().x - 1.75).abs() < 0.002);
//! # Ok::<(), avoidance_core::Error>(())
//! ```
//!
//! # Cargo features
//!
//! | Feature | Adds |
//! |---|---|
//! | `avian` | the avian backend in the runner, and the `quick_avian` example |
//! | `box3d` | `ports::box3d`, and Box3D in `avoid compare`; needs a C compiler |
//! | `peers` | both of those |
//! | `playground` | the Bevy `playground` example |

#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod cli;
mod compare;
pub mod ports;
