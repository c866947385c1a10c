//! The best-first algorithms against a plain reference, on seeded random graphs and on known cases.

mod graph;

mod anytime;
mod anytime_beam;
mod bidirectional;
mod dominance;
mod flow_fields;
mod landmarks;
mod lookahead;
mod spaces;
mod suboptimal;
