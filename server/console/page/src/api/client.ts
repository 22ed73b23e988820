// Requests to the server. Every failure becomes an ApiError whose message can be shown as it is.

export class ApiError extends Error {
  // The status is 0 if there was no answer.
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

// Fires "refused" when the server asks for the token, whichever request met that.
export const tokenEvents = new EventTarget();

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export async function send(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const json = () => ({ body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
  const content = body === undefined ? {} : body instanceof Blob ? { body } : json();
  return fetchOrFail(path, { method, signal, ...content });
}

export async function fetchOrFail(path: string, options: RequestInit): Promise<Response> {
  const response = await fetch(path, options).catch(() => {
    throw new ApiError("The server does not answer. Check that it is running, and try again.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) tokenEvents.dispatchEvent(new Event("refused"));
  // A proxy's failure is not JSON.
  const failure = (await response.json().catch(() => null)) as { error?: string } | null;
  throw new ApiError(failure?.error ?? `The server answered with status ${response.status}.`, response.status);
}

export async function request<T>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  return (await (await send(method, path, body, signal)).json()) as T;
}
