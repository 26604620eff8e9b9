//! A model endpoint on loopback, with no HTTP library to build.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

pub(super) struct Request {
    head: Vec<String>,
    pub(super) body: Vec<u8>,
}

impl Request {
    pub(super) fn header(&self, name: &str) -> &str {
        let mut headers = self.head.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }
}

/// Its base URL. It lasts as long as this process.
pub(super) fn serve(content_type: &'static str, reply: fn(&Request) -> String) -> io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}/v1", listener.local_addr()?);
    let answer = move |mut stream: TcpStream| {
        let mut reader = BufReader::new(&stream);
        let head =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let mut request = Request { head, body: Vec::new() };
        reader.take(request.header("content-length").parse().unwrap_or(0)).read_to_end(&mut request.body)?;
        let body = reply(&request);
        stream.write_all(
            format!("HTTP/1.1 200 OK\r\ncontent-type: {content_type}\r\nconnection: close\r\n\r\n{body}")
                .as_bytes(),
        )
    };
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|stream| drop(std::thread::spawn(move || answer(stream))))
    });
    Ok(url)
}
