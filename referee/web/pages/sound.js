// Short tunes and spoken calls, both made by the browser.

import { language } from "./config.js";
import { t } from "./text.js";

const TUNES_HZ = { good: [660, 880], bad: [220], unsure: [520, 440, 620], plain: [990] };
const NOTE_S = 0.14;
const VOLUME = 0.25;
/** @type {AudioContext | undefined} */
let audio;
let hasSpoken = false;

// A browser lets a page make sound only once it has been touched. iOS lets it speak only once it has done so at a tap.
function unlock() {
  audio ??= new AudioContext();
  audio.resume();
  if (!hasSpoken && mode() === "spoken") speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  hasSpoken = mode() === "spoken";
}
for (const touch of ["click", "keydown"]) addEventListener(touch, unlock);

export const isSoundLocked = () =>
  mode() !== "off" && (audio?.state !== "running" || (mode() === "spoken" && !hasSpoken));

const MODES = ["on", ...("speechSynthesis" in window ? ["spoken"] : []), "off"];
const mode = () => (MODES.includes(localStorage.sound) ? localStorage.sound : "on");

export const soundLabel = () => t(`sound.${mode()}`);

export function switchSound() {
  localStorage.sound = MODES[(MODES.indexOf(mode()) + 1) % MODES.length];
  playTune("plain");
  speak(soundLabel());
}

/** @param {string} text */
export function speak(text) {
  if (mode() !== "spoken") return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: language }));
}

/** @param {keyof typeof TUNES_HZ} tune */
export function playTune(tune) {
  if (mode() === "off") return;
  audio ??= new AudioContext();
  if (audio.state !== "running") return; // or the tunes would all sound at the first touch
  for (const [place, frequency] of TUNES_HZ[tune].entries()) {
    const start = audio.currentTime + place * NOTE_S;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const level = new GainNode(audio);
    level.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_S);
    note.connect(level).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_S);
  }
}
