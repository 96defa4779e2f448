//! Tests of whole worlds.

mod vectors;
