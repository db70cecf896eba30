//! HTTP: listening, reading a request within its limit, and the headers of an answer.

use crate::guard::Provenance;
use crate::routes::{Api, Call};
use crate::{Error, Result, assets};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode, header};
use serde_json::json;
use std::io::{self, Read};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const MOST_CONNECTIONS: usize = 128;
/// Longer than a browser keeps an idle connection, so that it never finds one timed out.
const TIMEOUT: Duration = Duration::from_secs(600);
/// A client that is cut off while sending may never see why, so this much of a refused body is skipped.
const MOST_SKIPPED_BYTES: u64 = 128 << 20;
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
        let attempt = || {
            // The server cannot say which port it was given, so a free one is found first.
            let free = TcpListener::bind(address)?.local_addr()?;
            let api = self.0.clone();
            let server = oxhttp::Server::new(move |request| respond(&api, free.ip(), request));
            server
                .bind(free)
                .with_global_timeout(TIMEOUT)
                .with_max_concurrent_connections(MOST_CONNECTIONS)
                .spawn()?;
            io::Result::Ok(free)
        };
        // Another process may take the port in between.
        let mut bound = attempt()
            .or_else(|_| attempt())
            .map_err(|cause| Error::Listen { address, cause })?;
        if bound.ip().is_unspecified() {
            bound.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Ok(format!("http://{bound}/"))
    }
}

fn respond(api: &Api, listening_on: IpAddr, request: &mut Request<Body>) -> Response<Body> {
    let (status, (content_type, body)) = match answer(api, listening_on, request) {
        Ok(content) => (StatusCode::OK, content),
        Err(error) => (
            status_of(&error),
            (
                "application/json",
                json!({"error": error.to_string()}).to_string().into(),
            ),
        ),
    };
    if request.body().len().is_none_or(|length| length > MOST_SKIPPED_BYTES) {
        *request.body_mut() = Body::empty();
        request
            .headers_mut()
            .insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    let mut response = Response::new(body);
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", content_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn answer(api: &Api, listening_on: IpAddr, request: &mut Request<Body>) -> Result<(&'static str, Body)> {
    let (url, method) = (request.uri().clone(), request.method().clone());
    let route = url.path().strip_prefix("/api/");
    let header = |name| {
        request
            .headers()
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    let provenance = Provenance {
        host: header("host"),
        origin: header("origin"),
        fetch_site: header("sec-fetch-site"),
    };
    provenance.check(listening_on, route.is_some())?;
    let query = form_urlencoded::parse(url.query().unwrap_or_default().as_bytes())
        .into_owned()
        .collect();
    let call = match route {
        Some(route) if method == Method::GET => Call {
            route,
            query,
            body: None,
        },
        Some(route) if method == Method::POST => Call {
            route,
            query,
            body: Some(read_body(request.body_mut(), Api::most_bytes(route))?),
        },
        _ => {
            let path = url
                .path()
                .strip_prefix('/')
                .filter(|path| !path.is_empty())
                .unwrap_or("index.html");
            let asset = assets::find(path).filter(|_| method == Method::GET);
            let (content_type, bytes) = asset.ok_or_else(|| Error::NotFound(format!("no {method} /{path} here")))?;
            return Ok((content_type, bytes.into()));
        }
    };
    Ok(("application/json", api.answer(&call)?.to_string().into()))
}

fn read_body(body: &mut Body, most: u64) -> Result<Arc<[u8]>> {
    let mut bytes = Vec::new();
    if body.len().is_some_and(|length| length > most) {
        return Err(Error::TooLarge(most));
    }
    let length = body
        .take(most + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::in_file("the request", cause))?;
    if length as u64 > most {
        Err(Error::TooLarge(most))
    } else {
        Ok(bytes.into())
    }
}

fn status_of(error: &Error) -> StatusCode {
    match error {
        Error::NotFound(_) => StatusCode::NOT_FOUND,
        Error::Foreign(_) => StatusCode::FORBIDDEN,
        Error::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
        _ if error.is_bad_input() => StatusCode::BAD_REQUEST,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
