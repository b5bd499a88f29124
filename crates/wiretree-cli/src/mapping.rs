//! Mapped files, and the `unsafe` that they need.
//!
//! A mapping is sound while nobody writes to its file, and no system lets a reader insist on that. So the parts that are
//! validated once and trusted afterwards, such as strings, are copied, and only opaque values stay mapped. The file is
//! watched as well: once it has changed, nothing more is written and the command fails.

#![allow(unsafe_code)]

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytes::Bytes;
use memmap2::Mmap;

use crate::watch::WatchedFile;

struct Mapping {
    pages: Mmap,
    /// Stays watched for as long as a message refers to the pages.
    file: Arc<WatchedFile>,
}

struct Owner(Arc<Mapping>);

impl AsRef<[u8]> for Owner {
    fn as_ref(&self) -> &[u8] {
        &self.0.pages
    }
}

/// Nothing reads mapped bytes while it holds this lock, so the handler of a fault in them can take it.
fn mappings() -> MutexGuard<'static, Vec<Weak<Mapping>>> {
    static MAPPINGS: Mutex<Vec<Weak<Mapping>>> = Mutex::new(Vec::new());
    MAPPINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `find_opaque` says where the content has values that nothing depends on, in order.
pub fn map(file: Arc<WatchedFile>, find_opaque: impl FnOnce(&[u8]) -> Vec<Range<usize>>) -> io::Result<Bytes> {
    #[cfg(unix)]
    lost_pages::catch();
    // SAFETY: as far as it can be had; see the module's comment.
    let pages = unsafe { Mmap::map(file.as_file()) }?;
    #[cfg(target_os = "linux")]
    divide(&pages);
    let mapping = Arc::new(Mapping { pages, file });
    mappings().push(Arc::downgrade(&mapping));
    let opaque = find_opaque(&mapping.pages);
    #[cfg(unix)]
    mapping.copy_all_but(&opaque)?;
    mapping.file.verify()?;
    Ok(Bytes::from_owner(Owner(mapping)))
}

#[cfg(unix)]
impl Mapping {
    /// Puts copies in place of the pages around `opaque`, unless that would take too much memory or too many regions.
    fn copy_all_but(&self, opaque: &[Range<usize>]) -> io::Result<()> {
        use std::os::unix::fs::FileExt;
        const MOST_BYTES: usize = 256 << 20;
        const MOST_GAPS: usize = 4096;

        // SAFETY: asking for a setting has no conditions.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let len = self.pages.len();
        let starts = std::iter::once(0).chain(opaque.iter().map(|value| value.end));
        let ends = opaque.iter().map(|value| value.start).chain([len]);
        let gaps = starts.zip(ends).filter(|(start, end)| start < end);
        let gaps = Vec::from_iter(gaps.map(|(start, end)| start / page * page..end.next_multiple_of(page).min(len)));
        if gaps.len() > MOST_GAPS || gaps.iter().map(Range::len).sum::<usize>() > MOST_BYTES {
            return Ok(());
        }
        for gap in gaps {
            let start = self.pages[gap.clone()].as_ptr().cast_mut().cast();
            // Shared memory, unlike private, keeps its content through `release_pages`.
            let (access, flags) =
                (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_FIXED | libc::MAP_SHARED | libc::MAP_ANON);
            // SAFETY: the gap is whole pages of our mapping, to which nothing refers yet, and they become writable.
            let copy = unsafe {
                match libc::mmap(start, gap.len(), access, flags, -1, 0) {
                    libc::MAP_FAILED => return Err(io::Error::last_os_error()),
                    copy => std::slice::from_raw_parts_mut(copy.cast(), gap.len()),
                }
            };
            self.file.as_file().read_exact_at(copy, gap.start as u64)?;
        }
        Ok(())
    }
}

/// Reading a page that its file no longer has raises SIGBUS. The handler puts zeros in place of the mapping and marks the
/// file, so that the command fails in the ordinary way, cleaning up behind it, before it writes anything more.
#[cfg(unix)]
mod lost_pages {
    use std::ffi::{c_int, c_void};
    use std::sync::{Once, Weak};

    pub fn catch() {
        static INSTALLED: Once = Once::new();
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for.
        INSTALLED.call_once(|| unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = handle as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut());
        });
    }

    extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _context: *mut c_void) {
        // SAFETY: the system passes a valid `siginfo_t`.
        let address = unsafe { (*info).si_addr() }.cast_const().cast();
        let is_mended = super::mappings().iter().filter_map(Weak::upgrade).any(|mapping| {
            let (pages, flags) = (&mapping.pages, libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON);
            pages.as_ptr_range().contains(&address) && {
                mapping.file.lose_pages();
                let start = pages.as_ptr().cast_mut().cast();
                // SAFETY: the range is exactly a live mapping of ours, which stays readable and is unmapped as before.
                unsafe { libc::mmap(start, pages.len(), libc::PROT_READ, flags, -1, 0) == start }
            }
        });
        if !is_mended {
            // SAFETY: both calls are allowed in a handler. They end the program as if there had been none.
            unsafe {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }
}

/// Linux may cache a file in pieces of up to 2 MiB, and makes a whole piece resident when one byte of it is read, so
/// that reading the headers between weights would bring in most of the weights. It does not do so across the border
/// of a region, and any harmless flag on every other stripe makes each stripe a region.
#[cfg(target_os = "linux")]
fn divide(mapping: &Mmap) {
    const STRIPE: usize = 256 << 10;
    // A process may have some 65,000 regions, and each takes time to make.
    const MOST_PAIRS: usize = 2048;
    for pair in 0..MOST_PAIRS.min(mapping.len() / (2 * STRIPE)) {
        _ = mapping.advise_range(memmap2::Advice::DontDump, pair * 2 * STRIPE, STRIPE);
    }
}

/// Lets go of the pages that have been read, so that copying a huge file does not make all of it resident.
pub fn release_pages() {
    let mut mappings = mappings();
    mappings.retain(|mapping| mapping.strong_count() > 0);
    #[cfg(unix)]
    for mapping in mappings.iter().filter_map(Weak::upgrade) {
        // SAFETY: all of the mapping is shared, so a page that is read again comes back as it was.
        _ = unsafe { mapping.pages.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }
}
