//! The macro that turns a list of settings into a struct, its defaults and its documentation.

use serde_json::Value;
use sov_savefmt::text::js_number;

use super::Generator;

/// Declares groups of settings. Each field is `name: type = default, allowed`, and may end in
/// `, only Generator`. Its key is its name in camel case, and its doc comment is what users read.
macro_rules! groups {
    ($(#[doc = $about:literal] $group:ident {$(
        $(#[doc = $doc:literal])+
        $field:ident: $type:ty = $default:expr, $allowed:expr $(, only $only:ident)?;
    )+})+) => {$(
        #[doc = $about]
        #[derive(Clone, Debug, PartialEq)]
        pub struct $group {
            $($(#[doc = $doc])+ pub $field: $type,)+
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $group {
            pub(crate) const ABOUT: &str = $about;

            pub(crate) fn settings(&mut self) -> Vec<$crate::recipe::table::Setting<'_>> {
                vec![$($crate::recipe::table::Setting {
                    key: $crate::recipe::table::camel_case(stringify!($field)),
                    about: &[$($doc),+],
                    allowed: $allowed,
                    only: None $(.or(Some($crate::recipe::Generator::$only)))?,
                    slot: &mut self.$field,
                },)+]
            }
        }
    )+};
}
pub(crate) use groups;

/// A group of a recipe, open for reading and writing.
pub(crate) struct Group<'a> {
    pub(crate) key: String,
    #[cfg_attr(not(feature = "toml"), expect(dead_code))]
    pub(crate) about: &'static str,
    pub(crate) settings: Vec<Setting<'a>>,
}

pub(crate) struct Setting<'a> {
    pub(crate) key: String,
    #[cfg_attr(not(feature = "toml"), expect(dead_code))]
    pub(crate) about: &'static [&'static str],
    pub(crate) allowed: Allowed,
    /// The one generator that reads it, if the other does not.
    pub(crate) only: Option<Generator>,
    pub(crate) slot: &'a mut dyn Slot,
}

/// The values that a setting may take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Allowed {
    /// A number, both ends included.
    Between(f64, f64),
    /// A number from the first up to, but not including, the second.
    Below(f64, f64),
    /// A number above the first, up to and including the second.
    Above(f64, f64),
    /// A whole number, both ends included.
    Whole(usize, usize),
    Switch,
    Words,
}

impl Allowed {
    pub(crate) fn admits(self, value: &Value) -> bool {
        let number = value.as_f64().unwrap_or(f64::NAN);
        match self {
            Self::Between(least, most) => (least..=most).contains(&number),
            Self::Below(least, limit) => (least..limit).contains(&number),
            Self::Above(limit, most) => number > limit && number <= most,
            Self::Whole(least, most) => {
                number.fract() == 0.0 && (least as f64..=most as f64).contains(&number)
            }
            Self::Switch => value.is_boolean(),
            Self::Words => value
                .as_array()
                .is_some_and(|words| !words.is_empty() && words.iter().all(Value::is_string)),
        }
    }
}

impl std::fmt::Display for Allowed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let n = js_number;
        match *self {
            Self::Between(least, most) => write!(f, "a number from {} to {}", n(least), n(most)),
            Self::Below(least, limit) => {
                write!(f, "a number from {} to below {}", n(least), n(limit))
            }
            Self::Above(limit, most) => write!(f, "a number above {}, up to {}", n(limit), n(most)),
            Self::Whole(least, most) => write!(f, "a whole number from {least} to {most}"),
            Self::Switch => f.write_str("true or false"),
            Self::Words => f.write_str("a list of one or more strings"),
        }
    }
}

/// A field of a group, seen as JSON.
pub(crate) trait Slot {
    fn get(&self) -> Value;
    /// Takes a value that the setting admits.
    fn set(&mut self, value: &Value);
}

macro_rules! slots {
    ($($type:ty: $read:expr,)+) => {$(
        impl Slot for $type {
            fn get(&self) -> Value {
                self.clone().into()
            }

            fn set(&mut self, value: &Value) {
                let read: fn(&Value) -> Option<$type> = $read;
                *self = read(value).expect("a setting's range matches its type");
            }
        }
    )+};
}

slots! {
    // Adding zero turns −0 into 0, which is how a header would store it.
    f64: |value| Some(value.as_f64()? + 0.0),
    usize: |value| Some(value.as_f64()? as usize),
    bool: Value::as_bool,
    Vec<String>: |value| serde_json::from_value(value.clone()).ok(),
}

pub(crate) fn camel_case(snake_case: &str) -> String {
    let mut words = snake_case.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |key, word| key + &word[..1].to_uppercase() + &word[1..])
}
