import { ApiError, fetchOrFail, messageOf } from "../api/client";
import { ClockOffset } from "./clock_offset";
import { sleep } from "./sleep";

export interface Encoded {
  capturedMs: number; // By performance.now().
  isKey: boolean;
  bytes: Uint8Array<ArrayBuffer>;
}

type Waiting = Encoded & { number: number; queuedMs: number };

const MOST_BATCH_BYTES = 2 << 20;
const MOST_BATCH_PICTURES = 64;
const HEADER_BYTES = 16;
const MOST_LAG_MS = 200;
const PATIENCE_MS = 2500;
const FIRST_READINGS = 5;
const LOST = "The server cannot be reached. This page keeps trying.";

// Sends pictures to the server, a batch at a time, and follows its clock. It outlasts a lost network.
export class Uplink {
  readonly clock = new ClockOffset();
  // Why it cannot send. Empty while it can.
  trouble = "Connecting…";
  isRevoked = false;
  needsKey = true;
  sent = 0;
  dropped = 0;
  // Oldest first, with those that are on their way.
  #waiting: Waiting[] = [];
  #isSending = false;
  // At random, so that the server sees a gap between this page's pictures and the last one's.
  #number = Math.floor(Math.random() * 2 ** 32);

  constructor(
    private readonly credential: string,
    private readonly stop: AbortSignal,
  ) {
    void this.#followClock();
  }

  // A frame that is left out before it is encoded costs no keyframe.
  get hasRoom() {
    return !this.trouble && performance.now() - (this.#waiting[0]?.queuedMs ?? Infinity) < MOST_LAG_MS;
  }

  send(picture: Encoded) {
    const number = ++this.#number;
    if (this.trouble || (this.needsKey && !picture.isKey) || picture.bytes.length + HEADER_BYTES > MOST_BATCH_BYTES) {
      this.needsKey = true;
      this.dropped++;
      return;
    }
    this.needsKey = false;
    this.#waiting.push({ ...picture, number, queuedMs: performance.now() });
    if (!this.#isSending) void this.#drain();
  }

  async #ask<T>(method: string, route: string, body?: BodyInit) {
    const headers = { Authorization: `Camera ${this.credential}` };
    const signal = AbortSignal.timeout(PATIENCE_MS);
    return (await (await fetchOrFail(`/api/phone/${route}`, { method, headers, body, signal })).json()) as T;
  }

  #fail(error: unknown) {
    const status = error instanceof ApiError ? error.status : 0;
    this.isRevoked ||= status === 401;
    this.trouble = status === 0 ? LOST : messageOf(error);
  }

  // These small requests also show when the network is back.
  async #followClock() {
    for (let readings = 0; !this.stop.aborted && !this.isRevoked; ) {
      try {
        const askedAt = performance.now();
        const { time_us } = await this.#ask<{ time_us: number }>("GET", "clock");
        this.clock.add(askedAt, time_us / 1000, performance.now());
        if (++readings < FIRST_READINGS) continue;
        if (!this.isRevoked) this.trouble = "";
      } catch (error) {
        this.#fail(error);
      }
      await sleep(500);
    }
  }

  async #drain() {
    this.#isSending = true;
    while (this.#waiting.length > 0) {
      const { body, count } = this.#nextBatch();
      const isUsed = await this.#ask<{ needs_keyframe: boolean }>("POST", "pictures", body).then(
        ({ needs_keyframe }) => !needs_keyframe,
        (error) => this.#fail(error),
      );
      // After a loss, the rest is of no use up to a keyframe.
      const key = this.trouble ? -1 : this.#waiting.findIndex(({ isKey }, index) => index >= count && isKey);
      const done = isUsed ? count : key < 0 ? this.#waiting.length : key;
      this.#waiting.splice(0, done);
      this[isUsed ? "sent" : "dropped"] += done;
      if (!isUsed && key < 0) this.needsKey = true;
    }
    this.#isSending = false;
  }

  #nextBatch() {
    let size = 0;
    const fits = ({ bytes }: Waiting) => (size += HEADER_BYTES + bytes.length) <= MOST_BATCH_BYTES;
    const pictures = this.#waiting.slice(0, MOST_BATCH_PICTURES).filter(fits);
    const body = new Uint8Array(Math.min(size, MOST_BATCH_BYTES));
    let end = 0;
    for (const { number, capturedMs, bytes } of pictures) {
      const header = new DataView(body.buffer, end);
      header.setUint32(0, number, true);
      header.setBigInt64(4, BigInt(Math.round(1000 * (capturedMs + this.clock.offset))), true);
      header.setUint32(12, bytes.length, true);
      body.set(bytes, end + HEADER_BYTES);
      end += HEADER_BYTES + bytes.length;
    }
    return { body: body.subarray(0, end), count: pictures.length };
  }
}
