//! Saves through the public API.

mod damage;
mod deltas;
mod fidelity;
mod gzip;
mod odd_saves;
mod place_names;
mod runtime;
mod store;
