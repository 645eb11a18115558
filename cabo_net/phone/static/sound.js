// A few short sounds, made by the page itself, and the buzz.
import { byId } from "./dom.js";
import { keep, recall } from "./storage.js";

/** Each note has a pitch in hertz, a start and a length in seconds. */
const TUNES = {
  card: [[340, 0, 0.05], [190, 0.03, 0.07]],
  turn: [[659, 0, 0.14], [880, 0.11, 0.25]],
  miss: [[220, 0, 0.18], [165, 0.15, 0.3]],
  call: [[392, 0, 0.14], [392, 0.15, 0.1], [587, 0.27, 0.5]],
  reveal: [[440, 0, 0.1], [554, 0.09, 0.1], [659, 0.18, 0.3]],
  win: [[523, 0, 0.14], [659, 0.13, 0.14], [784, 0.26, 0.14], [1047, 0.39, 0.6]],
};

/** @type {AudioContext | undefined} */
let audio;
const isOn = () => recall("sound") !== "off";

/** @param {keyof TUNES} name */
export function sound(name) {
  if (audio?.state !== "running" || !isOn() || document.hidden) return;
  for (const [pitch, after, length] of TUNES[name]) {
    const [tone, volume, start] = [audio.createOscillator(), audio.createGain(), audio.currentTime + after];
    tone.type = "triangle";
    tone.frequency.value = pitch;
    volume.gain.setValueAtTime(0.18, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

export function buzz() {
  if (hasBeenTouched) navigator.vibrate?.(40);
}

// A browser allows neither before a tap. Safari before 14.1 has a prefix.
let hasBeenTouched = false;
addEventListener("click", (event) => {
  hasBeenTouched = hasBeenTouched || event.isTrusted;
  const Context = window.AudioContext ?? Reflect.get(window, "webkitAudioContext");
  if (!Context || !isOn()) return;
  audio = audio ?? new Context();
  if (audio.state !== "running") audio.resume().catch(() => {});
});

const showSwitch = () => byId("sound").setAttribute("aria-pressed", String(isOn()));
byId("sound").onclick = () => {
  keep("sound", isOn() ? "off" : "on");
  showSwitch();
  sound("turn");
};
showSwitch();
