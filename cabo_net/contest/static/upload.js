// Sends the form for an entry, and explains what a proxy or the network did to it. The form works without this.
import { byId, setText } from "./dom.js";

const form = /** @type {HTMLFormElement} */ (byId("upload"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const TOO_LARGE =
  "This file is too large for the server in front of the league, so nothing was entered. " +
  "An entry may have 5 MB. If yours is smaller, send it with cabo submit, and tell the organiser.";
const NO_ANSWER = "The league did not answer, so the entry may not have arrived. Send it again.";

/** Returns why the entry was not taken, if it was not. */
async function send() {
  const answer = await fetch(form.action, { method: "POST", body: new FormData(form) });
  if (answer.ok) return location.assign(answer.url);
  if (answer.status === 413) return TOO_LARGE;
  const text = await answer.text();
  if (answer.headers.get("Content-Type")?.startsWith("text/plain")) return text;
  return new DOMParser().parseFromString(text, "text/html").getElementById("problem")?.textContent || NO_ANSWER;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  setText(byId("problem"), "");
  setText(byId("problem"), (await send().catch(() => NO_ANSWER)) ?? "");
  button.disabled = false;
});
