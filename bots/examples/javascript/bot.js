// A Cabo bot in JavaScript. Each line on standard input gets one line on standard output.
// Print your own messages with console.error: they go to the bot's log.
const readline = require("node:readline");

const UNKNOWN = 6.5;

function act(view) {
  const row = view.rows[view.seat].map((card) => card ?? UNKNOWN);
  const worst = row.indexOf(Math.max(...row));
  const sum = row.reduce((a, b) => a + b);

  if (view.phase === "turn") {
    if (view.options.includes("cabo") && sum <= 10) return "cabo";
    const top = view.discards.at(-1);
    return top <= 3 && top < row[worst] ? `take ${worst}` : "draw";
  }
  if (view.phase === "drawn") return view.drawn < row[worst] ? `replace ${worst}` : "discard";
  return view.options[0];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify(request.type === "act" ? { move: act(request.view) } : {}));
});
