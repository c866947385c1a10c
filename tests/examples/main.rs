//! The example programs, run as a user runs them.

mod default_memory;
mod harness;
mod layers;
mod maze;
mod pieces;
mod plumbing;
mod robots;
mod route;
mod rush_hour;
mod tiles;
mod tour;
mod two_phase;
