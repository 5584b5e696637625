// Short tunes and spoken calls, both made by the browser.

import { language, t } from "./language.js";

const TUNES_HZ = { good: [660, 880], bad: [220], unsure: [520, 440, 620], heard: [990] };
const NOTE_S = 0.14;
const VOLUME = 0.25;
let audio;
let hasSpoken = false;

// A browser lets a page make sound only once it has been touched, and iOS lets it speak only once it has done so at a tap.
function unlock() {
  (audio ??= new AudioContext()).resume();
  if (!hasSpoken && mode() === "spoken") speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  hasSpoken = mode() === "spoken";
}
for (const touch of ["click", "keydown"]) addEventListener(touch, unlock);

export const isSoundLocked = () => mode() !== "off" && (audio?.state !== "running" || (mode() === "spoken" && !hasSpoken));

const MODES = ["on", ...("speechSynthesis" in window ? ["spoken"] : []), "off"];
const mode = () => (MODES.includes(localStorage.sound) ? localStorage.sound : "on");

export const soundLabel = () => t(`sound.${mode()}`);

export function switchSound() {
  localStorage.sound = MODES[(MODES.indexOf(mode()) + 1) % MODES.length];
  play("heard");
  speak(soundLabel());
}

export function speak(text) {
  if (mode() !== "spoken") return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: language }));
}

export function play(tune) {
  if (mode() === "off") return;
  audio ??= new AudioContext();
  if (audio.state !== "running") return; // or the tunes would all sound at the first touch
  TUNES_HZ[tune].forEach((frequency, place) => {
    const start = audio.currentTime + place * NOTE_S;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const level = new GainNode(audio);
    level.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_S);
    note.connect(level).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_S);
  });
}
