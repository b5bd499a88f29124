//! `delpaths`, and through it `del` and `|= empty`. Every path means what it meant before anything was deleted.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::read::bounds;
use super::{Outcome, Type, Val, ValR, ValX};

/// A path without its first step.
type Rest<'p> = &'p [Val];

impl Val {
    pub fn delete_paths<'a>(mut self, paths: &[Vec<Self>]) -> ValX<'a> {
        // To delete the message in some bytes is to delete those.
        let end = |path: &[Self]| path.iter().rposition(|step| step.as_opening().is_none()).map_or(0, |last| last + 1);
        let paths: Vec<_> = paths.iter().map(|path| &path[..end(path)]).collect();
        if paths.iter().any(|path| path.is_empty()) {
            return Ok(Self::Null);
        }
        self.delete(&paths)?;
        Ok(self)
    }

    /// None of the paths is empty.
    fn delete<'a>(&mut self, paths: &[&[Self]]) -> ValX<'a, Outcome> {
        if paths.is_empty() || self.is_null() {
            // Nothing is there, but a name that the schema lacks is still an error.
            paths.iter().try_for_each(|path| self.get_path(path).map(drop))?;
            return Ok(Outcome::Skipped);
        }
        let opens = |path: &&[Self]| path[0].as_opening().is_some();
        if let Self::WellKnown(known) = self
            && let Some([first, ..]) = paths.iter().find(|path| !opens(path))
        {
            paths.iter().try_for_each(|path| known.ensure_unambiguous(path))?;
            let (same_way, others): (Vec<&[Self]>, Vec<_>) = paths.iter().partition(|path| {
                !opens(path) && known.own_field(&path[0]).is_some() == known.own_field(first).is_some()
            });
            let outcome = self.open_well_known(first, |inside| inside.delete(&same_way))?;
            return Ok(if self.delete(&others)? == Outcome::Assigned { Outcome::Assigned } else { outcome });
        }

        #[expect(clippy::mutable_key_type, reason = "the caches in a value do not affect its order")]
        let mut by_step = BTreeMap::<Self, Vec<Rest<'_>>>::new();
        for path in paths {
            match self.type_of() {
                Type::Array => self.each_element(0..self.len(), path, &mut |at, rest| {
                    by_step.entry(at.into()).or_default().push(rest);
                })?,
                _ => by_step.entry(path[0].clone()).or_default().push(&path[1..]),
            }
        }
        let (mut doomed, mut has_changed) = (Vec::new(), false);
        for (step, rests) in by_step {
            if rests.iter().any(|rest| rest.is_empty()) {
                doomed.push(step);
            } else {
                has_changed |= self.update(&[step], &mut |child| child.delete(&rests))? == Outcome::Assigned;
            }
        }
        has_changed |= !doomed.is_empty();
        self.remove(&doomed)?;
        Ok(if has_changed { Outcome::Assigned } else { Outcome::Skipped })
    }

    /// Calls `found` with each element of `self[within]` that `path` leads into, and the rest of the path.
    fn each_element<'p>(
        &self,
        within: Range<usize>,
        path: &'p [Self],
        found: &mut dyn FnMut(usize, Rest<'p>),
    ) -> ValR<()> {
        let (mut within, mut path) = (within, path);
        while let Some((step, rest)) = path.split_first() {
            match step.type_of() {
                Type::Number => {
                    step.position(within.len())
                        .and_then(|at| within.nth(at))
                        .into_iter()
                        .for_each(|at| found(at, rest));
                    return Ok(());
                }
                Type::Object => {
                    let slice = bounds(step.as_range()?, within.len())?;
                    (within, path) = (within.start + slice.start..within.start + slice.end, rest);
                }
                _ => return Err(self.not_indexable(step)),
            }
        }
        within.for_each(|at| found(at, path));
        Ok(())
    }

    /// Removes children all at once. For an array, `steps` are positions in it.
    fn remove<'a>(&mut self, steps: &[Self]) -> ValX<'a, ()> {
        match self {
            _ if steps.is_empty() => {}
            Self::Array(_) | Self::List(_) | Self::Lazy(_) => {
                let doomed: HashSet<_> = steps.iter().filter_map(|step| step.position(0)).collect();
                if let Self::List(list) = self
                    && let Some(rest) = list.without(|at| doomed.contains(&at))
                {
                    *list = Rc::new(rest);
                    return Ok(());
                }
                let items = std::mem::take(self).items_to_hold()?.enumerate();
                *self = items.filter(|(at, _)| !doomed.contains(at)).map(|(_, item)| item).collect();
            }
            Self::Object(object)
                if let Some(doomed) = steps.iter().map(|step| object.key(step)).collect::<Option<HashSet<_>>>() =>
            {
                Rc::make_mut(object).entries.retain(|key, _| !doomed.contains(key));
            }
            Self::Map(map) => {
                for step in steps {
                    let key = map.key(step)?;
                    Rc::make_mut(map).remove(key);
                }
            }
            Self::Message(_) | Self::WellKnown(_) => {
                for step in steps {
                    self.update(std::slice::from_ref(step), &mut |field| Ok(field.assign(Self::Null)))?;
                }
            }
            _ => return Err(self.not_indexable(&steps[0]).into()),
        }
        Ok(())
    }
}
