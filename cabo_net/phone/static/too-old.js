// Tells a browser that cannot run the page so. Any browser can read this script.
if (!("replaceChildren" in document.body && "ResizeObserver" in window)) {
  document.body.className = "too-old";
  (document.getElementById("too-old") || document.body).removeAttribute("hidden");
}
