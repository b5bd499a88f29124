//! Messages to and from the frames of a call.

use std::fmt;
use std::marker::PhantomData;

use bytes::{Buf, BufMut, Bytes};
use tonic::Status;
use tonic::codec::{DecodeBuf, Decoder, EncodeBuf, Encoder};
use wiretree::reflect::{DynamicMessage, MessageDescriptor, MethodDescriptor};
use wiretree::{Message, ParseError};

/// A shorter frame is copied out of the connection's buffer, all of which its message would otherwise keep alive.
const MIN_SHARED: usize = 32 << 10;

/// Sends `Out` and receives `In`. Generated clients and servers use it; name it yourself only to make a call by hand.
///
/// ```
/// use tonic::{Request, client::Grpc, transport::Channel};
/// use wiretree::well_known::{Empty, Timestamp};
/// use wiretree_tonic::Codec;
///
/// async fn now(channel: Channel) -> Result<Timestamp, Box<dyn std::error::Error>> {
///     let mut grpc = Grpc::new(channel);
///     grpc.ready().await?;
///     let reply = grpc.unary(Request::new(Empty::default()), "/clock.Clock/Now".parse()?, Codec::default()).await?;
///     Ok(reply.into_inner())
/// }
/// ```
pub struct Codec<Out, In>(PhantomData<fn(Out) -> In>);

impl<Out, In> Default for Codec<Out, In> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Out, In> fmt::Debug for Codec<Out, In> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Codec")
    }
}

impl<Out: Message, In: Message> tonic::codec::Codec for Codec<Out, In> {
    type Encode = Out;
    type Decode = In;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self::default()
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Out: Message, In> Encoder for Codec<Out, In> {
    type Item = Out;
    type Error = Status;

    fn encode(&mut self, message: Out, frame: &mut EncodeBuf<'_>) -> Result<(), Status> {
        Ok(message.write_to(frame.writer())?)
    }
}

impl<Out, In: Message> Decoder for Codec<Out, In> {
    type Item = In;
    type Error = Status;

    fn decode(&mut self, frame: &mut DecodeBuf<'_>) -> Result<Option<In>, Status> {
        parse(frame, In::parse)
    }
}

/// The codec of one method of a schema that was loaded at run time.
#[derive(Clone, Debug)]
pub struct DynamicCodec {
    sent: MessageDescriptor,
    received: MessageDescriptor,
}

impl DynamicCodec {
    /// Sends the method's requests and receives its responses.
    pub fn for_client(method: &MethodDescriptor) -> Self {
        Self { sent: method.input_type(), received: method.output_type() }
    }

    /// Receives the method's requests and sends its responses.
    pub fn for_server(method: &MethodDescriptor) -> Self {
        Self { sent: method.output_type(), received: method.input_type() }
    }
}

impl tonic::codec::Codec for DynamicCodec {
    type Encode = DynamicMessage;
    type Decode = DynamicMessage;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        self.clone()
    }

    fn decoder(&mut self) -> Self {
        self.clone()
    }
}

impl Encoder for DynamicCodec {
    type Item = DynamicMessage;
    type Error = Status;

    fn encode(&mut self, message: DynamicMessage, frame: &mut EncodeBuf<'_>) -> Result<(), Status> {
        let (given, wanted) = (message.descriptor(), self.sent.full_name());
        if given.full_name() != wanted {
            return Err(Status::internal(format!("the method takes {wanted}, not {}", given.full_name())));
        }
        Ok(message.write_to(frame.writer())?)
    }
}

impl Decoder for DynamicCodec {
    type Item = DynamicMessage;
    type Error = Status;

    fn decode(&mut self, frame: &mut DecodeBuf<'_>) -> Result<Option<DynamicMessage>, Status> {
        parse(frame, |bytes| DynamicMessage::parse(&self.received, bytes))
    }
}

fn parse<M>(
    frame: &mut DecodeBuf<'_>,
    parse: impl FnOnce(Bytes) -> Result<M, ParseError>,
) -> Result<Option<M>, Status> {
    let bytes = if frame.remaining() < MIN_SHARED {
        let mut bytes = Vec::with_capacity(frame.remaining());
        bytes.put(frame);
        bytes.into()
    } else {
        // Despite its name, this splits the frame off tonic's buffer and copies nothing.
        frame.copy_to_bytes(frame.remaining())
    };
    // gRPC prescribes INTERNAL for a message that does not parse, on either side.
    parse(bytes).map(Some).map_err(|error| Status::internal(format!("cannot parse the message: {error}")))
}
