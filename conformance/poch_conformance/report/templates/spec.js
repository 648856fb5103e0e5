// The switch that shows one rule set's rules only. Without this script the page shows them all.
const rules = [...document.querySelectorAll(".rule")];
const choices = document.querySelector(".switch");
const contents = document.querySelector(".contents");

function showOnly(name) {
  choices.querySelector(`[value="${name}"]`).checked = true;
  for (const rule of rules) {
    rule.hidden = name !== "all" && !rule.dataset.in.split(" ").includes(name);
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".rule:not([hidden])");
  }
  const shown = rules.filter((rule) => !rule.hidden).length;
  document.querySelector("output").textContent = `${shown} of ${rules.length} rules`;
}

// A link to a rule that the switch hides must still arrive.
function reveal(fragment) {
  const target = document.getElementById(fragment.slice(1));
  if (target?.closest("[hidden]")) {
    showOnly("all");
    target.scrollIntoView();
  }
}

choices.addEventListener("change", (event) => showOnly(event.target.value));
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.hash);
  if (link || !contents.contains(event.target)) contents.open = false;
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") contents.open = false;
});
if (matchMedia("(max-width: 1099px)").matches) {
  for (const code of document.querySelectorAll(".code details")) code.open = false;
}
choices.hidden = false;
showOnly(choices.querySelector(":checked").value);
reveal(location.hash);
