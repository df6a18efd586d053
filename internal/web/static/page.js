// Keeps the page up to date, and lets the keyboard move through a grid. Without it, every page still works.
const content = document.getElementById("content");
const connection = document.getElementById("connection");
const relative = new Intl.RelativeTimeFormat("en", { style: "short", numeric: "auto" });

function showTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime), seconds = (date - Date.now()) / 1000;
    const [unit, length] = [["day", 86400], ["hour", 3600], ["minute", 60]].find(([, n]) => Math.abs(seconds) >= n) ?? ["second", 1];
    time.textContent = relative.format(Math.round(seconds / length), unit);
    time.title = date.toLocaleString();
  }
}

function lightUp(element) {
  const lit = { offset: 0, background: "#ffd666", color: "#1a1f29", boxShadow: "0 0 0 4px #ffd66699" };
  element.animate([lit, { ...lit, offset: 0.4 }], { duration: 3000 });
}

// update changes only what differs, so that focus, scrolling, typed text and opened details stay.
function update(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.data = wanted.data;
    return;
  }
  if (shown.dataset.version !== wanted.dataset.version) lightUp(shown);
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  updateChildren(shown, wanted);
}

function updateChildren(shown, wanted) {
  const keyOf = (node) => node.nodeName + (node.id ?? "");
  const unused = Map.groupBy(shown.childNodes, keyOf);
  const pairs = [...wanted.childNodes].map((node) => [unused.get(keyOf(node))?.shift(), node]);
  for (const nodes of unused.values()) nodes.forEach((node) => node.remove());
  let next = shown.firstChild;
  for (const [old, node] of pairs) {
    if (old && old === next) next = next.nextSibling;
    else shown.insertBefore(old ?? node, next);
    if (old) update(old, node);
    else if (node.nodeType === Node.ELEMENT_NODE) {
      [node, ...node.querySelectorAll(".cell")].filter((added) => "version" in added.dataset).forEach(lightUp);
    }
  }
}

// A browser keeps only six connections to a host, so a hidden tab gives up its own.
let updates;
function follow() {
  updates?.close();
  if (document.hidden) return;
  const source = (updates = new EventSource(location.pathname + location.search));
  source.onopen = () => (connection.textContent = connection.className = "live");
  source.onerror = () => {
    connection.textContent = connection.className = "offline";
    if (source.readyState === EventSource.CLOSED) setTimeout(follow, 5000);
  };
  source.onmessage = ({ data }) => {
    const wanted = document.createElement("template");
    wanted.innerHTML = data;
    showTimes(wanted.content);
    updateChildren(content, wanted.content);
  };
}

function neighbour(cell, key) {
  const cells = [...content.querySelectorAll(".cell")], here = cell.getBoundingClientRect();
  if (key === "ArrowLeft" || key === "ArrowRight") return cells[cells.indexOf(cell) + (key === "ArrowLeft" ? -1 : 1)];
  const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
  const distance = (other) => {
    const there = other.getBoundingClientRect(), down = (there.top - here.top) * direction;
    return down > 2 ? 4 * down + Math.abs(there.left - here.left) : Infinity;
  };
  return cells.reduce((best, other) => (distance(other) < distance(best) ? other : best), cell);
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "/" && !event.target.matches("input")) document.getElementById("search").select();
  else if (event.key.startsWith("Arrow") && event.target.matches(".cell")) neighbour(event.target, event.key)?.focus();
  else return;
  event.preventDefault();
});
document.addEventListener("visibilitychange", follow);
setInterval(() => showTimes(content), 5000);
showTimes(content);
follow();
