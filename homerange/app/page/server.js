// Talking to the server. Every address is relative, so it holds the page's token.
export class Refusal extends Error {}

export async function ask(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

export const json = async (path, options) => (await ask(path, options)).json();

export async function start(work, request) {
  return (await json("tasks", { method: "POST", body: JSON.stringify({ work, ...request }) })).id;
}

// A task's `answer`, its `question`, or `cancelled`. The server waits a moment before each reply.
export async function outcome(id, onProgress = () => {}) {
  for (;;) {
    const status = await json(`tasks/${id}`);
    if ("answer" in status || status.question || status.cancelled) return status;
    onProgress(status.progress);
  }
}

export const cancel = (id) => ask(`tasks/${id}/cancel`, { method: "POST" });
export const forget = (id) => fetch(`tasks/${id}`, { method: "DELETE", keepalive: true });

export const upload = (id, name, file) =>
  ask(`uploads/${id}?${new URLSearchParams({ name })}`, { method: "PUT", body: file });

export async function column(id, name, Type) {
  return new Type(await (await ask(`tasks/${id}/${name}.bin`)).arrayBuffer());
}
