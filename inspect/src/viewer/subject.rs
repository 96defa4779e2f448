//! A save as the viewer shows it: what survives of it, and what is wrong with it.

use std::collections::BTreeMap;

use sov_savefmt::json::Document;
use sov_savefmt::{
    Contents, Finding, Header, Layers, Reading, Result, Salvage, Save, TilesByLayer,
};

use crate::damage::Diagnosis;
use crate::describe::is_read_as_stored;
use crate::render::Scene;
use crate::support::wording::nation_names;

/// A save to show, whole or damaged.
pub struct Subject<'a> {
    pub(super) file_name: String,
    pub(super) findings: Vec<Finding>,
    pub(super) sea_level: Option<f64>,
    pub(super) nation_names: BTreeMap<u8, String>,
    salvage: Salvage<'a>,
    /// A file whose structure is whole has values even in a hole, and a tile's report gives them.
    as_stored: Option<(Save<'a>, TilesByLayer)>,
}

impl<'a> Subject<'a> {
    /// Takes a file and its [diagnosis](crate::damage::diagnose). It fails if not even the map's
    /// size survives.
    pub fn new(file_name: &str, contents: &'a Contents, diagnosis: &'a Diagnosis) -> Result<Self> {
        let findings = diagnosis.findings_with_values(None);
        let Some(salvage) = diagnosis.salvage() else {
            let cause = findings.into_iter().find(Finding::is_error);
            return Err(cause.expect("only an error keeps every tile from being read").into());
        };
        let reading = Reading::new(diagnosis.bytes());
        let has_hole =
            !salvage.lost.is_empty() && is_read_as_stored(contents, &Reading::new(contents));
        let as_stored = has_hole.then(|| Save::decode(contents).ok()).flatten();
        Ok(Self {
            file_name: file_name.into(),
            findings,
            sea_level: reading.summary().and_then(|summary| summary.sea_level),
            nation_names: reading.readable_header().map(nation_names).unwrap_or_default(),
            salvage,
            as_stored: as_stored.map(|save| (save, TilesByLayer::default())),
        })
    }

    /// All that is wrong with it, as [`validate`](crate::validate::validate) gives it.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub(super) fn scene(&self) -> Scene<'_> {
        Scene::of_salvage(&self.salvage, self.sea_level)
    }

    /// The layers that a tile's report is read from, and the tiles that it calls lost.
    pub(super) fn stored(&self) -> (&Layers<'_>, &TilesByLayer) {
        match &self.as_stored {
            Some((save, lost)) => (&save.layers, lost),
            None => (&self.salvage.layers, &self.salvage.lost),
        }
    }

    pub(super) fn has_header(&self) -> bool {
        self.salvage.header.is_some()
    }

    /// Those layers as a save to compare, with its header or with only a size.
    pub(super) fn save(&self, with_header: bool) -> Result<Save<'_>> {
        let layers = self.stored().0.view();
        let header = match &self.salvage.header {
            Some(header) if with_header => header.clone(),
            _ => {
                let size = serde_json::json!(layers.size()).to_string();
                Header::completing(Document::parse(size.as_bytes())?)?
            }
        };
        Ok(Save::new(header, layers))
    }
}
