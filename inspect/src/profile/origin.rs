//! The site that stored something. Each of a browser's stores spells it in its own way.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

/// A site's scheme, host and port, such as `https://example.com` or `http://localhost:5173`.
///
/// It is read from any address on the site, or from the name of its folder in a profile.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    scheme: String,
    host: String,
    /// 0 for the scheme's usual one.
    port: u16,
}

impl Origin {
    /// Reads `https://example.com/play`, Chromium's `https_example.com_0` or Firefox's
    /// `https+++example.com`. The scheme may be left out.
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase().replacen("+++", "://", 1);
        let folder = || {
            let (scheme, rest) = text.split('@').next()?.split_once('_')?;
            let (host, port) = rest.rsplit_once('_')?;
            let host = if host.starts_with('[') { host.replace('_', ":") } else { host.into() };
            Some((scheme, host, port.parse().ok()?))
        };
        let address = || {
            let (scheme, rest) = text.split_once("://").unwrap_or(("", &text));
            let site = rest.split(['/', '?', '#', '^']).next().unwrap_or_default();
            let port = site
                .rsplit_once([':', '+'])
                .and_then(|(host, port)| Some((host, port.parse().ok()?)));
            let (host, port) = port.unwrap_or((site, 0));
            (scheme, host.to_owned(), port)
        };
        let (scheme, host, port) =
            folder().filter(|_| !text.contains("://")).unwrap_or_else(address);
        let is_usual = matches!((scheme, port), ("http", 80) | ("https", 443));
        Self { scheme: scheme.to_owned(), host, port: if is_usual { 0 } else { port } }
    }

    /// Whether this, as a user typed it, means the `stored` origin.
    pub(super) fn names(&self, stored: &Self) -> bool {
        (self.scheme.is_empty() || self.scheme == stored.scheme)
            && (&self.host, self.port) == (&stored.host, stored.port)
    }

    /// As Chromium names its folders.
    pub(super) fn folder_name(&self) -> String {
        match self.scheme.as_str() {
            "" => self.host.clone(),
            scheme => format!("{scheme}_{}_{}", self.host.replace(':', "_"), self.port),
        }
    }
}

impl FromStr for Origin {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::new(text))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.scheme.is_empty() { "" } else { "://" };
        write!(f, "{}{separator}{}", self.scheme, self.host)?;
        if self.port == 0 { Ok(()) } else { write!(f, ":{}", self.port) }
    }
}

impl serde::Serialize for Origin {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_site_is_one_origin() {
        for spellings in [
            ["https://a_b.io", "https_a_b.io_0", " HTTPS://A_b.io:443/play?x=1 ", "https+++a_b.io"],
            ["http://x:5173", "http_x_5173@1", "http://x:5173/^0https://y.io", "http+++x+5173"],
            ["http://[::1]:81", "http_[__1]_81", "http://[::1]:81/", "http://[::1]:81#a"],
            ["file://", "file__0", "file:///home/game.html", "FILE://"],
        ] {
            for spelling in spellings {
                assert_eq!(Origin::new(spelling).to_string(), spellings[0], "{spelling}");
            }
        }
        assert!(Origin::new("x:5173").names(&Origin::new("http_x_5173")));
        assert!(!Origin::new("x").names(&Origin::new("http_x_5173")));
    }
}
