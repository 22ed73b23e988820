// Stand-ins for a network camera and a game engine, on loopback.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";

export async function serveOnLoopback(respond) {
  const server = createServer(respond).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

// Sends a clip round and round as multipart MJPEG.
export class Camera {
  #viewers = new Set();
  #timer;
  #server;

  async start(clip) {
    this.#server = await serveOnLoopback((_, response) => {
      response.writeHead(200, { "Content-Type": "multipart/x-mixed-replace; boundary=frame" });
      this.#viewers.add(response.on("close", () => this.#viewers.delete(response)));
    });
    this.url = `${this.#server.url}/stream`;
    this.show(clip);
    return this;
  }

  // `startMs` is when its first frame was due. A late frame is left out, so the clip keeps its time.
  show(clip, startMs = performance.now()) {
    clearTimeout(this.#timer);
    const position = (((performance.now() - startMs) / 1000) % clip.seconds) * clip.rate;
    const next = Math.min(Math.floor(position + 0.1) + 1, clip.seconds * clip.rate);
    const send = () => {
      this.#send(clip.frames[next] ?? clip.frames[0]);
      this.show(clip, startMs);
    };
    this.#timer = setTimeout(send, Math.max((1000 * (next - position)) / clip.rate, 1));
  }

  // It keeps its port, but sends nothing until it is given a clip again.
  unplug() {
    clearTimeout(this.#timer);
    for (const viewer of this.#viewers) viewer.destroy();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#server.close();
  }

  #send(jpeg) {
    const head = `--frame\r\nContent-Type: image/jpeg\r\nContent-Length: ${jpeg.length}\r\n\r\n`;
    const part = Buffer.concat([Buffer.from(head), jpeg, Buffer.from("\r\n")]);
    for (const viewer of this.#viewers) if (!viewer.writableNeedDrain) viewer.write(part);
  }
}

// Counts the VMC datagrams that hold a pose.
export class Engine {
  poses = 0;
  #socket = createSocket("udp4");

  async start() {
    this.#socket.on("message", (datagram) => (this.poses += Number(datagram.includes("/VMC/Ext/Root/Pos"))));
    await once(this.#socket.bind(0, "127.0.0.1"), "listening");
    this.port = this.#socket.address().port;
    return this;
  }

  stop() {
    return once(this.#socket.close(), "close");
  }
}

export async function freeUdpPort() {
  const holder = await new Engine().start();
  await holder.stop();
  return holder.port;
}
