//! A request that does not fit the shop's types, as an answer of each protocol.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tonic::{Code, Status};
use wiretree::well_known::Any;
use wiretree::{ProtoError, prelude::*};

use crate::shop::v1::{BadField, Problem};

pub struct Refusal(Problem);

impl From<ProtoError> for Refusal {
    fn from(error: ProtoError) -> Self {
        let field = BadField::builder().set_path(error.path()).set_reason(error.reason()).build();
        let mut problem = Problem::builder();
        problem.set_code(Code::InvalidArgument.into()).set_message(error.to_string()).add_details(Any::pack(&field));
        Self(problem.build())
    }
}

impl From<Refusal> for Status {
    fn from(Refusal(problem): Refusal) -> Self {
        Self::with_details(problem.code().into(), problem.message(), problem.to_bytes())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, Json(self.0)).into_response()
    }
}
