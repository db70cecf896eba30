//! End-to-end tests of tournaments, outside engines, our own engines, and records.
#![cfg(unix)]

mod hachu;
mod outside_engines;
mod own_engines;
mod records;
mod support;
mod tournaments;
