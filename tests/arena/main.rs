//! End-to-end tests of tournaments, outside engines, our own engines, and records.
#![cfg(unix)]

mod faults;
mod hachu;
mod limits;
mod names;
mod outside_engines;
mod own_engines;
mod records;
mod support;
mod tournaments;
