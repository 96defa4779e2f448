//! The terms that a program can match a finding on.

use crate::keyed_enum;

keyed_enum! {
    /// How much a finding matters.
    pub enum Severity {
        /// The file still means one clear thing.
        Warning = "warning",
        /// The file cannot be trusted as it is.
        Error = "error",
    }
}

keyed_enum! {
    /// What kind of thing was found. Scripts match on the keys, so they never change.
    #[non_exhaustive]
    pub enum Code {
        /// The write stopped early.
        Truncated = "truncated",
        /// Blocks, or the whole file, read as zeros.
        Zeroed = "zeroed",
        /// Bytes follow the end of the save.
        TrailingBytes = "trailing-bytes",
        /// The first four bytes are wrong.
        HeaderLength = "header-length",
        /// The header's JSON is broken or overwritten.
        HeaderDamaged = "header-damaged",
        /// Layer lengths disagree with width × height.
        LayerSize = "layer-size",
        /// A value is NaN, out of range, unknown or off the map.
        BadValue = "bad-value",
        /// Stored bytes do not match their checksum.
        Checksum = "checksum",
        /// LF was rewritten as CRLF, or the reverse.
        LineEndings = "line-endings",
        /// The file was read and written as text.
        TextDecoded = "text-decoded",
        /// The save is inside base64, a printed array or more than one gzip.
        Wrapped = "wrapped",
        /// The file is a Git LFS pointer.
        LfsPointer = "lfs-pointer",
        /// The format version is later than this build's.
        TooNew = "too-new",
        /// The file is empty or something else.
        NotASave = "not-a-save",
        /// The file is past a stated limit.
        OverLimit = "over-limit",
        /// A delta does not give its stored digest on this base.
        WrongBase = "wrong-base",
        /// Terrain differs from what the seed generates.
        SeedMismatch = "seed-mismatch",
        /// The world cannot be generated again, so it was not compared with its seed.
        NotCompared = "not-compared",
        /// Whole sectors hold bytes from somewhere else.
        Overwritten = "overwritten",
        /// Bytes were inserted or dropped, which moved all that follows.
        Shifted = "shifted",
        /// The file starts as one save and ends as another.
        TornWrite = "torn-write",
        /// Two layers say different things of a tile.
        LayersDisagree = "layers-disagree",
        /// The save differs from the backup that it was compared with.
        BackupMismatch = "backup-mismatch",
        /// A folder's files were being replaced as a set, and that did not finish.
        Unfinished = "unfinished",
        /// A file of a browser's store is missing, cut short or fails its checksums.
        StoreDamaged = "store-damaged",
        /// A browser's store has a save's record, and not the blob file that holds the save.
        MissingBlob = "missing-blob",
        /// A save survives in a browser's store, and no sound record leads to it.
        MissingRecord = "missing-record",
        /// A browser keeps its data in a kind of store that is not read.
        UnsupportedStore = "unsupported-store",

        /// Text does not follow its format.
        Syntax = "syntax",
        /// An item has the seven fields of a layout that the game has dropped.
        OldLayout = "old-layout",
        /// Two items have one id.
        DuplicateId = "duplicate-id",
        /// An item has `NaN` for a number that it never had.
        NanField = "nan-field",
        /// A moved list is the bare word `moved`, on which the game throws.
        BareName = "bare-name",
        /// A list's id starts with `_` but is not a reserved one.
        UnknownList = "unknown-list",
        /// An inventory belongs to an item that does not exist.
        MissingHolder = "missing-holder",
        /// An item's parent does not exist.
        MissingParent = "missing-parent",
        /// A container is inside itself.
        ContainerLoop = "container-loop",
        /// A default item lies outside its own land.
        OutsideLand = "outside-land",
        /// A moved item is just as its land has it.
        Redundant = "redundant-entry",
        /// A moved list is near or past what a browser stores.
        NearQuota = "near-quota",
        /// An object has one key twice.
        DuplicateKey = "duplicate-key",
        /// A stored state has the temporary partition.
        TemporaryStored = "temporary-stored",
        /// A requirement or an action has no safe meaning.
        BadRule = "bad-rule",
        /// A key of a rule is null.
        NullKey = "null-key",
        /// A key has no effect, and looks like a slip for one that has.
        UnknownKey = "unknown-key",
    }
}

/// Something that a caller can supply or ask for. A message says it in plain words, and a program
/// can add its own terms for it, as `sov` adds the flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Give the world's seed.
    Seed,
    /// Give the recipe that made the world.
    Recipe,
    /// Choose a preset.
    Preset,
    /// Give another save of the same world.
    Backup,
    /// Give the save that a folder was unpacked from.
    Unpainted,
    /// Ask a repair to put the seed's terrain back.
    RestoreFromSeed,
    /// Ask a repair to take the backup's side wherever the two differ.
    RestoreFromBackup,
    /// Give a picture as a land mask, and not as heights.
    Landmask,
    /// Export several terrains in place of one.
    Tiles,
    /// Name the site whose data is wanted from a browser's profile.
    Origin,
    /// Ask for a profile's deleted and replaced saves too.
    Deleted,
}
