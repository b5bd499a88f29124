//! Roles, and the formats in which a resource says who has reserved it.

// `Resource.role` is deprecated, and is what the older format consists of.
#![allow(deprecated)]

use wiretree::prelude::*;

use super::ResourceError;
use crate::resource::ReservationInfo;
use crate::resource::reservation_info::Type;
use crate::{Label, Labels, Resource};

/// The role of what nobody has reserved.
pub(super) const UNRESERVED: &str = "*";

/// The ways in which a [`Resource`] can state its reservations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReservationFormat {
    /// `role` and `reservation`, which cannot express a refined reservation.
    PreRefinement,
    /// The stack `reservations`.
    PostRefinement,
    /// Both at once, as HTTP endpoints reply. A refined reservation has only the stack.
    Endpoint,
}

/// Checks a role's name, such as `eng/web`. A bare `*` is valid, though it cannot reserve.
///
/// ```
/// assert!(wiretree_mesos::validate_role("eng/web").is_ok());
/// assert!(wiretree_mesos::validate_role("eng//web").is_err());
/// ```
///
/// # Errors
///
/// If Mesos would refuse the name. The error says why.
pub fn validate_role(role: &str) -> Result<(), ResourceError> {
    check_role(role).map_err(|reason| ResourceError::new(role, reason))
}

impl Resource {
    /// The role that the resource is reserved for, in whichever format it says so.
    pub fn reserved_role(&self) -> Option<&str> {
        let role = self.reservations().last().map_or(self.role(), |reservation| reservation.role());
        (role != UNRESERVED).then_some(role)
    }

    /// Whether its last reservation was made at run time.
    pub fn is_dynamically_reserved(&self) -> bool {
        self.reservations().last().map_or(self.has_reservation(), |last| last.r#type() == Type::Dynamic)
    }

    /// The same resource with its reservations in another format.
    ///
    /// ```
    /// use wiretree_mesos::{ReservationFormat, Resources};
    ///
    /// let mem = &Resources::parse("mem(web):64")?.to_messages()[0];
    /// let old = mem.to_format(ReservationFormat::PreRefinement)?;
    /// assert!(old.reservations().is_empty());
    /// assert_eq!(old.reserved_role(), Some("web"));
    /// # Ok::<(), wiretree_mesos::ResourceError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the resource is invalid, or has a refined reservation and the pre-refinement format is asked for.
    pub fn to_format(&self, format: ReservationFormat) -> Result<Self, ResourceError> {
        self.validate()?;
        let upgraded = self.upgraded();
        let mut converted = upgraded.to_builder();
        match (format, upgraded.reservations()) {
            (ReservationFormat::PostRefinement, _) | (ReservationFormat::Endpoint, [_, _, ..]) => return Ok(upgraded),
            (ReservationFormat::PreRefinement, [_, _, ..]) => {
                let reason = "the pre-refinement format cannot express a refined reservation";
                return Err(ResourceError::new(self.to_string(), reason));
            }
            (_, []) => converted.set_role(UNRESERVED),
            (_, [only]) if only.r#type() == Type::Dynamic => {
                converted.set_role(only.role()).set_reservation(only.to_builder().clear_type().clear_role())
            }
            (_, [only]) => converted.set_role(only.role()),
        };
        if format == ReservationFormat::PreRefinement {
            converted.clear_reservations();
        }
        Ok(converted.build_partial())
    }

    /// The resource in the post-refinement format.
    pub(super) fn upgraded(&self) -> Self {
        if !self.has_role() && !self.has_reservation() {
            return self.clone();
        }
        let mut upgraded = self.to_builder();
        if self.reservations().is_empty() && self.role() != UNRESERVED {
            let kind = if self.has_reservation() { Type::Dynamic } else { Type::Static };
            upgraded.add_reservations(self.reservation().to_builder().set_type(kind).set_role(self.role()));
        }
        upgraded.clear_role().clear_reservation().build_partial()
    }

    /// The resource, reserved for `role` if it names none itself.
    pub(super) fn or_role(&self, role: &str) -> Self {
        if self.has_role() || !self.reservations().is_empty() {
            return self.clone();
        }
        self.to_builder().set_role(role).build_partial()
    }
}

impl Labels {
    /// Labels are equal in any order.
    pub(super) fn sorted(&self) -> Vec<Label> {
        let mut labels = self.labels().to_vec();
        labels.sort_by_cached_key(Label::to_canonical_vec);
        labels
    }
}

pub(super) fn check_reservations(resource: &Resource) -> Result<(), String> {
    match resource.reservations() {
        [] => check_pre_refinement(resource),
        [only] => check_reservation(only).and_then(|()| check_formats_agree(resource, only)),
        _ if resource.has_role() || resource.has_reservation() => {
            Err("a refined reservation leaves no room for the fields role and reservation".into())
        }
        stack => {
            stack.iter().try_for_each(check_reservation)?;
            stack.windows(2).try_for_each(|pair| check_refinement(&pair[0], &pair[1]))
        }
    }
}

fn check_role(role: &str) -> Result<(), String> {
    if role == UNRESERVED {
        return Ok(());
    }
    for part in role.split('/') {
        let fault = match part {
            "" => "is empty or has an empty part",
            "." | ".." | "*" => "has '.', '..' or '*' as a part",
            _ if part.starts_with('-') => "has a part that starts with '-'",
            _ if part.contains(['\t', '\n', '\x0b', '\x0c', '\r', ' ', '\x7f']) => "contains white space or DEL",
            _ => continue,
        };
        return Err(format!("the role {role:?} {fault}"));
    }
    Ok(())
}

fn check_pre_refinement(resource: &Resource) -> Result<(), String> {
    check_role(resource.role())?;
    match resource.reservation_opt() {
        Some(reservation) if reservation.has_type() || reservation.has_role() => {
            Err("type and role belong in reservations, not in reservation".into())
        }
        Some(_) if resource.role() == UNRESERVED => Err("the role \"*\" cannot reserve".into()),
        _ => Ok(()),
    }
}

fn check_reservation(reservation: &ReservationInfo) -> Result<(), String> {
    if reservation.r#type() == Type::Unknown {
        Err("a reservation needs the type STATIC or DYNAMIC".into())
    } else if !reservation.has_role() {
        Err("a reservation needs a role".into())
    } else if reservation.role() == UNRESERVED {
        Err("the role \"*\" cannot reserve".into())
    } else {
        check_role(reservation.role())
    }
}

fn check_refinement(parent: &ReservationInfo, child: &ReservationInfo) -> Result<(), String> {
    if child.r#type() != Type::Dynamic {
        Err("only the first reservation can be STATIC".into())
    } else if !child.role().strip_prefix(parent.role()).is_some_and(|rest| rest.starts_with('/')) {
        Err(format!("the role {:?} is not below {:?}, so cannot refine it", child.role(), parent.role()))
    } else {
        Ok(())
    }
}

fn check_formats_agree(resource: &Resource, only: &ReservationInfo) -> Result<(), String> {
    if resource.has_role() && resource.role() != only.role() {
        return Err(format!("role is {:?}, but reservations has {:?}", resource.role(), only.role()));
    }
    let old = resource.reservation();
    let agree = match (only.r#type(), resource.has_role(), resource.has_reservation()) {
        (Type::Dynamic, true, true) => {
            old.principal() == only.principal() && old.labels().sorted() == only.labels().sorted()
        }
        (Type::Dynamic, true, false) | (_, _, true) => false,
        _ => true,
    };
    if agree { Ok(()) } else { Err("the fields role and reservation disagree with reservations".into()) }
}
