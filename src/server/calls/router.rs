//! Admits each call, and passes it to the oracle, the health service or reflection.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::{HeaderValue, Method, Request, Response, StatusCode, header};
use http_body::Frame;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;
use tokio_util::sync::WaitForCancellationFutureOwned;
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tonic_health::server::{HealthReporter, HealthService};
use tower::ServiceExt;

use super::call::{self, Call};
use super::{outbox, service};
use crate::server::Shared;
use crate::server::connections::{Busy, Peer};
use crate::server::stop::Stop;
use crate::server::work::compression::{ENCODING_HEADER, Encoding};

const HEALTH: &str = "/grpc.health.v1.Health/";
const REFLECTION: &str = "/grpc.reflection.";
/// These are apart from `--max-streams`, since grpcurl holds one beside each call.
const REFLECTION_STREAMS: usize = 64;
/// Requests for health and reflection hold little more than a name.
const SIDE_REQUEST_BYTES: usize = 4096;

pub struct Router {
    shared: Arc<Shared>,
    side_services: Routes,
    reflection_streams: Arc<Semaphore>,
}

impl Router {
    pub fn new(shared: Arc<Shared>, health: HealthReporter) -> Self {
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(crate::wire::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let sound = "the descriptors are compiled in";
        let v1 = reflection().build_v1().expect(sound);
        let v1alpha = reflection().build_v1alpha().expect(sound);
        let health = HealthService::from_health_reporter(health);
        let health = tonic_health::pb::health_server::HealthServer::new(health);

        // A client that compresses its calls compresses these too.
        macro_rules! bounded {
            ($service:expr) => {
                $service
                    .max_decoding_message_size(SIDE_REQUEST_BYTES)
                    .accept_compressed(tonic::codec::CompressionEncoding::Gzip)
                    .accept_compressed(tonic::codec::CompressionEncoding::Zstd)
            };
        }
        Self {
            shared,
            side_services: Routes::new(bounded!(health))
                .add_service(bounded!(v1))
                .add_service(bounded!(v1alpha))
                .prepare(),
            reflection_streams: Arc::new(Semaphore::new(REFLECTION_STREAMS)),
        }
    }

    pub fn route(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Body>,
    ) -> impl Future<Output = Result<Response<Body>, Infallible>> {
        let deadline = call::deadline(request.headers());
        async move {
            if let Some(response) = not_grpc(&request) {
                self.shared.metrics.count_refusals("unsupported", 1);
                return Ok(response);
            }
            let uri = request.uri().clone();
            let response = self.admit(&peer, uri.path(), deadline, request).await;
            Ok(response
                .unwrap_or_else(|stop| self.shared.report(&peer, uri.path(), &stop).into_http()))
        }
    }

    async fn admit(
        &self,
        peer: &Arc<Peer>,
        path: &str,
        deadline: Option<Instant>,
        request: Request<Body>,
    ) -> Result<Response<Body>, Stop> {
        // Probes carry no token, and a full server is still a healthy one. Some load balancers
        // probe with a method that does not exist.
        let method = service::find(path);
        if path.starts_with(HEALTH) {
            return self.side_call(peer.busy(), None, request).await;
        } else if method.is_none() && !path.starts_with(REFLECTION) {
            return Err(Stop::NoSuchMethod);
        }
        peer.admit(&self.shared)?;
        self.shared.tokens.load().authorize(request.headers())?;
        let Some((path, method)) = method else {
            let place = self.reflection_streams.clone().try_acquire_owned();
            let place = place.map_err(|_| Stop::ReflectionStreams(REFLECTION_STREAMS))?;
            return self.side_call(peer.busy(), Some(place), request).await;
        };
        let call = Call::new(self.shared.clone(), peer.busy(), path, deadline);
        Ok(service::handle(call, method, request).await)
    }

    async fn side_call(
        &self,
        busy: Busy,
        place: Option<OwnedSemaphorePermit>,
        mut request: Request<Body>,
    ) -> Result<Response<Body>, Stop> {
        // tonic would refuse an unknown encoding even if no message is compressed.
        if Encoding::of_requests(request.headers()).is_err() {
            request.headers_mut().remove(ENCODING_HEADER);
        }
        let stall = self.shared.settings.stall_timeout;
        let response = tokio::time::timeout(stall, self.side_services.clone().oneshot(request));
        let Ok(response) = response.await.map_err(|_| Stop::StalledSending(stall))?;
        Ok(response.map(|body| {
            Body::new(UntilClosing {
                body,
                closing: Box::pin(self.shared.closing.clone().cancelled_owned()),
                _held: (busy, place),
            })
        }))
    }
}

/// An HTTP error, since a client that does not speak gRPC would take any status for success.
fn not_grpc(request: &Request<Body>) -> Option<Response<Body>> {
    let content_type = request.headers().get(header::CONTENT_TYPE);
    let content_type = content_type.and_then(|value| value.to_str().ok()?.split(';').next());
    let is_type =
        |known: &str| content_type.is_some_and(|found| found.trim().eq_ignore_ascii_case(known));
    let mut response = Response::new(Body::empty());
    *response.status_mut() = if request.method() != Method::POST {
        (response.headers_mut()).insert(header::ALLOW, HeaderValue::from_static("POST"));
        StatusCode::METHOD_NOT_ALLOWED
    } else if !is_type("application/grpc") && !is_type("application/grpc+proto") {
        StatusCode::UNSUPPORTED_MEDIA_TYPE
    } else {
        return None;
    };
    Some(response)
}

/// Ends health watches and reflection streams, which would otherwise outlive the server.
struct UntilClosing {
    body: Body,
    closing: Pin<Box<WaitForCancellationFutureOwned>>,
    _held: (Busy, Option<OwnedSemaphorePermit>),
}

impl http_body::Body for UntilClosing {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        // The body goes first, so that a watcher hears NOT_SERVING before the end.
        match Pin::new(&mut self.body).poll_frame(cx) {
            Poll::Pending => (self.closing.as_mut().poll(cx))
                .map(|()| Some(Ok(outbox::trailers(&Stop::ShuttingDown.status())))),
            frame => frame,
        }
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }
}
