import { readStored, store } from "../app/storage.js";

/** @type {AudioContext | undefined} */
let audio;

export function switchSound() {
  store("silent", !readStored("silent"));
  playMoveSound(false);
}

/**
 * A short click, higher for a capture.
 * @param {boolean} isCapture
 */
export function playMoveSound(isCapture) {
  if (readStored("silent") || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: isCapture ? 620 : 400 });
  const volume = new GainNode(audio);
  tone.frequency
    .setValueAtTime(tone.frequency.value, now)
    .exponentialRampToValueAtTime(130, now + 0.05);
  volume.gain.setValueAtTime(0.3, now).exponentialRampToValueAtTime(0.001, now + 0.09);
  tone.connect(volume).connect(audio.destination);
  tone.start(now);
  tone.stop(now + 0.1);
}
