//! Item lists, in the format of the game On Land.
//!
//! The world is cut into squares called *lands*. Each [`Land`] has a file with its *default items*,
//! which are there when a new game starts. Whatever the player has moved, added or removed since is
//! in one more [`ItemList`], the *moved list*. An [`ItemWorld`] combines the two: an item is where the
//! moved list has it, or else where its land has it.
//!
//! ```
//! use sov_savefmt::Point;
//! use sov_savefmt::items::{ItemList, ItemWorld, Land, LandKey, Lands};
//!
//! let land = Land::parse(LandKey::new(1, 0), r#"{"defaultData": "_s|a,,rock,,10,20"}"#)?;
//! let mut world = ItemWorld::new(Some(&Lands::new(vec![land])), ItemList::default());
//! assert_eq!(world.get("a").unwrap().position, Point::new(1010.0, 20.0));
//!
//! world.put_in("a", "_me")?;
//! assert_eq!(world.moved().to_text()?, "moved:_me|a,,rock");
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

mod check;
mod combine;
mod diff;
mod digits;
mod duplicates;
mod edit;
mod index;
mod item;
mod json;
mod land;
mod lands;
mod list;
mod merge;
mod read;
mod record;
mod split;
mod world;
mod write;

pub use diff::{Change, ChangeKind, Diff};
pub use item::{GONE, Item, PLAYER, SURFACE, is_placed, list_title};
pub use land::{Background, LAND_SIDE, Land, LandKey};
pub use lands::Lands;
pub use list::{ItemList, Spelling};
pub use merge::Edit;
pub use world::ItemWorld;
pub use write::STORAGE_QUOTA;
