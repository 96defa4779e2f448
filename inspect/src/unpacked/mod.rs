//! A save as a folder of files that people and their tools can edit, and the way back.

mod capitals;
mod derive;
#[cfg(feature = "files")]
mod folder;
mod header;
mod npy;
mod painting;
mod palette;
mod shades;

use std::borrow::Cow;
use std::io::Write;

use sov_savefmt::{
    Error, FileError, Finding, FormatVersion, Header, Layer, Layers, Meta, Result, Save, Size,
    keyed_enum, parallel,
};

#[cfg(feature = "files")]
pub use self::folder::{UnpackedFolder, leftovers};

/// Bytes that followed the end of the save.
const TRAILING: &str = "trailing.bin";
/// The save that painted layers are compared with. It is not named `.sov`, so that migrating
/// a folder leaves it alone.
const UNPAINTED: &str = "original/layers.bin";

keyed_enum! {
    /// How a layer's file stores it. The key is the file's extension.
    #[non_exhaustive]
    pub enum LayerFormat {
        /// The layer's own bytes.
        Raw = "raw",
        /// A NumPy array of rows.
        Npy = "npy",
        /// A picture to paint on.
        Png = "png",
    }
}

impl LayerFormat {
    fn file_name(self, layer: Layer) -> String {
        format!("{layer}.{self}")
    }
}

/// Makes one file of a folder. Encoding waits until then, so that files can be made side by side.
pub type WriteFile<'s> = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + Send + 's>;

/// The name and writer of each file that a save unpacks to. `version` is what it will pack to.
pub fn unpack<'s>(
    save: &'s Save,
    version: FormatVersion,
    format: LayerFormat,
) -> Vec<(String, WriteFile<'s>)> {
    let mut files: Vec<(String, WriteFile)> = Vec::new();
    for layer in Layer::ALL {
        let (size, bytes) = (save.layers.size(), save.layers.bytes(layer));
        let write: WriteFile = match format {
            LayerFormat::Raw => verbatim(bytes),
            LayerFormat::Npy => Box::new(move |out| npy::write(layer, size, bytes, out)),
            LayerFormat::Png => {
                Box::new(move |out| painting::write(layer, &save.header, bytes, out))
            }
        };
        files.push((format.file_name(layer), write));
    }
    if format == LayerFormat::Png {
        files.push((UNPAINTED.into(), Box::new(|out| save.write(FormatVersion::V2, out))));
        files.extend(palette::files(save).map(|(name, text)| (name, verbatim(text.into_bytes()))));
    }
    let texts = header::split(&save.header, version);
    files.extend(
        texts.into_iter().map(|(name, text)| (name.to_owned(), verbatim(text.into_bytes()))),
    );
    if !save.trailing.is_empty() {
        files.push((TRAILING.into(), verbatim(&*save.trailing)));
    }
    files
}

fn verbatim<'s>(bytes: impl AsRef<[u8]> + Send + 's) -> WriteFile<'s> {
    Box::new(move |out| Ok(out.write_all(bytes.as_ref())?))
}

/// Every name that [`pack`] takes content from, if the folder has it.
pub fn content_names() -> Vec<String> {
    let layers = Layer::ALL
        .into_iter()
        .flat_map(|layer| LayerFormat::ALL.map(|format| format.file_name(layer)));
    header::file_names().chain([TRAILING]).map(String::from).chain(layers).collect()
}

/// The bytes of a folder's file, if it has one of that name.
type Folder<'f, 'a> = &'f (dyn Fn(&str) -> Option<&'a [u8]> + Sync);

/// What a folder stands for.
#[derive(Debug)]
pub struct Packed<'a> {
    /// The save.
    pub save: Save<'a>,
    /// The version that the folder's header asks for.
    pub version: FormatVersion,
    /// Each PNG layer that was painted since it was unpacked, and how many tiles that changed.
    pub painted: Vec<(Layer, usize)>,
    /// The save that the PNG layers were made from, for [`derive`](Self::derive).
    pub unpainted: Option<Save<'a>>,
}

