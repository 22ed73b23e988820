// The server, and all that is connected to it.
import { Camera, Engine, freeUdpPort } from "./hardware.js";
import { Program } from "./program.js";
import { Server } from "./server.js";

export class Studio {
  #suit;
  #suitStartMs;

  async start(home, footage) {
    this.footage = footage;
    this.camera = await new Camera().start(footage.emptyStage);
    this.engine = await new Engine().start();
    this.suitPort = await freeUdpPort();
    this.server = await new Server(home).start();
    return this;
  }

  // From the start of the performance.
  async startSuit() {
    await this.#suit?.stop();
    const flags = ["--as", "xsens", "--loop", "--send-to", `127.0.0.1:${this.suitPort}`];
    this.#suit = new Program(["replay", this.footage.suit, ...flags]);
    await this.#suit.says(/Sending/);
    this.#suitStartMs = performance.now();
  }

  // In step with the suit.
  showActor() {
    this.camera.show(this.footage.performance, this.#suitStartMs);
  }

  async stop() {
    await Promise.all([this.#suit?.stop(), this.server.stop(), this.engine.stop()]);
    this.camera.stop();
  }
}
