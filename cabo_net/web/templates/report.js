const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("replays").textContent);
const chooser = byId("game");
const step = byId("step");

function element(className, ...children) {
  const made = document.createElement("div");
  made.className = className;
  made.append(...children);
  return made;
}

function card(value, up, marked) {
  const look = value === null ? "empty" : up ? "" : "down";
  return element(`card ${look} ${marked ? "marked" : ""}`, value ?? "");
}

function show() {
  const game = games[chooser.selectedIndex];
  step.max = game.frames.length - 1;
  const frame = game.frames[step.valueAsNumber];
  byId("says").textContent = `Round ${frame.round}. ${frame.says}`;
  byId("piles").replaceChildren(
    element("", `Deck: ${frame.deck}`, card(frame.deck ? "" : null, false)),
    element("", "Discard", card(frame.top, true)),
    element("", "In hand", card(frame.hand, false)),
  );
  byId("seats").replaceChildren(...frame.rows.map((row, seat) => {
    const marked = (slot) => frame.marks.some(([s, n]) => s === seat && n === slot);
    const cards = row.map((value, slot) => card(value, frame.up[seat][slot], marked(slot)));
    const called = frame.caller === seat ? ", called Cabo" : "";
    const label = `${game.players[seat]}: total ${frame.totals[seat]}${called}`;
    return element("seat", label, element("row", ...cards));
  }));
}

function move(by) {
  step.stepUp(by);
  show();
}

chooser.append(...games.map((game) => new Option(game.title)));
chooser.onchange = () => { step.value = 0; show(); };
step.oninput = show;
byId("back").onclick = () => move(-1);
byId("next").onclick = () => move(1);
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.target.matches("input, select, .scroll")) move(by);
};
show();
