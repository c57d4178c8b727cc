// The link to `takt view`, which connects again whenever it drops.
import type { Frame, Link, Listener, Request } from "./protocol";

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 3000;

export class Socket implements Link {
  private socket: WebSocket;
  private wait = FIRST_WAIT_MS;

  constructor(private readonly listener: Listener) {
    this.socket = this.connect();
  }

  send(request: Request): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  private connect(): WebSocket {
    const scheme = location.protocol === "https:" ? "wss:" : "ws:";
    const socket = new WebSocket(`${scheme}//${location.host}/${location.search}`);
    socket.onopen = () => {
      this.wait = FIRST_WAIT_MS;
      this.listener.onConnection(true);
    };
    socket.onmessage = (event: MessageEvent<string>) => {
      this.listener.onFrame(JSON.parse(event.data) as Frame);
      this.send({ do: "seen" });
    };
    socket.onclose = () => {
      this.listener.onConnection(false);
      setTimeout(() => (this.socket = this.connect()), this.wait);
      this.wait = Math.min(2 * this.wait, LONGEST_WAIT_MS);
    };
    return socket;
  }
}
