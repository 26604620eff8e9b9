//! A page with a form and a long table, and a loopback server for it.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;

pub(super) const ROWS: usize = 200;

/// What tells a row from the others.
pub(super) fn order_id(row: usize) -> String {
    format!("ORD-{}", 1001 + row)
}

/// What the page says once its Save button has had `clicks` clicks.
pub(super) fn status(clicks: usize) -> String {
    format!("Saved {clicks} times")
}

/// Returns the page's URL. It is served until this process ends.
pub(super) fn serve() -> io::Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let url = format!("http://{}/", listener.local_addr()?);
    let rows: String = (0..ROWS).map(row).collect();
    let page: Arc<str> = include_str!("page.html").replace("<!-- rows -->", &rows).into();
    std::thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            // A browser opens connections ahead of need, and a silent one must not hold up the rest.
            let page = page.clone();
            std::thread::spawn(move || answer(&connection, &page));
        }
    });
    Ok(url)
}

fn answer(mut connection: &TcpStream, page: &str) -> io::Result<()> {
    BufReader::new(connection)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .for_each(drop);
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nConnection: close";
    connection.write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{page}", page.len()).as_bytes())
}

fn row(row: usize) -> String {
    let given = ["Amara", "Bruno", "Chen", "Dalia", "Emeka", "Freya", "Goran"][row % 7];
    let family = ["Okafor", "Lindqvist", "Tanaka", "Moreau", "Patel"][row % 5];
    let cells = [
        order_id(row),
        format!("{given} {family}"),
        format!("2025-{:02}-{:02}", row % 12 + 1, row % 28 + 1),
        ["Paid", "Shipped", "Refunded"][row % 3].to_owned(),
        format!("${}.{:02}", 12 + row * 37 % 480, row * 13 % 100),
        r#"<button type="button">View</button>"#.to_owned(),
    ];
    format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))
}
