// Requests to the server that served the page, with the token if one was given.

const TOKEN = "instep-token";

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

export const useToken = (token) => sessionStorage.setItem(TOKEN, token);

export const forgetToken = () => sessionStorage.removeItem(TOKEN);

export async function get(path, patienceMs) {
  const response = await fetch(path, {
    headers: hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {},
    cache: "no-store",
    signal: AbortSignal.timeout(patienceMs),
  });
  if (!response.ok) {
    // A proxy in between may answer with anything.
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.detail ?? `The answer was HTTP ${response.status}.`);
  }
  return response.json();
}
