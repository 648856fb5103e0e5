// Steps through each failure's frames. Without this script the page shows the last one.
for (const player of document.querySelectorAll(".player")) {
  const frames = [...player.querySelectorAll(".frame")];
  const log = player.querySelector(".log");
  const entries = [...log.children];
  const buttons = player.querySelectorAll("button");
  const last = frames.length - 1;
  let current = last;

  const target = (way) =>
    ({ first: 0, back: Math.max(current - 1, 0), on: Math.min(current + 1, last), last })[way];

  const show = (place) => {
    frames[current].hidden = true;
    entries[current].removeAttribute("aria-current");
    current = place;
    frames[current].hidden = false;
    entries[current].setAttribute("aria-current", "step");
    player.querySelector("output").textContent = `step ${current + 1} of ${last + 1}`;
    // A button that is truly disabled would drop the keyboard's focus.
    for (const button of buttons) {
      button.setAttribute("aria-disabled", target(button.dataset.go) === current);
    }
    const room = Math.max(log.clientHeight - entries[current].offsetHeight, 0);
    log.scrollTop = entries[current].offsetTop - room / 2;
  };

  const keys = {
    ArrowLeft: "back", ArrowUp: "back", ArrowRight: "on", ArrowDown: "on", Home: "first", End: "last",
  };
  player.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target(keys[event.key]));
  });
  for (const button of buttons) {
    button.addEventListener("click", () => show(target(button.dataset.go)));
  }
  entries.forEach((entry, place) => entry.addEventListener("click", () => show(place)));
  player.querySelector(".controls").hidden = false;
  show(last);
}
