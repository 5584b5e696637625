// Sending a camera's stream to the referee, as a series of recordings (takes) in small pieces.

import { t } from "./language.js";
import { address } from "./referee.js";

// The first that the browser has. Phones encode H.264 in hardware; Safari's VP8 is software, and can lose the rotation.
// Safari makes a key frame for each piece, and hands data over only once a second's worth is there: every second piece.
const FORMS = [
  { video: "video/webm;codecs=h264", sound: "opus", pieceMs: 100 },
  { video: "video/mp4;codecs=avc1", sound: "mp4a.40.2", pieceMs: 550 },
  { video: "video/webm;codecs=vp8", sound: "opus", pieceMs: 100 },
];
// Contacts are timed between frames, so a slow network costs sharpness first, and frames only at the last.
const LEVELS = [
  { bits: 5_000_000, rate: 30 },
  { bits: 2_500_000, rate: 30 },
  { bits: 1_200_000, rate: 30 },
  { bits: 600_000, rate: 30 },
  { bits: 300_000, rate: 15 },
];
const IDLE_MS = 20;
const MOST_PIECES = 10; // in one request
const IN_STEP_MS = 100;
const BEHIND_MS = 1500;
const FAR_BEHIND_MS = 5000; // then a new take begins even in mid-shot
const MOST_HELD_BYTES = 40_000_000; // a minute at the best level. Then filming waits, and the referee warns of the gap
const SETTLE_MS = 4000;
const TRY_BETTER_MS = 120_000;
const PATIENCE_MS = 10_000;
const RETRY_MS = 500;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Sender {
  level = 0;
  pieces = []; // { take, blob, madeAt }, oldest first
  isConnected = true;
  isBusy = false;
  isStopped = false;
  isFull = false;

  /** `onRefused` gets the reason if the referee no longer wants this phone. */
  constructor(name, onRefused) {
    Object.assign(this, { name, onRefused });
    this.run();
  }

  /** Begins a new take, of this stream or of the same one. */
  record(stream = this.stream) {
    const { bits, rate } = LEVELS[this.level];
    const [track] = stream.getVideoTracks();
    this.stream = stream;
    if (!stream.active || this.isStopped || this.isFull) return;
    if (rate !== (this.rate ?? rate)) track.applyConstraints({ ...track.getConstraints(), frameRate: rate }).catch(() => {});
    const typeOf = ({ video, sound }) => (stream.getAudioTracks().length ? `${video},${sound}` : video);
    const form = FORMS.find((each) => MediaRecorder.isTypeSupported(typeOf(each))) ?? FORMS.at(-1);
    const [earlier, take] = [this.recorder, { beganS: Date.now() / 1000, sent: 0 }];
    const recorder = new MediaRecorder(stream, { mimeType: typeOf(form), videoBitsPerSecond: bits });
    recorder.ondataavailable = ({ data }) => {
      const piece = { take, blob: data, madeAt: Date.now() };
      const later = this.pieces.findIndex((each) => each.take.beganS > take.beganS);
      if (data.size && !take.isDropped) this.pieces.splice(later < 0 ? this.pieces.length : later, 0, piece);
    };
    Object.assign(this, { recorder, take, rate });
    recorder.start(form.pieceMs);
    if (earlier?.state === "recording") earlier.stop();
  }

  stop() {
    this.isStopped = true;
    if (this.recorder?.state === "recording") this.recorder.stop();
  }

  drop(take) {
    take.isDropped = true;
    this.pieces = this.pieces.filter((piece) => piece.take !== take);
    if (take === this.take) this.record();
  }

  async run() {
    while (!this.isStopped) {
      this.limitHeld();
      this.keepUp();
      if (this.pieces.length) await this.sendSome();
      else await sleep(IDLE_MS);
    }
  }

  /** A take cannot be read without its beginning, so it is the newest video that must give way. */
  limitHeld() {
    const heldBytes = this.pieces.reduce((sum, { blob }) => sum + blob.size, 0);
    const wasFull = this.isFull;
    this.isFull = heldBytes > (wasFull ? MOST_HELD_BYTES / 2 : MOST_HELD_BYTES);
    if (this.isFull && !wasFull) this.recorder.stop();
    if (wasFull && !this.isFull) this.record();
  }

  keepUp() {
    const [oldest] = this.pieces;
    const [behindMs, ageMs] = [oldest ? Date.now() - oldest.madeAt : 0, this.take ? Date.now() - 1000 * this.take.beganS : 0];
    if (!this.isConnected || ageMs < SETTLE_MS || (this.isBusy && behindMs < FAR_BEHIND_MS)) return;
    const isFallingBack = behindMs > BEHIND_MS && behindMs > (this.behindMs ?? 0);
    const step = isFallingBack ? 1 : behindMs < IN_STEP_MS && ageMs > TRY_BETTER_MS ? -1 : 0;
    if (behindMs < BEHIND_MS) this.behindMs = 0;
    if (!step || !LEVELS[this.level + step]) return;
    [this.level, this.behindMs] = [this.level + step, behindMs];
    this.record();
  }

  async sendSome() {
    const { take } = this.pieces[0];
    const batch = this.pieces.filter((piece) => piece.take === take).slice(0, MOST_PIECES);
    const body = new Blob(batch.map(({ blob }) => blob));
    const url = address("phone", { sender: this.name, began_s: take.beganS, offset: take.sent });
    const response = await fetch(url, { method: "PUT", body, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    this.isConnected = Boolean(response);
    if (response?.ok) {
      take.sent += body.size;
      this.pieces = this.pieces.filter((piece) => !batch.includes(piece));
      this.isBusy = answer?.busy;
    } else if (answer?.error) (this.stop(), this.onRefused(answer.error));
    else if (response?.status === 401) (this.stop(), this.onRefused(t("filming.new_code")));
    else if ([410, 413].includes(response?.status)) this.drop(take);
    else await sleep(RETRY_MS);
  }
}
