use std::collections::HashSet;

use super::ResourceError;
use super::reservation::check_reservations;
use super::scalar::Fixed;
use crate::resource::disk_info::source;
use crate::{Resource, value};

impl Resource {
    /// Checks the resource by Mesos's rules, in any reservation format.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree_mesos::{Resource, value};
    ///
    /// let mut cpus = Resource::builder();
    /// cpus.set_name("cpus").set_type(value::Type::Scalar).scalar_mut().set_value(-1.0);
    /// assert_eq!(cpus.validate().unwrap_err().to_string(), r#""cpus:-1": the amount is negative"#);
    /// ```
    ///
    /// # Errors
    ///
    /// With the first rule that it breaks.
    pub fn validate(&self) -> Result<(), ResourceError> {
        check(self).map_err(|reason| ResourceError::new(self.to_string(), reason))
    }

    /// Whether this is disk space that outlives its tasks.
    pub fn is_persistent_volume(&self) -> bool {
        self.disk().has_persistence()
    }
}

pub(super) fn check(resource: &Resource) -> Result<(), String> {
    if resource.name().is_empty() {
        return Err("the name is empty".into());
    }
    check_amount(resource)?;
    check_disk(resource)?;
    check_reservations(resource)
}

fn check_amount(resource: &Resource) -> Result<(), String> {
    match (resource.type_opt(), resource.scalar_opt(), resource.ranges_opt(), resource.set_opt()) {
        (Some(value::Type::Scalar), Some(scalar), None, None) => check_scalar(scalar.value()),
        (Some(value::Type::Ranges), None, Some(ranges), None) => check_ranges(ranges),
        (Some(value::Type::Set), None, None, Some(set)) => check_set(set),
        (Some(value::Type::Text) | None, ..) => Err("the type must be SCALAR, RANGES or SET".into()),
        (Some(kind), ..) => Err(format!("the type {kind} needs {}, and no other value", kind.name().to_lowercase())),
    }
}

pub(super) fn check_scalar(value: f64) -> Result<(), String> {
    let fault = if !value.is_finite() {
        "is not a finite number"
    } else if value < 0.0 {
        "is negative"
    } else if value > 0.0 && Fixed::new(value) == Fixed::ZERO {
        "rounds to 0; Mesos keeps three decimals"
    } else if Fixed::new(value) > Fixed::LARGEST_INPUT {
        "is too large; Mesos counts up to 9.2e15"
    } else {
        return Ok(());
    };
    Err(format!("the amount {fault}"))
}

pub(super) fn check_range(begin: u64, end: u64) -> Result<(), String> {
    if begin > end { Err(format!("the range {begin}-{end} ends before it begins")) } else { Ok(()) }
}

fn check_ranges(ranges: &value::Ranges) -> Result<(), String> {
    let mut bounds: Vec<_> = ranges.range().iter().map(|range| (range.begin(), range.end())).collect();
    bounds.iter().try_for_each(|&(begin, end)| check_range(begin, end))?;
    bounds.sort_unstable();
    match bounds.windows(2).find(|pair| pair[1].0 <= pair[0].1) {
        Some([(a, b), (c, d)]) => Err(format!("the ranges {a}-{b} and {c}-{d} overlap")),
        _ => Ok(()),
    }
}

fn check_set(set: &value::Set) -> Result<(), String> {
    let mut seen = HashSet::new();
    match set.item_bytes().iter().find(|&item| !seen.insert(item)) {
        Some(item) => Err(format!("the set has {:?} twice", String::from_utf8_lossy(item))),
        None => Ok(()),
    }
}

fn check_disk(resource: &Resource) -> Result<(), String> {
    if resource.has_disk() && resource.name() != "disk" {
        return Err("only the resource named disk can have disk info".into());
    }
    if resource.has_shared() && !resource.is_persistent_volume() {
        return Err("only a persistent volume can be shared".into());
    }
    let Some(source) = resource.disk().source_opt() else { return Ok(()) };
    match source.r#type() {
        source::Type::Unknown => Err("the disk's source needs the type PATH, MOUNT, BLOCK or RAW".into()),
        kind @ (source::Type::Block | source::Type::Raw) if source.has_path() || source.has_mount() => {
            Err(format!("a {kind} disk can have neither path nor mount"))
        }
        _ => Ok(()),
    }
}
