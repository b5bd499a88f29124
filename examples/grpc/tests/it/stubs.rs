//! The choices that change a server's trait.

use std::sync::Arc;

use tonic::{Code, Request, Response, Status};

use self::server_only::words::v1::box_stream_server::BoxStream_;
use crate::generated::words::v1::Text;

mod server_only {
    wiretree::include_protos!("stubs");
}

struct OnlyEcho;

#[tonic::async_trait]
impl BoxStream_ for OnlyEcho {
    async fn echo(self: Arc<Self>, request: Request<Text>) -> Result<Response<Text>, Status> {
        Ok(Response::new(request.into_inner()))
    }
}

#[tokio::test]
async fn a_method_that_is_left_out_is_unimplemented() {
    let request = || Request::new(Text::default());
    assert!(Arc::new(OnlyEcho).echo(request()).await.is_ok());
    assert_eq!(Arc::new(OnlyEcho).split(request()).await.err().map(|status| status.code()), Some(Code::Unimplemented));
}
