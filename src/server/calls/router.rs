//! Admits each call, and passes it to the oracle, the health service or reflection.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Poll, ready};

use bytes::Bytes;
use futures_util::{FutureExt, TryStreamExt, stream};
use http::{HeaderValue, Method, Request, Response, StatusCode, header};
use http_body::{Body as _, Frame};
use http_body_util::{Full, StreamBody};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;
use tonic::body::Body;
use tonic::service::Routes;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::server::{HealthReporter, HealthService};
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tower::ServiceExt;

use super::call::{self, Call};
use super::{inbox::Inbox, outbox, service};
use crate::server::Shared;
use crate::server::connections::Peer;
use crate::server::stop::Stop;
use crate::server::work::compression::ENCODING_HEADER;
use crate::server::work::message::Message;
use crate::wire::Malformed;

const HEALTH: &str = "/grpc.health.v1.Health/";
const REFLECTION: &str = "/grpc.reflection.";
/// These are apart from `--max-streams`, since grpcurl holds one beside each call.
const REFLECTION_STREAMS: usize = 64;
/// Requests for health and reflection hold little more than a name.
const SIDE_LIMIT: (u64, &str) = (4096, "for health and reflection");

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
        Self {
            shared,
            side_services: Routes::new(health)
                .add_service(v1)
                .add_service(v1alpha)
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
            let refuse = |stop| self.shared.report(&peer, uri.path(), &stop).into_http();
            Ok(response.unwrap_or_else(|stop| service::respond(refuse(stop), None)))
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
        let call = |name| Call::new(self.shared.clone(), peer.busy(), name, deadline);
        if path.starts_with(HEALTH) {
            return self.side_call(call(HEALTH), None, request).await;
        } else if method.is_none() && !path.starts_with(REFLECTION) {
            return Err(Stop::NoSuchMethod);
        }
        peer.admit(&self.shared)?;
        self.shared.tokens.load().authorize(request.headers())?;
        let Some((path, method)) = method else {
            let place = self.reflection_streams.clone().try_acquire_owned();
            let place = place.map_err(|_| Stop::ReflectionStreams(REFLECTION_STREAMS))?;
            return self.side_call(call(REFLECTION), Some(place), request).await;
        };
        Ok(service::handle(call(path), method, request).await)
    }

    /// tonic's codes for a bad request are not gRPC's, so it gets only messages that we have read.
    async fn side_call(
        &self,
        call: Call,
        reflection: Option<OwnedSemaphorePermit>,
        request: Request<Body>,
    ) -> Result<Response<Body>, Stop> {
        let (mut head, body) = request.into_parts();
        let inbox = Inbox::new(&call, &head.headers, body, SIDE_LIMIT);
        head.headers.remove(ENCODING_HEADER);
        let fault = Arc::new(OnceLock::new());
        let body = if reflection.is_some() {
            reflection_requests(inbox, fault.clone())
        } else {
            let message = call.before_deadline(inbox.only_message()).await?;
            Body::new(Full::new(reframe::<HealthCheckRequest>(message)?))
        };
        let services = self.side_services.clone();
        let Ok(response) = services.oneshot(Request::from_parts(head, body)).await;
        Ok(response.map(|body| until_stopped(body, call, reflection, fault)))
    }
}

fn reframe<M: prost::Message + Default>(Message { bytes, .. }: Message) -> Result<Bytes, Stop> {
    M::decode(&*bytes).map_err(Malformed::from)?;
    let len = (bytes.len() as u32).to_be_bytes();
    Ok([&[0], &len[..], &bytes].concat().into())
}

/// tonic's reflection takes an error for the end of its requests, so `fault` keeps the cause.
fn reflection_requests(inbox: Inbox, fault: Arc<OnceLock<Stop>>) -> Body {
    let frames = stream::try_unfold(inbox, |mut inbox| async {
        if !inbox.has_more().await? {
            return Ok(None);
        }
        let bytes = reframe::<ServerReflectionRequest>(inbox.message().await?)?;
        Ok(Some((Frame::data(bytes), inbox)))
    });
    let keep = move |stop: Stop| fault.get_or_init(|| stop).status();
    Body::new(StreamBody::new(frames.map_err(keep)))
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

/// Ends a health watch or a reflection stream, which would outlive its deadline and the server.
fn until_stopped(
    mut body: Body,
    call: Call,
    place: Option<OwnedSemaphorePermit>,
    fault: Arc<OnceLock<Stop>>,
) -> Body {
    if body.is_end_stream() {
        return body;
    }
    let closing = call.shared.closing.clone().cancelled_owned().map(Ok);
    let call = Arc::new(call);
    let timed = call.clone();
    let mut end = Box::pin(async move { timed.before_deadline(closing).await }.fuse());
    Body::new(StreamBody::new(stream::poll_fn(move |cx| {
        let _held = &place;
        // The body goes first, so that a watcher hears NOT_SERVING before the end.
        let stop = match (Pin::new(&mut body).poll_frame(cx), fault.get()) {
            (Poll::Pending, _) => ready!(end.poll_unpin(cx))
                .err()
                .unwrap_or(Stop::ShuttingDown),
            (Poll::Ready(Some(Ok(frame))), Some(fault)) if frame.is_trailers() => fault.clone(),
            (frame, _) => return frame,
        };
        Poll::Ready(Some(Ok(outbox::trailers(&call.report(&stop)))))
    })))
}