/// Puts a folder's files together.
///
/// `defaults` fills in what a hand-made header leaves out. Raw layers stay borrowed. An error's
/// path is a name in the folder.
pub fn pack<'a>(folder: Folder<'_, 'a>, defaults: &Meta) -> Result<Packed<'a>, FileError> {
    let (header, version) = header::join(folder, defaults)?;
    let size = header.size();
    let files = Layer::ALL
        .into_iter()
        .map(|layer| find_layer(folder, layer))
        .collect::<Result<Vec<_>, _>>()?;
    let pictures = files.iter().filter(|file| file.format == LayerFormat::Png);
    let pictures: Vec<Layer> = pictures.map(|file| file.layer).collect();
    let unpainted = if pictures.is_empty() { None } else { unpainted(folder, size)? };
    // The pictures keep the colours that the nations had when they were unpacked.
    let headers =
        Vec::from_iter([&header].into_iter().chain(unpainted.as_ref().map(|it| &it.header)));
    let layers = parallel::try_map(files, |file| {
        let before = unpainted.as_ref().map(|save| save.layers.bytes(file.layer));
        file.read(size, before, &headers).map_err(FileError::at(file.format.file_name(file.layer)))
    })?;
    let layers = Layers::new(size, layers.try_into().expect("each layer has a file"));
    let layers = layers.map_err(FileError::at(header::HEADER))?;
    let painted = pictures.into_iter().filter_map(|layer| {
        let before = unpainted.as_ref()?.layers.bytes(layer);
        let tiles = painting::changed_tiles(layer, before, layers.bytes(layer));
        (tiles > 0).then_some((layer, tiles))
    });
    let (painted, trailing) = (painted.collect(), folder(TRAILING).unwrap_or_default().into());
    Ok(Packed { save: Save { header, layers, trailing }, version, painted, unpainted })
}

/// The save that the pictures were made from, unless the map's size has changed since.
fn unpainted<'a>(folder: Folder<'_, 'a>, size: Size) -> Result<Option<Save<'a>>, FileError> {
    let save = folder(UNPAINTED).map(Save::decode).transpose().map_err(|error| {
        let advice = "restore it, or remove it to take every tile from the pictures";
        FileError::at(UNPAINTED)(match error {
            Error::Refused(finding) => {
                Finding { message: format!("{}; {advice}", finding.message), ..finding }.into()
            }
            other => other,
        })
    })?;
    Ok(save.filter(|save| save.layers.size() == size))
}

struct LayerFile<'a> {
    layer: Layer,
    format: LayerFormat,
    bytes: &'a [u8],
}

fn find_layer<'a>(folder: Folder<'_, 'a>, layer: Layer) -> Result<LayerFile<'a>, FileError> {
    let open = |format: LayerFormat| {
        Some(LayerFile { layer, format, bytes: folder(&format.file_name(layer))? })
    };
    let mut found = LayerFormat::ALL.into_iter().filter_map(open);
    let (format, message) = match (found.next(), found.next()) {
        (Some(only), None) => return Ok(only),
        (None, _) => {
            (LayerFormat::Raw, format!("the layer is missing; add it as {layer}.raw, .npy or .png"))
        }
        (Some(one), Some(other)) => (
            one.format,
            format!("{} holds the same layer; remove one", other.format.file_name(layer)),
        ),
    };
    Err(FileError::at(format.file_name(layer))(Error::unsuitable(message)))
}

impl<'a> LayerFile<'a> {
    fn read(
        &self,
        size: Size,
        unpainted: Option<&[u8]>,
        headers: &[&Header],
    ) -> Result<Cow<'a, [u8]>> {
        match self.format {
            LayerFormat::Raw => {
                let checked = self.layer.check_length(size, self.bytes);
                checked.map(|()| self.bytes.into()).map_err(|it| Error::unsuitable(it.to_string()))
            }
            LayerFormat::Npy => npy::read(self.layer, size, self.bytes),
            LayerFormat::Png => {
                painting::read(self.layer, size, self.bytes, unpainted, headers).map(Cow::Owned)
            }
        }
    }
}

fn check_size(expected: Size, found: Size) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    Err(Error::unsuitable(format!(
        "expected {expected} tiles, as {} says, found {found}",
        header::HEADER
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::samples::lopsided_save;

    #[test]
    fn a_bad_file_is_not_the_callers_mistake() {
        let save = lopsided_save();
        let meta = Meta { id: "a".into(), name: "b".into(), seed: 1.into(), created_at: 0 };
        for format in LayerFormat::ALL {
            let mut files = std::collections::HashMap::new();
            for (name, write) in unpack(&save, FormatVersion::V1, format) {
                write(files.entry(name).or_insert_with(Vec::new)).unwrap();
            }
            for bad in [&format.file_name(Layer::Humidity), header::HEADER] {
                for bytes in [None, Some(&b"[]"[..]), Some(b"{}")] {
                    let good = |name: &str| files.get(name).map(Vec::as_slice);
                    let folder = |name: &str| if name == bad { bytes } else { good(name) };
                    let error = pack(&folder, &meta).unwrap_err().error;
                    assert!(
                        matches!(error, Error::Refused(_) | Error::Unsuitable { .. }),
                        "{error}"
                    );
                }
            }
        }
    }
}
