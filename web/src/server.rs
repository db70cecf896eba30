//! HTTP: listening, reading a request within its limit, and the headers of an answer.

use crate::assets;
use crate::error::{Error, Result};
use crate::guard::{Foreign, OriginHeaders};
use crate::request::ApiRequest;
use crate::routes::Api;
use funjin_support::text::{ReadError, read_bytes};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode, header};
use serde_json::{Value, json};
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// Each takes two file descriptors, of the usual 1,024.
const MAX_CONNECTIONS: usize = 480;
/// An idle connection is dropped with an error page. Chromium keeps one that it has never used for a minute,
/// and until then would take that page for the answer to its next request.
const IDLE_TIMEOUT: Duration = Duration::from_secs(65);
/// A client that is cut off while sending may never see why, so this much of a refused body is skipped.
const MAX_SKIPPED_BYTES: u64 = 128 << 20;
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The viewer's server, with the files that it may show.
pub struct Viewer(Arc<Api>);

impl Viewer {
    /// A viewer of the built-in games and of `paths`: runs, checkpoints, tournaments, records and game
    /// files, or folders of them. It reads no other file. The seed fixes the players' random choices.
    pub fn new(paths: &[PathBuf], seed: u64) -> Result<Viewer> {
        Ok(Viewer(Arc::new(Api::new(paths, seed)?)))
    }

    /// Starts to serve, on threads that last as long as the process, and returns the page's URL.
    /// Port 0 takes any free one.
    pub fn listen(&self, address: SocketAddr) -> Result<String> {
        // Another process may take the port between finding it and binding it.
        let mut bound = self
            .spawn(address, IDLE_TIMEOUT)
            .or_else(|_| self.spawn(address, IDLE_TIMEOUT))
            .map_err(|cause| Error::Listen { address, cause })?;
        if bound.ip().is_unspecified() {
            bound.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Ok(format!("http://{bound}/"))
    }

    fn spawn(&self, address: SocketAddr, idle_timeout: Duration) -> io::Result<SocketAddr> {
        // The server cannot say which port it was given, so a free one is found first.
        let free = TcpListener::bind(address)?.local_addr()?;
        let api = self.0.clone();
        oxhttp::Server::new(move |request| respond(&api, free.ip(), request))
            .bind(free)
            .with_global_timeout(idle_timeout)
            .with_max_concurrent_connections(MAX_CONNECTIONS)
            .spawn()?;
        Ok(free)
    }
}

/// Why a request gets an error for its answer.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Foreign(#[from] Foreign),
    #[error("the request is larger than {} MB", .0 >> 20)]
    TooLarge(u64),
    #[error(transparent)]
    Failed(#[from] Error),
}

impl Refusal {
    fn status(&self) -> StatusCode {
        match self {
            Refusal::Foreign(_) => StatusCode::FORBIDDEN,
            Refusal::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Refusal::Failed(Error::NotFound(_)) => StatusCode::NOT_FOUND,
            Refusal::Failed(error) if error.is_bad_input() => StatusCode::BAD_REQUEST,
            Refusal::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

type Answer = std::result::Result<Response<Body>, Refusal>;

fn respond(api: &Api, listening_on: IpAddr, request: &mut Request<Body>) -> Response<Body> {
    let path = request.uri().path().to_owned();
    let answer = match path.strip_prefix("/api/") {
        Some(route) => answer_api(api, route, listening_on, request),
        None => answer_page(&path, listening_on, request),
    };
    if request.body().len().is_none_or(|length| length > MAX_SKIPPED_BYTES) {
        close_unread(request);
    }
    match answer {
        Ok(response) => response,
        Err(refusal) => json_response(refusal.status(), &json!({"error": refusal.to_string()})),
    }
}

fn answer_page(path: &str, listening_on: IpAddr, request: &Request<Body>) -> Answer {
    origin_headers(request).check_for_page(listening_on)?;
    let file = match path.trim_start_matches('/') {
        "" => "index.html",
        file => file,
    };
    match assets::find(file) {
        Some(asset) if request.method() == Method::GET => {
            Ok(response(StatusCode::OK, asset.content_type, asset.bytes.into()))
        }
        _ => Err(not_found(request)),
    }
}

fn answer_api(api: &Api, route: &str, listening_on: IpAddr, request: &mut Request<Body>) -> Answer {
    origin_headers(request).check_for_api(listening_on)?;
    let body = match *request.method() {
        Method::GET => None,
        Method::POST => Some(read_body(request.body_mut(), Api::max_body_bytes(route))?),
        _ => return Err(not_found(request)),
    };
    let query_text = request.uri().query().unwrap_or_default();
    let query = form_urlencoded::parse(query_text.as_bytes()).into_owned().collect();

    let answer = api.answer(&ApiRequest { route, query, body })?;
    Ok(json_response(StatusCode::OK, &answer))
}

fn origin_headers(request: &Request<Body>) -> OriginHeaders<'_> {
    let header = |name| {
        let value = request.headers().get(name)?;
        Some(value.to_str().unwrap_or_default())
    };
    OriginHeaders {
        host: header("host"),
        origin: header("origin"),
        fetch_site: header("sec-fetch-site"),
    }
}

fn read_body(body: &mut Body, limit: u64) -> std::result::Result<Arc<[u8]>, Refusal> {
    if body.len().is_some_and(|length| length > limit) {
        return Err(Refusal::TooLarge(limit));
    }
    match read_bytes(body, limit) {
        Ok(bytes) => Ok(bytes.into()),
        Err(ReadError::TooLarge(_)) => Err(Refusal::TooLarge(limit)),
        Err(cause) => Err(Error::in_file("the request", cause).into()),
    }
}

/// Makes the server close the connection, where it would read the rest of the body.
fn close_unread(request: &mut Request<Body>) {
    *request.body_mut() = Body::empty();
    let close = HeaderValue::from_static("close");
    request.headers_mut().insert(header::CONNECTION, close);
}

fn not_found(request: &Request<Body>) -> Refusal {
    Error::NotFound(format!("no {} {} here", request.method(), request.uri().path())).into()
}

fn json_response(status: StatusCode, value: &Value) -> Response<Body> {
    response(status, "application/json", value.to_string().into())
}

fn response(status: StatusCode, content_type: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    for (name, value) in HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;
    use std::net::TcpStream;

    #[test]
    fn an_idle_connection_is_dropped() {
        let viewer = Viewer::new(&[], 0).unwrap();
        let any_port = (Ipv4Addr::LOCALHOST, 0).into();
        let address = viewer.spawn(any_port, Duration::from_millis(50)).unwrap();

        let mut idle = TcpStream::connect(address).unwrap();
        idle.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        assert!(idle.read_to_end(&mut Vec::new()).is_ok());
    }
}
