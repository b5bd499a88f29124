//! Answers the requests of Google's conformance runner, with `generated` types or with `dynamic` messages.

use std::io::{self, Read, Write};
use std::{panic, thread};

use anyhow::{Context, Result, bail, ensure};
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, DynamicMessage};
use wiretree::{json, text};

mod schemas {
    wiretree::include_protos!();
}

use schemas::conformance::conformance_request::Payload;
use schemas::conformance::{ConformanceRequest, ConformanceResponse, FailureSet, TestCategory, WireFormat};
use schemas::protobuf_test_messages::{edition_unstable, editions, proto2, proto3};

fn main() -> Result<()> {
    let pool = match std::env::args().nth(1).as_deref() {
        Some("generated") => None,
        // The same schemas, loaded afresh, so that nothing is shared with the generated types.
        Some("dynamic") => Some(DescriptorPool::parse(FailureSet::descriptor().pool().to_descriptor_set().to_vec())?),
        _ => bail!("usage: conformance generated|dynamic"),
    };
    // The main thread inherits the runner's huge stack, on which the cases for deep nesting could not fail.
    thread::spawn(move || serve(pool.as_ref())).join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn serve(pool: Option<&DescriptorPool>) -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    while let Some(request) = read_request(&mut input)? {
        let response = respond(&request, pool)
            .unwrap_or_else(|error| ConformanceResponse::builder().set_runtime_error(error.to_string()).build());
        output.write_all(&u32::try_from(response.serialized_size())?.to_le_bytes())?;
        response.write_to(&mut output)?;
        output.flush()?;
    }
    Ok(())
}

fn read_request(input: &mut impl Read) -> Result<Option<ConformanceRequest>> {
    let mut length = [0; 4];
    match input.read_exact(&mut length) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        read => read?,
    }
    Ok(Some(ConformanceRequest::parse_from(input.take(u32::from_le_bytes(length).into()))?))
}

fn respond(request: &ConformanceRequest, pool: Option<&DescriptorPool>) -> Result<ConformanceResponse> {
    let mut response = ConformanceResponse::builder();
    if request.message_type() == FailureSet::descriptor().full_name() {
        return Ok(response.set_protobuf_payload(FailureSet::default().to_vec()).build());
    }
    let payload = request.payload().context("a request without a payload")?;
    ensure!(!matches!(payload, Payload::JspbPayload(_)), "JSPB is internal to Google");
    let json = json::Options::new()
        .ignore_unknown_fields(request.test_category() == TestCategory::JsonIgnoreUnknownParsingTest);
    let text = text::Options::new().merge_messages(true).print_unknown_fields(request.print_unknown_fields());

    let parsed = match pool {
        Some(pool) => {
            let ty = pool.message(request.message_type()).context("an unknown type")?;
            match payload {
                Payload::JsonPayload(input) => json::parse_dynamic_with(&ty, input, &json).map_err(Into::into),
                Payload::TextPayload(input) => text::parse_dynamic_with(&ty, input, &text).map_err(Into::into),
                _ => DynamicMessage::parse_slice(&ty, request.protobuf_payload()).map_err(Into::into),
            }
        }
        None => generated_parser(request.message_type()).context("an unknown type")?(request, &json, &text),
    };
    let message = match parsed {
        Ok(message) => message,
        Err(error) => return Ok(response.set_parse_error(error.to_string()).build()),
    };
    // The runner compares with canonical bytes, so it would never see what the ordinary writer makes.
    ensure!(DynamicMessage::parse(&message.descriptor(), message.to_vec())? == message, "to_vec changed the message");

    let printed = match request.requested_output_format() {
        WireFormat::Protobuf => Ok(response.set_protobuf_payload(message.to_canonical_vec()).build()),
        WireFormat::Json => json::to_string(&message).map(|json| response.set_json_payload(json).build()),
        WireFormat::TextFormat => {
            text::to_string_with(&message, &text).map(|text| response.set_text_payload(text).build())
        }
        other => bail!("a request for {other}"),
    };
    Ok(printed.unwrap_or_else(|error| response.set_serialize_error(error.to_string()).build()))
}

type Parser = fn(&ConformanceRequest, &json::Options, &text::Options) -> Result<DynamicMessage>;

fn generated_parser(full_name: &str) -> Option<Parser> {
    fn of<M: Message + Reflect>(full_name: &str) -> Option<Parser> {
        (M::descriptor().full_name() == full_name).then_some(|request, json, text| {
            let message: M = match request.payload() {
                Some(Payload::JsonPayload(input)) => json::parse_with(input, json)?,
                Some(Payload::TextPayload(input)) => text::parse_with(input, text)?,
                _ => M::parse_slice(request.protobuf_payload())?,
            };
            Ok(message.as_dynamic().clone())
        })
    }
    let types = [
        of::<proto2::TestAllTypesProto2>,
        of::<proto3::TestAllTypesProto3>,
        of::<editions::proto2::TestAllTypesProto2>,
        of::<editions::proto3::TestAllTypesProto3>,
        of::<editions::TestAllTypesEdition2023>,
        of::<edition_unstable::TestAllTypesEditionUnstable>,
    ];
    types.iter().find_map(|parser| parser(full_name))
}
