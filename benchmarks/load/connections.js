// HTTP/1.1 and WebSocket on bare loopback sockets. Node's own clients cost more CPU than the servers under test.
// Bytes are read and written as latin1, which leaves UTF-8 as it is.

const crypto = require("node:crypto");
const net = require("node:net");

const HOST = "127.0.0.1";
const scratch = Buffer.allocUnsafe(1 << 16);

// Linux takes milliseconds to find a free port once one address has some 14,000 connections to a server.
const DIALS_AN_ADDRESS = 5000;
let dials = 0;

function dial(port, onText) {
  const turn = Math.floor(dials++ / DIALS_AN_ADDRESS) % 250;
  const localAddress = turn ? `127.0.0.${1 + turn}` : undefined;
  const callback = (size) => void onText(scratch.latin1Slice(0, size));
  return net.connect({ host: HOST, port, localAddress, noDelay: true, onread: { buffer: scratch, callback } });
}

function requestText(method, path, token, body) {
  const authorization = token ? `Authorization: Bearer ${token}\r\n` : "";
  const content = body ? `Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}` : "\r\n";
  return `${method} ${path} HTTP/1.1\r\nHost: ${HOST}\r\n${authorization}${content}`;
}

class HttpConnection {
  constructor(port) {
    this.closed = false;
    this.unread = "";
    this.status = 0;
    this.length = 0;
    this.body = "";
    this.onDone = this.onChunk = null;
    this.socket = dial(port, (text) => this.read(text));
    this.socket.on("close", () => {
      this.closed = true;
      if (this.onDone) throw new Error("The server closed a connection in the middle of a request.");
    });
  }

  // With `onChunk`, a chunked body is handed over as it comes.
  send(request, onDone, onChunk = null) {
    this.onDone = onDone;
    this.onChunk = onChunk;
    this.socket.write(request, "latin1");
  }

  read(text) {
    this.unread += text;
    if (!this.status && !this.readHead()) return;
    if (this.length < 0) this.readChunks();
    else if (this.unread.length >= this.length) this.finish(this.unread);
  }

  readHead() {
    const end = this.unread.indexOf("\r\n\r\n");
    if (end < 0) return false;
    const head = this.unread.slice(0, end);
    this.unread = this.unread.slice(end + 4);
    this.status = Number(head.slice(9, 12));
    this.length = this.status === 204 ? 0 : Number(/content-length: (\d+)/i.exec(head)?.[1] ?? -1);
    return true;
  }

  readChunks() {
    while (this.unread) {
      const start = this.unread.indexOf("\r\n") + 2;
      const end = start + parseInt(this.unread.slice(0, start), 16);
      if (start < 2 || this.unread.length < end + 2) return;
      if (end === start) return this.finish(this.body);
      const chunk = this.unread.slice(start, end);
      this.unread = this.unread.slice(end + 2);
      if (this.onChunk) this.onChunk(chunk);
      else this.body += chunk;
    }
  }

  finish(body) {
    const { onDone, status } = this;
    this.unread = this.body = "";
    this.status = 0;
    this.onDone = null;
    onDone(status, body);
  }
}

// Keep-alive connections, as many as there are requests at once. Requests past the limit wait.
class Pool {
  constructor(port, limit = Infinity) {
    this.port = port;
    this.room = limit;
    this.waiting = [];
    this.idle = [];
  }

  send(request, onDone, onChunk) {
    if (!this.room) return void this.waiting.push([request, onDone, onChunk]);
    this.room--;
    let connection = this.idle.pop();
    while (connection?.closed) connection = this.idle.pop();
    connection ??= new HttpConnection(this.port);
    const release = (status, body) => {
      this.idle.push(connection);
      this.room++;
      if (this.waiting.length) this.send(...this.waiting.shift());
      onDone(status, body);
    };
    connection.send(request, release, onChunk);
  }

  call(method, path, token, body) {
    return new Promise((resolve, reject) => {
      this.send(requestText(method, path, token, body && JSON.stringify(body)), (status, text) =>
        status < 300 ? resolve(JSON.parse(text)) : reject(new Error(`${method} ${path}: ${status} ${text}`)),
      );
    });
  }

  close() {
    for (const connection of this.idle.splice(0)) connection.socket.destroy();
  }
}

// Unfragmented text messages under 64 KiB, which is all that the peer sends.
class TextSocket {
  constructor(port, path, onMessage) {
    this.onMessage = onMessage;
    this.unread = "";
    this.upgraded = false;
    this.mask = crypto.randomBytes(4);
    this.socket = dial(port, (text) => this.read(text));
    this.socket.on("end", () => {
      throw new Error("The server closed a WebSocket.");
    });
    this.socket.write(
      `GET ${path} HTTP/1.1\r\nHost: ${HOST}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n` +
        `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${crypto.randomBytes(16).toString("base64")}\r\n\r\n`,
    );
  }

  send(text) {
    const size = text.length;
    const head = size < 126 ? [0x81, 0x80 | size] : [0x81, 0xfe, size >> 8, size & 0xff];
    const start = head.length + 4;
    const frame = Buffer.allocUnsafe(start + size);
    frame.set(head);
    frame.set(this.mask, head.length);
    for (let at = 0; at < size; at++) frame[start + at] = text.charCodeAt(at) ^ this.mask[at & 3];
    this.socket.write(frame);
  }

  read(text) {
    this.unread += text;
    if (!this.upgraded) {
      const end = this.unread.indexOf("\r\n\r\n");
      if (end < 0) return;
      if (!this.unread.startsWith("HTTP/1.1 101")) throw new Error(`No WebSocket: ${this.unread}`);
      this.unread = this.unread.slice(end + 4);
      this.upgraded = true;
    }
    while (this.unread.length >= 2) {
      const { unread } = this;
      const short = unread.charCodeAt(1);
      if (unread.charCodeAt(0) !== 0x81 || short > 126) throw new Error("An unexpected WebSocket frame.");
      const start = short < 126 ? 2 : 4;
      const end = start + (short < 126 ? short : (unread.charCodeAt(2) << 8) | unread.charCodeAt(3));
      if (unread.length < end) return;
      this.unread = unread.slice(end);
      this.onMessage(unread.slice(start, end));
    }
  }

  close() {
    this.socket.destroy();
  }
}

module.exports = { Pool, TextSocket, requestText };
