//! End-to-end tests of tournaments, outside engines, our own engines, and records.
#![cfg(unix)]

mod checkpoints;
mod fairy_stockfish;
mod faults;
mod folders;
mod hachu;
mod limits;
mod mates;
mod names;
mod outside_engines;
mod own_engines;
mod records;
mod review;
mod scripted;
mod signals;
mod support;
mod tournaments;
mod xboard_gui;
