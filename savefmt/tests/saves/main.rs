//! Saves through the public API.

mod damage;
mod deltas;
mod fidelity;
mod gzip;
mod odd_saves;
mod runtime;
mod store;
