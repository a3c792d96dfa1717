// The count of corrections in the masthead, and the button that trains on them.

import { get, post } from "./api.js";
import { button, fill, h } from "./dom.js";
import { attempt, fail, tell } from "./notices.js";
import { count } from "./words.js";

const POLL_MS = 700;
const status = h("span", { class: "muted", role: "status" });
const spinner = h("span", { class: "spinner", hidden: true });
const retrain = button("Retrain", start, { class: "primary", hidden: true });
let running = false;
let timer;

fill(document.getElementById("training"), spinner, status, retrain);

function start() {
  attempt("Starting to train", async () => {
    const training = await post("training");
    running = true;
    show(training);
  });
}

export const refreshTraining = () => get("training").then(show).catch(fail);

function show(training) {
  if (running && !training.running) {
    if (training.error) fail(new Error(`Training failed: ${training.error}`));
    else tell("Retrained. What you link from now on draws on your corrections.");
  }
  running = training.running;
  spinner.hidden = !running;
  retrain.hidden = running || training.up_to_date;
  const text = describe(training);
  if (status.textContent !== text) status.textContent = text;
  clearTimeout(timer);
  if (running) timer = setTimeout(refreshTraining, POLL_MS);
}

function describe({ running, step, corrections, up_to_date }) {
  if (running) return step ?? "Training";
  if (!up_to_date) return count(corrections, "correction");
  return corrections ? `Trained on ${count(corrections, "correction")}` : "";
}
