// Plays the chords and the melody of a lead sheet, with a count-in and a walking bass if they are wanted.

const AHEAD = 0.1; // seconds between scheduling a sound and hearing it
const SLACK = 1e-3; // of a beat, for lengths that were rounded

// The page's clock keeps time, as that of the sound stands still where there is nothing to play it on.
const now = () => performance.now() / 1000;
const notesOf = (slot) => slot.dataset.notes.split(" ").filter(Boolean).map(Number);

let playing;

export const isPlaying = () => Boolean(playing);

// Plays some slots of a sheet, which are the elements that have `data-beats`.
// `settings` is asked again at each chord for the `tempo`, the `bass`, the `melody` and whether to `loop`.
export function play(slots, { from = 0, countIn = false, settings, onSlot, onStop }) {
  stop();
  if (!slots[from]) return;
  const audio = new AudioContext();
  const { pulse, metre } = slots[0].closest("[data-pulse]").dataset;
  const secondsPerBeat = () => 60 / settings().tempo / pulse;
  const onAudioClock = (time) => Math.max(audio.currentTime + time - now(), 0);
  const later = (action, time) => (playing.timer = setTimeout(action, 1000 * (time - now())));
  playing = { audio, onStop };

  function step(at, due) {
    const { loop, bass, melody = true } = settings();
    if (!slots[at]) return loop ? step(0, due) : later(stop, due + AHEAD);
    const [slot, start, beat] = [slots[at], Math.max(due, now()), secondsPerBeat()];
    const sounds = bass ? withBass(slot, slots[at + 1] ?? (loop && slots[0]), Number(pulse)) : plain(slot);
    for (const [note, offset, beats, level, wave] of melody ? [...sounds, ...sung(slot)] : sounds) {
      sound(audio, note, onAudioClock(start + offset * beat), beats * beat, level, wave);
    }
    const end = start + slot.dataset.beats * beat;
    later(() => step(at + 1, end), end - AHEAD);
    onSlot?.(slot);
  }

  const [start, lead] = [now() + AHEAD, countIn ? Number(metre) : 0];
  for (let beat = 0; beat < lead; beat += Number(pulse)) {
    sound(audio, beat ? 89 : 96, onAudioClock(start + beat * secondsPerBeat()), 0.03, 0.2);
  }
  const first = start + lead * secondsPerBeat();
  if (lead) later(() => step(from, first), first - AHEAD);
  else step(from, first);
}

export function stop() {
  if (!playing) return;
  const { audio, timer, onStop } = playing;
  playing = null;
  clearTimeout(timer);
  audio.close();
  onStop?.();
}

// A sound is a MIDI note, its start and its length in beats, its level, and perhaps its kind of wave.
const plain = (slot) => notesOf(slot).map((note) => [note, 0, slot.dataset.beats, 0.11]);

function sung(slot) {
  const notes = slot.dataset.melody?.split(" ").map((note) => note.split(",").map(Number)) ?? [];
  return notes.map(([note, offset, beats]) => [note, offset, 0.95 * beats, 0.09, "square"]);
}

// The bass starts on the chord's own bass, walks through its tones, and leads to the next by a semitone.
function withBass(slot, next, pulse) {
  const [[bass, ...upper], beats] = [notesOf(slot), Number(slot.dataset.beats)];
  if (!bass) return [];
  const tones = [...new Set([0, ...upper.map((note) => (note - bass) % 12)])].sort((a, b) => a - b);
  const line = Array.from({ length: Math.ceil(beats / pulse - SLACK) }, (_, at) => bass + tones[at % tones.length]);
  const [goal] = next ? notesOf(next) : [];
  if (goal && goal !== bass && line.length > 1) line.push(goal + (line.pop() > goal ? 1 : -1));
  const walk = line.map((note, at) => [note, at * pulse, 0.9 * Math.min(pulse, beats - at * pulse), 0.3]);
  return [...upper.map((note) => [note, 0, beats, 0.08]), ...walk];
}

function sound(audio, note, start, seconds, level, type = "triangle") {
  const tone = new OscillatorNode(audio, { type, frequency: 440 * 2 ** ((note - 69) / 12) });
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain.setTargetAtTime(level, start, 0.005);
  volume.gain.setTargetAtTime(0.3 * level, start + Math.min(0.03, seconds / 2), 0.6);
  volume.gain.setTargetAtTime(0, start + seconds, 0.02);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(start + seconds + 0.2);
}
