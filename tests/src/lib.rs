#![doc = include_str!("../README.md")]
//!
//! # Play a scene from code
//!
//! A [`Scene`] is a world, a capsule and its inputs. [`play::play`] runs it on a backend, and checks every
//! move against the [`oracle`]. This example needs the `parry` feature.
//!
//! ```
//! use avoidance_conformance::scene::{Collider, Input};
//! use avoidance_conformance::{Scene, backend::Engine, backends::Parry, play::play};
//!
//! let mut scene = Scene::of([Collider::cuboid([1.0, 4.0, 50.0]).at([2.5, 2.0, 0.0])]);
//! scene.inputs.push(Input::new(60, [3.0, 0.0, 0.0]));
//! let played = play(&scene, Engine::of::<Parry>())?;
//! assert!(played.failures.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | certify a backend | [`Backend`], [`Ability`] and [`suite!`] |
//! | certify a host of the controller | [`game`] |
//! | load or build a scene | [`Scene`] |
//! | test a level with random walks | [`soak`] |
#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod backend;
pub mod backends;
pub mod game;
pub mod oracle;
pub mod original;
pub mod play;
pub mod scene;
pub mod soak;
pub mod suite;

pub use avoidance_core;
pub use backend::{Ability, Backend};
pub use scene::Scene;
