// One end of a connection looks the same whether a socket or another thread is behind it.
import type { MessagePort } from "node:worker_threads";
import type { WebSocket } from "ws";
import type { WireSocket } from "../../runtime/typescript/websocket-adapters.ts";

export interface End {
  send(bytes: Uint8Array): void;
  close(): void;
  listen(onBytes: (bytes: Uint8Array) => void, onClose: () => void): void;
}

export function socketEnd(socket: WebSocket): End {
  // An error is followed by "close".
  socket.on("error", () => undefined).pause();
  return {
    send: (bytes) => socket.send(bytes),
    close: () => socket.close(),
    listen: (onBytes, onClose) => socket.on("message", onBytes).on("close", onClose).resume(),
  };
}

export function portEnd(port: MessagePort): End {
  return {
    // A copy, since a view would take all of its buffer along.
    send: (bytes) => port.postMessage(new Uint8Array(bytes)),
    close: () => port.close(),
    listen: (onBytes, onClose) => port.on("message", onBytes).on("close", onClose),
  };
}

/** A port as the open socket that a link's adapter takes. */
export class PortSocket implements WireSocket {
  binaryType = "arraybuffer";
  readonly readyState = 1;
  readonly bufferedAmount = 0;
  private readonly port: MessagePort;

  constructor(port: MessagePort) {
    this.port = port;
  }

  send(bytes: Uint8Array): void {
    portEnd(this.port).send(bytes);
  }

  close(): void {
    this.port.close();
  }

  addEventListener(type: string, listener: (event: { data: unknown }) => void): void {
    this.port.on(type, (data: unknown) => listener({ data }));
  }
}
