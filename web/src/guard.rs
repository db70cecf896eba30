//! Keeping other web sites, which the user's browser also visits, away from the server.

use crate::{Error, Result};
use std::net::IpAddr;

/// The headers that say where a request was aimed, and where it came from.
pub(crate) struct Provenance<'a> {
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub fetch_site: Option<&'a str>,
}

impl Provenance<'_> {
    pub fn check(&self, listening_on: IpAddr, is_api: bool) -> Result<()> {
        let Some(host) = self.host.filter(|host| is_ours(host, listening_on)) else {
            return Err(Error::Foreign(
                "the Host is not this server; use the address that `funjin serve` printed",
            ));
        };
        // Another site may link to the page, but may not set the server to work.
        let is_cross_site = is_api
            && self
                .fetch_site
                .is_some_and(|site| !["same-origin", "none"].contains(&site));
        if is_cross_site
            || self
                .origin
                .is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
        {
            return Err(Error::Foreign(
                "the Origin is not this server; only its own page may use it",
            ));
        }
        Ok(())
    }
}

/// Any name but `localhost` could be a stranger's, pointed at this machine. The port may be a tunnel's.
fn is_ours(host: &str, listening_on: IpAddr) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    match name
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(name)
        .parse::<IpAddr>()
    {
        Ok(address) => address.is_loopback() || !listening_on.is_loopback(),
        Err(_) => name.eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::is_ours;

    #[test]
    fn other_addresses_count_only_when_listening_beyond_loopback_and_other_names_never() {
        let accepted = |host| [[127, 0, 0, 1], [0, 0, 0, 0]].map(|address| is_ours(host, address.into()));
        assert_eq!(
            ["localhost", "LOCALHOST:80", "127.0.0.1:9", "[::1]:9", "[::1]"].map(accepted),
            [[true; 2]; 5]
        );
        assert_eq!(accepted("192.0.2.1:9"), [false, true]);
        assert_eq!(
            ["localhost.example", "127.0.0.1.example:9", "localhost:9@a", ""].map(accepted),
            [[false; 2]; 4]
        );
    }
}
