//! What all engines share: a search is an engine, then a query, then a question.

pub mod engine;
pub mod goal;
pub mod job;
pub mod measuring;
pub mod methods;
pub mod monitor;
pub mod query;
pub mod repeat;
pub mod replay;
pub mod rules;
pub mod samples;
pub mod threads;
