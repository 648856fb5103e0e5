
// The contents, and a search of all that they list.
const contents = document.querySelector(".contents");
const search = document.querySelector(".search");
const [field, found] = search.children;
const tally = found.firstElementChild;
let index = null;

// Plain words with a space before each, so that "tie" finds "tied" and not "ambiguities".
const fold = (text) =>
  ` ${text}`.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("oe", "o")
    .replace(/can['\u2019]?t\b/g, "cannot").replace(/n['\u2019]t\b/g, " not").replace(/['\u2019]s\b/g, "")
    .replace(/(?:[^\p{L}\d.]|\.(?!\d))+/gu, " ");

// A rule without its code and examples; anything else from its heading to the next.
function textOf(target) {
  if (target.matches(".rule")) {
    return [...target.querySelectorAll(".text > :not(details, dl, [data-only]), dd")].map((e) => e.textContent);
  }
  const parts = [];
  let next = target.matches("section") ? target.querySelector("h1, h2") : target;
  while ((next = next.nextElementSibling) && !next.matches("h3, h4")) {
    if (!next.matches("figure, .felt, .on-paper")) parts.push(next.textContent);
  }
  return parts;
}

function buildIndex() {
  const terms = all("#about tr");
  return all(".contents details a").map((link) => {
    const rows = terms.filter((row) => row.querySelector(`[href="${link.hash}"]`));
    const names = fold([link, ...rows].map((each) => each.textContent).join(" "));
    const text = fold(textOf(targetOf(link.hash)).join(" "));
    return { link, title: `${fold(link.textContent)} `, names, text: `${names} ${text}` };
  });
}

const FILLER = new Set(
  `a about an and any are as at be by can do does for from get gets happen happens has have how i if
  in is it its many may me much must my of on or rule rules should than that the their then there
  they this to two was we what when where which who whose why will with you your`.split(/\s+/),
);

// What a word's other forms begin with: "ties" and "tied" give "tie", and "betting" gives "bet".
const stem = (word) =>
  word.replace(/(?<=\p{L}{3})(?:(?<=([nt]))\1ing|ing|ed|(?<=ss)es|(?<!s)s)$|(?<=ie)d$/u, "");

// A rare word counts for more than a common one, and a short text for more than a long one.
function scores(words) {
  const usualLength = index.reduce((sum, each) => sum + each.text.length, 0) / index.length;
  const times = words.map((word) => index.map((each) => each.text.split(` ${word}`).length - 1));
  const rarity = times.map((row) => Math.log(1 + index.length / (row.filter(Boolean).length || 1)));
  return index.map(({ title, names, text }, place) => {
    const parts = words.map((word, at) => {
      const inText = times[at][place] / (times[at][place] + 0.3 + text.length / usualLength);
      const named = title.includes(` ${word}`) ? 0.6 : names.includes(` ${word}`) ? 0.3 : 0;
      return rarity[at] * (inText + named);
    });
    // To have more of the words is worth more than to have one of them often.
    return parts.reduce((sum, part) => sum + part, 0) * parts.filter(Boolean).length;
  });
}

// What is asked for by its number or its whole title comes first. Then come the chosen game's
// rules, the introduction and the register, and other games' rules, each with the best first.
function matches(query) {
  index ??= buildIndex();
  const typed = fold(query).replace(/^ rule (?=\d)/, "").split(" ").filter(Boolean);
  const telling = typed.filter((word) => !FILLER.has(word));
  const score = scores([...new Set((telling.length ? telling : typed).map(stem))]);
  const whole = ` ${typed.join(" ")} `;
  const group = ({ link, title }) => {
    if (/\d/.test(whole) && title.startsWith(whole)) return 0;
    if (link.hidden) return 3;
    if (title.replace(/^ a?[\d.]+/, "") === whole) return 0;
    return "in" in link.dataset ? 1 : 2;
  };
  return index
    .map((each, place) => ({ link: each.link, group: group(each), score: score[place] }))
    .filter((each) => each.score)
    .sort((one, other) => one.group - other.group || other.score - one.score);
}

function showMatches() {
  const query = field.value.trim();
  const links = (query ? matches(query) : []).map(({ link }) => {
    const copy = link.cloneNode(true);
    if (link.hidden) copy.append(` (not in the ${game.value} game)`);
    copy.hidden = false;
    delete copy.dataset.in;
    return copy;
  });
  tally.textContent = links.length ? `${links.length} found` : "Nothing found";
  found.replaceChildren(tally, ...links);
  found.hidden = !query;
  found.scrollTop = 0;
}

field.addEventListener("input", showMatches);
field.addEventListener("focus", () => {
  contents.open = false;
  showMatches();
});
search.addEventListener("keydown", (event) => {
  const stops = [field, ...found.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key === "Enter" && event.target === field) stops[1]?.click();
  else return;
  event.preventDefault();
});
for (const moment of ["click", "focusin"]) {
  addEventListener(moment, ({ target }) => {
    const leaves = moment === "click" && target.closest('a[href^="#"]');
    if (leaves || !contents.contains(target)) contents.open = false;
    if (leaves || !search.contains(target)) found.hidden = true;
  });
}
addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    if (contents.contains(event.target)) contents.firstElementChild.focus();
    if (found.contains(event.target)) field.focus();
    contents.open = false;
    found.hidden = true;
  } else if (event.key === "/" && event.target !== field && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    field.focus();
    field.select();
  }
});
search.hidden = false;
