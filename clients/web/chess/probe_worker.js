// A Web Worker that asks whether a chess application answers at an address. The pages' content
// security policy allows only their own server; this script is served with a wider one.

const PATIENCE = 8000;

/** @param {string} origin */
async function answers(origin) {
  const waiting = new AbortController();
  setTimeout(() => waiting.abort(), PATIENCE);
  try {
    const { signal } = waiting;
    const response = await fetch(`${origin}/api/knock`, { signal, credentials: "omit" });
    return (await response.json()).chess === true;
  } catch {
    return false; // Nothing is there, or it is something else.
  }
}

onmessage = async ({ data: origins }) => {
  // All at once: a port that a firewall keeps silent must not use up the time of the next.
  const verdicts = origins.map(answers);
  for (const [index, origin] of origins.entries())
    if (await verdicts[index]) return postMessage(origin);
  postMessage("");
};
