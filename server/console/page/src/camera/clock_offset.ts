// How far another clock is ahead of performance.now(), from questions for its time. All is in milliseconds.

const KEPT_READINGS = 64;
const MOST_DRIFT = 1e-4; // Between two quartz clocks.
// A better reading is approached in such steps, to keep the pictures' times smooth, unless it is far off.
const STEP_MS = 0.5;
const FAR_MS = 10;

interface Reading {
  at: number;
  offset: number;
  error: number; // At most, when it was taken.
}

export class ClockOffset {
  #readings: Reading[] = [];
  offset = NaN;
  error = Infinity;

  add(askedAt: number, answer: number, answeredAt: number) {
    const fresh = { at: answeredAt, offset: answer - (askedAt + answeredAt) / 2, error: (answeredAt - askedAt) / 2 };
    const errorOf = ({ at, error }: Reading) => error + MOST_DRIFT * (answeredAt - at);
    // Those that disagree are from before a clock jumped, as when the phone slept. Some browsers round to 1 ms.
    const agrees = (old: Reading) => Math.abs(old.offset - fresh.offset) <= errorOf(old) + fresh.error + 2;
    this.#readings = [...this.#readings.filter(agrees).slice(1 - KEPT_READINGS), fresh];
    const best = this.#readings.reduce((a, b) => (errorOf(b) < errorOf(a) ? b : a));
    const change = best.offset - this.offset;
    const isNear = Math.abs(change) < FAR_MS;
    this.offset = isNear ? this.offset + Math.min(Math.max(change, -STEP_MS), STEP_MS) : best.offset;
    this.error = errorOf(best) + Math.abs(best.offset - this.offset);
  }
}
