// Keeps a page up to date while its run goes on, and keeps what the reader has opened and scrolled.
async function follow(pause) {
  const stamp = document.body.dataset.stamp;
  if (!stamp) return;
  await new Promise((resolve) => setTimeout(resolve, pause));
  const began = performance.now();
  const status = document.querySelector(".live");
  if (!document.hidden && getSelection().isCollapsed) {
    try {
      const response = await fetch(location.href, { headers: { "If-None-Match": `"${stamp}"` } });
      if (response.status === 200) show(await response.text());
      else status.textContent = response.status === 304 ? "live" : "paused";
    } catch {
      status.textContent = "paused";
    }
  }
  // A page that is slow to make is asked for less often, so that watching never slows a run much.
  follow(Math.max(2000, 4 * (performance.now() - began)));
}

function show(text) {
  const next = new DOMParser().parseFromString(text, "text/html").body;
  const [x, y] = [scrollX, scrollY];
  const before = new Map(parts(document.body));
  const states = parts(next).filter(([name]) => before.has(name)).map(([name, part]) => {
    const { open, scrollTop, scrollLeft } = before.get(name);
    return [part, { open, scrollTop, scrollLeft }];
  });
  document.body.replaceWith(next);
  for (const [part, state] of states) Object.assign(part, state);
  scrollTo(x, y);
}

// What can be opened or scrolled, each named by its place under the nearest element with an id.
function parts(body) {
  const counts = new Map();
  return [...body.querySelectorAll("details, pre, .scroll")].map((part) => {
    const owner = part.closest("[id]")?.id;
    counts.set(owner, (counts.get(owner) ?? 0) + 1);
    return [`${owner} ${counts.get(owner)}`, part];
  });
}

follow(2000);
