//! Keeping other web sites, which the user's browser also visits, away from the server.

use std::net::IpAddr;

/// Why a request is taken to come from another site.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Foreign {
    #[error("the Host is not this server; use the address that it printed")]
    Host,
    #[error("the Origin is not this server; only its own page may use it")]
    Origin,
}

/// The headers that say where a request was aimed, and where it came from.
pub(crate) struct OriginHeaders<'a> {
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub fetch_site: Option<&'a str>,
}

impl OriginHeaders<'_> {
    /// Another site may link to the page.
    pub fn check_for_page(&self, listening_on: IpAddr) -> Result<(), Foreign> {
        let host = self.host.unwrap_or_default();
        if !is_ours(host, listening_on) {
            return Err(Foreign::Host);
        }
        match self.origin {
            Some(origin) if origin.strip_prefix("http://") != Some(host) => Err(Foreign::Origin),
            _ => Ok(()),
        }
    }

    /// It may not set the server to work.
    pub fn check_for_api(&self, listening_on: IpAddr) -> Result<(), Foreign> {
        self.check_for_page(listening_on)?;
        match self.fetch_site {
            None | Some("same-origin" | "none") => Ok(()),
            Some(_) => Err(Foreign::Origin),
        }
    }
}

/// Any name but `localhost` could be a stranger's, pointed at this machine. The port may be a tunnel's.
fn is_ours(host: &str, listening_on: IpAddr) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let within_brackets = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    match within_brackets.unwrap_or(name).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || !listening_on.is_loopback(),
        Err(_) => name.eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::is_ours;
    use std::net::{IpAddr, Ipv4Addr};

    const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
    const EVERYWHERE: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);

    #[test]
    fn loopback_is_always_ours() {
        for host in ["localhost", "LOCALHOST:80", "127.0.0.1:9", "[::1]:9", "[::1]"] {
            assert!(is_ours(host, LOOPBACK) && is_ours(host, EVERYWHERE), "{host}");
        }
    }

    #[test]
    fn other_addresses_are_ours_only_when_listening_beyond_loopback() {
        assert!(!is_ours("192.0.2.1:9", LOOPBACK));
        assert!(is_ours("192.0.2.1:9", EVERYWHERE));
    }

    #[test]
    fn other_names_are_never_ours() {
        for host in ["localhost.example", "127.0.0.1.example:9", "localhost:9@a", ""] {
            assert!(!is_ours(host, LOOPBACK) && !is_ours(host, EVERYWHERE), "{host}");
        }
    }
}
