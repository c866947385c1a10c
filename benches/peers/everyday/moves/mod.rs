//! Everyday searches by moves, one problem a file.

pub mod blizzards;
pub mod box_pushing;
pub mod droplet;
pub mod eight_puzzle;
pub mod hill;
pub mod jugs;
pub mod klotski;
pub mod knight;
pub mod ladders;
pub mod lift;
pub mod lock;
pub mod network;
pub mod walks;
