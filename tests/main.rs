//! End-to-end tests, which run the built `sov` in scratch folders.
