//! Enums whose variants have a fixed spelling in files.

/// Declares an enum with `ALL`, `key`, `from_key`, `Display` and serde support by key.
#[macro_export]
#[doc(hidden)]
macro_rules! keyed_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $key:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[repr(u8)]
        $vis enum $name {
            $($(#[$variant_meta])* #[doc = concat!("`", $key, "`")] #[serde(rename = $key)] $variant,)+
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: [Self; [$($key),+].len()] = [$(Self::$variant),+];

            /// The spelling in files and on the command line.
            pub const fn key(self) -> &'static str {
                [$($key),+][self as usize]
            }

            /// The variant with this spelling.
            pub fn from_key(key: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|variant| variant.key() == key)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.key())
            }
        }
    };
}
