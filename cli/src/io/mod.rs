//! The files that commands read and write.

pub mod edit;
pub mod edit_files;
pub mod input;
pub mod lands;
pub mod opened;
pub mod output;
pub mod part;
pub mod picture;
pub mod tree;
pub mod web;
