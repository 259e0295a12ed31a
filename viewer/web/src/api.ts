// Talks to the viewer's server. Addresses are relative to the page's URL, so they carry its token.
import { Store } from "./store";

/** `true` is a switch that is on; `false`, `undefined` and "" leave the parameter out. */
export type Parameters = Record<string, string | number | boolean | undefined>;

/** An answer, with the picture or table that came with it. */
export type Answer<T> = T & { attachment?: Blob };

const UNREACHABLE = 0;
const REPLAY_LOST = 502;
const LINE_END = 10;

/** Why a replay last crashed or hung, whichever request met that. */
export const replayLoss = new Store<string | undefined>(undefined);

export class Failure extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export function asFailure(cause: unknown): Failure {
  return cause instanceof Failure ? cause : new Failure(String(cause), UNREACHABLE);
}

export function toTexts(parameters: Parameters): Record<string, string> {
  const given = Object.entries(parameters).filter(
    ([, value]) => value !== undefined && value !== false && value !== "",
  );
  return Object.fromEntries(given.map(([name, value]) => [name, value === true ? "1" : String(value)]));
}

export function address(route: string, parameters: Parameters = {}): string {
  return `api/${route}?${new URLSearchParams(toTexts(parameters)).toString()}`;
}

export async function request<T>(url: string, options?: RequestInit): Promise<Answer<T>> {
  let response: Response, bytes: Uint8Array<ArrayBuffer>;
  try {
    response = await fetch(url, options);
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new Failure("the viewer does not answer. If it has ended, run `glspy view` again", UNREACHABLE);
  }
  const end = bytes.indexOf(LINE_END);
  const text = new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
  if (!response.ok) {
    const reason = text.startsWith("{") ? (JSON.parse(text) as { error: string }).error : response.statusText;
    if (response.status === REPLAY_LOST) replayLoss.set(reason);
    throw new Failure(reason, response.status);
  }
  const answer = JSON.parse(text) as Answer<T>;
  if (end >= 0) answer.attachment = new Blob([bytes.subarray(end + 1)]);
  return answer;
}

export function get<T>(route: string, parameters?: Parameters): Promise<Answer<T>> {
  return request(address(route, parameters));
}

export function post<T>(route: string, body: object = {}, signal?: AbortSignal): Promise<Answer<T>> {
  return request(`api/${route}`, { method: "POST", body: JSON.stringify(body), signal });
}

export async function download(route: string, parameters: Parameters, name: string): Promise<void> {
  const { attachment } = await get(route, parameters);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(attachment ?? new Blob());
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
