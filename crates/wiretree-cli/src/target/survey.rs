//! A walk through a message before it is written, for what its format cannot hold and what could not be read back.

use anyhow::{Result, ensure};
use wiretree::reflect::{DescriptorPool, DynamicMessage};
use wiretree::well_known::Any;
use wiretree::{ParseOptions, wire};

use crate::format::Format;
use crate::unknown::messages_in;

pub struct Surveyor {
    pub format: Format,
    pub pool: DescriptorPool,
    pub max_depth: usize,
}

impl Surveyor {
    /// Fails if the message nests too deeply. Otherwise describes an unknown field that the format would leave out, if
    /// there is one.
    pub fn survey(&self, message: &DynamicMessage) -> Result<Option<String>> {
        let mut unprintable = None;
        let mut payloads = Vec::new();
        self.walk(message, 0, &mut unprintable, &mut payloads)?;
        while let Some((payload, depth)) = payloads.pop() {
            self.walk(&payload, depth, &mut unprintable, &mut payloads)?;
        }
        Ok(unprintable)
    }

    /// Adds the message in each `Any` to `payloads`, with its depth.
    fn walk(
        &self,
        root: &DynamicMessage,
        depth: usize,
        unprintable: &mut Option<String>,
        payloads: &mut Vec<(DynamicMessage, usize)>,
    ) -> Result<()> {
        let mut pending = vec![(root, depth)];
        while let Some((message, depth)) = pending.pop() {
            self.ensure_readable(depth)?;
            let unknown = message.unknown_fields();
            if !self.format.names_fields() {
                self.ensure_readable(depth + depth_of_groups(unknown.as_bytes()))?;
            } else if unprintable.is_none() {
                let describe = |(number, _)| format!("number {number} of {}", message.descriptor().full_name());
                *unprintable = unknown.iter().next().map(describe);
                payloads.extend(self.unpack(message, depth + 1).map(|payload| (payload, depth + 1)));
            }
            for (field, value) in message.fields() {
                // The entry of a map is a level of its own.
                let depth = depth + usize::from(field.is_map());
                self.ensure_readable(depth)?;
                pending.extend(messages_in(value).map(|child| (child, depth + 1)));
            }
        }
        Ok(())
    }

    fn ensure_readable(&self, depth: usize) -> Result<()> {
        ensure!(
            depth <= self.max_depth,
            "the result could not be read back: messages nest deeper than the limit of {}; raise the limit with \
             --max-depth",
            self.max_depth
        );
        Ok(())
    }

    /// What the printers unpack. Where they cannot, text keeps the bytes and JSON fails, so nothing is lost.
    fn unpack(&self, message: &DynamicMessage, depth: usize) -> Option<DynamicMessage> {
        if message.descriptor().full_name() != "google.protobuf.Any" {
            return None;
        }
        let any: Any = message.to_message().ok()?;
        let (_, name) = any.type_url().rsplit_once('/')?;
        let ty = self.pool.message(name).or_else(|| DescriptorPool::well_known().message(name))?;
        let levels_left = self.max_depth.checked_sub(depth)?;
        let options = ParseOptions::new().allow_partial(true).max_size(usize::MAX).max_depth(levels_left);
        DynamicMessage::parse_slice_with(&ty, any.value(), &options).ok()
    }
}

/// How deeply groups nest in unknown fields. A parser counts these too.
fn depth_of_groups(fields: &[u8]) -> usize {
    let depth_of = |field: wire::Field<'_>| match field.value {
        wire::Value::Group(body) => 1 + depth_of_groups(body),
        _ => 0,
    };
    wire::Reader::new(fields).map_while(Result::ok).map(depth_of).max().unwrap_or(0)
}
