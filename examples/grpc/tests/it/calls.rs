use std::net::Ipv4Addr;

use tokio_stream::StreamExt;
use tonic::client::Grpc;
use tonic::codegen::BoxStream;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Code, Request, Response, Status, Streaming};
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, DynamicMessage, Value};
use wiretree::well_known::UInt64Value;
use wiretree_tonic::{Codec, DynamicCodec};

use crate::generated::words::v1::text::Word;
use crate::generated::words::v1::words_client::WordsClient;
use crate::generated::words::v1::words_server::{Words, WordsServer};
use crate::generated::words::v1::{Text, words_descriptor};

type Reply<T> = Result<Response<T>, Status>;

struct Service;

#[tonic::async_trait]
impl Words for Service {
    type SplitStream = BoxStream<Word>;
    type ShoutStream = BoxStream<Word>;

    async fn echo(&self, request: Request<Text>) -> Reply<Text> {
        Ok(Response::new(request.into_inner()))
    }

    async fn split(&self, request: Request<Text>) -> Reply<BoxStream<Word>> {
        let words: Vec<_> = request.get_ref().content().split(' ').map(word).map(Ok).collect();
        Ok(Response::new(Box::pin(tokio_stream::iter(words))))
    }

    async fn count(&self, request: Request<Streaming<Word>>) -> Reply<UInt64Value> {
        let words: Vec<Word> = request.into_inner().collect::<Result<_, _>>().await?;
        Ok(Response::new(UInt64Value::builder().set_value(words.len() as u64).build()))
    }

    async fn shout(&self, request: Request<Streaming<Word>>) -> Reply<BoxStream<Word>> {
        Ok(Response::new(Box::pin(request.into_inner().map(|quiet| Ok(word(&quiet?.letters().to_uppercase()))))))
    }
}

fn word(letters: &str) -> Word {
    Word::builder().set_letters(letters).build()
}

fn text(content: &str) -> Text {
    Text::builder().set_content(content).build().unwrap()
}

/// Starts a server, which ends with the test's runtime.
async fn connect() -> Channel {
    let incoming = TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let address = format!("http://{}", incoming.local_addr().unwrap());
    tokio::spawn(Server::builder().serve_with_incoming(WordsServer::new(Service), incoming));
    Endpoint::from_shared(address).unwrap().connect().await.unwrap()
}

async fn echo_with<C>(codec: C, request: C::Encode) -> Result<C::Decode, Status>
where
    C: tonic::codec::Codec<Encode: Sync, Decode: Sync>,
{
    let mut grpc = Grpc::new(connect().await);
    grpc.ready().await.unwrap();
    Ok(grpc.unary(Request::new(request), "/words.v1.Words/Echo".parse().unwrap(), codec).await?.into_inner())
}

#[tokio::test]
async fn unary() {
    let mut client = WordsClient::new(connect().await);
    let unknown_field_first = Text::parse(b"\x78\x01\x0a\x02hi").unwrap();
    for request in [text(""), text(&"long ".repeat(400_000)), unknown_field_first] {
        assert!(client.echo(request.clone()).await.unwrap().get_ref().to_vec() == request.to_vec());
    }
}

#[tokio::test]
async fn server_streaming_copies_small_messages_out_of_the_received_buffer() {
    let mut client = WordsClient::new(connect().await);
    let stream = client.split(text("one two")).await.unwrap().into_inner();
    let words: Vec<Word> = stream.collect::<Result<_, _>>().await.unwrap();
    assert_eq!(words, ["one", "two"].map(word));

    // Both came in one frame of HTTP/2, where "one" is followed by a header of five bytes, a tag, a length and "two".
    assert_ne!(words[1].letters().as_ptr().addr(), words[0].letters().as_ptr().addr() + 3 + 5 + 2);
}

#[tokio::test]
async fn client_streaming() {
    let mut client = WordsClient::new(connect().await);
    let words = [word("a"), Word::default()].into_iter().cycle().take(5000);
    assert_eq!(client.count(tokio_stream::iter(words)).await.unwrap().get_ref().value(), 5000);
}

#[tokio::test]
async fn both_ways_at_once() {
    let mut client = WordsClient::new(connect().await);
    let (sender, receiver) = tokio::sync::mpsc::unbounded_channel();
    let requests = tokio_stream::wrappers::UnboundedReceiverStream::new(receiver);
    let mut replies = client.shout(requests).await.unwrap().into_inner();
    for (quiet, loud) in [("tick", "TICK"), ("tock", "TOCK")] {
        sender.send(word(quiet)).unwrap();
        assert_eq!(replies.message().await.unwrap(), Some(word(loud)));
    }
    drop(sender);
    assert_eq!(replies.message().await.unwrap(), None);
}

#[tokio::test]
async fn a_bad_request_is_refused_with_its_cause() {
    let status = echo_with(Codec::<Text, Text>::default(), Text::default()).await.unwrap_err();
    assert_eq!(status.code(), Code::Internal);
    assert!(
        status.message().starts_with("cannot parse the message") && status.message().contains("content"),
        "{status}"
    );
}

#[tokio::test]
async fn a_schema_loaded_at_run_time_can_call() {
    let pool = DescriptorPool::parse(wiretree_tonic::file_descriptor_set([words_descriptor()])).unwrap();
    let echo = pool.service("words.v1.Words").unwrap().method_by_name("Echo").unwrap();
    let content = echo.input_type().field_by_name("content").unwrap();

    let request = DynamicMessage::parse(&echo.input_type(), text("hi").to_vec()).unwrap();
    let reply = echo_with(DynamicCodec::for_client(&echo), request).await.unwrap();
    assert_eq!(reply.field(&content), Value::String("hi"));

    let wrong = word("hi").as_dynamic().clone();
    assert!(echo_with(DynamicCodec::for_client(&echo), wrong).await.is_err());
}

/// `Echo` stands in for the client of `Split`, since a word and a text look alike on the wire.
#[tokio::test]
async fn a_dynamic_server_sends_responses_and_receives_requests() {
    let split = words_descriptor().method_by_name("Split").unwrap();
    let received = echo_with(DynamicCodec::for_server(&split), word("hi").as_dynamic().clone()).await.unwrap();
    assert_eq!(received.to_message::<Text>().unwrap(), text("hi"));
}

#[test]
fn the_descriptor_set_has_each_file_once_with_imports_first() {
    let set = wiretree_tonic::file_descriptor_set([words_descriptor(), crate::generated::hub_descriptor()]);
    let set = wiretree::descriptor::FileDescriptorSet::parse(set).unwrap();
    let names: Vec<_> = set.file().iter().map(|file| file.name()).collect();
    assert_eq!(names, ["google/protobuf/wrappers.proto", "words.proto", "awkward.proto"]);
}
