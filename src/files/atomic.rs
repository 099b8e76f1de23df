//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use crate::diagnostic::{Result, fail, mistake};

/// What to do when the file is already there with other content.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Replace,
    Refuse,
}

impl From<bool> for Existing {
    fn from(may_replace: bool) -> Self {
        if may_replace { Existing::Replace } else { Existing::Refuse }
    }
}

/// Writes beside `path` and then renames, so that a failure leaves any earlier file as it was.
pub fn write(
    path: &Path,
    existing: Existing,
    content: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let failed = |error: io::Error| {
        let advice = match error.kind() {
            io::ErrorKind::NotFound => "Make its folder first.",
            _ => {
                "Check that the folder may be written to, that the disk has room, and that no other program has the file open."
            }
        };
        let cause = if error.kind() == io::ErrorKind::Other { error.to_string() } else { error.kind().to_string() };
        mistake!("unwritable_file", "{} cannot be written: {cause}", path.display(); "{advice}")
    };
    // A link is followed, so that it is the file that changes and not the link.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let earlier = target.metadata().ok().map(|earlier| earlier.permissions());
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let draft = builder
        .tempfile_in(target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
        .map_err(failed)?;
    let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
    content(&mut out).and_then(|()| out.flush()).map_err(failed)?;
    drop(out);
    if let Some(permissions) = earlier {
        if is_same(draft.as_file(), &target).map_err(failed)? {
            return Ok(());
        }
        if existing == Existing::Refuse {
            fail!("file_exists", "{} is already there, with other content", path.display(); "Choose another name, or add replace=true to overwrite it.");
        }
        if permissions.readonly() {
            return Err(failed(io::ErrorKind::PermissionDenied.into()));
        }
        draft.as_file().set_permissions(permissions).and_then(|()| draft.as_file().sync_all()).map_err(failed)?;
    }
    draft.persist(&target).map(drop).map_err(|error| failed(error.error))
}

fn is_same(mut draft: &File, path: &Path) -> io::Result<bool> {
    let mut earlier = File::open(path)?;
    let mut left = draft.metadata()?.len();
    let mut same = left == earlier.metadata()?.len();
    draft.rewind()?;
    let (mut ours, mut theirs) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    while same && left > 0 {
        let length = left.min(ours.len() as u64) as usize;
        draft.read_exact(&mut ours[..length])?;
        earlier.read_exact(&mut theirs[..length])?;
        (same, left) = (ours[..length] == theirs[..length], left - length as u64);
    }
    Ok(same)
}
