// Sending a camera's stream to the referee, as a series of recordings in small chunks.

/** @typedef {{ beganS: number, sentBytes: number, isDropped?: boolean }} Recording */
import { address } from "./api.js";
import { sleep } from "./network.js";
import { t } from "./text.js";

// The first that the browser has. Phones encode H.264 in hardware; Safari's VP8 is software, and can lose the rotation.
// Safari makes a key frame for each chunk, and hands data over only once a second's worth is there: every second chunk.
const FORMATS = [
  { video: "video/webm;codecs=h264", sound: "opus", chunkMs: 100 },
  { video: "video/mp4;codecs=avc1", sound: "mp4a.40.2", chunkMs: 550 },
  { video: "video/webm;codecs=vp8", sound: "opus", chunkMs: 100 },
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
const MOST_CHUNKS = 10; // in one request
const IN_STEP_MS = 100;
const BEHIND_MS = 1500;
const FAR_BEHIND_MS = 5000; // then a new recording begins even in mid-shot
const MOST_HELD_BYTES = 40_000_000; // a minute at the best level. Then filming waits, and the referee warns of the gap
const SETTLE_MS = 4000;
const TRY_BETTER_MS = 120_000;
const TIMEOUT_MS = 10_000;
const RETRY_MS = 500;

export class Sender {
  /** Oldest first. @type {{ recording: Recording, blob: Blob, madeAt: number }[]} */
  chunks = [];
  /** @type {MediaStream | undefined} */
  stream;
  /** @type {MediaRecorder | undefined} */
  recorder;
  /** @type {Recording | undefined} */
  recording;
  level = 0;
  rate = LEVELS[0].rate;
  behindMs = 0;
  isConnected = true;
  isBusy = false;
  isFull = false;

  /** @param {string} name @param {(reason: string) => void} onRefused for when the referee no longer wants this phone */
  constructor(name, onRefused) {
    this.name = name;
    this.onRefused = onRefused;
    this.run();
  }

  /** Begins a new recording, of this stream or of the same one. */
  record(stream = this.stream) {
    this.stream = stream;
    if (!stream?.active || this.isFull) return;
    const { bits, rate } = LEVELS[this.level];
    const [track] = stream.getVideoTracks();
    if (rate !== this.rate) track.applyConstraints({ ...track.getConstraints(), frameRate: rate }).catch(() => {});
    const hasSound = stream.getAudioTracks().length > 0;
    const formats = FORMATS.map(({ video, sound, chunkMs }) => ({
      mimeType: hasSound ? `${video},${sound}` : video,
      chunkMs,
    }));
    const { mimeType, chunkMs } =
      formats.find((each) => MediaRecorder.isTypeSupported(each.mimeType)) ?? formats[formats.length - 1];
    /** @type {Recording} */
    const recording = { beganS: Date.now() / 1000, sentBytes: 0 };
    const [earlier, recorder] = [this.recorder, new MediaRecorder(stream, { mimeType, videoBitsPerSecond: bits })];
    recorder.ondataavailable = ({ data }) => {
      const chunk = { recording, blob: data, madeAt: Date.now() };
      const later = this.chunks.findIndex((each) => each.recording.beganS > recording.beganS);
      if (data.size && !recording.isDropped) this.chunks.splice(later < 0 ? this.chunks.length : later, 0, chunk);
    };
    [this.recorder, this.recording, this.rate] = [recorder, recording, rate];
    recorder.start(chunkMs);
    if (earlier?.state === "recording") earlier.stop();
  }

  /** What has been filmed is still sent. */
  stop() {
    this.stream = undefined;
    if (this.recorder?.state === "recording") this.recorder.stop();
  }

  /** @param {Recording} recording */
  drop(recording) {
    recording.isDropped = true;
    this.chunks = this.chunks.filter((chunk) => chunk.recording !== recording);
    if (recording === this.recording) this.record();
  }

  async run() {
    for (;;) {
      this.limitHeld();
      this.adaptLevel();
      if (this.chunks.length) await this.sendSome();
      else await sleep(IDLE_MS);
    }
  }

  /** A recording cannot be read without its beginning, so it is the newest video that must give way. */
  limitHeld() {
    const heldBytes = this.chunks.reduce((sum, { blob }) => sum + blob.size, 0);
    const wasFull = this.isFull;
    this.isFull = heldBytes > (wasFull ? MOST_HELD_BYTES / 2 : MOST_HELD_BYTES);
    if (this.isFull && !wasFull) this.recorder?.stop();
    if (wasFull && !this.isFull) this.record();
  }

  adaptLevel() {
    const behindMs = this.chunks.length ? Date.now() - this.chunks[0].madeAt : 0;
    const ageMs = this.recording ? Date.now() - 1000 * this.recording.beganS : 0;
    if (!this.isConnected || ageMs < SETTLE_MS || (this.isBusy && behindMs < FAR_BEHIND_MS)) return;
    const isFallingBack = behindMs > BEHIND_MS && behindMs > this.behindMs;
    const step = isFallingBack ? 1 : behindMs < IN_STEP_MS && ageMs > TRY_BETTER_MS ? -1 : 0;
    if (behindMs < BEHIND_MS) this.behindMs = 0;
    if (!step || !LEVELS[this.level + step]) return;
    [this.level, this.behindMs] = [this.level + step, behindMs];
    this.record();
  }

  async sendSome() {
    const { recording } = this.chunks[0];
    const batch = this.chunks.filter((chunk) => chunk.recording === recording).slice(0, MOST_CHUNKS);
    const body = new Blob(batch.map(({ blob }) => blob));
    const url = address("/page/phone", { sender: this.name, began_s: recording.beganS, offset: recording.sentBytes });
    const response = await fetch(url, { method: "PUT", body, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
      () => null,
    );
    /** @type {Partial<import("./schema").VideoReceived & import("./schema").Refusal> | null} */
    const answer = await response?.json().catch(() => null);
    const refusal = response?.status === 401 ? t("filming.new_code") : answer?.error;
    this.isConnected = Boolean(response);
    if (response?.ok) {
      recording.sentBytes += body.size;
      this.chunks = this.chunks.filter((chunk) => !batch.includes(chunk));
      this.isBusy = Boolean(answer?.is_busy);
    } else if (refusal) {
      this.stop();
      for (const each of [...this.chunks.map((chunk) => chunk.recording), this.recording ?? recording]) this.drop(each);
      this.onRefused(refusal);
    } else if (response?.status === 410 || response?.status === 413) this.drop(recording);
    else await sleep(RETRY_MS);
  }
}
