//! The whole suite on the port to Jolt. What it lacks is listed as ignored.

avoidance_conformance::suite!(avoidance_examples::ports::jolt::Jolt);
