//! What the tests in `tests/search` share: the table of engines, named graphs and plain reference
//! searches. When a test fails, the end of its output names the engine and the question.

pub mod corners;
pub mod engines;
pub mod graph;
pub mod models;
pub mod pairs;
pub mod reference;
