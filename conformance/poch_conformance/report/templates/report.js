// Steps through each failure's frames. Without this script the page shows the blamed one.
for (const player of document.querySelectorAll(".player")) {
  const frames = [...player.querySelectorAll(".frame")];
  const log = player.querySelector(".log");
  const entries = [...log.children];
  const buttons = player.querySelectorAll("[data-go]");
  const last = frames.length - 1;
  let current = frames.findIndex((frame) => !frame.hidden);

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
    // The Tab key should not have to pass the rules of every step.
    for (const link of log.querySelectorAll("a")) link.tabIndex = entries[current].contains(link) ? 0 : -1;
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
  entries.forEach((entry, place) =>
    entry.addEventListener("click", (event) => event.target.closest("a") || show(place)),
  );
  // A narrow screen shows one step's text at a time, unless all are asked for.
  player.querySelector(".all-steps").addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", target.getAttribute("aria-pressed") === "false");
  });
  player.querySelector(".controls").hidden = false;
  show(current);
  new ResizeObserver(() => show(current)).observe(log);
}

// A rule opens over the page, so that the reader keeps the place in the game.
// It has an entry in the history, so that Back closes it and does not leave the report.
const dialog = document.querySelector("dialog");

function showRule(number) {
  const rule = number && document.getElementById(number);
  if (!rule) return dialog.close();
  dialog.querySelector("h3").textContent = `${rule.id} ${rule.querySelector(".title").textContent}`;
  dialog.lastElementChild.replaceChildren(rule.querySelector(".text").cloneNode(true));
  if (dialog.open) dialog.querySelector("button").focus();
  else dialog.showModal();
}

function remember(rule) {
  try {
    history[dialog.open ? "replaceState" : "pushState"]({ rule }, "");
  } catch {
    // A page that is shown inside another may have no history of its own.
  }
}

addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  const rule = link && document.getElementById(link.getAttribute("href").slice(1));
  if (rule?.matches(".rule")) {
    event.preventDefault();
    remember(rule.id);
    showRule(rule.id);
  } else if (link && dialog.open) {
    // The place that the link leads to takes over the rule's entry.
    event.preventDefault();
    remember(null);
    dialog.close();
    location.replace(link.href);
  } else if (event.target === dialog) {
    dialog.close();
  }
});
dialog.addEventListener("close", () => !dialog.open && history.state?.rule && history.back());
for (const moment of ["popstate", "pageshow"]) addEventListener(moment, () => showRule(history.state?.rule));

// On the screen only chapters with a failure are open. Paper gets them all, and the broken rules' text.
for (const chapter of document.querySelectorAll(".chapter")) {
  chapter.open = chapter.querySelector(".rule.fail, .rule.known") !== null;
}
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll(":is(.chapter, .rule.fail, .rule.known):not([open])")];
  for (const each of opened) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of opened) each.open = false;
});
const asked = document.getElementById(location.hash.slice(1));
if (asked?.matches(".rule")) asked.open = asked.parentElement.open = true;
