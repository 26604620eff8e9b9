//! Which addresses are the public internet's.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;

/// From IANA's registries of special-purpose addresses. In IPv6, all outside 2000::/3 is special.
const SPECIAL: [&str; 21] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "::/3",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
    "4000::/2",
    "8000::/1",
];

pub(super) fn is_public(address: IpAddr) -> bool {
    static RANGES: LazyLock<[IpNet; 21]> =
        LazyLock::new(|| SPECIAL.map(|range| range.parse().expect("valid")));
    !RANGES.iter().any(|range| range.contains(&address.to_canonical()))
}

#[cfg(test)]
mod tests {
    use url::{Host, Url};

    use super::*;

    fn is_public_url(host: &str) -> bool {
        match Url::parse(&format!("http://{host}/")).unwrap().host().unwrap() {
            Host::Ipv4(address) => is_public(address.into()),
            Host::Ipv6(address) => is_public(address.into()),
            Host::Domain(name) => panic!("{name} was not read as an address"),
        }
    }

    #[test]
    fn no_spelling_of_a_private_address_is_public() {
        let private = "127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0 10.1.2.3 172.31.255.255 192.168.0.1 169.254.169.254 \
            100.100.100.200 198.19.0.1 224.0.0.1 255.255.255.255 [::] [::1] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::a00:1] \
            [2002:a00:1::] [2001::1] [fc00::1] [fd00:ec2::254] [fe80::1] [ff02::1]";
        for host in private.split_whitespace() {
            assert!(!is_public_url(host), "{host}");
        }
        for host in
            ["1.1.1.1", "172.32.0.1", "100.128.0.1", "223.255.255.255", "[2606:4700::1]", "[::ffff:1.1.1.1]"]
        {
            assert!(is_public_url(host), "{host}");
        }
    }
}
